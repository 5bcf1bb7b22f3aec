// The implementations of the commands. Each takes the editor.
import { promptChoice, promptOption, promptText } from "./dialogs.js";
import { formatCount, h, showToast } from "./dom.js";
import { formatConfidence, formatKind, formatValue } from "./labels.js";

const SEGMENT_KINDS = ["deixis", "ellipsis", "connective"];

function quoteSelection({ layer, selection }) {
  return `“${layer.formatMention(selection.mention ?? { words: selection.words }, 30)}”`;
}

export function editMention(editor, operation) {
  return editor.applyEdit({ mention: editor.selection.key, ...operation });
}

export function editWord(editor, type) {
  return editor.applyEdit({ type, position: editor.layer.words[editor.selection.word].start });
}

export function createMention(editor, form) {
  const words = form === "nominal" ? editor.selection.words : [editor.selection.word];
  return editor.applyEdit({ type: "create_mention", form, at: editor.layer.toIntervals(words) });
}

function setSpan(editor, mention, words) {
  return editor.applyEdit({
    type: "set_span",
    mention: mention.key,
    at: editor.layer.toIntervals(words),
  });
}

// `side` is 0 for the start and -1 for the end.
export function moveBoundary(editor, side, step) {
  const { mention } = editor.selection;
  const boundary = mention.words.at(side);
  const next = editor.layer.words[boundary + step] ? [boundary + step] : [];
  if (mention.node) return setSpan(editor, mention, next.length ? next : mention.words);
  const grows = step === (side ? 1 : -1);
  return setSpan(
    editor,
    mention,
    grows ? [...mention.words, ...next] : mention.words.filter((index) => index !== boundary),
  );
}

export function changeSpan(editor) {
  const { mention } = editor.selection;
  editor.startPick(
    `Select the new words of ${quoteSelection(editor)}`,
    { words: true },
    (_, words) => setSpan(editor, mention, words),
  );
}

export function togglePart(editor) {
  const { mention } = editor.selection;
  const prompt = `Select words to add to ${quoteSelection(editor)}, or to remove from it`;
  editor.startPick(prompt, { words: true }, (_, words) => {
    const isInside = words.every((index) => mention.words.includes(index));
    const remaining = mention.words.filter((index) => !words.includes(index));
    return setSpan(editor, mention, isInside ? remaining : [...remaining, ...words]);
  });
}

export function setMinimalSpan(editor) {
  const mention = editor.selection.key;
  editor.startPick(
    `Select the minimal span of ${quoteSelection(editor)}`,
    { words: true },
    (_, words) =>
      editor.applyEdit({ type: "set_minimal_span", mention, at: editor.layer.toIntervals(words) }),
  );
}

export function pickTarget(editor, prompt, operation) {
  const mention = editor.selection.key;
  editor.startPick(`${prompt} ${quoteSelection(editor)}`, {}, (target) =>
    editor.applyEdit({ mention, target, ...operation }),
  );
}

// Return an option for each entity, the likeliest for `source` first. Its value is the key of the
// entity's nearest mention.
function listEntityOptions({ layer, view }, source) {
  const getDistance = ({ words }) => {
    const offset = source.words[0] - words[0];
    return offset >= 0 ? offset : -3 * offset; // an antecedent usually precedes its anaphor
  };
  const createOption = (chain) => {
    const nearest = chain.reduce((a, b) => (getDistance(b) < getDistance(a) ? b : a));
    return {
      value: nearest.key,
      label: layer.formatEntity(chain),
      note: `${formatCount(chain.length, "mention")}, sentence ${layer.getSentence(nearest).index + 1}`,
      hue: view.hues.get(nearest.entity),
      cost: getDistance(nearest) / chain.length,
    };
  };
  const chains = [...layer.entities.values()].filter((chain) => chain[0].entity !== source.entity);
  return chains.map(createOption).sort((a, b) => a.cost - b.cost);
}

export async function moveToEntity(editor) {
  const { mention } = editor.selection;
  const options = listEntityOptions(editor, mention).map((option) => ({
    ...option,
    value: { type: "move_mention", target: option.value },
  }));
  if (editor.layer.getChain(mention)[1])
    options.unshift({ value: { type: "detach_mention" }, label: "A new entity" });
  const operation = await promptOption(`Move ${quoteSelection(editor)} to`, options);
  if (operation) await editor.applyEdit({ mention: mention.key, ...operation });
}

export async function createQuotation(editor) {
  const patch = await editor.applyEdit({ type: "create_quotation", at: editor.selection.target });
  if (patch) await editQuotation(editor, Object.keys(patch.rows)[0]);
}

export async function editQuotation(editor, target) {
  const { layer } = editor;
  const quotation = layer.rows.get(target);
  if (!quotation) return;
  const confirmLabel = `Confirm ${layer.formatParticipant(quotation.speaker)}${formatConfidence(quotation)}`;
  const options = [
    ...(quotation.state
      ? [{ value: { type: "confirm_many", keys: [target] }, label: confirmLabel }]
      : []),
    { value: { type: "set_speaker", target }, label: "Unknown speaker" },
    { value: { type: "remove_annotation", target }, label: "Delete the quotation" },
    ...listEntityOptions(editor, quotation).map((option) => ({
      ...option,
      value: { type: "set_speaker", target, mention: option.value },
    })),
  ];
  const operation = await promptOption(
    `Speaker of “${layer.formatMention(quotation, 30)}”`,
    options,
  );
  if (operation) await editor.applyEdit(operation);
}

export async function setNonReferring(editor) {
  const options = editor.scheme.non_referring.map((value) => ({
    value,
    label: formatValue(value),
  }));
  const value = await promptOption(`${quoteSelection(editor)} is non-referring`, options);
  if (value) await editMention(editor, { type: "set_non_referring", value });
}

