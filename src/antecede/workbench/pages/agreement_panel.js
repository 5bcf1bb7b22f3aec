// Inter-annotator agreement, for each set of annotators who share documents.
import { tryRequest } from "./api.js";
import { createChangeDetector, createTable, formatCount, h, setChildren } from "./dom.js";
import { formatAttribute, formatKind } from "./labels.js";

const formatScore = (value, digits = 2) => value?.toFixed(digits) ?? "–";
const renderTile = (value, label) => h(".tile", {}, h("b", {}, value), h("span.note", {}, label));

function renderReport(report) {
  const attributes = Object.entries(report.attributes).map(
    ([name, { observed, cohen, fleiss }]) => [
      formatAttribute(name),
      ...[observed, cohen, fleiss].map((value) => formatScore(value)),
    ],
  );
  const links = Object.entries(report.links).map(([kind, scores]) => [
    formatKind(kind),
    formatScore(scores.anaphor_f1, 1),
    formatScore(scores.antecedent_f1, 1),
  ]);
  const scope = h(
    "span.note",
    {},
    `on ${formatCount(report.documents, "document")}, confirmed annotation only`,
  );
  return h(
    ".panel",
    {},
    h("h2", {}, `Agreement of ${report.annotators.join(", ")} `, scope),
    report.unfinished > 0 &&
      h(
        "p.note",
        {},
        `${formatCount(report.unfinished, "layer is", "layers are")} not finished, and what is still missing there counts as disagreement.`,
      ),
    h(
      ".tiles",
      {},
      renderTile(formatScore(report.mention_f1, 1), "mention F1"),
      renderTile(formatScore(report.antecedents?.fleiss), "antecedent κ"),
      Object.entries(report.alpha).map(([name, value]) =>
        renderTile(formatScore(value), `chain α, ${name}`),
      ),
      renderTile(report.disagreements, "disagreements"),
    ),
    h(
      "details",
      {},
      h("summary", {}, "By attribute and kind of link"),
      h(
        ".table-pair",
        {},
        attributes.length > 0 &&
          createTable(["Attribute", "Observed", "Cohen's κ", "Fleiss' κ"], attributes),
        links.length > 0 && createTable(["Link", "Anaphor F1", "Antecedent F1"], links),
      ),
    ),
  );
}

export class AgreementPanel {
  root = h("div");
  hasProgressChanged = createChangeDetector();
  hasReportChanged = createChangeDetector();

  async update({ layers, documents }) {
    if (!this.hasProgressChanged([layers, documents])) return;
    const reports = await tryRequest("agreement");
    if (!reports) return this.hasProgressChanged(null); // so that the next update retries
    if (!this.hasReportChanged(reports)) return;
    const placeholder = h(
      "p.note",
      {},
      "It appears once two annotators have worked on the same document.",
    );
    setChildren(
      this.root,
      reports.length
        ? reports.map(renderReport)
        : h(".panel", {}, h("h2", {}, "Agreement"), placeholder),
    );
  }
}
