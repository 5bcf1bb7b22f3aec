// The first page: documents and export and, for the manager, agreement, retraining and the team.
import { AgreementPanel } from "./agreement_panel.js";
import { sendRequest, startPolling, tryRequest } from "./api.js";
import { DocumentsPanel } from "./documents_panel.js";
import { createButton, h, setChildren } from "./dom.js";
import { ExportPanel } from "./export_panel.js";
import { createIdentityBadge, forgetIdentity, formatUser } from "./identity.js";
import { RetrainingPanel } from "./retraining_panel.js";
import { TeamPanel } from "./team_panel.js";

const POLL_INTERVAL_MS = 2000;

function signOut() {
  forgetIdentity();
  location.reload();
}

export async function showOverview(session, signal) {
  const progress = await sendRequest("progress");
  if (signal.aborted) return;
  const isManager = session.layer === "gold";
  const schemeLabel = h("span.note");
  // A panel has a `root` element, and an `update` method that receives the progress report.
  const updatePanels = (report) => {
    setChildren(schemeLabel, report.scheme && `scheme ${report.scheme}`);
    return Promise.all(panels.map((panel) => panel.update(report)));
  };
  const refresh = async () => {
    const report = await tryRequest("progress");
    if (report) await updatePanels(report);
  };
  const panels = [
    new DocumentsPanel(isManager, refresh),
    ...(isManager ? [new AgreementPanel(), new RetrainingPanel(), new TeamPanel(refresh)] : []),
    new ExportPanel(session),
  ];
  document.title = `${formatUser(session.layer)} · ${session.project} · antecede`;
  const header = h(
    "header",
    {},
    h("img", { src: "icon.svg", alt: "" }),
    h("h1", {}, session.project),
    schemeLabel,
    createIdentityBadge(session, "Manager and adjudicator"),
    createButton("Sign out", signOut),
  );
  const main = h(
    "main",
    {},
    panels.map(({ root }) => root),
  );
  setChildren(document.getElementById("app"), h(".overview", {}, header, main));
  startPolling(signal, POLL_INTERVAL_MS, refresh);
  updatePanels(progress);
}
