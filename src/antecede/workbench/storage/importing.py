"""Convert a document into a project's header, text rows and initial layer."""

from msgspec.structs import replace

from antecede.document import ROOT, Document, Link, Mention
from antecede.workbench.storage.editable import EditableDocument
from antecede.workbench.storage.exporting import SUGGESTED
from antecede.workbench.storage.rows import Header, MentionRow, Row, Rows, apply_changes
from antecede.workbench.storage.text import SharedText, build_sentence_rows, position_words


def to_rows(
    document: Document, suggested: bool, key_prefix: str = "0"
) -> tuple[Header, Rows, dict[str, Row]]:
    """Convert `document`, which must have words and sentences and is modified in the process.

    Unless `suggested` is set, the attribute `SUGGESTED` says which items are suggestions. A
    document without that attribute but with confidences is a model's output, and all suggested.
    """
    for word in document.words:
        if word.empty and word.deps and word.head is not None:  # a later edit may clear `deps`
            word.deprel = word.deprel or word.deps.partition("|")[0].partition(":")[2]
    words, positioned = document.words, position_words(document.words)
    intervals = [item.at for item in positioned if not item.word.empty]
    header = Header(
        document.text,
        document.language,
        document.metadata,
        document.extra,
        intervals,
        document.blocks,
    )
    header.is_searched_for_quotations = document.is_searched_for_quotations
    text = SharedText(document.id, header, build_sentence_rows(document, positioned))
    editable = EditableDocument(text, {}, key_prefix=key_prefix)
    editable.document = document
    flags = {m: m.attributes.pop(SUGGESTED, "").split("+") for m in document.mentions}
    has_flags = any(values[0] for values in flags.values())
    if not has_flags:
        suggested = suggested or any(m.confidence is not None for m in document.mentions)
    items: list[Mention | Link] = [*document.mentions, *document.links]
    for item in items:
        item.origin = None
    for item in items:
        mention, flag = (item.anaphor, item.kind) if isinstance(item, Link) else (item, "mention")
        if suggested or flag in flags[mention]:
            editable.states[editable.get_key(item)] = "suggested"
    for quotation in document.quotations:
        if suggested or (has_flags and quotation.confidence is not None):
            editable.states[editable.get_key(quotation)] = "suggested"
    rows = apply_changes({}, editable.compute_changes())
    nodes = {m.head for m in document.mentions if intervals and not m.words[1:]}
    nodes = {index for index in nodes if words[index].empty}
    for mention in document.mentions:
        row = rows[key := editable.get_key(mention)]
        if isinstance(row, MentionRow) and nodes.issuperset(mention.words):
            at = positioned[_find_anchor(document, mention.head)].at
            rows[key] = replace(row, at=[at], head=at, minimal=[], node=positioned[mention.head])
    return header, build_sentence_rows(document, positioned, nodes), rows


def _find_anchor(document: Document, node_index: int) -> int:
    """Return the index of the non-empty word that governs an empty node, or else the nearest."""
    words, head = document.words, document.words[node_index].head
    if head is not None and head != ROOT and not words[head].empty:
        return head
    nearest = (i for step in range(len(words)) for i in (node_index + step, node_index - step))
    return next(i for i in nearest if 0 <= i < len(words) and not words[i].empty)
