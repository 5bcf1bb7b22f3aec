"""Score a model in the languages other than English, each corpus under its own scheme.

python benchmarks/languages.py $ANTECEDE_WORK/data [--part test] [--model PATH] [--only pcc]

Mentions and zeros are predicted, except in EPEC. The input is gold words, sentences and speakers,
or raw text. Mentions are matched by head unless a row says otherwise, and CoNLL F1 leaves out
singletons. Where a key has neither heads nor trees, its heads come from our parse of its words.
A row with under 100 cases in test is scored on dev and test together, and a corpus that lacks the
part is left out. Intervals are Wilson's for accuracies, and else by the bootstrap over documents.
The keys named labelled_* are model-labelled; the trees of labelled_ta_seen were trained on.
The keys named *_full are the whole of AnCora's published dev files, which are our test.
"""

import argparse
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from math import sqrt
from pathlib import Path
from random import Random

from anaphora import FEWEST_CASES, Table, bare, cases, figures, parts_of
from languages_keys import load_key
from languages_rows import RUNS, Run

import antecede
from antecede import AntecedeError, Document
from antecede.document import Entity
from antecede.evaluation.counts import Counts
from antecede.evaluation.results import Scores
from antecede.evaluation.significance import intervals

Z = 1.96


def sample(key: list[Document], max_words: int | None) -> list[Document]:
    """Whole documents, drawn until they reach the limit. A larger sample holds a smaller one."""
    if max_words is None:
        return key
    drawn, words = [], 0
    for document in Random(1).sample(key, len(key)):
        if drawn and words >= max_words:
            break
        drawn.append(document)
        words += len(document.words)
    return drawn


def stripped(key: Document, given: str) -> Document:
    if given == "text":
        return Document(key.text, key.id)
    document = bare(key)
    if given == "mentions":  # EPEC's keys have no empty nodes, so their words keep their numbers
        document.annotate(Entity([document.mention(m.words)]) for m in key.mentions)
    return document


def responses(run: Run, key: list[Document], saved: Path | None, **options) -> list[Document]:
    """Resolve the documents that the saved file lacks, and add them to it."""
    known = {d.id: d for d in antecede.read(saved)} if saved and saved.exists() else {}
    if missing := [d for d in key if d.id not in known or known[d.id].text != d.text]:
        resolver = antecede.load(lang=key[0].language, link_threshold=0, **run.options(), **options)
        known |= {d.id: d for d in resolver.pipe(stripped(d, run.given) for d in missing)}
        if saved:
            saved.parent.mkdir(parents=True, exist_ok=True)
            antecede.write(known.values(), saved)
    return [known[d.id] for d in key]


def wilson(right: float, size: float) -> tuple[float, float]:
    middle, half = right + Z**2 / 2, Z * sqrt(right * (size - right) / size + Z**2 / 4)
    return 100 * max(middle - half, 0) / (size + Z**2), 100 * (middle + half) / (size + Z**2)


def size(table: Table, metric: str) -> int:
    return cases(table, "mentions" if metric == "conll" else metric)


def cells(table: Table, metric: str) -> list[str]:
    """Recall, precision, the F1 or accuracy, and its interval."""
    if metric == "conll":
        scores = Scores("", [], [{n: own[n] for n in ("muc", "bcub", "ceafe")} for own in table])
        score, (low, high) = scores.conll, intervals(scores)["conll"]
    elif metric.startswith("accuracy") and size(table, metric):
        total = Counts.total(c for own in parts_of(table, metric) for c in own.values())
        score, (low, high) = total.recall, wilson(total.recalled, total.in_key)
    else:
        return figures(table, metric)[:4]
    return ["", "", f"{score:.1f}", f"{low:.1f}–{high:.1f}"]


def lines(counted: Callable[[Run, str], Table], runs: Iterable[Run], part: str) -> Iterator[str]:
    columns = ["language", "data", "input", "measure", "documents", "gold cases", "recall"]
    columns += ["precision", "F1 or accuracy", "95% interval"]
    yield f"| {' | '.join(columns)} |\n|{' --- |' * len(columns)}"
    for run in runs:
        for title, metric in run.rows.items():
            table, parts = counted(run, part), part
            few = part == "test" and table and size(table, metric) < FEWEST_CASES
            if few and (more := counted(run, "dev")):
                table, parts = table + more, "dev + test"
            if table and (size(table, metric) or not metric.startswith("accuracy")):
                row = [run.language, f"{run.corpus}: {parts}", run.given, title, len(table)]
                row += [size(table, metric), *cells(table, metric)]
                yield f"| {' | '.join(map(str, row))} |"


def main() -> None:
    corpora = [*dict.fromkeys(run.corpus for run in RUNS)]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=("dev", "test"), default="dev")
    parser.add_argument("--model", default="multilingual")
    parser.add_argument(
        "--only", nargs="+", metavar="NAME", help="corpora, or their names' starts, such as ud_it"
    )
    parser.add_argument("--max-words", type=int, help="sample each key down to about this size")
    parser.add_argument("--corpora", type=Path, default=os.environ.get("ANTECEDE_CORPORA"))
    parser.add_argument("--save", type=Path, help="keep and reuse one model's responses here")
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    for name in arguments.only or ():
        if not any(corpus.startswith(name) for corpus in corpora):
            parser.error(f"there is no corpus {name!r}; choose from: {', '.join(corpora)}")
    if not arguments.data.is_dir():
        parser.error(f"{arguments.data} is no directory")
    options = {"model": arguments.model}
    options |= {} if arguments.threads is None else {"threads": arguments.threads}

    @cache
    def counted(run: Run, part: str) -> Table:
        if not (key := load_key(run, part, arguments.data, arguments.corpora)):
            print(f"{run.corpus} has no {part} part here", file=sys.stderr)
            return []
        key = sample(key, arguments.max_words)
        saved = arguments.save and arguments.save / f"{run.corpus}-{part}-{run.given}.jsonl"
        return run.count(key, responses(run, key, saved, **options))

    runs = [run for run in RUNS if run.corpus.startswith(tuple(arguments.only or [""]))]
    for line in lines(counted, runs, arguments.part):
        print(line, flush=True)


if __name__ == "__main__":
    try:
        main()
    except AntecedeError as error:
        sys.exit(str(error))
