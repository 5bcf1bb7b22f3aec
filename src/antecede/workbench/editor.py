"""Apply the page's edit requests, and build the patches that answer them.

A request holds one operation and its base revision, and results in one transaction or a conflict.
It is idempotent: the page resends it with the same `request_id` if the response is lost.
"""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from antecede.document import Scheme
from antecede.document.editing import remove_mentions
from antecede.schemes import default_scheme
from antecede.workbench import serialization
from antecede.workbench.adjudication.comparison import AnnotatorLayers
from antecede.workbench.adjudication.merging import GoldMerger
from antecede.workbench.adjudication.report import DisagreementReporter
from antecede.workbench.adjudication.verdicts import derive_verdicts
from antecede.workbench.operations import links, mentions, quotations, status, validation, words
from antecede.workbench.operations.base import LocalOperation, Operation
from antecede.workbench.operations.context import EditContext, require
from antecede.workbench.operations.restoring import track_non_referring
from antecede.workbench.operations.row_index import RowIndex
from antecede.workbench.storage.rows import (
    GOLD,
    START,
    Changes,
    LinkRow,
    QuotationRow,
    SentenceRow,
    filter_rows,
    iter_references,
)
from antecede.workbench.storage.store import ConflictError, HistoryEntry, Layer, Store


class StepHistory(Operation):
    direction: Literal["undo", "redo"]


class AcceptAgreed(Operation):
    pass


class ResolveDisagreement(Operation):
    key: str
    annotator: str | None = None


class EditRequest(Struct, forbid_unknown_fields=True):
    request_id: Annotated[str, Meta(min_length=1, max_length=100)]
    revision: int
    text_revision: int
    operation: (
        mentions.CreateMention
        | mentions.SetSpan
        | mentions.SetMinimalSpan
        | mentions.SetAttribute
        | mentions.SetNonReferring
        | mentions.SetForm
        | mentions.ConfirmAnnotation
        | mentions.ConfirmMany
        | mentions.RemoveAnnotation
        | links.SetAntecedent
        | links.MoveMention
        | links.DetachMention
        | links.LinkMentions
        | links.SetLabels
        | links.EditSecondReading
        | quotations.CreateQuotation
        | quotations.SetSpeaker
        | words.SplitWord
        | words.JoinWords
        | words.ToggleSentenceBreak
        | status.SetFinished
        | status.SetDocumentComment
        | StepHistory
        | AcceptAgreed
        | ResolveDisagreement
    )


