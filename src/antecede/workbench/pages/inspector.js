// The right-hand panel: the selected mention or, if there is none, the document.
import { addLabel, startLink } from "./actions.js";
import { formatCount, h, loadPreference, savePreference, setChildren } from "./dom.js";
import { AttributeForm } from "./form.js";
import { formatConfidence, formatKind, formatValue } from "./labels.js";
import { isBare } from "./layer.js";

export class Inspector {
  constructor(editor) {
    this.editor = editor;
    const { forms, roles } = editor.scheme;
    this.form = new AttributeForm(editor, () => ({ mention: this.mention.key }));
    this.readingForm = new AttributeForm(editor, () => ({
      mention: this.mention.key,
      second_reading: true,
    }));
    this.formField = this.form.createMenu(
      "form",
      "Form",
      forms.map((form) => [form]),
      (form) => ({ type: "set_form", form }),
    );
    this.roleField = this.form.createMenu("role", "Role", Object.entries(roles), (role) => ({
      type: "set_form",
      form: "zero",
      role,
    }));
    this.comment = h("textarea", {
      rows: 2,
      name: "comment",
      oninput: ({ target: { value } }) => editor.saveDraft({ ...this.commentOperation, value }),
      onchange: () => editor.flushDrafts(),
    });
    [this.summary, this.reading, this.annotatorComments] = [h(".summary"), h("div"), h("div")];
    this.attributeSummary = h("span.values");
    this.attributes = h(
      "details.attributes",
      {
        open: loadPreference("attributes-open", false),
        ontoggle: ({ target }) => savePreference("attributes-open", target.open),
      },
      h("summary", {}, "Attributes", this.attributeSummary),
      this.form.root,
      this.formField.root,
    );
    this.readingSection = h(
      "section",
      {},
      this.reading,
      h(
        "details",
        {},
        h("summary", {}, "Its attributes"),
        this.readingForm.reference.root,
        this.readingForm.root,
      ),
    );
    this.formSection = h(
      "section",
      {},
      this.roleField.root,
      this.form.reference.root,
      this.attributes,
    );
    this.root = h(
      ".inspector",
      { role: "complementary" },
      this.summary,
      this.readingSection,
      this.formSection,
      this.annotatorComments,
      this.comment,
    );
  }

  focusForm() {
    this.attributes.open = true;
    [...this.formSection.querySelectorAll("select")].find((select) => select.offsetParent)?.focus();
  }

  focusComment() {
    this.comment.focus();
  }

  render(mention) {
    const { layer, scheme, adjudication } = this.editor;
    this.mention = mention;
    this.formSection.hidden = !mention;
    this.readingSection.hidden = !mention?.alternative;
    this.#renderComment(mention);
    setChildren(this.annotatorComments, adjudication?.renderComments(mention));
    if (!mention) return setChildren(this.summary, this.#renderDocumentSummary());
    this.form.render(mention, isBare(mention));
    this.formField.render(mention.form ?? "nominal", scheme.forms.length > 1);
    this.roleField.render(mention.node?.word.deprel ?? "nsubj", mention.form === "zero");
    const values = Object.entries(mention.attributes ?? {}).filter(
      ([name, value]) => scheme.attributes[name]?.values && !["unmarked", "no"].includes(value),
    );
    setChildren(this.attributeSummary, values.map(([, value]) => formatValue(value)).join(" · "));
    const links = layer.getLinks(mention);
    const issues = [mention, ...links].flatMap((row) => layer.issues.get(row.key) ?? []);
    const states = {
      suggested: `Suggested${formatConfidence(mention)}`,
      open: "Edited, not confirmed",
    };
    setChildren(
      this.summary,
      h("h2", { dir: "auto" }, layer.formatMention(mention, 90)),
      h(`span.state.${mention.state ?? "done"}`, {}, states[mention.state] ?? "Confirmed"),
      issues.map((message) => h("p.error", {}, message)),
      this.#renderIdentity(mention),
      links.map((link) => this.#renderLink(link)),
    );
    if (mention.alternative) this.#renderReading(mention);
  }

  #renderComment(mention) {
    const { layer, drafts, documentId } = this.editor;
    const isSameField = this.commentOperation?.mention === mention?.key;
    this.commentOperation = mention
      ? { type: "set_attribute", mention: mention.key, name: "comment" }
      : { type: "set_document_comment" };
    this.comment.placeholder =
      this.comment.ariaLabel = `Comment on this ${mention ? "mention" : "document"}`;
    if (isSameField && this.comment === document.activeElement) return;
    const saved = (mention ? mention.attributes : layer.rows.get("status"))?.comment;
    this.comment.value = drafts.getValue(documentId, this.commentOperation) ?? saved ?? "";
  }

  #renderDocumentSummary() {
    const { layer } = this.editor;
    const renderLegend = (classes, sample, meaning) =>
      h("p.legend", {}, h(`span.m.${classes}`, { hue: 215 }, sample), meaning);
    const counts = [
      formatCount(layer.mentions.length, "mention"),
      formatCount(layer.entities.size, "entity", "entities"),
      formatCount(layer.links.length, "link"),
    ];
    return [
      h("h2", {}, "This document"),
      h("p.note", {}, counts.join(", ")),
      h(
        "section",
        { data: { show: "identity once non-referring" } },
        renderLegend("chain", "she", "confirmed, in a chain"),
        renderLegend("once", "a pear", "singleton"),
        renderLegend("chain.suggested", "he", "suggested by a model"),
        renderLegend("idle", "it", "non-referring"),
      ),
      h(
        "p.note",
        {},
        "Click a wrong mention and correct it, or drag it onto the right entity. Then confirm the rest of the sentence with ✓ or Y. To add a mention, drag over its words and press M.",
      ),
    ];
  }

