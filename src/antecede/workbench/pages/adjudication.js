// Adjudication: agreed mentions enter gold in one step, and disagreements are decided one by one.
import { sendRequest } from "./api.js";
import { formatCount, h, setChildren } from "./dom.js";
import { formatAttribute, formatKind, formatValue } from "./labels.js";

export class Adjudication {
  report = { open: 0, agreed: 0, disagreements: [], annotators: [], comments: [] };
  root = h(".adjudication");
  index = 0;

  constructor(editor) {
    this.editor = editor;
  }

  get current() {
    return this.report.disagreements[this.index];
  }

  // If `changedRows` undo a decision, its disagreement becomes the current one.
  reloadReport(changedRows) {
    const reopenedKey = Object.keys(changedRows).find((key) => key[0] === "v" && !changedRows[key]);
    const request = sendRequest(`documents/${this.editor.documentId}/disagreements`).then(
      (report) => {
        if (request !== this.pendingReport || this.editor.signal.aborted) return;
        const currentKey = reopenedKey ?? this.current?.key;
        const index = report.disagreements.findIndex(({ key }) => key === currentKey);
        const isFirstReport = !this.report.annotators.length;
        this.report = report;
        this.index = index >= 0 ? index : this.index < report.disagreements.length ? this.index : 0;
        this.#render();
        if (isFirstReport && this.current && !report.agreed)
          this.editor.enqueue(() => this.moveBy(0));
      },
    );
    this.pendingReport = request;
  }

  async acceptAgreed() {
    await this.editor.applyEdit({ type: "accept_agreed" });
    await this.pendingReport;
    this.moveBy(-this.index);
  }

  // `displayed` is the disagreement that was on screen when the user acted. If an earlier queued
  // action has replaced it, the user has not seen the current one, and nothing happens.
  async chooseAnswer(displayed, answerNumber) {
    await this.pendingReport;
    if (!displayed || displayed.key !== this.current?.key) return;
    const annotator = answerNumber ? displayed.answers[answerNumber - 1]?.annotators[0] : null;
    if (annotator === undefined) return;
    await this.editor.applyEdit({ type: "resolve_disagreement", key: displayed.key, annotator });
    await this.pendingReport;
    this.moveBy(0);
  }

  moveBy(step) {
    const { length } = this.report.disagreements;
    this.index = (this.index + step + length) % length || 0;
    if (this.current) this.#selectItem(this.current);
    this.#render();
  }

  #selectItem({ at, mention }) {
    const { layer, selection } = this.editor;
    const words = layer.toIndices(at);
    selection.selectWords(words[0] ?? 0, words.at(-1) ?? 0);
    selection.selectMention(layer.rows.get(mention));
  }

  #formatField(field) {
    return field in this.editor.scheme.relations ? formatKind(field) : formatAttribute(field);
  }

  listTabs() {
    const { sidebar } = this.editor;
    const { disagreements, comments, open } = this.report;
    const renderDisagreement = (item, index) =>
      sidebar.createItem(
        item.text,
        this.#formatField(item.field),
        () => this.moveBy(index - this.index),
        { className: index === this.index ? "active" : "" },
      );
    const renderComment = (item) =>
      sidebar.createItem(
        item.text ?? "The document",
        `${item.annotator}: ${item.comment}`,
        () => this.#selectItem(item),
        { className: "multiline" },
      );
    return {
      Disputes: {
        items: disagreements,
        count: open,
        renderItem: renderDisagreement,
        header: this.root,
      },
      ...(comments.length && { Comments: { items: comments, renderItem: renderComment } }),
    };
  }

  // The annotators' comments on a gold mention or, with none, on the document.
  renderComments(mention) {
    const { editor } = this;
    const getKept = () =>
      (mention ? editor.layer.rows.get(mention.key)?.attributes : editor.layer.rows.get("status"))
        ?.comment ?? "";
    const keepComment = (comment) => {
      if (getKept().includes(comment)) return;
      const field = mention
        ? { type: "set_attribute", mention: mention.key, name: "comment" }
        : { type: "set_document_comment" };
      return editor.applyEdit({
        ...field,
        value: [getKept(), comment].filter(Boolean).join(" | "),
      });
    };
    const comments = this.report.comments.filter((item) =>
      mention ? item.mention === mention.key : !item.at,
    );
    return comments.map(({ annotator, comment }) =>
      h(
        ".card.comment",
        {},
        h("p", { dir: "auto" }, `${annotator}: ${comment}`),
        getKept().includes(comment)
          ? h("span.note", {}, "Kept in gold")
          : editor.createButton("Keep in gold", () => keepComment(comment)),
      ),
    );
  }

  #renderDisagreement(item) {
    const { editor } = this;
    const highlight = (intervals) =>
      editor.view.highlightWords("answer", editor.layer.toIndices(intervals));
    const allIntervals = item.answers.flatMap(({ at }) => at);
    const renderContext = ({ entity, sentence, before, text, after }) =>
      h(
        "span.context",
        { dir: "auto" },
        entity && h("span", {}, `Entity: ${entity}`),
        `Sentence ${sentence}: `,
        before,
        h("mark", {}, text),
        after,
      );
    const renderAnswer = ({ text, at, contexts }, source, answerNumber) => {
      const label = item.field in editor.scheme.attributes ? formatValue(text) : text;
      const details = [
        h("b", { dir: "auto" }, label),
        h("span.note", {}, source),
        contexts.map(renderContext),
      ];
      const handlers = {
        onmouseenter: () => highlight(at),
        onmouseleave: () => highlight(allIntervals),
      };
      return editor.createButton(
        [h("kbd", {}, answerNumber), h("span", {}, details)],
        () => this.chooseAnswer(item, answerNumber),
        handlers,
      );
    };
    const comments = this.report.comments.filter(({ at }) => String(at) === String(item.at));
    highlight(allIntervals);
    return h(
      ".disagreement",
      {},
      h("h3", {}, this.#formatField(item.field)),
      h("h2", { dir: "auto" }, item.text),
      comments.map(({ annotator, comment }) => h("p.note", {}, `${annotator}: ${comment}`)),
      item.answers.map((answer, index) =>
        renderAnswer(answer, answer.annotators.join(", "), index + 1),
      ),
      renderAnswer({ ...item.gold, contexts: [] }, "keep gold as it is", 0),
    );
  }

  #render() {
    const {
      editor,
      current,
      report: { agreed, agreed_quotations: quotations, annotators },
    } = this;
    const emptyText = annotators.length
      ? `Nothing is left to decide among ${annotators.join(", ")}.`
      : "No annotator has worked on this document yet.";
    const counts = [
      agreed && formatCount(agreed, "agreed mention"),
      quotations && formatCount(quotations, "agreed quotation"),
    ];
    const acceptLabel = [h("kbd", {}, "⇧A"), `Accept ${counts.filter(Boolean).join(" and ")}`];
    editor.view.highlightWords("answer", []);
    setChildren(
      this.root,
      agreed + quotations > 0 &&
        editor.createButton(acceptLabel, () => this.acceptAgreed(), { className: "primary" }),
      current
        ? this.#renderDisagreement(current)
        : !agreed && !quotations && h("p.note", {}, emptyText),
    );
    editor.sidebar.render();
    editor.inspector.render(editor.inspector.mention);
  }
}
