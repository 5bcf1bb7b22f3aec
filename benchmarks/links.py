"""Score each kind of link at the default link threshold, and at the one with the best F1.

python benchmarks/links.py recipes/common/calibration-english.toml fast accurate [-o curves.png]

It takes the test parts of the corpora whose dev parts the file lists, from raw text, and pools them
by kind. A link is correct if its anaphor and its antecedent are, and a split link if all its
antecedents are. With -o it plots the reliability curves.
"""

import argparse
import os
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from languages import sample
from matplotlib.figure import Figure

import antecede
from antecede.evaluation.counts import Counts
from antecede.evaluation.reliability import (
    Outcome,
    compute_calibration_error,
    compute_reliability_curve,
)
from antecede.resolvers.neural.model import Model
from antecede.resolvers.options import LINK_THRESHOLD
from antecede.training.calibration import CalibrationSet, collect_outcomes

MIN_PLOTTED_BIN_SIZE = 15
COLUMNS = (
    "model", "kind", "gold links", "links by default", "precision", "recall", "F1", "best F1",
    "at threshold", "calibration error",
)  # fmt: skip


def read_test_sets(path: Path, max_words: int | None) -> Iterator[CalibrationSet]:
    for entry in tomllib.loads(path.read_text("utf-8"))["calibration"]:
        documents = antecede.read(os.path.expandvars(entry["path"]).replace("-dev.", "-test."))
        scheme = antecede.load_scheme(entry["scheme"]) if "scheme" in entry else None
        kinds = frozenset(entry["kinds"]) if "kinds" in entry else None
        yield CalibrationSet(sample(documents, max_words), scheme, kinds)


def count_gold_anaphors(test_sets: list[CalibrationSet]) -> Counter[str]:
    return Counter(
        kind
        for data in test_sets
        for key in data.documents
        for kind, _ in {(link.kind, link.anaphor) for link in key.links}
        if data.kinds is None or kind in data.kinds
    )


def count_at_threshold(outcomes: list[Outcome], gold_count: int, threshold: float) -> Counts:
    kept = [outcome.is_correct for outcome in outcomes if outcome.confidence >= threshold]
    return Counts.of(sum(kept), gold_count, len(kept))


def format_scores(outcomes: list[Outcome], gold_count: int) -> list[str]:
    by_threshold = {i / 20: count_at_threshold(outcomes, gold_count, i / 20) for i in range(20)}
    best = max(by_threshold, key=lambda threshold: by_threshold[threshold].f1)
    default = by_threshold[LINK_THRESHOLD]
    link_count = sum(outcome.confidence >= LINK_THRESHOLD for outcome in outcomes)
    precision = f"{default.precision:.1f}" if link_count else ""
    scores = (f"{score:.1f}" for score in (default.recall, default.f1, by_threshold[best].f1))
    return [str(gold_count), str(link_count), precision, *scores, f"{best:g}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("calibration_file", type=Path)
    parser.add_argument("models", nargs="+")
    parser.add_argument("--max-words", type=int, help="sample each corpus down to this size")
    parser.add_argument("-o", "--output")
    arguments = parser.parse_args()
    test_sets = list(read_test_sets(arguments.calibration_file, arguments.max_words))
    gold_counts = count_gold_anaphors(test_sets)
    figure = Figure((4.2 * len(arguments.models), 4.2), layout="constrained")
    panels = figure.subplots(1, len(arguments.models), squeeze=False)[0]
    print(f"| {' | '.join(COLUMNS)} |\n|{' --- |' * len(COLUMNS)}")
    for name, panel in zip(arguments.models, panels, strict=True):
        model, by_kind = Model.load(name), defaultdict(list)
        for data in test_sets:
            for outcome in collect_outcomes(model, data, refine=True):
                by_kind[outcome.kind].append(outcome)
        panel.plot([0, 1], [0, 1], color="0.75", linewidth=1)
        for kind, outcomes in sorted(by_kind.items()):
            bins = compute_reliability_curve(outcomes)
            cells = format_scores(outcomes, gold_counts[kind]) if gold_counts[kind] else [""] * 7
            error = 100 * compute_calibration_error(bins)
            print(f"| `{name}` | {kind} | {' | '.join(cells)} | {error:.1f} |", flush=True)
            points = [b[1:] for b in bins if b.size >= MIN_PLOTTED_BIN_SIZE]
            if len(points) > 1:
                panel.plot(*zip(*points, strict=True), marker="o", markersize=4, label=kind)
        panel.set(title=name, xlabel="confidence", ylabel="precision", xlim=(0, 1), ylim=(0, 1))
        panel.legend(frameon=False)
    if arguments.output:
        figure.savefig(arguments.output, dpi=110)


if __name__ == "__main__":
    main()
