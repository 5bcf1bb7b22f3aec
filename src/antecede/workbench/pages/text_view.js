// The text, one block per sentence, drawn with the viewer's styles and arrows.
import { assignHues } from "./colors.js";
import { h, setChildren } from "./dom.js";
import { isBare } from "./layer.js";

const MAX_ARROW_DISTANCE = 100; // in words; a longer arrow is a stub until it is selected
const CLASS_BY_KIND = { identity: "chain", singleton: "once", "non-referring": "idle" };

function createSvg(className) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  element.classList.add(className);
  return element;
}

export class TextView extends Sheet {
  hues = new Map();
  visibleBlocks = new Set();
  invalidMentions = new Set();
  highlights = new Map();
  speakerLabels = new Map();
  activeLinks = [];

  constructor(layer, filter, language) {
    const text = h(".text", {
      tabIndex: 0,
      lang: language ?? "",
      role: "application",
      ariaLabel: "The text; press ? for the keys",
    });
    const data = { show: "identity once non-referring" };
    super(h(".sheet", { data }, createSvg("shades"), text, createSvg("arrows")));
    Object.assign(this, { layer, filter, arrows: new Arrows(this) });
    new ResizeObserver(() => this.drawArrows()).observe(this.root);
  }

  // Arrows are drawn only for anaphors near the viewport.
  observeViewport(scroller) {
    const handleEntries = (entries) => {
      for (const { target, isIntersecting } of entries)
        this.visibleBlocks[isIntersecting ? "add" : "delete"](target);
      this.drawArrows();
    };
    this.observer = new IntersectionObserver(handleEntries, {
      root: scroller,
      rootMargin: "200px",
    });
  }

