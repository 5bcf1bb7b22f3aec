// The manager's list of annotators and their personal links.
import { sendCommand, tryRequest } from "./api.js";
import { promptChoice, promptText, showDialog } from "./dialogs.js";
import {
  createButton,
  createChangeDetector,
  createTable,
  formatTime,
  h,
  setChildren,
  showToast,
} from "./dom.js";
import { formatUser } from "./identity.js";

export class TeamPanel {
  table = h("div");
  hasChanged = createChangeDetector();

  constructor(refresh) {
    this.refresh = refresh;
    const heading = h(
      ".row",
      {},
      h("h2.grow", {}, "Team"),
      createButton("Add an annotator…", () => this.#addAnnotator()),
    );
    this.root = h(".panel.team", {}, heading, this.table);
  }

  async update({ layers }) {
    this.layers = layers;
    const links = await tryRequest("links");
    if (!links || !this.hasChanged([layers, links])) return;
    const renderRow = (user) => {
      const userLinks = links.filter(({ layer }) => layer === user);
      const lastUsed = userLinks
        .map((link) => link.last_used ?? "")
        .sort()
        .at(-1);
      return [
        formatUser(user),
        lastUsed ? formatTime(lastUsed) : "–",
        h(
          ".row",
          {},
          createButton(`Links (${userLinks.length})…`, () => this.#manageLinks(user, userLinks)),
          createButton("New link", () => this.#createLink(user)),
          user !== "gold" && createButton("Remove…", () => this.#removeAnnotator(user)),
        ),
      ];
    };
    setChildren(this.table, createTable(["Name", "Last seen", ""], layers.map(renderRow)));
  }

  async #addAnnotator() {
    const name = (
      await promptText("Add an annotator", "", "One word, such as a first name.")
    )?.trim();
    if (this.layers.includes(name)) return showToast(`${name} is in the team already`);
    if (!name) return;
    await sendCommand("POST", "annotators", { name });
    await this.#createLink(name);
  }

  async #removeAnnotator(name) {
    const text =
      "Their links stop working, and their layers no longer count. Adding the name again brings the layers back.";
    if (await promptChoice(`Remove ${name}?`, h("p", {}, text), [["Remove", true]]))
      await sendCommand("DELETE", "annotators", { name });
    await this.refresh();
  }

  async #createLink(name) {
    const { token } = await sendCommand("POST", "links", { name });
    const value = `${location.origin}${location.pathname}#${token}`;
    const input = h("input", {
      value,
      readOnly: true,
      ariaLabel: "Link",
      onfocus: () => input.select(),
    });
    await showDialog(`Personal link of ${formatUser(name)}`, (close) => [
      input,
      h(
        "p.note",
        {},
        "Copy it now: it cannot be shown again. Earlier links stay valid until you revoke them.",
      ),
      createButton("Close", () => close()),
    ]);
    await this.refresh();
  }

  async #manageLinks(user, links) {
    const revocable = links.filter((link) => !link.is_current);
    const renderContent = (close) => {
      const renderRow = (link) => [
        link.created ? formatTime(link.created) : "unknown",
        link.last_used ? formatTime(link.last_used) : link.created ? "never" : "unknown",
        link.is_current
          ? h("span.note", {}, "this tab")
          : createButton("Revoke", () => close([link])),
      ];
      return [
        h(".choices", {}, createTable(["Created", "Last used", ""], links.map(renderRow))),
        h(
          ".row.actions",
          {},
          createButton("Close", () => close(), { autofocus: true }),
          revocable.length > 1 && createButton("Revoke all", () => close(revocable)),
        ),
      ];
    };
    const revoked = await showDialog(`Valid links of ${formatUser(user)}`, renderContent, "wide");
    if (revoked)
      await sendCommand(
        "POST",
        "links/revoke",
        {},
        revoked.map(({ id }) => id),
      );
    await this.refresh();
  }
}
