// Mouse, pen and touch in the text. A click selects a mention, and a drag selects words, unless it
// takes a mention onto another entity.
import { confirmRest, editQuotation } from "./actions.js";
import { h, setChildren } from "./dom.js";
import { createRange, isBare } from "./layer.js";

export function attachPointerHandlers(editor) {
  const { view, selection, layer, signal } = editor;
  const tooltip = editor.root.appendChild(h(".drag-tooltip", { hidden: true }));
  const findMention = (element) => layer.rows.get(element?.closest("[data-m]")?.dataset.m);
  let drag = null;

  // Within one sentence, only the selected mention can be dragged: other drags select words.
  function findDropTarget(element) {
    const { source } = drag;
    const entityMention = layer.entities.get(
      element?.closest("[data-entity]")?.dataset.entity,
    )?.[0];
    const target = entityMention ?? findMention(element);
    if (!source || !target?.entity || target.entity === source.entity) return null;
    if (entityMention) return target;
    if (target.words.some((index) => source.words.includes(index))) return null;
    const isOtherSentence = layer.getSentence(target) !== layer.getSentence(source);
    return source === selection.mention || isOtherSentence ? target : null;
  }

  function handlePointerDown({ button, target, shiftKey }) {
    if (button || target.matches(".speaker-label")) return;
    const word = target.word?.index;
    const mention = selection.mention?.words.includes(word)
      ? selection.mention
      : findMention(target);
    const source = mention && !isBare(mention) && !shiftKey && !editor.picker ? mention : null;
    drag = {
      anchor: shiftKey ? selection.anchor : word,
      word,
      target,
      source,
      selectsWords: shiftKey,
    };
  }

  function handlePointerMove({ clientX, clientY }) {
    if (!drag) return;
    const element = document.elementFromPoint(clientX, clientY);
    const target = (drag.dropTarget = findDropTarget(element));
    tooltip.hidden = !target;
    view.highlightMentions("drop-target", target ? layer.getChain(target) : []);
    if (target) {
      const entity = layer.formatEntity(layer.getChain(target));
      setChildren(tooltip, `Move “${layer.formatMention(drag.source, 30)}” to ${entity}`);
      tooltip.style.translate = `${clientX + 12}px ${clientY + 16}px`;
      return view.highlightWords("selected", []);
    }
    if (!element?.word) return;
    drag.anchor ??= element.word.index;
    drag.word = element.word.index;
    drag.selectsWords ||= drag.anchor !== drag.word;
    const [first, last] = [drag.anchor, drag.word].sort((a, b) => a - b);
    if (drag.selectsWords) view.highlightWords("selected", createRange(first, last));
  }

  // Return whether the gesture selected anything.
  function updateSelection({ anchor, word, target, selectsWords }) {
    const mention = findMention(target);
    const isSelectable = mention && (!isBare(mention) || layer.linksByAnaphor.has(mention.key));
    if (target.matches(".number")) selection.selectSentence(target.sentence);
    else if (word === undefined) selection.selectMention(mention);
    else if (selectsWords || editor.picker?.words) selection.selectWords(anchor, word);
    else if (word === selection.word && selection.mention && !editor.picker)
      selection.expandOutwards();
    else {
      selection.selectWords(word);
      if (isSelectable) selection.selectMention(mention);
    }
    return word !== undefined || mention || target.matches(".number");
  }

  function endDrag({ type }) {
    const gesture = drag;
    if (!gesture) return;
    drag = null;
    tooltip.hidden = true;
    view.highlightMentions("drop-target", []);
    const { source, dropTarget } = gesture;
    editor.enqueue(() => {
      if (type === "pointercancel") return;
      if (dropTarget)
        return editor.applyEdit({
          type: "move_mention",
          mention: source.key,
          target: dropTarget.key,
        });
      return updateSelection(gesture) && editor.completePick();
    });
  }

  view.text.addEventListener("pointerdown", handlePointerDown);
  view.text.addEventListener("mousedown", ({ detail }) => {
    if (drag && detail === 2) Object.assign(drag, { selectsWords: true, source: null });
  });
  addEventListener("pointermove", handlePointerMove, { signal });
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, endDrag, { signal });
  view.root.addEventListener("click", ({ target, detail }) => {
    const link = layer.rows.get(target.closest("[data-link]")?.dataset.link);
    if (link) editor.enqueue(() => selection.selectMention(layer.getOwner(link)));
    else if (target.matches(".speaker-label") && detail < 2)
      editor.enqueue(() => editQuotation(editor, target.dataset.quotation));
    else if (target.matches(".confirm-rest") && detail < 2)
      editor.enqueue(() => confirmRest(editor, target.sentence));
  });
}
