// Runs commands from the keyboard and from the action bar, which shows the usual ones.
import { COMMANDS, formatKey } from "./commands.js";
import { promptOption } from "./dialogs.js";
import { createChangeDetector, h, setChildren, showToast } from "./dom.js";

const ALL_COMMANDS = Object.values(COMMANDS).flat();
const SELECTION_NAMES = { mention: "a mention", words: "words", word: "one word" };

function getShortcut(event, hasControl) {
  const { key, code, shiftKey } = event;
  const shift = shiftKey && (key.length > 1 || hasControl) ? "Shift+" : "";
  // On a Cyrillic or Tamil layout, use the Latin letter of the same physical key.
  const latin = /^[^\0-\u024f]+$/.test(key) && code.match(/^Key(.)/)?.[1];
  const letter = latin ? (shiftKey ? latin : latin.toLowerCase()) : key;
  return hasControl ? `Ctrl+${shift}${letter.toLowerCase()}` : shift + letter;
}

export class CommandDispatcher {
  bar = h("footer");
  hasChanged = createChangeDetector();

  constructor(editor) {
    this.editor = editor;
    addEventListener("keydown", (event) => this.#handleKey(event), { signal: editor.signal });
  }

  // From the keyboard, a word command also applies within a mention, to the word at the cursor.
  #isAvailable({ needs, isEnabled, navigates }, fromKeyboard) {
    const { editor } = this;
    const { mention, words } = editor.selection;
    const selected = {
      mention,
      words: !mention,
      word: mention ? fromKeyboard : words.length === 1,
    };
    return (
      (!needs || selected[needs]) && (isEnabled?.(editor) ?? true) && (navigates || !editor.picker)
    );
  }

  #handleKey(event) {
    const { editor } = this;
    const { key, target } = event;
    if (document.querySelector("dialog") || event.isComposing || (event.altKey && !event.ctrlKey))
      return;
    const hasControl = (event.ctrlKey && !event.altKey) || event.metaKey; // AltGr sets both
    if (target.matches("select, textarea, input:not([type=checkbox])")) {
      if (key === "Escape") editor.focusText();
      if (!hasControl || !target.matches("select")) return;
    }
    if (target.matches("button, a, input, summary") && [" ", "Enter"].includes(key)) return;
    const shortcut = getShortcut(event, hasControl);
    const command = ALL_COMMANDS.find(({ keys }) => keys.includes(shortcut));
    if (!command) return;
    event.preventDefault();
    if (event.repeat && !command.repeatable) return;
    const captured = command.capture?.(editor);
    editor.enqueue(() => {
      if (editor.picker && key === "Enter") return editor.completePick();
      if (this.#isAvailable(command, true)) return command.run(editor, shortcut, captured);
      if (editor.picker) showToast("choose with Enter, or cancel with Esc");
      else if (command.needs && command.isEnabled?.(editor) === false)
        showToast("the scheme does not allow that");
      else if (command.needs) showToast(`select ${SELECTION_NAMES[command.needs]} first`);
    });
  }

  // The selection may have changed while the click waited in the editor's queue.
  #runIfAvailable(command) {
    return command && this.#isAvailable(command) && command.run(this.editor);
  }

  async #showMenu(commands) {
    const options = commands.map((value) => ({
      value,
      label: value.label,
      note: formatKey(value.keys[0]),
    }));
    await this.#runIfAvailable(await promptOption("More actions", options));
  }

  render() {
    const { editor } = this;
    const { picker } = editor;
    const commands = ALL_COMMANDS.filter((command) => command.label && this.#isAvailable(command));
    if (!this.hasChanged(picker?.prompt ?? commands.map(({ label }) => label))) return;
    const createButton = (key, label, action) =>
      editor.createButton([h("kbd", { ariaHidden: true }, formatKey(key)), label], action);
    if (picker)
      return setChildren(
        this.bar,
        h("strong", {}, picker.prompt),
        h(
          "span",
          {},
          picker.words ? "Drag, or use ⇧ with the arrow keys" : "Click, or use K and J",
        ),
        createButton("Enter", "Choose", () => editor.completePick()),
        createButton("Escape", picker.repeat ? "Done" : "Cancel", () => editor.cancelPick()),
      );
    const { true: primary = [], undefined: others } = Object.groupBy(
      commands,
      (command) => command.primary,
    );
    setChildren(
      this.bar,
      primary.map((command) =>
        createButton(command.keys[0], command.label, () => this.#runIfAvailable(command)),
      ),
      others && editor.createButton("More…", () => this.#showMenu(others)),
    );
  }
}
