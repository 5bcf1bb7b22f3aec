// Every command with its keys. The help dialog and the action bar are generated from this table.
//
//   needs        what must be selected: "mention", "words" or one "word"
//   isEnabled    whether the scheme or the user has the command at all
//   label        its name in the action bar (if `primary`) or in the More menu
//   navigates    it only moves the selection, so it also works while picking a target
//   repeatable   holding its key repeats it
//   capture      reads page state when the key is pressed, and passes it to `run`
import * as actions from "./actions.js";
import { showDialog } from "./dialogs.js";
import { h } from "./dom.js";
import { formatKind } from "./labels.js";

const ARROWS = { Left: "←", Right: "→", Up: "↑", Down: "↓" };

export const formatKey = (key) =>
  key
    .replace(/Arrow(\w+)/, (_, direction) => ARROWS[direction])
    .replace(/^ $/, "Space")
    .replace(/^[A-Z]$/, "⇧$&")
    .replace("Shift+", "⇧")
    .replace("Ctrl+", /Mac|iPad/.test(navigator.platform) ? "⌘" : "Ctrl+")
    .replace("Escape", "Esc")
    .replace("Delete", "Del")
    .replace("Backspace", "⌫")
    .replace(/\b[a-z]$/, (letter) => letter.toUpperCase());

export function showHelp(editor) {
  const renderCommand = ({ keys, help, label }) =>
    h(
      "div",
      {},
      h(
        "span",
        {},
        keys.slice(0, 3).map((key) => h("kbd", {}, formatKey(key))),
      ),
      help ?? label,
    );
  const renderSection = ([title, commands]) => {
    const enabled = commands.filter((command) => command.isEnabled?.(editor) ?? true);
    return enabled.length > 0 && h("section", {}, h("h3", {}, title), enabled.map(renderCommand));
  };
  const pointerHelp =
    "Click a mention to select it, and again for the one around it. Drag over words, or double-click one, to select words. Drag the selected mention onto another to move it to that entity.";
  const content = [
    h(".columns", {}, Object.entries(COMMANDS).map(renderSection)),
    h("p.note", {}, pointerHelp),
  ];
  return showDialog("Keys", () => content, "help");
}

// The first of the two `keys` moves backwards.
const defineMove = (keys, help, move, fields) => ({
  keys,
  help,
  navigates: true,
  repeatable: true,
  run: (editor, key) => move(editor.selection, keys.indexOf(key) ? 1 : -1, editor),
  ...fields,
});
const defineOnMention = (key, label, run, fields) => ({
  keys: [key],
  label,
  needs: "mention",
  run,
  ...fields,
});
const defineOnWord = (key, label, run, fields) => ({
  keys: [key],
  label,
  needs: "word",
  run,
  ...fields,
});
const defineBoundaryMove = (key, label, side, step) =>
  defineOnMention(key, label, (editor) => actions.moveBoundary(editor, side, step), {
    repeatable: true,
  });
const defineLink = (key, kind) =>
  defineOnMention(key, formatKind(kind), (editor) => actions.startLink(editor, kind), {
    isEnabled: ({ scheme }) => kind in scheme.relations,
  });
const defineForm = (key, label, form) =>
  defineOnWord(key, label, (editor) => actions.createMention(editor, form), {
    isEnabled: ({ scheme }) => scheme.forms.includes(form),
  });
const defineHistoryStep = (keys, help, direction) => ({
  keys,
  help,
  repeatable: true,
  run: (editor) => editor.applyEdit({ type: "step_history", direction }),
});
const confirmSelection = (editor, entity) =>
  editor.applyEdit({ type: "confirm_annotation", target: editor.selection.key, entity });
const PRIMARY = { primary: true };
const SECOND_READING = { isEnabled: ({ scheme }) => scheme.second_readings };
const isAdjudicating = (editor) => Boolean(editor.adjudication);