export async function addLabel(editor, link) {
  const { relations, other_labels: openKinds } = editor.scheme;
  editor.render();
  const allowCustom = openKinds.includes(link.kind);
  const used = allowCustom ? editor.layer.links.filter(({ kind }) => kind === link.kind) : [];
  const paths = new Set([
    ...(relations[link.kind] ?? []),
    ...used.flatMap(({ labels }) => labels ?? []),
  ]);
  if (!paths.size && !allowCustom) return;
  const options = [...paths].map((path) => {
    const segments = path.split("/");
    return { value: path, label: path, shortLabel: segments.at(-1), depth: segments.length - 1 };
  });
  const label = await promptOption(`${formatKind(link.kind)} label`, options, allowCustom);
  if (label)
    await editor.applyEdit({
      type: "set_labels",
      link: link.key,
      labels: [...(link.labels ?? []), label],
    });
}

// `fields` may name an existing `link` to extend, and set `host` for a second argument.
export function startLink(editor, kind, fields = {}) {
  const mention = editor.selection.target;
  const words = SEGMENT_KINDS.includes(kind);
  const role = fields.host
    ? "the second argument"
    : kind === "split"
      ? "each antecedent"
      : "the antecedent";
  const prompt = `${formatKind(kind)}: select ${role} of ${quoteSelection(editor)}`;
  const options = { words, sentence: words && !fields.host, repeat: kind === "split" };
  editor.startPick(prompt, options, async (target) => {
    const patch = await editor.applyEdit({
      type: "link_mentions",
      mention,
      kind,
      target,
      ...fields,
    });
    const link =
      patch && Object.values(patch.rows).find((row) => row?.is === "link" && row.kind === kind);
    if (!link || fields.link || kind === "split") return patch;
    await addLabel(editor, link);
    if (kind === "connective") startLink(editor, kind, { link: link.key, host: true });
    return patch;
  });
}

export async function chooseLinkKind(editor) {
  const options = Object.keys(editor.scheme.relations).map((value) => ({
    value,
    label: formatKind(value),
  }));
  const kind = await promptOption("Add a link", options);
  if (kind) startLink(editor, kind);
}

// Confirm what the filter shows in `sentence` or, if that is null, in the whole document.
export async function confirmRest(editor, sentence) {
  const { layer, filter, selection } = editor;
  const rows = layer
    .listUnconfirmed()
    .filter((row) => !sentence || layer.getSentence(row) === sentence);
  const keys = filter.listVisible(rows).map(({ key }) => key);
  if (keys.length && !(await editor.applyEdit({ type: "confirm_many", keys }))) return;
  const hiddenCount = rows.length - keys.length;
  const hidden = hiddenCount
    ? `; ${hiddenCount} hidden by the filter ${hiddenCount > 1 ? "stay" : "stays"} open`
    : "";
  if (!sentence) showToast(`confirmed ${formatCount(keys.length, "suggestion")}${hidden}`);
  else selection.selectWords((layer.sentences[sentence.index + 1] ?? sentence).tokens[0].index);
}

export async function setFinished(editor, finished) {
  const suggestions = finished ? editor.layer.listSuggestions() : [];
  let acceptSuggestions = false;
  if (suggestions.length) {
    const groups = Map.groupBy(suggestions, (row) => editor.layer.getKind(row));
    const items = [...groups].map(([kind, rows]) =>
      h("li", {}, `${formatKind(kind)}: ${rows.length}`),
    );
    acceptSuggestions = await promptChoice(
      `${formatCount(suggestions.length, "suggestion is", "suggestions are")} not confirmed`,
      [
        h("ul", {}, items),
        h(
          "p",
          {},
          "Suggestions that you leave out do not count in agreement, gold, exports or retraining.",
        ),
      ],
      [
        ["Accept them and finish", true],
        ["Leave them out", false],
      ],
    );
    if (acceptSuggestions === undefined) return;
  }
  await editor.applyEdit({ type: "set_finished", finished, accept_suggestions: acceptSuggestions });
}

export function visitLeastCertain(editor, step) {
  if (editor.adjudication) return editor.adjudication.moveBy(step);
  const { layer, filter, selection } = editor;
  const suggestions = filter
    .listVisible(layer.listSuggestions())
    .filter((row) => row.is !== "quotation");
  suggestions.sort((a, b) => (a.confidence ?? 1) - (b.confidence ?? 1));
  const mentions = [...new Set(suggestions.map((row) => layer.getOwner(row)))];
  if (!mentions.length) return showToast("no suggestion matches the filter");
  // If the last visited one is no longer a suggestion, its successor now has its index.
  const { key, index: lastIndex = 0 } = editor.lastVisited ?? {};
  const position = mentions.findIndex((mention) => mention.key === key);
  const next = position < 0 ? lastIndex + Math.min(step, 0) : position + step;
  const index = (next + mentions.length) % mentions.length;
  selection.selectMention(mentions[index]);
  editor.lastVisited = { key: selection.key, index };
}

export function visitUnfinished(editor) {
  const { layer, selection } = editor;
  const mentions = editor.sidebar.listUnfinished().map(([mention]) => mention);
  const later = new Set(layer.mentions.slice(layer.mentions.indexOf(selection.mention) + 1));
  if (!mentions.length) showToast("no mention is unfinished");
  selection.selectMention(mentions.find((mention) => later.has(mention)) ?? mentions[0]);
}

export async function splitWord(editor) {
  const { text, start } = editor.layer.words[editor.selection.word];
  const hint = "Put spaces between its parts. They need not spell it: da me lo.";
  const parts = await promptText("Split the word", text, hint);
  if (parts) await editor.applyEdit({ type: "split_word", position: start, parts: [parts] });
}
