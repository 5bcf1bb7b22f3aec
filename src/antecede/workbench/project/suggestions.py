"""Replace a document's untouched suggestions with those of a retrained model."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from antecede.workbench.operations.context import require
from antecede.workbench.project.importer import Resolve, keep_markables
from antecede.workbench.project.training_runs import TrainingRun
from antecede.workbench.storage.exporting import to_document
from antecede.workbench.storage.importing import to_rows
from antecede.workbench.storage.rows import (
    GOLD,
    START,
    TEXT,
    AnnotationRow,
    Changes,
    Interval,
    LinkRow,
    MentionRow,
    QuotationRow,
    Row,
    Rows,
    filter_rows,
    iter_references,
)
from antecede.workbench.storage.store import Layer, Store
from antecede.workbench.storage.text import SharedText


def list_outdated_documents(store: Store, run: TrainingRun) -> list[tuple[int, str]]:
    """Return the id and the `suggest` mode of each document with an older model's suggestions."""
    sql = (
        "SELECT id, suggest FROM documents WHERE suggest IS NOT NULL AND training_run != ?1 "
        "AND (?2 IS NULL OR json_extract(header, '$.language') = ?2) ORDER BY id"
    )
    return store.query(sql, run.id, run.language)


def refresh_document(
    store: Store, document_id: int, resolve: Resolve, run_id: int, markables_only: bool
) -> None:
    """Only the final merge holds the store's lock, so that editing goes on during prediction."""
    while True:
        initial = store.load_layer(document_id, START)
        predicted = _predict_rows(initial, resolve, f"r{run_id}", markables_only)
        with store.begin_transaction():
            if store.get_revision(document_id, TEXT) != initial.text_revision:
                continue
            layers: dict[str, Rows] = {}
            for (_, name), progress in store.get_progress(document_id).items():
                if name in (GOLD, START, TEXT):
                    continue
                layer = store.load_layer(document_id, name)
                if progress.finished:
                    layers[name] = layer.rows
                    continue
                if not progress.modified:
                    store.drop_history(layer)
                layers[name] = merge_suggestions(
                    layer, predicted, store.list_history_changes(layer)
                )
            return store.replace_initial_layer(document_id, predicted, layers, run_id)


def _predict_rows(layer: Layer, resolve: Resolve, key_prefix: str, markables_only: bool) -> Rows:
    """Resolve the layer's words, and express the result in the intervals of `layer.text`."""
    text = layer.text
    document = resolve(to_document(text, {}, layer.text_revision > 0))
    if markables_only:
        keep_markables(document)
    header, text_rows, rows = to_rows(document, suggested=True, key_prefix=key_prefix)
    predicted_text = SharedText(text.name, header, text_rows)
    source, target = (
        [index for index, word in enumerate(item.words) if not word.empty]
        for item in (predicted_text, text)
    )
    require(len(source) == len(target), f"the model changed the words of {text.name}")
    index_map = dict(zip(source, target, strict=True))

    def convert_intervals(intervals: Sequence[Interval]) -> list[Interval]:
        indices = predicted_text.to_indices(intervals)
        return text.to_intervals([index_map[index] for index in indices if index in index_map])

    for key, row in filter_rows(MentionRow, rows).items():
        at = convert_intervals(row.at) or text.to_intervals([target[0]])
        head = (convert_intervals([row.head]) or at)[0]
        node = row.node and replace(
            row.node, at=(head[0], head[0]), word=replace(row.node.word, deps=None), head=head[0]
        )
        minimal = convert_intervals(row.minimal)
        rows[key] = replace(row, at=at, head=head, minimal=minimal, node=node)
    return rows


