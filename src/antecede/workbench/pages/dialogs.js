// Modal dialogs. Each resolves to its result, or to undefined if it is dismissed.
import { createButton, h, setChildren } from "./dom.js";

const MAX_OPTIONS = 200;

// `renderContent` receives the function that closes the dialog with a result.
export function showDialog(title, renderContent, className = "") {
  const { promise, resolve } = Promise.withResolvers();
  const close = (result) => {
    dialog.close();
    dialog.remove();
    resolve(result);
  };
  const oncancel = () => close();
  const dialog = h("dialog", { className, oncancel }, h("h2", {}, title), renderContent(close));
  dialog.onclick = ({ target, detail, offsetX: x, offsetY: y }) => {
    const isOutside = x < 0 || y < 0 || x > dialog.offsetWidth || y > dialog.offsetHeight;
    if (target === dialog && isOutside && detail < 2) close();
  };
  document.body.appendChild(dialog).showModal();
  return promise;
}

// `choices` are pairs of a label and a result. The first is the primary action.
export function promptChoice(title, content, choices) {
  return showDialog(title, (close) => [
    h("div", {}, content),
    h(
      ".row.actions",
      {},
      choices.map(([label, result], index) =>
        createButton(label, () => close(result), { className: index ? "" : "primary" }),
      ),
      createButton("Cancel", () => close()),
    ),
  ]);
}

export function promptText(title, value, hint) {
  return showDialog(title, (close) => {
    const onkeydown = (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      close(input.value);
    };
    const input = h("input", { value, onkeydown, ariaLabel: title, spellcheck: false });
    const submit = createButton("OK", () => close(input.value), { className: "primary" });
    return [input, h("p.note", {}, hint), submit];
  });
}

// A filterable list. An option has a `value` and a `label`, and may have a `note`, a `hue`, or a
// `depth` with a `shortLabel` for display as a tree. With `allowCustom`, any text is a value.
export function promptOption(title, options, allowCustom = false) {
  return showDialog(title, (close) => {
    let matches, activeIndex;
    const list = h(".choices", { role: "listbox" });
    const renderOption = ({ value, label, shortLabel = label, depth = 0, note, hue }, index) => {
      const content = [
        hue !== undefined && h("span.dot", { hue }),
        h("b", { dir: "auto" }, input.value ? label : shortLabel),
        note && h("span.note", {}, note),
      ];
      const properties = { role: "option", ariaSelected: index === activeIndex, tabIndex: -1 };
      const button = createButton(content, () => close(value), properties);
      button.style.setProperty("--depth", input.value ? 0 : depth);
      return button;
    };
    const renderList = () => {
      setChildren(list, matches.map(renderOption));
      list.children[activeIndex]?.scrollIntoView({ block: "nearest" });
    };
    const applyQuery = () => {
      const query = input.value.trim();
      const isMatch = ({ label }) => label.toLowerCase().includes(query.toLowerCase());
      const isExact = ({ label }) => label === query;
      matches = options.filter(isMatch).slice(0, MAX_OPTIONS);
      if (allowCustom && query && !matches.some(isExact))
        matches.push({ value: query, label: query });
      activeIndex = Math.max(matches.findIndex(isExact), 0);
      renderList();
    };
    const onkeydown = (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
      if (step === undefined || event.isComposing) return;
      event.preventDefault();
      if (!step) return close(matches[activeIndex]?.value);
      activeIndex = (activeIndex + step + matches.length) % matches.length;
      renderList();
    };
    const placeholder = allowCustom ? "Type a label; Esc for none" : "Type to filter; Esc to close";
    const input = h("input", { oninput: applyQuery, onkeydown, placeholder, ariaLabel: title });
    applyQuery();
    return [input, list];
  });
}