class Editor:
    def __init__(self, store: Store) -> None:
        self.store = store

    @property
    def scheme(self) -> Scheme:
        return self.store.get_scheme() or default_scheme()

    def open_document(self, document_id: int, name: str) -> dict[str, Any]:
        layer = self.store.load_layer(document_id, name)
        issues = validation.find_issues(layer, self.scheme)
        patch = self._build_patch(layer, {**layer.text.rows, **layer.rows}, issues)
        return {"name": layer.text.name, "language": layer.text.header.language} | patch

    def _load_annotator_layers(self, document_id: int) -> list[Layer]:
        names = self.store.list_active_annotators(document_id)[document_id]
        return [self.store.load_layer(document_id, name) for name in names]

    def _compare_layers[T: AnnotatorLayers](self, comparison_type: type[T], gold: Layer) -> T:
        layers = self._load_annotator_layers(gold.document_id)
        initial_rows = self.store.load_layer(gold.document_id, START).rows
        return comparison_type(gold, layers, self.scheme, initial_rows)

    def report_disagreements(self, document_id: int) -> dict[str, Any]:
        gold = self.store.load_layer(document_id, GOLD)
        return self._compare_layers(DisagreementReporter, gold).build_report()

    def apply_edit(self, document_id: int, name: str, request: EditRequest) -> dict[str, Any]:
        layer, operation = self.store.load_layer(document_id, name), request.operation
        if request.revision != layer.revision:
            latest = self.store.find_history_entry(layer, "latest")
            expected = request.request_id, request.revision + 1
            if not latest or (latest.request_id, latest.revision) != expected:
                raise ConflictError("this document has been changed in another tab or window")
            return self._build_response(layer, latest.before, latest.after, request)
        focus, reverted, notice = None, None, None
        if isinstance(operation, LocalOperation):
            changes, focus = self._apply_local(layer, operation)
            restore = isinstance(operation, mentions.SetNonReferring | mentions.SetAttribute)
            changes, notice = track_non_referring(layer.rows, changes, self.scheme, restore)
            if name == GOLD and not changes.keys().isdisjoint(layer.rows):
                layers = self._load_annotator_layers(document_id)
                changes |= derive_verdicts(layer, changes, layers, self.scheme)
        elif isinstance(operation, words.TextOperation):
            is_current = request.text_revision == layer.text_revision
            require(is_current, "another user has just split or joined words; check, and try again")
            changes = operation.compute_changes(layer.text)
        elif isinstance(operation, status.LayerOperation):
            changes = operation.compute_changes(layer, self.scheme)
        elif isinstance(operation, StepHistory):
            reverted = self.store.find_history_entry(layer, operation.direction)
            require(reverted, f"there is nothing to {operation.direction}")
            changes = _revert_entry(layer, reverted, operation.direction) if reverted else {}
            notice = None if changes else "Skipped: another user has changed those words since."
        else:
            require(name == GOLD, "only the adjudicator can do that")
            merger = self._compare_layers(GoldMerger, layer)
            changes = (
                merger.resolve_disagreement(operation.key, operation.annotator)
                if isinstance(operation, ResolveDisagreement)
                else merger.accept_agreed()
            )
        before = {key: layer.rows.get(key) or layer.text.rows.get(key) for key in changes}
        if changes or reverted:
            request_id = request.request_id
            layer = self.store.commit_changes(layer, changes, request_id, operation, reverted)
        response = self._build_response(layer, before, changes, request)
        return response | {"focus": focus, "notice": notice}

    def _apply_local(self, layer: Layer, operation: LocalOperation) -> tuple[Changes, str | None]:
        rows, index, keys = layer.rows, RowIndex(layer), set()
        for target in operation.iter_targets():
            if isinstance(target, str):
                keys.add(target)
            else:
                keys.update(*(index.by_first_word[i] for i in layer.text.to_indices(target)[:1]))
        neighbourhood = index.expand_keys(keys)
        # The targets of these rows may be confirmed with them, or become orphans.
        referring = [key for key in neighbourhood if key in keys or isinstance(rows[key], LinkRow)]
        ends = {end for key in referring for end in iter_references(rows[key])}
        neighbourhood |= index.expand_keys(ends, chain_limit=0)
        context = EditContext(layer, self.scheme, neighbourhood)
        focus = operation.apply(context)
        if orphans := context.find_orphans(ends):
            remove_mentions(context.document, orphans)
        return context.compute_changes(), context.get_key(focus) if focus else None

    def _build_response(
        self, layer: Layer, before: Changes, after: Changes, request: EditRequest
    ) -> dict[str, Any]:
        # If another user has changed the words meanwhile, the page must reload the document.
        changes_text = any(isinstance(row, SentenceRow) for row in after.values())
        is_stale = layer.text_revision != request.text_revision + changes_text
        issues = validation.update_issues(layer, self.scheme, before, after)
        return self._build_patch(layer, after, issues) | {"stale": is_stale}

    def _build_patch(
        self, layer: Layer, rows: Changes, issues: dict[str, list[str]]
    ) -> dict[str, Any]:
        sentences = {
            key: serialization.serialize_sentence(row, layer.text.header.text)
            for key, row in filter_rows(SentenceRow, rows).items()
        }
        spans = {
            key: serialization.serialize_quotation(row, layer.text)
            for key, row in filter_rows(QuotationRow, rows).items()
        }
        return {
            "revision": layer.revision,
            "text_revision": layer.text_revision,
            "rows": {**rows, **sentences, **spans},
            "issues": issues,
            "history": self.store.get_history_state(layer),
        }


def _revert_entry(layer: Layer, entry: HistoryEntry, direction: str) -> Changes:
    """Return the changes that undo or redo `entry`; none if its sentences have changed since."""
    current, target = entry.before, entry.after
    if direction == "undo":
        current, target = target, current
    keys = filter_rows(SentenceRow, current).keys() | filter_rows(SentenceRow, target).keys()
    return target if all(layer.text.rows.get(key) == current[key] for key in keys) else {}
