// The router. The hash is `#TOKEN` in a personal link, `#/` for the overview, `#/3` for a document.
import { HttpError, connection, sendRequest } from "./api.js";
import { h, setChildren, showBanner, showToast } from "./dom.js";
import { DraftStore } from "./drafts.js";
import { Editor } from "./editor.js";
import {
  buildUserUrl,
  forgetIdentity,
  formatUser,
  listUsers,
  rememberIdentity,
  selectIdentity,
} from "./identity.js";
import { showOverview } from "./overview.js";

let pageController = new AbortController();

function showMessage(title, ...content) {
  document.title = `${title} · antecede`;
  setChildren(document.getElementById("app"), h(".panel.message", {}, h("h1", {}, title), content));
}

function showSignIn(reason) {
  const hash = location.hash.startsWith("#/") ? location.hash : "#/";
  const createLink = (user) =>
    h("li", {}, h("a", { href: buildUserUrl(user, hash) }, formatUser(user)));
  const links = listUsers().map(createLink);
  showMessage(
    "Sign in",
    h("p", {}, reason, "Open your personal link, which the project's manager can give you."),
    links.length > 0 && [h("p", {}, "Or continue in this tab as:"), h("ul", {}, links)],
  );
}

async function showPage(signal) {
  const session = await sendRequest("session");
  if (signal.aborted) return;
  rememberIdentity(session.layer);
  const drafts = new DraftStore(session);
  await drafts.flushDrafts();
  if (location.hash === "#/") return showOverview(session, signal);
  const documentId = location.hash.match(/^#\/(\d{1,15})$/)?.[1];
  if (!documentId) throw new HttpError(404, "there is no such page");
  const state = await sendRequest(`documents/${documentId}`);
  if (!signal.aborted) new Editor(session, Number(documentId), state, drafts, signal);
}

async function handleNavigation() {
  pageController.abort();
  const { signal } = (pageController = new AbortController());
  showBanner(null);
  for (const dialog of document.querySelectorAll("dialog")) dialog.remove();
  if (!selectIdentity()) return showSignIn();
  try {
    await showPage(signal);
  } catch (error) {
    if (!(error instanceof HttpError)) throw error;
    if (signal.aborted) return;
    if (error.status === 401) {
      forgetIdentity();
      return showSignIn("This link is not valid, or has been revoked. ");
    }
    const backLink = h("a", { href: "#/" }, "Back to the documents");
    showMessage("Cannot open this page", h("p.sentence", {}, `${error.message}.`), backLink);
  }
}

addEventListener("hashchange", handleNavigation);
addEventListener("beforeunload", (event) => connection.hasPendingEdit && event.preventDefault());
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof HttpError)) return;
  event.preventDefault();
  if (event.reason.status === 401) handleNavigation();
  else showToast(event.reason.message);
});
handleNavigation();
