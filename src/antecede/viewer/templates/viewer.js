// The controller of one document. Its `focus` is the hovered item, or else the pinned one:
// {mention}, {entity}, {link} or {quotation}, each with an id as its value.
class Viewer {
  constructor(article, { mentions, links, quotations, pairs, binStarts }) {
    Object.assign(this, { article, mentions, links, pairs, binStarts, visibleAnaphors: new Set(), highlighted: [] });
    links.forEach((link, id) => (link.id = id));
    this.sheet = new Sheet(article.querySelector(".sheet"));
    this.arrows = new Arrows(this.sheet);
    this.panel = new Panel(article, mentions, links);
    this.dialogue = new Dialogue(this.sheet, quotations);
    this.mentionIdsByEntity = Sheet.group(mentions.keys(), (id) => mentions[id].entity);
    this.linksFrom = Sheet.group(links, (link) => link.anaphor);
    const ends = links.flatMap((link) => link.antecedents.map((id) => ({ id, link })));
    this.linksTo = Sheet.group(ends, ({ id }) => id);
    this.addListeners();
    this.observeViewport();
    this.applyFilter();
  }

  addListeners() {
    const on = (type, handle) => this.article.addEventListener(type, handle);
    const handleHover = ({ target }) => target.closest(".details") || this.setFocus(this.getFocusAt(target));
    on("mouseover", handleHover);
    on("focusin", handleHover);
    on("mouseleave", () => this.setFocus());
    on("change", () => this.applyFilter());
    on("click", (event) => this.handleClick(event));
    on("keydown", (event) => this.handleKey(event));
  }

  // Tracks the anaphors near the viewport, since only their links are drawn.
  observeViewport() {
    const handleIntersections = (entries) => {
      for (const { target, isIntersecting } of entries) {
        this.visibleAnaphors[isIntersecting ? "add" : "delete"](+target.dataset.m);
      }
      this.drawArrows();
    };
    const observer = new IntersectionObserver(handleIntersections, { root: document, rootMargin: "600px" });
    // Each observed element costs time in every frame, so only nearby blocks have theirs observed.
    const anaphors = [...this.linksFrom.keys()].flatMap((id) => this.sheet.elementsOf(id).slice(0, 1));
    const anaphorsByBlock = Sheet.group(anaphors, (element) => element.closest("p"));
    const handleBlocks = (entries) => {
      for (const { target, isIntersecting } of entries) {
        for (const element of anaphorsByBlock.get(target)) {
          observer[isIntersecting ? "observe" : "unobserve"](element);
          if (!isIntersecting) this.visibleAnaphors.delete(+element.dataset.m);
        }
      }
    };
    const blockObserver = new IntersectionObserver(handleBlocks, { root: document, rootMargin: "600px" });
    for (const block of anaphorsByBlock.keys()) blockObserver.observe(block);
    new ResizeObserver(() => this.drawArrows()).observe(this.sheet.root);
  }

  getFocusAt(target) {
    const { m, e, link, q } = target.closest("[data-m], [data-e], [data-link], [data-q]")?.dataset ?? {};
    if (q) return { quotation: +q };
    if (m) return { mention: +m };
    if (e) return { entity: +e };
    if (link) return { link: +link };
  }

  showNextExchange(quotationIds) {
    const quotation = quotationIds[(quotationIds.indexOf(this.pinned?.quotation) + 1) % quotationIds.length];
    this.dialogue.getStartElement(quotation)?.scrollIntoView({ block: "center" });
    this.setFocus((this.pinned = { quotation }));
  }

  handleClick({ target, clientX }) {
    if (target.closest("header, summary, .details")) return;
    const pairButton = target.closest("[data-pair]");
    if (pairButton) return this.showNextExchange(this.pairs[pairButton.dataset.pair]);
    const focus = this.getFocusAt(target);
    if (focus && target.closest("nav")) {
      const ids = this.mentionIdsByEntity.get(focus.entity ?? -1) ?? [this.links[focus.link].anaphor];
      const isRepeatClick = JSON.stringify(focus) === JSON.stringify(this.pinned);
      this.cycleIndex = isRepeatClick ? (this.cycleIndex + 1) % ids.length : 0;
      const timeline = target.closest(".timeline")?.getBoundingClientRect();
      if (timeline) {
        const starts = this.binStarts[focus.entity];
        const bin = Math.floor(((clientX - timeline.left) / timeline.width) * starts.length);
        this.cycleIndex = ids.indexOf(starts.at(Math.min(Math.max(bin, 0), starts.length - 1)));
      }
      this.sheet.elementsOf(ids[this.cycleIndex])[0]?.scrollIntoView({ block: "center" });
    }
    this.setFocus((this.pinned = focus));
  }

