// The scheme's attributes as a form. It is built once, so that a field keeps the focus.
import { h, setOptions } from "./dom.js";
import { formatAttribute, formatValue } from "./labels.js";

export const isApplicable = ({ when = {} }, values) =>
  !Object.keys(when).length ||
  Object.entries(when).some(([name, allowed]) => allowed.includes(values[name] ?? "unmarked"));

export class Field {
  // With `options`, which are pairs of a value and a label, the control is a menu.
  constructor(name, label, options, handlers) {
    this.options = options;
    this.control = h(options ? "select" : "input", { name, ...handlers });
    if (options) setOptions(this.control, options);
    this.root = h("label.field", {}, h("span", { title: name }, label), this.control);
  }

  render(value, isVisible = true) {
    const { control, options } = this;
    this.root.hidden = !isVisible;
    value ??= "";
    if (options && ![...control.options].some((option) => option.value === value))
      setOptions(control, [...options, [value, formatValue(value)]]);
    if (control.value !== value && (options || control !== document.activeElement))
      control.value = value;
    control.title = value;
    control.classList.toggle("unset", !value);
  }
}

export class AttributeForm {
  fields = new Map();
  root = h(".form");

  // `getTarget` returns the fields that identify the mention or its second reading in an operation.
  constructor(editor, getTarget) {
    Object.assign(this, { editor, getTarget });
    const { attributes, non_referring: types } = editor.scheme;
    const options = [
      ["", "referring"],
      ...types.map((type) => [type, `non-referring: ${formatValue(type)}`]),
    ];
    this.reference = this.createMenu("non-referring", "Reference", options, (value) => ({
      type: "set_non_referring",
      value,
    }));
    // A dependent attribute follows the one that it depends on.
    const names = Object.keys(attributes);
    const getParent = (name) =>
      Object.keys(attributes[name].when ?? {}).find((parent) => names.includes(parent));
    const addSubtree = (name, depth) => {
      if (this.fields.has(name)) return;
      this.#addField(name).root.style.setProperty("--depth", depth);
      for (const child of names) if (getParent(child) === name) addSubtree(child, depth + 1);
    };
    for (const name of [...names.filter((item) => !getParent(item)), ...names]) addSubtree(name, 0);
  }

  createMenu(name, label, options, buildOperation) {
    const onchange = ({ target }) => {
      const operation = { ...this.getTarget(), ...buildOperation(target.value || null) };
      this.editor.enqueue(() => this.editor.applyEdit(operation));
    };
    return new Field(name, label, options, { onchange });
  }

  #addField(name) {
    const { editor } = this;
    const values = editor.scheme.attributes[name]?.values;
    const buildOperation = (value) => ({ ...this.getTarget(), type: "set_attribute", name, value });
    const textHandlers = {
      oninput: ({ target }) => editor.saveDraft(buildOperation(target.value)),
      onchange: () => editor.flushDrafts(),
    };
    const field = values
      ? this.createMenu(
          name,
          formatAttribute(name),
          [["", "–"], ...values.map((value) => [value, formatValue(value)])],
          buildOperation,
        )
      : new Field(name, formatAttribute(name), null, textHandlers);
    this.fields.set(name, field);
    this.root.append(field.root);
    return field;
  }

  render({ attributes: values = {}, non_referring: type }, isBare = false) {
    const { scheme, drafts, documentId } = this.editor;
    this.reference.render(type, !isBare && scheme.non_referring.length > 0);
    for (const name of Object.keys(values)) if (!this.fields.has(name)) this.#addField(name);
    for (const [name, field] of this.fields) {
      const attribute = scheme.attributes[name];
      const isRelevant =
        Object.hasOwn(values, name) ||
        (!isBare && Boolean(attribute) && isApplicable(attribute, values));
      const draft = field.options
        ? undefined
        : drafts.getValue(documentId, { ...this.getTarget(), name });
      field.render(draft ?? values[name], isRelevant && name !== "comment");
    }
  }
}
