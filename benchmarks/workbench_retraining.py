"""Simulate the workbench's retraining loop, with a corpus's gold annotation as the annotator.

python benchmarks/workbench_retraining.py --finish CORPUS... --test CORPUS... --prefix pear_

The annotator finishes 5, then 10 documents, and the manager presses Retrain each time. After each
round, the script counts the corrections that the suggestions for the test documents need.
"""

import argparse
import os
import tempfile
import warnings
from collections import Counter
from contextlib import closing
from pathlib import Path

import antecede
from antecede import Document, Mention
from antecede.formats.folders import PROJECT_FILE
from antecede.workbench.operations.status import SetFinished
from antecede.workbench.project import team
from antecede.workbench.project.background import BackgroundWorker
from antecede.workbench.project.importer import Importer, load_resolver
from antecede.workbench.project.retraining import Retrainer
from antecede.workbench.project.training_runs import list_runs
from antecede.workbench.storage import load_document
from antecede.workbench.storage.store import Store

ROUNDS = 0, 5, 10


def list_markables(document: Document) -> list[Mention]:
    return [m for m in document.mentions if m.entity is not None or m.non_referring]


def align_mentions(key: list[Mention], response: list[Mention]) -> dict[Mention, Mention]:
    """Map key mentions to response mentions with the same span, or else with the same head."""
    aligned: dict[Mention, Mention] = {}
    for get_signature in (lambda m: tuple(m.spans), lambda m: m.head_span):
        used = set(aligned.values())
        available = {get_signature(m): m for m in response if m not in used}
        for mention in key:
            if mention not in aligned and get_signature(mention) in available:
                aligned[mention] = available.pop(get_signature(mention))
    return aligned


def count_corrections(key: Document, response: Document) -> Counter[str]:
    """Count the edits of an annotator who reads from left to right."""
    key_mentions, response_mentions = list_markables(key), list_markables(response)
    aligned = align_mentions(key_mentions, response_mentions)
    counts = Counter(delete=len(response_mentions) - len(aligned))
    seen_entities, latest_entities = set(), {}  # the key entity that each chain last had
    for mention in key_mentions:
        expected = mention.entity if mention.entity in seen_entities else None
        if suggestion := aligned.get(mention):
            counts["span"] += suggestion.spans != mention.spans
            is_same_type = (suggestion.entity is None) == (mention.entity is None)
            counts["link"] += not is_same_type or latest_entities.get(suggestion.entity) != expected
            if suggestion.entity is not None:
                latest_entities[suggestion.entity] = mention.entity
        else:
            counts["add"] += 1
            counts["link"] += expected is not None or mention.entity is None
        seen_entities |= {mention.entity} - {None}
    return counts


def report_round(store: Store, test: list[Document], finished_count: int) -> None:
    counts: Counter[str] = Counter()
    for document_id, key in enumerate(test, 1):
        counts += count_corrections(key, load_document(store, document_id, "ana", True))
    scale = 1000 / sum(not word.empty for document in test for word in document.words)
    details = ", ".join(f"{name} {counts[name] * scale:.1f}" for name in sorted(counts))
    total = counts.total() * scale
    print(f"{finished_count} finished: {total:.1f} per 1,000 words ({details})", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--finish", nargs="+", required=True, help="documents to annotate")
    parser.add_argument("--test", nargs="+", required=True, help="documents to count on")
    parser.add_argument("--prefix", default="", help="use only documents whose id starts so")
    parser.add_argument("--scheme", default="arrau")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", antecede.AntecedeWarning)
    pool, test = (
        [d for path in paths for d in antecede.read(path) if d.id.startswith(arguments.prefix)]
        for paths in (arguments.finish, arguments.test)
    )
    pool = pool[: ROUNDS[-1]]
    test = [document for document in test if document.id not in {item.id for item in pool}]
    for name, documents in ("finish", pool), ("test", test):
        print(f"{name}: {len(documents)} documents, {sum(len(d.words) for d in documents)} words")
    with (
        tempfile.TemporaryDirectory() as directory,
        closing(Store(Path(directory, PROJECT_FILE), writable=True)) as store,
        closing(BackgroundWorker(Importer(store), print)) as worker,
    ):
        store.set_scheme(scheme := antecede.load_scheme(arguments.scheme))
        team.add_annotator(store, "ana")
        resolve = load_resolver(store, None, lang="en")
        for document in test:
            store.add_document(resolve(document), "test", suggested=True, suggest="all")
        retrainer = Retrainer(store, lambda: worker.schedule_refresh().wait())
        for previous_count, count in zip([0, *ROUNDS], ROUNDS, strict=False):
            for document in pool[previous_count:count]:
                document.language = "en"
                store.add_document(document, "gold")
                layer = store.load_layer(len(store.list_documents()), "ana")
                operation = SetFinished(True)
                store.commit_changes(layer, operation.compute_changes(layer, scheme), "", operation)
            if count:
                start = sum(os.times()[2:4])
                retrainer.start_run()
                retrainer.wait_for_run()
                run, seconds = list_runs(store)[-1], sum(os.times()[2:4]) - start
                print(run.error or f"held-out F1 {run.current_score:.1f} -> {run.new_score:.1f}")
                print(f"{run.state}; the training process took {seconds:.0f} s of CPU time")
            report_round(store, test, count)


if __name__ == "__main__":
    main()