def merge_suggestions(layer: Layer, predicted: Rows, history: Sequence[Changes]) -> dict[str, Row]:
    """Return the layer's rows with `predicted` in the sentences that its history never touched.

    A new mention joins an existing entity if its predicted chain includes a mention that stays.
    """
    rows, text = layer.rows, layer.text
    mentions = filter_rows(MentionRow, rows)

    def find_sentence(row: MentionRow) -> int:
        return text.find_sentence(text.find_word(row.at[0][0]))

    def get_signature(row: MentionRow) -> object:
        return text.to_indices(row.at), row.form

    edited = [row for changes in history for row in changes.values()]
    edited += [row for row in rows.values() if getattr(row, "state", "suggested") != "suggested"]
    anaphors = [rows.get(row.anaphor) for row in edited if isinstance(row, LinkRow)]
    frozen = {find_sentence(row) for row in [*edited, *anaphors] if isinstance(row, MentionRow)}
    pending = [key for key, row in mentions.items() if find_sentence(row) in frozen]
    frozen_keys = set(pending)
    pending += [
        key for key, row in filter_rows(LinkRow, rows).items() if row.anaphor in frozen_keys
    ]
    edited_keys = {key for changes in history for key in changes}
    pending += [
        key
        for key, row in filter_rows(QuotationRow, rows).items()
        if row.state != "suggested" or key in edited_keys
    ]
    pending += [target for row in edited for target in iter_references(row)]
    merged: dict[str, Row] = {
        k: row for k, row in rows.items() if not isinstance(row, AnnotationRow)
    }
    while pending:
        if (key := pending.pop()) in rows and key not in merged:
            merged[key] = rows[key]
            pending += iter_references(rows[key])

    kept = {get_signature(row): key for key, row in mentions.items() if key in merged}
    # Undo or redo may delete these mentions, so no new row may refer to them.
    unstable = {key for changes in history for key, row in changes.items() if row is None}
    key_map: dict[str, str] = {}
    votes: dict[str | None, list[str]] = defaultdict(list)
    for key, row in filter_rows(MentionRow, predicted).items():
        if existing := kept.get(get_signature(row)):
            key_map |= {} if existing in unstable else {key: existing}
            votes[row.entity] += filter(None, [mentions[existing].entity])
        elif find_sentence(row) not in frozen:
            key_map[key] = key
    entity_map = {key: max(items, key=items.count) for key, items in votes.items() if key and items}
    new_rows = _iter_new_rows(predicted, key_map, entity_map)
    merged = {key: row for key, row in new_rows if key not in edited_keys} | merged
    ends = {target for row in merged.values() for target in iter_references(row)}
    for key, row in filter_rows(MentionRow, merged).items():
        if key not in rows and key not in ends and not row.entity and not row.non_referring:
            del merged[key]  # the bare end of a link that was not added
    return merged


def _iter_new_rows(
    predicted: Rows, key_map: dict[str, str], entity_map: dict[str, str]
) -> Iterator[tuple[str, Row]]:
    """`key_map` maps a predicted mention to itself if it is added, or to the one that stays."""
    for key, row in predicted.items():
        if isinstance(row, MentionRow) and key_map.get(key) == key:
            is_new = {target: key_map.get(target) == target for target in iter_references(row)}
            antecedent = row.antecedent if is_new.get(row.antecedent or "") else None
            reading = row.alternative if all(is_new.values()) else None
            entity = row.entity and entity_map.get(row.entity, row.entity)
            yield key, replace(row, entity=entity, antecedent=antecedent, alternative=reading)
        elif isinstance(row, LinkRow) and key_map.get(row.anaphor) == row.anaphor:
            if all(target in key_map for target in iter_references(row)):
                antecedents = [key_map[target] for target in row.antecedents]
                yield key, replace(row, antecedents=antecedents, host=key_map.get(row.host or ""))
        elif isinstance(row, QuotationRow):
            speaker, addressee = key_map.get(row.speaker or ""), key_map.get(row.addressee or "")
            yield key, replace(row, speaker=speaker, addressee=addressee)
        elif not isinstance(row, AnnotationRow):
            yield key, row
