"""Score a model on every kind of anaphora beyond identity, and on the attributes of mentions.

python benchmarks/anaphora.py $ANTECEDE_WORK/data [--part test] [--model PATH] [--only sense]

Mentions are predicted, and matched by head. The input is gold words, sentences and speakers, or
the text alone with --raw. A row with under 100 cases in test is scored on dev and test together.
Intervals are by the bootstrap over documents. Ellipsis is scored against model-labelled keys.
"""

import argparse
import sys
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from anaphora_counts import Tally

import antecede
from antecede import AntecedeError, Document
from antecede.document import MultiwordToken, Sentence, Word
from antecede.evaluation.counts import Counts
from antecede.evaluation.results import Scores
from antecede.evaluation.significance import intervals

FEWEST_CASES = 100
Table = list[dict[str, Counts]]  # each document's counts


class Row(NamedTuple):
    title: str
    metric: str
    corpora: tuple[str, ...]


def each(title: str, metric: str, *corpora: str) -> list[Row]:
    """A row for each corpus, and one for them all."""
    return [Row(title, metric, own) for own in [*zip(corpora), corpora]]


def on(corpora: str, metrics: dict[str, str]) -> list[Row]:
    return [Row(title, metric, (*corpora.split(),)) for title, metric in metrics.items()]


BRIDGING = {"recognition": "bridging:recognition", "resolution": "bridging:resolution"}
TYPES = {"all": "non-referring"} | {
    kind: f"non-referring:{kind}" for kind in antecede.load_scheme("antecede").non_referring
}
MINIMAL = {"minimal span, by word": "minimal:words", "minimal span, accuracy": "minimal:exact"}
GRAMMAR = ("gender", "number", "person", "function", "generic")
ROWS = {
    "bridging": on("gumbridge", BRIDGING | {"label, macro": "bridging:label"})
    + on("arrau", BRIDGING),
    "split": each("lenient", "split:lenient", "gum", "arrau", "parcorfull"),
    "deixis": each("with antecedent head", "deixis:resolution", "gum", "arrau", "parcorfull"),
    "expletives": each("detection", "expletive", "gum", "ewt", "arrau", "parcorfull"),
    "non-referring": on("arrau", TYPES)
    + on("arrau", {f"{title}, without `use`": f"strict {name}" for title, name in TYPES.items()}),
    "sense": each("detection", "sense:recognition", "gum", "noel", "fused_heads")
    + each("antecedent accuracy", "sense:antecedent", "gum", "noel", "fused_heads"),
    "ellipsis": on(
        "gum ewt",
        {
            "target": "ellipsis:recognition",
            "with antecedent head": "ellipsis:resolution",
            "end to end, by tokens": "ellipsis:tokens",
            "with exact boundaries": "ellipsis:exact",
        },
    ),
    "connectives": on(
        "gum",
        {
            "detection": "connective:recognition",
            "sense accuracy, level 2": "connective:sense",
            "with first argument's head": "connective:resolution",
            "with both arguments' heads": "connective:arguments",
            "adverbials, with first argument's head": "adverbial:resolution",
        },
    ),
    "attributes": on("arrau", {name: f"attribute:{name}" for name in GRAMMAR} | MINIMAL)
    + on("gum", {name: f"attribute:{name}" for name in ("type", "status")} | MINIMAL),
}


def bare(key: Document) -> Document:
    """Its text, written words, sentences and speakers, and nothing else."""
    written = [index for index, word in enumerate(key.words) if not word.empty]

    def moved(group: Sentence | MultiwordToken) -> tuple[int, int]:
        return bisect_left(written, group.start), bisect_left(written, group.end)

    return Document(
        key.text,
        key.id,
        words=[Word(word.form, word.start, word.end) for word in key.words if not word.empty],
        multiword_tokens=[MultiwordToken(*moved(t), t.form) for t in key.multiword_tokens],
        sentences=[Sentence(*moved(s), speaker=s.speaker) for s in key.sentences],
    )


def parts_of(table: Table, metric: str) -> Table:
    return [{n: c for n, c in own.items() if n.partition("/")[0] == metric} for own in table]


def cases(table: Table, metric: str) -> int:
    """The key's anaphors of this kind or, for other metrics, the items that are scored."""
    anaphors = parts_of(table, f"{metric.partition(':')[0]}:recognition")
    counted = anaphors if any(anaphors) else parts_of(table, metric)
    return round(sum(counts.in_key for own in counted for counts in own.values()))


def majority(table: Table) -> float:
    """The macro-F1 of always answering with the key's commonest value."""
    names = {name for own in table for name, counts in own.items() if counts.in_key}
    sizes = [sum(own[name].in_key for own in table if name in own) for name in names]
    return Counts.of(max(sizes), max(sizes), sum(sizes)).f1 / len(sizes)


def figures(table: Table, metric: str) -> list[str]:
    counts = parts_of(table, metric)
    if not any(c.in_key for own in counts for c in own.values()):
        return ["–"] * 5
    identity = dict.fromkeys(("muc", "bcub", "ceafe"), Counts())  # `intervals` expects them
    scores = Scores("", [], [own | identity for own in counts])
    score, (low, high) = scores[metric], intervals(scores)[metric]
    baseline = f"{majority(counts):.1f}" if metric.startswith(("attribute", "minimal:w")) else ""
    shown = (f"{figure:.1f}" for figure in (score.recall, score.precision, score.f1))
    return [*shown, f"{low:.1f}–{high:.1f}", baseline]


def lines(counted: Callable[[str, str], Table], groups: Iterable[str], part: str) -> Iterator[str]:
    columns = ["what", "measure", "data", "documents", "gold cases", "recall", "precision", "F1"]
    columns += ["95% interval", "majority"]
    yield f"| {' | '.join(columns)} |\n|{' --- |' * len(columns)}"
    for group in groups:
        for title, metric, corpora in ROWS[group]:
            table, parts = [own for name in corpora for own in counted(name, part)], part
            if part == "test" and cases(table, metric) < FEWEST_CASES:
                table += [own for name in corpora for own in counted(name, "dev")]
                parts = "dev + test"
            cells = [group, title, f"{', '.join(corpora)}: {parts}", len(table)]
            cells += [cases(table, metric), *figures(table, metric)]
            yield f"| {' | '.join(map(str, cells))} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=("dev", "test"), default="dev")
    parser.add_argument("--model", default="fast")
    parser.add_argument("--only", nargs="+", choices=ROWS, default=ROWS)
    parser.add_argument("--raw", action="store_true")
    arguments = parser.parse_args()
    resolver = antecede.load(arguments.model, lang="en", link_threshold=0)

    @cache
    def counted(corpus: str, part: str) -> Table:
        key = antecede.read(arguments.data / f"{corpus}-{part}.jsonl")
        inputs = [Document(d.text, d.id) if arguments.raw else bare(d) for d in key]
        return [Tally(*pair).counts() for pair in zip(key, resolver.pipe(inputs), strict=True)]

    for line in lines(counted, arguments.only, arguments.part):
        print(line, flush=True)


if __name__ == "__main__":
    try:
        main()
    except AntecedeError as error:
        sys.exit(str(error))
