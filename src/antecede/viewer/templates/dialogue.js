// Quotations: highlights the focused one, and describes it in the side panel.
class Dialogue {
  constructor(sheet, quotations) {
    this.quotations = quotations;
    this.boundaries = Sheet.group(sheet.text.querySelectorAll("[data-boundary]"), (e) => +e.dataset.boundary);
  }

  getStartElement(id) {
    return this.boundaries.get(id)?.[0];
  }

  // Pass undefined to clear the highlight.
  highlightQuotation(id) {
    CSS.highlights?.delete("quotation");
    const [start, end] = this.boundaries.get(id) ?? [];
    if (!end || !CSS.highlights) return;
    const range = new Range();
    range.setStartAfter(start);
    range.setEndBefore(end);
    CSS.highlights.set("quotation", new Highlight(range));
  }

  buildDetails(id) {
    const { speaker = "Unknown speaker", addressee, confidence, text } = this.quotations[id];
    return [
      Panel.createElement("h2", addressee ? `${speaker} → ${addressee}` : speaker),
      Panel.createElement("p", `“${text}”`),
      Panel.createElement("p", confidence ? `speaker confidence ${confidence}` : ""),
    ];
  }
}
