// The bar above the text. It selects the suggestions that are shown, visited and confirmed in
// bulk, and the kinds of link whose arrows are always drawn.
import { confirmRest } from "./actions.js";
import {
  createChangeDetector,
  h,
  loadPreference,
  savePreference,
  setChildren,
  setOptions,
} from "./dom.js";
import { formatKind } from "./labels.js";

const DEFAULT_KINDS = ["identity", "singleton", "non-referring", "quotation"];
const CONFIDENCE_RANGES = [
  ["0 2", "Any confidence"],
  ["0.5 2", "At least 50%"],
  ["0.8 2", "At least 80%"],
  ["0.95 2", "At least 95%"],
  ["0 0.8", "Below 80%"],
  ["0 0.5", "Below 50%"],
];

export class SuggestionFilter {
  kinds = new Set(loadPreference("kinds", DEFAULT_KINDS));
  range = [0, 2];
  hasChanged = createChangeDetector();

  constructor(editor) {
    this.editor = editor;
    const onchange = ({ target }) => {
      this.range = target.value.split(" ").map(Number);
      this.#applyFilter();
    };
    this.chips = h(".chips", { role: "group", ariaLabel: "Kinds to show" });
    const createConfirmButton = (label, getSentence) =>
      editor.createButton(label, () => confirmRest(editor, getSentence()), {
        ariaLabel: `Confirm the rest of the ${label}`,
      });
    this.suggestionControls = h(
      ".row",
      {},
      setOptions(h("select", { ariaLabel: "Confidence", onchange }), CONFIDENCE_RANGES),
      h("span.note.spacer", {}, "Confirm the rest of the"),
      createConfirmButton("sentence", () => editor.selection.sentence),
      createConfirmButton("document", () => null),
    );
    this.root = h(".filter", {}, this.chips, this.suggestionControls);
  }

  // Whether `row` is a suggestion outside the filter.
  isHidden(row) {
    if (row.state !== "suggested") return false;
    const [low, high] = this.range;
    const isInRange =
      row.confidence === undefined || (low <= row.confidence && row.confidence < high);
    return !isInRange || !this.kinds.has(this.editor.layer.getKind(row));
  }

  listVisible(rows) {
    return rows.filter((row) => !this.isHidden(row));
  }

  #applyFilter() {
    const { editor } = this;
    savePreference("kinds", [...this.kinds]);
    editor.view.restyleAll();
    editor.sidebar.render();
    editor.focusText();
    editor.render();
  }

  render() {
    const { layer } = this.editor;
    const suggestions = Map.groupBy(layer.listSuggestions(), (row) => layer.getKind(row));
    const linkKinds = [...new Set(layer.links.map(({ kind }) => kind))].sort();
    const kinds = [...DEFAULT_KINDS.filter((kind) => suggestions.has(kind)), ...linkKinds];
    const counts = kinds.map((kind) => [kind, suggestions.get(kind)?.length]);
    if (!this.hasChanged(counts)) return;
    const createChip = ([kind, count]) => {
      const onchange = () => {
        if (!this.kinds.delete(kind)) this.kinds.add(kind);
        this.#applyFilter();
      };
      const checkbox = h("input", { type: "checkbox", checked: this.kinds.has(kind), onchange });
      const badge = count && h("span.note", { title: "Open suggestions" }, count);
      return h("label", { data: { kind } }, checkbox, formatKind(kind), badge);
    };
    setChildren(this.chips, h("span.note", {}, "Show"), counts.map(createChip));
    this.suggestionControls.hidden = !suggestions.size;
    this.root.hidden = !kinds.length;
  }
}
