// The left-hand panel: search, entities, unfinished mentions, validation errors, disagreements.
import { createButton, h, loadPreference, savePreference, setChildren } from "./dom.js";
import { isApplicable } from "./form.js";
import { formatAttribute, formatConfidence, formatKind, formatValue } from "./labels.js";
import { createRange, isBare } from "./layer.js";

const PAGE_SIZE = 60;
const MAX_HIGHLIGHTED_MATCHES = 500;
const RENDER_DELAY_MS = 150;
const foldCase = (text) => text.normalize("NFC").toLowerCase();

export class Sidebar {
  tabs = h(".tabs", { role: "tablist" });
  body = h(".items");
  limit = PAGE_SIZE;

  constructor(editor) {
    this.editor = editor;
    this.activeTab = editor.adjudication ? "Disputes" : "Entities";
    this.preferenceName = `required ${editor.scheme.name}`;
    this.requiredAttributes = new Set(loadPreference(this.preferenceName, []));
    this.requiredControls = this.#createRequiredControls();
    this.input = h("input", {
      type: "search",
      placeholder: "Search words or values   /",
      ariaLabel: "Search",
      oninput: () => this.render(PAGE_SIZE),
      onkeydown: ({ key, shiftKey }) => {
        if (key === "Enter") editor.enqueue(() => this.#selectNextMatch(shiftKey));
      },
    });
    this.root = h(".sidebar", { role: "navigation" }, this.input, this.tabs, this.body);
  }

  focusSearch() {
    this.editor.root.classList.add("sidebar-open");
    this.input.focus();
    this.input.select();
  }

  // Debounced, so that the text shows an edit first.
  scheduleRender() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.render(), this.timer ? RENDER_DELAY_MS : 0);
  }

  // Return pairs of an unfinished mention and the reason.
  listUnfinished() {
    const { layer, scheme, filter } = this.editor;
    const required = [...this.requiredAttributes].filter((name) => scheme.attributes[name]);
    const findReason = (mention) => {
      const values = mention.attributes ?? {};
      if (mention.state && !isBare(mention) && !filter.isHidden(mention))
        return mention.state === "open" ? "not confirmed" : `suggested${formatConfidence(mention)}`;
      const link = filter.listVisible(layer.getLinks(mention)).find(({ state }) => state);
      if (link) return formatKind(link.kind).toLowerCase() + formatConfidence(link);
      const isMissing = (name) =>
        isApplicable(scheme.attributes[name], values) &&
        (values[name] ?? "unmarked") === "unmarked";
      const missing = mention.entity && required.find(isMissing);
      return missing && `no ${formatAttribute(missing).toLowerCase()}`;
    };
    return layer.mentions
      .map((mention) => [mention, findReason(mention)])
      .filter(([, reason]) => reason);
  }

  // Return the word ranges that contain the query, and the mentions with a value that does.
  #findMatches() {
    const { layer } = this.editor;
    const query = foldCase(this.input.value.trim()).replace(/\s+/g, " ");
    const ranges = [];
    for (const { tokens } of query ? layer.sentences : []) {
      let text = "";
      const ends = tokens.map((word) => (text += foldCase(word.gap + word.text)).length);
      const findWord = (offset) => tokens[ends.findIndex((end) => end > offset)].index;
      for (
        let start = text.indexOf(query);
        start >= 0;
        start = text.indexOf(query, start + query.length)
      )
        ranges.push([start, start + query.length - 1].map(findWord));
    }
    const findValue = (mention) => {
      const values = [
        mention.non_referring,
        mention.form,
        ...Object.values(mention.attributes ?? {}),
      ].filter(Boolean);
      const links = layer
        .getLinks(mention)
        .flatMap(({ kind, labels = [] }) => [formatKind(kind), ...labels]);
      return [...values.map(formatValue), ...values, ...links].find((value) =>
        foldCase(value).includes(query),
      );
    };
    const mentions =
      query.length < 3 ? [] : layer.mentions.map((mention) => [mention, findValue(mention)]);
    return { ranges, mentions: mentions.filter(([, value]) => value) };
  }

  #selectNextMatch(backwards) {
    const { selection } = this.editor;
    const { ranges, mentions } = this.#findMatches();
    const range = backwards
      ? (ranges.findLast(([first]) => first < selection.anchor) ?? ranges.at(-1))
      : (ranges.find(([first]) => first > selection.anchor) ?? ranges[0]);
    if (range) return selection.selectWords(...range);
    selection.selectMention(
      (mentions.find(([{ words }]) => words[0] > selection.word) ?? mentions[0])?.[0],
    );
  }

  // While a target is being picked, clicking an item picks it.
  createItem(label, note, select, properties) {
    const content = [h("b", { dir: "auto" }, label), h("span.note", {}, note)];
    const handleClick = () => {
      select();
      return this.editor.completePick();
    };
    return this.editor.createButton(content, handleClick, { repeatable: true, ...properties });
  }

  #createMentionItem([mention, note], className = "") {
    const { layer, selection } = this.editor;
    const select = () => selection.selectMention(layer.rows.get(mention.key));
    return this.createItem(layer.formatMention(mention), note, select, { className });
  }

  #createEntityItem(chain) {
    const { editor } = this;
    const { entity } = chain[0];
    const select = () => {
      const mentions = editor.layer.entities.get(entity) ?? [];
      const previous =
        editor.picker && mentions.findLast(({ words }) => words[0] < editor.picker.source.words[0]);
      const next = mentions[(mentions.indexOf(editor.selection.mention) + 1) % mentions.length];
      editor.selection.selectMention(previous || next);
    };
    const item = this.createItem(editor.layer.formatEntity(chain), chain.length, select, {
      data: { entity },
    });
    item.prepend(
      chain[1] ? h("span.dot", { hue: editor.view.hues.get(entity) }) : h("span.dot.singleton"),
    );
    return item;
  }

  #createMatchItem([first, last]) {
    const { layer, selection } = this.editor;
    const { tokens, index } = layer.words[first].sentence;
    const context = createRange(
      Math.max(first - 2, tokens[0].index),
      Math.min(last + 4, tokens.at(-1).index),
    );
    return this.createItem(layer.formatWords(context), index + 1, () =>
      selection.selectWords(first, last),
    );
  }

  #createRequiredControls() {
    const required = this.requiredAttributes;
    const createCheckbox = ([name]) => {
      const onchange = () => {
        if (!required.delete(name)) required.add(name);
        savePreference(this.preferenceName, [...required]);
        this.render();
      };
      return h(
        "label",
        {},
        h("input", { type: "checkbox", checked: required.has(name), onchange }),
        formatAttribute(name),
      );
    };
    const attributes = Object.entries(this.editor.scheme.attributes).filter(
      ([, { values }]) => values,
    );
    return h(
      "details",
      {},
      h("summary", {}, "Also mentions that lack…"),
      attributes.map(createCheckbox),
    );
  }

  #listTabs() {
    const { layer, adjudication } = this.editor;
    const issues = [...layer.issues].flatMap(([key, messages]) =>
      messages.map((message) => [layer.getOwner(layer.rows.get(key)), message]),
    );
    return {
      ...adjudication?.listTabs(),
      Entities: {
        items: [...layer.entities.values()].sort((a, b) => b.length - a.length),
        renderItem: (chain) => this.#createEntityItem(chain),
        emptyText: "No mentions yet.",
      },
      "To do": {
        items: this.listUnfinished(),
        renderItem: (item) => this.#createMentionItem(item),
        emptyText: "No mention is unfinished.",
        header: this.requiredControls,
      },
      Errors: {
        items: issues,
        renderItem: (item) => this.#createMentionItem(item, "multiline"),
        emptyText: "The annotation is valid.",
      },
    };
  }

  render(limit = this.limit) {
    this.limit = limit;
    const tabs = this.#listTabs();
    const isSearching = Boolean(this.input.value.trim());
    const { ranges, mentions } = this.#findMatches();
    this.editor.view.highlightWords(
      "match",
      ranges.slice(0, MAX_HIGHLIGHTED_MATCHES).flatMap((range) => createRange(...range)),
    );
    const searchResults = {
      items: [...ranges, ...mentions],
      renderItem: (item) =>
        item[0].key ? this.#createMentionItem(item) : this.#createMatchItem(item),
      emptyText: "Nothing found.",
    };
    const renderTab = ([name, { items, count = items.length }]) => {
      const activateTab = () => {
        [this.activeTab, this.input.value] = [name, ""];
        this.render(PAGE_SIZE);
      };
      const content = [name, h(name === "Errors" && count ? "span.error" : "span", {}, count)];
      return this.editor.createButton(content, activateTab, {
        role: "tab",
        ariaSelected: !isSearching && name === this.activeTab,
      });
    };
    setChildren(this.tabs, Object.entries(tabs).map(renderTab));
    const { items, renderItem, emptyText, header } = isSearching
      ? searchResults
      : (tabs[this.activeTab] ?? tabs.Entities);
    setChildren(
      this.body,
      header,
      items.slice(0, limit).map(renderItem),
      items.length > limit &&
        createButton(`Show more of the ${items.length}`, () => this.render(limit * 3), {
          className: "more",
        }),
      !items.length && h("p.note", {}, emptyText),
    );
  }
}
