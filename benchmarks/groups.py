"""Score split antecedents at several link thresholds, with and without the set scorer.

python benchmarks/groups.py gum-dev gum-test [--model fast]
python benchmarks/groups.py rucoco-test --model multilingual
"""

import argparse
import sys
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "recipes"))

from scorers.group_data import resolve_corpus

from antecede import Document
from antecede.evaluation.comparison import Comparison
from antecede.evaluation.counts import Counts
from antecede.evaluation.links import kind_scores
from antecede.evaluation.settings import Settings
from antecede.languages import load_language
from antecede.resolvers.groups import link_groups
from antecede.resolvers.refinement import find_group_weights
from antecede.resolvers.scorer import load_scorer_file

THRESHOLDS = 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5


def print_scores(title: str, pairs: list[tuple[Document, Document]], match: str) -> None:
    totals: dict[tuple[float, str], Counts] = {}
    confidence_sums: Counter[float] = Counter()
    for key, response in pairs:
        response = replace(response)
        comparison = Comparison(key, response, Settings(match))
        for threshold in THRESHOLDS:
            response.links = [
                link
                for link in response.links
                if link.kind == "split" and link.confidence >= threshold
            ]
            confidence_sums[threshold] += sum(link.confidence for link in response.links)
            for name, counts in kind_scores(comparison, "split"):
                totals[threshold, name] = Counts.total(
                    [totals.get((threshold, name), Counts()), counts]
                )
    for threshold in THRESHOLDS:
        lenient, strict = totals[threshold, "split:lenient"], totals[threshold, "split:strict"]
        mean_confidence = confidence_sums[threshold] / max(strict.in_response, 1)
        shares = (
            lenient.recall,
            lenient.precision,
            lenient.f1,
            strict.precision,
            100 * mean_confidence,
        )
        cells = " | ".join(f"{share:.1f}" for share in shares)
        print(
            f"| {title} | {threshold} | {strict.in_key:.0f} | {strict.in_response:.0f} | {cells} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--model", default="fast")
    arguments = parser.parse_args()
    pairs = [pair for name in arguments.corpora for pair in resolve_corpus(name, arguments.model)]
    match = "exact" if arguments.corpora[0].startswith("rucoco") else "head"
    print("| | threshold | gold | links | lenient R | P | F1 | strict P | mean confidence |")
    print_scores("network", pairs, match)
    weights = load_scorer_file(find_group_weights(arguments.model))
    start = time.process_time()
    for _, response in pairs:
        link_groups(response, load_language(response.language), weights)
    seconds = time.process_time() - start
    print_scores("set scorer", pairs, match)
    print(f"{sum(len(response.words) for _, response in pairs)} words in {seconds:.1f} CPU seconds")


if __name__ == "__main__":
    main()