  applyChanges(changes) {
    const { layer } = this;
    const staleSentences = new Set();
    const changedEntities = new Set();
    const getGeometry = (row) => row && JSON.stringify([row.at, row.form, isBare(row)]);
    for (const [previous, row] of changes) {
      if (previous?.is === "sentence") {
        this.observer.unobserve(previous.block);
        this.visibleBlocks.delete(previous.block);
        previous.block.remove();
      }
      if (row?.is === "sentence") staleSentences.add(row);
      for (const mention of [previous, row].filter((item) => item?.is === "mention")) {
        changedEntities.add(mention.entity);
        if (getGeometry(previous) !== getGeometry(row))
          for (const index of layer.toIndices(mention.at))
            staleSentences.add(layer.words[index].sentence);
      }
    }
    const mentionsBySentence = new Map([...staleSentences].map((sentence) => [sentence, []]));
    for (const mention of staleSentences.size ? layer.mentions : []) {
      const [first, last] = [mention.words[0], mention.words.at(-1)].map(
        (index) => layer.words[index].sentence.index,
      );
      for (let index = first; index <= last; index++)
        mentionsBySentence.get(layer.sentences[index])?.push(mention);
    }
    if (changes.flat().some((row) => row?.is === "sentence")) this.#insertBlocks();
    for (const [sentence, mentions] of mentionsBySentence) this.#renderSentence(sentence, mentions);
    const hasNewChains = changes.some(([previous, row]) => previous?.entity !== row?.entity);
    const recolored = hasNewChains ? this.#updateHues() : [];
    this.#restyleRows(
      [...recolored, ...[...mentionsBySentence.values()].flat(), ...changes.flat().filter(Boolean)],
      changedEntities,
    );
  }

  // Return the mentions whose hue has changed.
  #updateHues() {
    const { layer, hues: previous } = this;
    this.hues = assignHues(layer, previous);
    const changed = [...this.hues].filter(([entity, hue]) => hue !== previous.get(entity));
    return changed.flatMap(([entity]) => layer.entities.get(entity));
  }

  // Also restyle the mentions whose singleton status or validity may have changed.
  #restyleRows(rows, changedEntities) {
    const { layer, invalidMentions } = this;
    this.invalidMentions = new Set(
      [...layer.issues.keys()].map((key) => layer.getOwner(layer.rows.get(key))),
    );
    const firstMentions = [...changedEntities].flatMap(
      (entity) => layer.entities.get(entity)?.slice(0, 2) ?? [],
    );
    const affected = [...rows, ...firstMentions, ...invalidMentions, ...this.invalidMentions];
    for (const key of new Set(affected.map((row) => row.anaphor ?? row.key)))
      if (layer.rows.get(key)?.is === "mention") this.#styleMention(layer.rows.get(key));
    this.#updateConfirmButtons();
    this.#renderQuotations();
  }

  // The speaker's name is a label before the quotation, outside the mentions that start there.
  #renderQuotations() {
    const { layer, filter, speakerLabels } = this;
    const quotations = filter.listVisible(layer.quotations);
    const keys = new Set(quotations.map(({ key }) => key));
    for (const [key, label] of speakerLabels) if (!keys.has(key)) label.remove();
    for (const { key, words, speaker, addressee, state } of quotations) {
      if (!speakerLabels.get(key)?.isConnected) {
        let anchor = layer.words[words[0]].element;
        while (anchor.parentElement.matches("[data-m]") && !anchor.previousSibling)
          anchor = anchor.parentElement;
        speakerLabels.set(key, h("span.speaker-label", { data: { quotation: key } }));
        anchor.before(speakerLabels.get(key));
      }
      const [label, name] = [speakerLabels.get(key), layer.formatParticipant(speaker)];
      if (label.dataset.name !== name) label.dataset.name = name;
      label.title = `Speaker: ${name}. Addressee: ${layer.formatParticipant(addressee)}. Click to correct the speaker.`;
      label.classList.toggle("suggested", state === "suggested");
    }
    this.highlightWords(
      "quoted",
      quotations.flatMap(({ words }) => words),
    );
  }

  restyleAll() {
    this.#restyleRows(this.layer.mentions, []);
  }

  #updateConfirmButtons() {
    const { layer, filter } = this;
    const sentences = new Set(
      filter.listVisible(layer.listSuggestions()).map((row) => layer.getSentence(row)),
    );
    this.setHighlight(
      "unconfirmed",
      [...sentences].map(({ block }) => block),
    );
  }

  #insertBlocks() {
    let nextBlock = null;
    for (const sentence of this.layer.sentences.toReversed()) {
      if (!sentence.block) {
        sentence.block = this.text.insertBefore(h("p", { dir: "auto" }), nextBlock);
        sentence.label = h("span.number", { sentence, title: "Select the sentence" });
        sentence.confirmButton = h("span.confirm-rest", {
          sentence,
          title: "Confirm the rest of the sentence (Y)",
        });
        this.observer.observe(sentence.block);
      }
      const { speaker, index, label, block } = sentence;
      const startsTurn = speaker && speaker !== this.layer.sentences[index - 1]?.speaker;
      if (label.dataset.number !== String(index + 1)) label.dataset.number = index + 1;
      if (startsTurn) block.dataset.speaker = speaker;
      else delete block.dataset.speaker;
      nextBlock = block;
    }
  }

  // Longer mentions enclose shorter ones. A mention that crosses a longer one has several elements.
  #renderSentence(sentence, mentions) {
    const createMentionElement = (mention, text) => {
      const element = h("span", { data: { m: mention.key } }, text);
      this.elements.set(mention.key, [...this.elementsOf(mention.key), element]);
      return element;
    };
    setChildren(sentence.block, sentence.label);
    const mentionsByWord = new Map(sentence.tokens.map((word) => [word.index, []]));
    for (const mention of mentions.toSorted((a, b) => b.words.length - a.words.length)) {
      this.elements.set(
        mention.key,
        this.elementsOf(mention.key).filter(({ isConnected }) => isConnected),
      );
      for (const index of mention.words) mentionsByWord.get(index)?.push(mention);
    }
    const stack = [];
    const getParent = () => stack.at(-1)?.element ?? sentence.block;
    for (const word of sentence.tokens) {
      const covering = mentionsByWord.get(word.index);
      const startsToken = word.gap || word === sentence.tokens[0];
      const filterByForm = (form) =>
        covering.filter((mention) => mention.form === form && mention.words.length === 1);
      const [zeros, clitics] = [filterByForm("zero"), startsToken ? filterByForm("clitic") : []];
      const boxed = covering.filter(
        (mention) => !zeros.includes(mention) && !clitics.includes(mention),
      );
      while (stack.some(({ mention }, depth) => mention !== boxed[depth])) stack.pop();
      getParent().append(word.gap, ...zeros.map((zero) => createMentionElement(zero, "∅")));
      for (const mention of boxed.slice(stack.length))
        stack.push({ mention, element: getParent().appendChild(createMentionElement(mention)) });
      word.element = Object.assign(document.createElement("span"), {
        word,
        textContent: word.text,
        className: "w",
      });
      const continuesWord =
        !startsToken &&
        /^\p{L}/u.test(word.text) &&
        /[\p{L}\p{M}]$/u.test(this.layer.words[word.index - 1].text);
      if (continuesWord) word.element.classList.add("part");
      getParent().append(
        word.element,
        ...clitics.map((clitic) => createMentionElement(clitic, "cl")),
      );
    }
    sentence.block.append(sentence.confirmButton);
  }

  #styleMention(mention) {
    const { layer } = this;
    const isHidden = !isBare(mention) && this.filter.isHidden(mention);
    const flags = {
      [isBare(mention) ? "bare" : CLASS_BY_KIND[layer.getKind(mention)]]: !isHidden,
      filtered: isHidden,
      ambiguous: mention.alternative,
      invalid: this.invalidMentions.has(mention),
      commented: mention.attributes?.comment,
    };
    const classes = ["m", mention.state, ...Object.keys(flags).filter((name) => flags[name])];
    const link = layer.getLinks(mention).find((item) => !this.filter.isHidden(item));
    for (const element of this.elementsOf(mention.key)) {
      element.className = [...classes, element.firstElementChild ? "" : "chip"].join(" ");
      element.dataset.kind = link?.kind ?? "";
      element.style.setProperty("--h", this.hues.get(mention.entity) ?? 50);
    }
  }

  // Give `className` to exactly these elements.
  setHighlight(className, elements) {
    const current = new Set(elements);
    for (const element of this.highlights.get(className) ?? [])
      if (!current.has(element)) element.classList.remove(className);
    for (const element of current) element.classList.toggle(className, true);
    this.highlights.set(className, current);
  }

  highlightMentions(className, mentions) {
    this.setHighlight(
      className,
      mentions.flatMap((mention) => (mention ? this.elementsOf(mention.key) : [])),
    );
  }

  highlightWords(className, indices) {
    this.setHighlight(
      className,
      indices.map((index) => this.layer.words[index].element),
    );
  }

  activateMention(mention) {
    const { layer } = this;
    this.activeLinks = [];
    if (mention) {
      const { key, alternative } = mention;
      const createLink = (kind, antecedents) => ({ kind, anaphor: key, antecedents });
      const antecedent = layer.getAntecedent(mention);
      this.activeLinks = layer.links.filter((link) =>
        [link.anaphor, link.host, ...(link.antecedents ?? [])].includes(key),
      );
      if (antecedent) this.activeLinks.push(createLink("identity", [antecedent.key]));
      if (alternative?.antecedents)
        this.activeLinks.push(createLink("alternative", alternative.antecedents));
    }
    this.drawArrows();
  }

  drawArrows() {
    const { layer, filter } = this;
    const isDrawn = (link) =>
      filter.kinds.has(link.kind) &&
      !filter.isHidden(link) &&
      this.visibleBlocks.has(layer.getSentence(link).block);
    const links = new Set([...(layer.links ?? []).filter(isDrawn), ...this.activeLinks]);
    this.arrows.draw([...links].map((link) => this.#describeArrow(link)));
  }

  #describeArrow(row) {
    const { layer } = this;
    const getStart = (key) => layer.rows.get(key).words[0];
    const link = { labels: [], antecedents: [], ...row, id: row.key };
    const isDistant = (key) =>
      Math.abs(getStart(key) - getStart(link.anaphor)) > MAX_ARROW_DISTANCE;
    const [distant] = (link.far = link.antecedents.filter(isDistant));
    const direction = distant && getStart(distant) < getStart(link.anaphor) ? "↑" : "↓";
    const stub = distant ? `${direction} ${layer.formatMention(layer.rows.get(distant), 22)}` : "?";
    const active = this.activeLinks.includes(row);
    const shade = [...link.antecedents, link.host].filter(
      (key) => key && isBare(layer.rows.get(key)) && (active || !isDistant(key)),
    );
    const label = link.kind === "identity" ? "antecedent" : Panel.label(link);
    return { link, active, shade, stub, label: label + (link.state === "suggested" ? "?" : "") };
  }
}