  #createMentionLink(key, label) {
    const { layer, selection } = this.editor;
    const mention = layer.rows.get(key);
    return this.editor.createButton(
      label ?? layer.formatMention(mention, 32),
      () => selection.selectMention(mention),
      { className: "mention-link" },
    );
  }

  // `action` is an operation or a function.
  #createAction(label, title, action) {
    const run = action.type ? () => this.editor.applyEdit(action) : action;
    return this.editor.createButton(label, run, { title, ariaLabel: title, className: "small" });
  }

  #renderIdentity(mention) {
    const { layer, view } = this.editor;
    const [chain, antecedent] = [layer.getChain(mention), layer.getAntecedent(mention)];
    const renderField = (label, ...content) =>
      h(".field", {}, h("span", {}, label), h("div", {}, content));
    const entity = chain[1] && [
      this.#createMentionLink(chain[0].key, [
        h("span.dot", { hue: view.hues.get(mention.entity) }),
        layer.formatEntity(chain),
      ]),
      h("span.note", {}, `${chain.indexOf(mention) + 1} of ${chain.length}`),
    ];
    return h(
      "section",
      {},
      mention.entity && renderField("Entity", entity || "singleton"),
      antecedent && renderField("Antecedent", this.#createMentionLink(antecedent.key)),
      mention.minimal &&
        renderField(
          "Minimal span",
          Panel.clipped(layer.formatWords(layer.toIndices(mention.minimal)), 30),
          this.#createAction("×", "Clear the minimal span", {
            type: "set_minimal_span",
            mention: mention.key,
            at: [],
          }),
        ),
    );
  }

  #renderLink(link) {
    const { editor } = this;
    const { key, kind, labels = [], antecedents = [], anaphor: mention } = link;
    const renderAntecedent = (target) =>
      h(
        "div",
        {},
        "→",
        this.#createMentionLink(target),
        antecedents[1] &&
          this.#createAction("×", "Remove this antecedent", {
            type: "link_mentions",
            mention,
            kind,
            link: key,
            target,
          }),
      );
    const renderLabel = (label) =>
      h(
        "span.tag",
        {},
        label,
        this.#createAction("×", "Remove this label", {
          type: "set_labels",
          link: key,
          labels: labels.filter((other) => other !== label),
        }),
      );
    const hasLabels =
      editor.scheme.relations[kind]?.length > 0 || editor.scheme.other_labels.includes(kind);
    const isSuggested = link.state === "suggested";
    return h(
      isSuggested ? ".card.suggested" : ".card",
      { data: { kind } },
      h(
        "h3",
        {},
        formatKind(kind),
        isSuggested && [
          h("span.note", {}, `suggested${formatConfidence(link)}`),
          this.#createAction("✓", "Confirm this link", { type: "confirm_annotation", target: key }),
        ],
        this.#createAction("×", "Remove this link", { type: "remove_annotation", target: key }),
      ),
      antecedents.map(renderAntecedent),
      link.host && h("div", {}, "‖", this.#createMentionLink(link.host)),
      h(
        "div",
        {},
        labels.map(renderLabel),
        hasLabels && this.#createAction("+ label", "Add a label", () => addLabel(editor, link)),
        this.#createAction("+ antecedent", "Add an antecedent", () =>
          startLink(editor, kind, { link: key }),
        ),
        kind === "connective" &&
          this.#createAction("2nd argument", "Set the second argument", () =>
            startLink(editor, kind, { link: key, host: true }),
          ),
      ),
    );
  }

  #renderReading({ key: mention, alternative }) {
    const operation = { type: "edit_second_reading", mention };
    const renderAntecedent = (target) =>
      h(
        "div",
        {},
        "→",
        this.#createMentionLink(target),
        this.#createAction("×", "Remove this antecedent", { ...operation, target }),
      );
    const heading = h(
      "h3",
      {},
      "Second reading",
      alternative.confidence !== undefined && [
        h("span.note", {}, `suggested${formatConfidence(alternative)}`),
        this.#createAction("✓", "Keep this reading", operation),
      ],
      this.#createAction("×", "Remove this reading", { ...operation, remove: true }),
    );
    const antecedents = (alternative.antecedents ?? []).map(renderAntecedent);
    setChildren(this.reading, h(".card", { data: { kind: "alternative" } }, heading, antecedents));
    this.readingForm.render(alternative);
  }
}
