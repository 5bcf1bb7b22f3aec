"""A workbench project as a corpus format: one SQLite file, which `antecede annotate` writes."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from antecede.document import Document
from antecede.errors import AntecedeError, warn
from antecede.formats.losses import listed
from antecede.formats.source import Source
from antecede.workbench.storage.exporting import to_document
from antecede.workbench.storage.rows import GOLD, START
from antecede.workbench.storage.store import Store

WITH_SUGGESTIONS = "+suggestions"


class EmptyLayerError(AntecedeError):
    """No document has annotation in the requested layer."""


def read(source: Source) -> Iterator[Document]:
    with closing(Store(source.path)) as store:
        for document in read_layer(store, source.layer or ""):
            source.check_length(len(document.text))
            yield document


def shared_documents(path: Path) -> tuple[list[str], list[list[Document]]]:
    """Return the active annotators, and each one's version of the documents common to all."""
    with closing(Store(path)) as store:
        active = store.list_active_annotators()
        working = set().union(*active.values())
        names = [name for name in store.list_annotators() if name in working]
        common = {document_id for document_id, users in active.items() if users == names}
        if names[1:] and not common:
            raise AntecedeError(
                "no document has all annotators; name some, as in PROJECT@NAME", path
            )
        return names, [list(read_layer(store, name, common)) for name in names]


def read_layer(store: Store, name: str, document_ids: set[int] | None = None) -> Iterator[Document]:
    """Yield the documents that have annotation in the layer `name`.

    If `name` is empty, use each document's gold layer, or else that of its only annotator.
    """
    name, suggestions = name.removesuffix(WITH_SUGGESTIONS), name.endswith(WITH_SUGGESTIONS)
    annotators, progress = store.list_annotators(), store.get_progress()
    hint = f"name a layer, as in PROJECT@{GOLD}; there are: {', '.join([GOLD, *annotators])}"
    if name not in ("", GOLD, *annotators):
        raise AntecedeError(f"there is no layer {name!r}; {hint}", store.path)
    omitted: Counter[str] = Counter()
    document_count = unfinished_count = 0
    for document_id, active in store.list_active_annotators().items():
        if document_ids is not None and document_id not in document_ids:
            continue
        edited = {user: progress.get((document_id, user)) for user in annotators}
        finished = [user for user, p in edited.items() if p and p.finished and not p.excluded]
        gold = progress.get((document_id, GOLD))
        has_gold = gold and (gold.confirmed or gold.finished)
        candidates = [GOLD] if has_gold else active or finished or [START]
        if not name and candidates[1:]:
            omitted["documents that have several annotators and no gold layer"] += 1
            continue
        layer_name = name or candidates[0]
        is_edited = layer_name != START and (document_id, layer_name) in progress
        counts = progress.get((document_id, layer_name if is_edited or name == GOLD else START))
        if not (counts and (counts.confirmed or counts.finished or suggestions)):
            omitted["documents that have no confirmed annotation"] += 1
            continue
        if not suggestions:
            omitted["suggestions that nobody confirmed"] += counts.suggested
        document_count += 1
        unfinished_count += is_edited and not counts.finished
        yield load_document(store, document_id, layer_name, suggestions)
    if not document_count:
        raise EmptyLayerError(f"there is nothing to read: {listed(omitted)}; {hint}", store.path)
    if +omitted:
        warn(f"left out: {listed(+omitted)}", store.path)
    if unfinished_count:
        message = f"{unfinished_count} of {document_count} documents are not marked as finished"
        warn(message, store.path)


def load_document(store: Store, document_id: int, name: str, suggestions: bool = False) -> Document:
    layer = store.load_layer(document_id, name)
    return to_document(layer.text, layer.rows, layer.text_revision > 0, suggestions)
