// Maps a document's mention ids to DOM elements and pixel boxes. The workbench extends this class.
class Sheet {
  constructor(root) {
    this.root = root;
    this.text = root.querySelector(".text");
    this.elements = Sheet.group(this.text.querySelectorAll("[data-m]"), (e) => +e.dataset.m);
    this.edges = Sheet.group(this.text.querySelectorAll("[data-edge]"), (e) => +e.dataset.edge);
  }

  static group(items, getKey) {
    const groups = new Map();
    for (const item of items) {
      const key = getKey(item);
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key).push(item);
    }
    return groups;
  }

  elementsOf(id) {
    return this.elements.get(id) ?? [];
  }

  // Call before `boxes` whenever the layout or scroll position may have changed.
  measure() {
    this.frame = this.root.getBoundingClientRect();
    this.lineHeight = parseFloat(getComputedStyle(this.text).lineHeight);
  }

  // Returns a box for each line of each span of a mention. `y` is the line's vertical centre.
  boxes(id) {
    const parts = this.elementsOf(id).map((element) => element.getClientRects());
    const edges = this.edges.get(id) ?? [];
    for (let index = 0; index + 1 < edges.length; index += 2) {
      const range = new Range();
      range.setStartAfter(edges[index]);
      range.setEndBefore(edges[index + 1]);
      parts.push(range.getClientRects());
    }
    return parts.flatMap((rectangles) => this.mergeByLine(rectangles));
  }

  mergeByLine(rectangles) {
    const lines = [];
    for (const { left, right, top, height } of rectangles) {
      if (right - left < 1 || height < 1 || height > this.lineHeight) continue; // not inline text
      const y = top + height / 2 - this.frame.top;
      let line = lines.find((other) => Math.abs(other.y - y) < this.lineHeight / 2);
      if (!line) lines.push((line = { left: Infinity, right: -Infinity, y, half: 0 }));
      line.left = Math.min(line.left, left - this.frame.left);
      line.right = Math.max(line.right, right - this.frame.left);
      line.half = Math.max(line.half, height / 2);
    }
    return lines.sort((a, b) => a.y - b.y);
  }
}