export const COMMANDS = {
  Navigation: [
    defineMove(["ArrowLeft", "ArrowRight"], "Move by word", (selection, step) =>
      selection.moveByWord(step),
    ),
    defineMove(["ArrowUp", "ArrowDown"], "Move by sentence", (selection, step) =>
      selection.moveBySentence(step),
    ),
    defineMove(["Shift+ArrowLeft", "Shift+ArrowRight"], "Select words", (selection, step) =>
      selection.moveByWord(step, true),
    ),
    defineMove(
      ["Shift+ArrowUp", "Shift+ArrowDown"],
      "Select to the sentence boundary",
      (selection, step) => selection.moveBySentence(step, true),
    ),
    defineMove(["k", "j"], "Previous, next mention", (selection, step) =>
      selection.moveByMention(step),
    ),
    defineMove(
      ["K", "J"],
      "Previous, next in the chain",
      (selection, step) => selection.moveInChain(step),
      { needs: "mention" },
    ),
    defineMove([" "], "The mention here, then outer ones", (selection) =>
      selection.expandOutwards(),
    ),
    defineMove(
      ["N", "n"],
      "Previous, next least certain suggestion, or disagreement",
      (_, step, editor) => actions.visitLeastCertain(editor, step),
      { navigates: false },
    ),
    { keys: ["u"], help: "Next unfinished mention", run: actions.visitUnfinished },
    { keys: ["/"], help: "Search", navigates: true, run: ({ sidebar }) => sidebar.focusSearch() },
  ],
  Confirming: [
    defineOnMention("Enter", "Confirm", (editor) => confirmSelection(editor, false), {
      ...PRIMARY,
      help: "Confirm the mention and its links",
    }),
    defineOnMention("Shift+Enter", "Confirm the whole entity", (editor) =>
      confirmSelection(editor, true),
    ),
    {
      keys: ["y"],
      help: "Confirm the rest of the sentence",
      run: (editor) => actions.confirmRest(editor, editor.selection.sentence),
    },
    {
      keys: ["Y"],
      help: "Confirm the rest of the document",
      run: (editor) => actions.confirmRest(editor, null),
    },
  ],
  Entities: [
    defineOnMention("v", "Move to entity…", actions.moveToEntity, PRIMARY),
    defineOnMention(
      "a",
      "Antecedent",
      (editor) =>
        actions.pickTarget(editor, "Select the antecedent of", { type: "set_antecedent" }),
      PRIMARY,
    ),
    defineOnMention("g", "Merge with another entity", (editor) =>
      actions.pickTarget(editor, "Select a mention of the entity to merge with", {
        type: "set_antecedent",
        merge: true,
      }),
    ),
    defineOnMention("x", "Remove from its entity", (editor) =>
      actions.editMention(editor, { type: "detach_mention" }),
    ),
    defineOnMention("X", "Split the chain here", (editor) =>
      actions.editMention(editor, { type: "detach_mention", include_later: true }),
    ),
    defineOnMention("-", "Non-referring…", actions.setNonReferring, {
      isEnabled: ({ scheme }) => scheme.non_referring.length > 0,
    }),
  ],
  Links: [
    {
      keys: ["l"],
      label: "Link…",
      primary: true,
      run: actions.chooseLinkKind,
      isEnabled: ({ scheme }) => Object.keys(scheme.relations).length > 0,
    },
    defineLink("s", "split"),
    defineLink("d", "deixis"),
    defineLink("b", "bridging"),
    defineOnMention(
      "o",
      "Second reading",
      (editor) =>
        actions.pickTarget(editor, "Select another possible antecedent of", {
          type: "edit_second_reading",
        }),
      SECOND_READING,
    ),
    defineOnMention(
      "O",
      "Second reading without an antecedent",
      (editor) => actions.editMention(editor, { type: "edit_second_reading" }),
      SECOND_READING,
    ),
  ],
  Mentions: [
    {
      keys: ["m"],
      label: "New mention",
      primary: true,
      needs: "words",
      run: (editor) => actions.createMention(editor, "nominal"),
    },
    { keys: ['"'], label: "New quotation…", needs: "words", run: actions.createQuotation },
    defineForm("z", "Zero on this verb", "zero"),
    defineForm("c", "Clitic on this verb", "clitic"),
    defineOnMention("M", "Change span", actions.changeSpan, PRIMARY),
    defineBoundaryMove("q", "Move the start left", 0, -1),
    defineBoundaryMove("w", "Move the start right", 0, 1),
    defineBoundaryMove("e", "Move the end left", -1, -1),
    defineBoundaryMove("r", "Move the end right", -1, 1),
    defineOnMention("p", "Add or remove a discontinuous part", actions.togglePart),
    defineOnMention("i", "Set the minimal span", actions.setMinimalSpan),
    {
      keys: ["f"],
      help: "Edit the attributes; Esc returns",
      needs: "mention",
      run: ({ inspector }) => inspector.focusForm(),
    },
    {
      keys: [";"],
      help: "Comment on the mention or the document",
      run: ({ inspector }) => inspector.focusComment(),
    },
    {
      keys: ["Delete", "Backspace"],
      label: "Delete",
      primary: true,
      needs: "mention",
      run: (editor) =>
        editor.applyEdit({ type: "remove_annotation", target: editor.selection.key }),
    },
  ],
  "Words, for all annotators": [
    defineOnWord("t", "Split the word…", actions.splitWord),
    defineOnWord("T", "Join with the next word", (editor) =>
      actions.editWord(editor, "join_words"),
    ),
    defineOnWord(".", "Add or remove a sentence break", (editor) =>
      actions.editWord(editor, "toggle_sentence_break"),
    ),
  ],
  Adjudication: [
    {
      keys: ["A"],
      help: "Accept what all agree on",
      isEnabled: isAdjudicating,
      run: ({ adjudication }) => adjudication.acceptAgreed(),
    },
    {
      keys: [..."1234567890"],
      help: "Take that answer; 0 keeps gold as it is",
      isEnabled: isAdjudicating,
      capture: ({ adjudication }) => adjudication?.current,
      run: ({ adjudication }, digit, displayed) =>
        adjudication.chooseAnswer(displayed, Number(digit)),
    },
  ],
  Other: [
    defineHistoryStep(["Ctrl+z"], "Undo", "undo"),
    defineHistoryStep(["Ctrl+y", "Ctrl+Shift+z"], "Redo", "redo"),
    {
      keys: ["Escape"],
      help: "Cancel, or clear the selection",
      navigates: true,
      run: (editor) => editor.cancelPick(),
    },
    { keys: ["?"], help: "This help", navigates: true, run: showHelp },
  ],
};
