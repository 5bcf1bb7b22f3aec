"""Convert a layer into an independent document, with its zeros as empty nodes."""

from copy import copy, deepcopy

from antecede.document import Document, Link, Mention
from antecede.document.editing import remove_mentions
from antecede.workbench.storage.editable import EditableDocument
from antecede.workbench.storage.pass_through import realign_extra
from antecede.workbench.storage.rows import MentionRow, Rows, filter_rows, get_status
from antecede.workbench.storage.text import SharedText

SUGGESTED = "suggested"
"""The attribute that lists what is unconfirmed: `mention`, and the kinds of the mention's links."""


def drop_suggestions(editable: EditableDocument) -> None:
    document, get_state = editable.document, editable.get_state
    document.links = [link for link in document.links if get_state(link) != "suggested"]
    document.quotations = [item for item in document.quotations if get_state(item) != "suggested"]
    remove_mentions(document, [m for m in document.mentions if get_state(m) == "suggested"])


def to_document(
    text: SharedText, rows: Rows, retokenized: bool, suggestions: bool = False
) -> Document:
    """Set `retokenized` if words or sentences have been split or joined since the import."""
    nodes = {
        key: (row.node, text.find_word(row.at[0][0]))
        for key, row in filter_rows(MentionRow, rows).items()
        if row.node and (suggestions or row.state != "suggested")
    }
    text_with_nodes, node_indices = text.insert_nodes(nodes)
    editable = EditableDocument(text_with_nodes, rows, node_indices=node_indices)
    document = editable.document
    document.words, document.extra = list(map(copy, document.words)), deepcopy(document.extra)
    if not suggestions:
        drop_suggestions(editable)
    items: list[Mention | Link] = [*document.mentions, *document.links]
    for item in items:
        if editable.get_state(item) == "suggested":
            owner, flag = (item.anaphor, item.kind) if isinstance(item, Link) else (item, "mention")
            flags = f"{owner.attributes.get(SUGGESTED, '')}+{flag}"
            owner.attributes[SUGGESTED] = flags.lstrip("+")
        item.origin = None
    if comment := get_status(rows).comment:
        document.metadata["comment"] = comment
    if (mmax2 := document.extra.get("mmax2")) and "coref" in mmax2["own"]:
        mmax2["levels"].pop("phrase", None)  # ARRAU's copy of `coref` has the old annotation
    realign_extra(document.extra, text, text_with_nodes, retokenized)
    for sentence in document.sentences if retokenized else ():
        words = document.words[sentence.start : sentence.end]
        if not any(word.deps for word in words if not word.empty):
            for word in words:  # `deps` holds word ids; without it, a node's head is written
                word.deps = None if word.deprel else word.deps
    return document
