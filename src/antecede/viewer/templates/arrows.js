// Draws links as SVG arrows, routed between lines and along the margins to avoid the words.
class Arrows {
  static GUTTER_OFFSETS = [0, -8, 8, -4, 4]; // lanes between two lines, from the midpoint
  static MARGIN_INSETS = [22, 17, 12, 7, 2]; // lanes overlapping the text, from the sheet's edge

  constructor(sheet) {
    this.sheet = sheet;
    this.layer = sheet.root.querySelector(".arrows");
    this.shades = sheet.root.querySelector(".shades");
  }

  static appendShape(parent, name, attributes) {
    const element = document.createElementNS(parent.namespaceURI, name);
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
    return parent.appendChild(element);
  }

  // Each item has a `link`, a `label`, the ids to `shade`, and whether it is `active`.
  // Earlier items have priority for lanes.
  draw(items) {
    this.sheet.measure();
    this.reserved = { gutter: [], margin: [], ports: [] };
    const layouts = items.map((item) => this.computeLayout(item)); // read the DOM before writing
    this.layer.replaceChildren();
    this.shades.replaceChildren();
    for (const layout of layouts) this.renderLayout(layout);
  }

  computeLayout(item) {
    const { link, active, shade, label } = item;
    const [from] = this.sheet.boxes(link.anaphor);
    const shades = shade.map((id) => ({ host: id === link.host, boxes: this.sheet.boxes(id) }));
    if (!from) return { ...item, shades, routes: [] };
    const drawnIds = link.antecedents.filter((id) => active || !link.far?.includes(id));
    const targets = drawnIds.map((id) => this.sheet.boxes(id)).filter((boxes) => boxes.length);
    const distance = (box) => Math.abs(box.y - from.y);
    const nearest = (boxes) => boxes.reduce((a, b) => (distance(b) <= distance(a) ? b : a));
    const start = [this.reservePort(from, -1), from.y - from.half];
    const stub = targets.length < link.antecedents.length || !targets.length;
    const text = stub ? `${label} ${item.stub}` : label;
    const routes = targets.map((boxes) => this.routeArrow(from, nearest(boxes), start[0]));
    // A link's arrows fraction their first lane. The label goes on it or, if it is short, opposite.
    const width = text.length * 6 + 8;
    const side = routes.length ? Math.sign(routes[0].turn - start[0]) || -1 : 1;
    const laneLength = routes.length ? Math.abs(routes[0].turn - start[0]) : Infinity;
    const labelX = start[0] + (laneLength > width + 12 ? side : -side) * (width / 2 + 2);
    const x = Math.max(width / 2, Math.min(labelX, this.sheet.frame.width - width / 2));
    const coordinates = [start[0], x - width / 2, x + width / 2, ...routes.map(({ turn }) => turn)];
    const y = this.reserveLane("gutter", this.getGutterLanes(from, -1), coordinates);
    const paths = routes.map(({ turn, rest }) => [start, [start[0], y], [turn, y], ...rest(y)]);
    const tail = stub ? [start, [start[0], y], [x, y]] : null;
    return { ...item, shades, routes: paths, tail, text, at: [x, y] };
  }

  // Returns the x at which the arrow leaves the anaphor's gutter, and the remaining points.
  routeArrow(from, to, x) {
    const lines = Math.round((to.y - from.y) / this.sheet.lineHeight);
    const side = lines < 0 ? 1 : -1;
    const end = [this.reservePort(to, side, x), to.y + side * to.half];
    if (lines === 0 || lines === -1) return { turn: end[0], rest: () => [end] };
    const { width } = this.sheet.frame;
    const lanes = Arrows.MARGIN_INSETS.map((inset) => (x + end[0] < width ? inset : width - inset));
    const gutter = this.getGutterLanes(to, side);
    const turn = this.reserveLane("margin", lanes, [this.getGutterLanes(from, -1)[0], gutter[0]]);
    const y = this.reserveLane("gutter", gutter, [turn, end[0]]);
    return { turn, rest: () => [[turn, y], [end[0], y], end] };
  }

  getGutterLanes(box, side) {
    return Arrows.GUTTER_OFFSETS.map((offset) => box.y + (side * this.sheet.lineHeight) / 2 + offset);
  }

  // Reserves the least congested of `lanes` over the interval that covers `coordinates`.
  reserveLane(name, lanes, coordinates) {
    const [low, high] = [Math.min(...coordinates) - 4, Math.max(...coordinates) + 4];
    const overlapping = this.reserved[name].filter((other) => other.low < high && low < other.high);
    const clearance = name === "gutter" ? 7 : 4;
    const getCongestion = (at) =>
      overlapping.reduce((sum, other) => sum + Math.max(clearance - Math.abs(other.at - at), 0), 0);
    const at = lanes.reduce((a, b) => (getCongestion(b) < getCongestion(a) ? b : a));
    this.reserved[name].push({ at, low, high });
    return at;
  }

  // Reserves an attachment x on the box's top (-1) or bottom (1) edge, close to `targetX`.
  reservePort(box, side, targetX = (box.left + box.right) / 2) {
    const inset = Math.min(30, (box.right - box.left) / 2);
    const best = Math.max(box.left + inset, Math.min(targetX, box.right - inset));
    const y = box.y + side * box.half;
    const isFree = (x) => !this.reserved.ports.some(([a, b]) => Math.hypot(a - x, b - y) < 8);
    const positions = [0, 9, -9, 18, -18].map((offset) => best + offset);
    const x = positions.find((x) => box.left < x && x < box.right && isFree(x)) ?? best;
    this.reserved.ports.push([x, y]);
    return x;
  }

  renderLayout({ link, active, shades, routes, tail, text, at }) {
    const attributes = { "data-kind": link.kind, class: active ? "active" : "" };
    const shaded = Arrows.appendShape(this.shades, "g", attributes);
    for (const { host, boxes } of shades) {
      for (const { left, right, y } of boxes) {
        const size = { x: left - 2, y: y - 15, width: right - left + 4, height: 30, rx: 5 };
        Arrows.appendShape(shaded, "rect", { ...size, class: host ? "host" : "" });
      }
    }
    if (!at) return;
    const group = Arrows.appendShape(this.layer, "g", { ...attributes, "data-link": link.id ?? "" });
    if (tail) Arrows.appendShape(group, "path", { d: Arrows.buildRoundedPath(tail) });
    for (const points of routes) {
      const [[, before], [x, y]] = points.slice(-2);
      const headOffset = before < y ? -6 : 6;
      Arrows.appendShape(group, "path", { d: Arrows.buildRoundedPath(points) });
      Arrows.appendShape(group, "path", { class: "tip", d: `M${x},${y}l-3.5,${headOffset}h7z` });
    }
    Arrows.appendShape(group, "text", { x: at[0], y: at[1] }).textContent = text;
  }

  static buildRoundedPath(points) {
    const stepTowards = ([x, y], [a, b]) => {
      const fraction = Math.min(6 / (Math.hypot(a - x, b - y) || 1), 0.5);
      return [x + (a - x) * fraction, y + (b - y) * fraction];
    };
    const corner = (point, index) =>
      `L${stepTowards(point, points[index])}Q${point} ${stepTowards(point, points[index + 2])}`;
    return `M${points[0]}${points.slice(1, -1).map(corner).join("")}L${points.at(-1)}`;
  }
}
