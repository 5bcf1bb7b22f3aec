"""Progress and inter-annotator agreement, for the overview page."""

from collections import defaultdict
from typing import Any

from antecede.document import Document
from antecede.workbench.operations.context import COMMENT
from antecede.workbench.project import team
from antecede.workbench.project.notices import capture_warnings
from antecede.workbench.storage import load_document
from antecede.workbench.storage.rows import GOLD, START
from antecede.workbench.storage.store import Progress, Store


class Overview:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._reports: dict[tuple[str, ...], tuple[object, dict[str, Any]]] = {}

    def report_progress(self, user: str) -> dict[str, Any]:
        """An annotator gets only their own layer of the documents that are open to them."""
        store = self.store
        with store.begin_transaction(writing=False):
            layers = [*store.list_annotators(), GOLD] if user == GOLD else [user]
            progress, assignments = store.get_progress(), team.get_assignments(store)
            rows = store.query("SELECT id, name, words, uncertainty FROM documents ORDER BY id")

        def get_counts(document_id: int, name: str) -> dict[str, Any]:
            initial = Progress(0, 0, 0, False) if name == GOLD else progress[document_id, START]
            return progress.get((document_id, name), initial._replace(modified=False))._asdict()

        documents = [
            {
                "id": document_id,
                "name": name,
                "words": word_count,
                "uncertainty": uncertainty,
                "assigned": sorted(assignments.get(document_id, ())) if user == GOLD else [],
                "layers": [get_counts(document_id, layer) for layer in layers],
            }
            for document_id, name, word_count, uncertainty in rows
            if user == GOLD or user in assignments.get(document_id, [user])
        ]
        return {"layers": layers, "documents": documents}

    def report_agreement(self) -> list[dict[str, Any]]:
        """Return a report for each set of annotators who have worked on the same documents."""
        from antecede.evaluation.agreement import agree

        document_ids = defaultdict(list)
        with self.store.begin_transaction(writing=False):
            progress = self.store.get_progress()
            for document_id, annotators in self.store.list_active_annotators().items():
                if annotators[1:]:
                    document_ids[tuple(annotators)].append(document_id)
        for names, ids in document_ids.items():
            version = [(i, progress[i, name]) for i in ids for name in names]
            if names not in self._reports or self._reports[names][0] != version:
                with capture_warnings():
                    report = agree([[self._load_document(i, name) for i in ids] for name in names])
                report |= {"annotators": names, "documents": len(ids)}
                report["unfinished"] = sum(not counts.finished for _, counts in version)
                report["disagreements"] = len(report["disagreements"])
                self._reports[names] = version, report
        return [self._reports[names][1] for names in document_ids]

    def _load_document(self, document_id: int, name: str) -> Document:
        document = load_document(self.store, document_id, name)
        for mention in document.mentions:
            mention.attributes.pop(COMMENT, None)
        return document