  handleKey(event) {
    if (event.key === "Escape") return this.setFocus((this.pinned = undefined));
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!step || event.target !== this.sheet.text || event.altKey || event.shiftKey) return;
    event.preventDefault();
    let id = (this.pinned?.mention ?? -1) + step;
    while (id in this.mentions && !this.sheet.elements.has(id)) id += step;
    if (!(id in this.mentions)) return;
    this.sheet.elementsOf(id)[0].scrollIntoView({ block: "nearest" });
    this.setFocus((this.pinned = { mention: id }));
  }

  applyFilter() {
    const checked = this.article.querySelectorAll("header input:checked");
    this.kinds = new Set([...checked].map((input) => input.value));
    this.article.dataset.show = [...this.kinds].join(" ");
    const shown = this.links.filter((link) => this.kinds.has(link.kind));
    this.showsOneKind = shown.every((link) => link.kind === shown[0].kind);
    for (const link of this.links) this.panel.buttons[link.id].hidden = !this.kinds.has(link.kind);
    for (const [id, links] of this.linksFrom) {
      const kinds = links.map((link) => link.kind).filter((kind) => this.kinds.has(kind));
      for (const element of this.sheet.elementsOf(id)) {
        element.dataset.kind = kinds[0] ?? "";
        element.classList.toggle("ambiguous", kinds.includes("alternative"));
      }
    }
    this.updateHighlights();
  }

  setFocus(focus = this.pinned) {
    if (JSON.stringify(focus) === JSON.stringify(this.focus)) return;
    this.focus = focus;
    this.updateHighlights();
  }

  // Returns the ids of all mentions with this span, which share one hover target.
  getSameSpanIds(id) {
    const ids = [id];
    const [element] = this.sheet.elementsOf(id);
    for (let e = element.parentElement; e.dataset.m; e = e.parentElement) {
      if (e.textContent === element.textContent) ids.push(+e.dataset.m);
    }
    return ids;
  }

  updateHighlights() {
    const { mention, entity, link, quotation } = this.focus ?? {};
    const ids = mention === undefined ? [] : this.getSameSpanIds(mention);
    this.active = link === undefined ? ids.flatMap((id) => this.getLinks(id)) : [this.links[link]];
    this.active = this.active.filter(({ kind }) => this.kinds.has(kind));
    const entities = [entity, this.dialogue.quotations[quotation]?.entity, ...ids.map((id) => this.mentions[id].entity)];
    const highlightedIds = [...ids, ...entities.flatMap((e) => this.mentionIdsByEntity.get(e ?? -1) ?? [])];
    for (const element of this.highlighted) element.classList.remove("lit");
    this.highlighted = highlightedIds.flatMap((id) => this.sheet.elementsOf(id));
    for (const element of this.highlighted) element.classList.add("lit");
    this.panel.showDetails(entity === undefined ? ids : this.mentionIdsByEntity.get(entity).slice(0, 1), this.active);
    this.dialogue.highlightQuotation(quotation);
    if (quotation !== undefined) this.panel.details.replaceChildren(...this.dialogue.buildDetails(quotation));
    this.drawArrows();
  }

  getLinks(id) {
    const { antecedent, confidence } = this.mentions[id];
    const ends = { anaphor: id, antecedents: [antecedent] };
    return [
      ...(antecedent === undefined ? [] : [{ kind: "identity", labels: [], confidence, ...ends }]),
      ...(this.linksFrom.get(id) ?? []),
      ...(this.linksTo.get(id) ?? []).map(({ link }) => link),
    ];
  }

  drawArrows() {
    const visibleLinks = [...this.visibleAnaphors].sort((a, b) => a - b).flatMap((id) => this.linksFrom.get(id));
    const checked = visibleLinks.filter((link) => this.kinds.has(link.kind));
    const alwaysDrawn = checked.filter((link) => !link.quiet || this.showsOneKind);
    this.article.classList.toggle("focused", this.active.some(({ kind }) => kind !== "identity"));
    this.arrows.draw([...new Set([...alwaysDrawn, ...this.active])].map((link) => this.buildArrowItem(link)));
  }

  buildArrowItem(link) {
    const active = this.active.includes(link);
    const [far] = link.far ?? [];
    const name = far === undefined ? "" : Panel.clipped(this.mentions[far].text, 22);
    const stub = name ? `${far < link.anaphor ? "↑" : "↓"} ${name}` : "?";
    const hasBox = (id) => this.sheet.elementsOf(id)[0]?.matches("[data-show~=identity] .chain");
    const needsShade = (id) => !link.far?.includes(id) && !hasBox(id);
    let shade = link.kind === "connective" ? [] : link.antecedents.filter(needsShade);
    if (active && link.kind !== "identity") shade = link.antecedents.concat(link.host ?? []);
    return { link, active, shade, stub, label: Panel.label(link) };
  }
}
