// The side panel: the list of links, and the details of the current selection.
class Panel {
  constructor(root, mentions, links) {
    this.details = root.querySelector(".details");
    this.mentions = mentions;
    const list = root.querySelector(".links");
    this.buttons = [];
    for (const link of links) {
      // The browser skips the layout of each batch that is out of view.
      if (link.id % 100 === 0) list.append(Panel.createElement("div", "", "batch"));
      const button = list.lastChild.appendChild(Panel.createElement("button", "", "link"));
      Object.assign(button.dataset, { link: link.id, kind: link.kind });
      button.append(Panel.createElement("b", this.formatLink(link, 14)));
      button.append(Panel.createElement("span", Panel.label(link)));
      this.buttons.push(button);
    }
  }

  static createElement(name, textContent, className = "") {
    return Object.assign(document.createElement(name), { textContent, className });
  }

  static clipped(text, width) {
    const codePoints = [...text];
    return codePoints.length > width ? `${codePoints.slice(0, width - 1).join("").trimEnd()}…` : text;
  }

  // Returns the short label of an arrow.
  static label({ kind, labels }) {
    if (kind === "alternative") return "or";
    const hasRelation = ["bridging", "connective", "near-identity"].includes(kind) && labels.length;
    if (!hasRelation) return kind;
    const levels = labels[0].split("/");
    const label = levels[kind === "connective" ? Math.min(1, levels.length - 1) : levels.length - 1];
    return Panel.clipped(label.toLowerCase().replace(/^entity-/, ""), 24) + (labels.length > 1 ? " +" : "");
  }

  formatLink({ anaphor, antecedents }, width = Infinity) {
    const getText = (id) => this.mentions[id].text;
    return `${Panel.clipped(getText(anaphor), width)} → ${antecedents.map(getText).join(" + ") || "?"}`;
  }

  showDetails(ids, links) {
    const parts = [];
    if (ids.length) parts.push(Panel.createElement("h2", this.mentions[ids[0]].text));
    for (const link of links) {
      const kind = link.kind === "alternative" ? "second reading" : link.kind;
      const description = [kind, ...link.labels, link.confidence].filter(Boolean).join(" · ");
      const item = Panel.createElement("p", this.formatLink(link), "link");
      item.dataset.kind = link.kind;
      if (link.host !== undefined) item.append(` ‖ ${this.mentions[link.host].text}`);
      item.append(Panel.createElement("span", description));
      parts.push(item);
    }
    const values = Object.assign({}, ...ids.map((id) => this.mentions[id].values).reverse());
    const table = document.createElement("dl");
    for (const [name, value] of Object.entries(values)) {
      const pair = table.appendChild(document.createElement("div"));
      pair.append(Panel.createElement("dt", name), Panel.createElement("dd", value));
    }
    const hint = "Hover over a mention or link for its details. Click to pin it; press Esc to clear.";
    if (!parts.length) parts.push(Panel.createElement("p", hint, "note"));
    this.details.replaceChildren(...parts, table);
  }
}
