"""Annotators, their assignments, and the manager's control over their layers."""

import re
from collections import defaultdict

from antecede.workbench.operations.context import require
from antecede.workbench.storage.rows import GOLD, diff_rows
from antecede.workbench.storage.store import NotFoundError, Store

ADJUDICATOR = "adjudicator"


def add_annotator(store: Store, name: str) -> None:
    """Adding the name of a removed annotator restores that annotator's layers."""
    is_valid = re.fullmatch(r"\w[^\s@+/\\()<>]{0,39}", name) and name.isprintable()
    require(is_valid, f"{name!r} is not a valid annotator name; use one word of up to 40 letters")
    require(name.lower() not in (GOLD, ADJUDICATOR), f"the name {name!r} is reserved")
    sql = "INSERT INTO annotators VALUES (?, 0) ON CONFLICT (name) DO UPDATE SET removed = 0"
    store.query(sql, name)


def check_annotator(store: Store, name: str) -> None:
    if name not in store.list_annotators():
        raise NotFoundError(f"there is no annotator {name!r}")


def remove_annotator(store: Store, name: str) -> None:
    """Revoke the annotator's tokens and assignments. The layers stay stored, but do not count."""
    with store.begin_transaction():
        check_annotator(store, name)
        store.query("UPDATE annotators SET removed = 1 WHERE name = ?", name)
        store.query("DELETE FROM tokens WHERE layer = ?", name)
        store.query("DELETE FROM assignments WHERE annotator = ?", name)


def set_excluded(store: Store, document_id: int, name: str, excluded: bool) -> None:
    check_annotator(store, name)
    sql = "UPDATE layers SET excluded = ? WHERE document = ? AND layer = ? RETURNING 1"
    require(store.query(sql, excluded, document_id, name), f"{name} has not edited this document")


def reset_layer(store: Store, document_id: int, name: str) -> None:
    """Return a layer to its initial annotation, as an edit that its owner can undo."""
    with store.begin_transaction():
        if name != GOLD:
            check_annotator(store, name)
        layer = store.load_layer(document_id, name)
        if changes := diff_rows(layer.rows, store.load_initial_rows(document_id, name)):
            store.commit_changes(layer, changes, "reset", {"type": "reset_layer"})


def get_assignments(store: Store) -> dict[int, set[str]]:
    """Return the annotators by document id. A document that is absent is open to all."""
    assignments = defaultdict(set)
    for document_id, name in store.query("SELECT document, annotator FROM assignments"):
        assignments[document_id].add(name)
    return dict(assignments)


def can_open(store: Store, document_id: int, name: str) -> bool:
    sql = "SELECT annotator FROM assignments WHERE document = ?"
    assigned = [annotator for (annotator,) in store.query(sql, document_id)]
    return name == GOLD or not assigned or name in assigned


def clear_assignments(store: Store) -> None:
    store.query("DELETE FROM assignments")


def set_assignment(store: Store, document_id: int, names: list[str]) -> None:
    """With no `names`, the document is open to all."""
    with store.begin_transaction():
        if not store.query("SELECT 1 FROM documents WHERE id = ?", document_id):
            raise NotFoundError(f"there is no document {document_id} in this project")
        store.query("DELETE FROM assignments WHERE document = ?", document_id)
        for name in dict.fromkeys(names):
            check_annotator(store, name)
            store.query("INSERT INTO assignments VALUES (?, ?)", document_id, name)


def assign_documents(store: Store, overlap_percent: float, overlap_size: int) -> None:
    """Give `overlap_percent` of the documents to `overlap_size` annotators, and the rest to one.

    Word counts are balanced, and an annotator keeps each document that they have worked on.
    """
    with store.begin_transaction():
        annotators, documents = store.list_annotators(), store.list_documents()
        require(annotators, "add an annotator first")
        message = f"an overlap of {overlap_size} needs at least {overlap_size} annotators"
        require(not overlap_percent or overlap_size <= len(annotators), message)
        assigned, loads = store.list_active_annotators(), dict.fromkeys(annotators, 0)
        for document_id, _, word_count in documents:
            for name in assigned[document_id]:
                loads[name] += word_count
        # Overlap goes first to documents that have it already, then evenly across the corpus.
        count = max(round(len(documents) * overlap_percent / 100), overlap_percent > 0)
        overlapping = {document_id for document_id, names in assigned.items() if names[1:]}
        others = [document_id for document_id, *_ in documents if document_id not in overlapping]
        missing = min(count - len(overlapping), len(others))
        overlapping |= {others[index * len(others) // missing] for index in range(missing)}
        by_priority = sorted(documents, key=lambda row: (row[0] not in overlapping, -row[2]))
        for document_id, _, word_count in by_priority:
            names = assigned[document_id]
            size = overlap_size if overlap_percent and document_id in overlapping else 1
            while len(names) < size:
                names.append(min((n for n in annotators if n not in names), key=loads.__getitem__))
                loads[names[-1]] += word_count
            set_assignment(store, document_id, names)
