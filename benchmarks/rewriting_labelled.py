"""Report the model-assigned labels of sampled edits, or draw a sample to label.

python benchmarks/rewriting_labelled.py
python benchmarks/rewriting_labelled.py --draw SPLIT [--model M] [--cache DIRECTORY]

A label is `correct`, or names the error: a wrong `referent`, a distorted `meaning`, bad `grammar`,
or an altered `quotation`. `--draw` prints each edit as a row of rewriting_labels.tsv, followed by
its label if that file has one for the same replacement, and by its context.
"""

import argparse
import csv
import hashlib
import random
from collections import Counter, defaultdict
from pathlib import Path

from rewriting_samples import DOMAINS, SPLITS, resolve_cached, select_passages
from scipy.stats import binomtest

import antecede

LABELS_PATH = Path(__file__).with_name("rewriting_labels.tsv")
ERRORS = "referent", "meaning", "grammar", "quotation"
EDITS_PER_DOMAIN = 38, 37, 38, 37
KEY_COLUMNS = "passage_id", "start", "end", "kind", "replacement_hash"


def read_labels() -> list[dict[str, str]]:
    with LABELS_PATH.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def print_report() -> None:
    groups: dict[tuple[str, str], list[dict[str, str]]] = defaultdict(list)
    for row in read_labels():
        groups[row["sample"], row["split"]].append(row)
    columns = ["sample", "split", "edits", "correct, %", *DOMAINS, *ERRORS]
    print("|", " | ".join(columns), "|\n" + "| --- " * len(columns) + "|")
    for key, rows in groups.items():
        labels = Counter(row["label"] for row in rows)
        low, high = binomtest(labels["correct"], len(rows)).proportion_ci(method="wilson")
        share = f"{100 * labels['correct'] / len(rows):.1f} ({100 * low:.1f}–{100 * high:.1f})"
        totals = Counter(row["domain"] for row in rows)
        correct = Counter(row["domain"] for row in rows if row["label"] == "correct")
        cells = [*key, len(rows), share, *(f"{correct[name]}/{totals[name]}" for name in DOMAINS)]
        print("|", " | ".join(map(str, [*cells, *(labels[error] for error in ERRORS)])), "|")


def print_sample(split: str, model: str, cache: Path | None) -> None:
    known = {tuple(row[name] for name in KEY_COLUMNS): row["label"] for row in read_labels()}
    for domain, size in zip(DOMAINS, EDITS_PER_DOMAIN, strict=True):
        cache_path = cache and cache / f"{split}-{domain}.jsonl"
        documents = resolve_cached(select_passages(split, domain), model, cache_path)
        edits = [(doc, edit) for doc in documents for edit in antecede.rewrite(doc).edits]
        print(f"# {domain}: {len(edits)} edits")
        for index in sorted(random.Random(0).sample(range(len(edits)), min(size, len(edits)))):
            document, edit = edits[index]
            digest = hashlib.sha256(edit.new.encode()).hexdigest()[:8]
            key = document.id, str(edit.start), str(edit.end), edit.kind, digest
            before = document.text[max(edit.start - 260, 0) : edit.start]
            context = f"{before}⟦{edit.old}→{edit.new}⟧{document.text[edit.end : edit.end + 80]}"
            print(split, domain, *key, known.get(key, "?"), " ".join(context.split()), sep="\t")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draw", choices=SPLITS)
    parser.add_argument("--model", default="fast")
    parser.add_argument("--cache", type=Path, help="a directory for the resolved passages")
    arguments = parser.parse_args()
    if arguments.draw:
        print_sample(arguments.draw, arguments.model, arguments.cache)
    else:
        print_report()


if __name__ == "__main__":
    main()
