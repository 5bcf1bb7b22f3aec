"""`antecede score`"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import antecede
from antecede.cli import options
from antecede.cli.parameters import Argument, Option
from antecede.cli.tables import print_table
from antecede.errors import AntecedeError
from antecede.evaluation import Blanc, Match, Scores, Zeros
from antecede.evaluation.results import as_json, macro_average
from antecede.formats.source import MAX_CHARACTERS, MAX_DEPTH

_SAMPLES = 1000


def score(
    paths: Annotated[
        list[Path],
        Argument(metavar="KEY RESPONSE...", help="Files or folders; more pairs are averaged."),
    ],
    match: Annotated[Match, Option(help="When two mentions count as the same.")] = "head",
    singletons: Annotated[bool, Option(help="Count entities that are mentioned once.")] = False,
    zeros: Annotated[Zeros, Option(help="How zeros are matched.")] = "dependent",
    split: Annotated[
        bool, Option("--split", help="Count split antecedents inside the entity metrics.")
    ] = False,
    blanc: Annotated[Blanc, Option(help="Whose BLANC, where a half is empty.")] = "corefud",
    per_document: Annotated[bool, Option("--per-document", help="Score each one too.")] = False,
    bootstrap: Annotated[bool, Option("--bootstrap", help="Add 95% intervals.")] = False,
    compare: Annotated[
        Path | None, Option(metavar="RESPONSE", help="Test a second response against the first.")
    ] = None,
    samples: Annotated[int, Option(min=1, metavar="N", help="For intervals and tests.")] = _SAMPLES,
    as_object: options.Json = False,
    format: options.From = None,
    encoding: options.Encoding = "utf-8",
    max_characters: options.MaxCharacters = MAX_CHARACTERS,
    max_depth: options.MaxDepth = MAX_DEPTH,
) -> None:
    """Score a response against a key. The defaults are CorefUD's."""
    if len(paths) % 2 or (compare and len(paths) > 2):
        raise AntecedeError("give a response for each key; with --compare, give one pair")
    reading = {"encoding": encoding, "max_characters": max_characters, "max_depth": max_depth}

    def scored(key: list[antecede.Document], path: Path) -> Scores:
        response = antecede.read(path, format, **reading)
        return antecede.score(
            key, response, match, singletons, zeros=zeros, split=split, blanc=blanc
        )

    results, reports = [], []
    for key_path, response_path in zip(paths[::2], paths[1::2], strict=True):
        key = antecede.read(key_path, format, **reading)
        results.append(scores := scored(key, response_path))
        reports.append(report := scores.as_dict() | {"key": str(key_path)})
        if per_document:
            report["documents"] = [{"id": id} | as_json(own) for id, own in scores.per_document()]
        if bootstrap or compare:
            from antecede.evaluation import significance  # NumPy is slow to import

            if bootstrap:
                report["intervals"] = significance.intervals(scores, samples)
            if compare:
                tested = significance.paired_test(scores, scored(key, compare), samples)
                report["comparison"] = {
                    n: {"difference": d, "p": p} for n, (d, p) in tested.items()
                }
    if len(reports) > 1:
        average = {"key": "macro-average", "signature": f"datasets:{len(reports)}"}
        reports.append(as_json(macro_average(results)) | average)
    if as_object:
        print(json.dumps(reports[-1] | ({"datasets": reports[:-1]} if reports[1:] else {})))
        return
    for number, report in enumerate(reports):
        print("\n" * bool(number), end="")
        _print(report, report["key"] if reports[1:] else "")


def _print(report: Mapping[str, Any], title: str) -> None:
    if documents := report.get("documents"):
        names = "muc", "bcub", "ceafe"
        rows = ([d["id"], *(d[name]["f1"] for name in names), d["conll"]] for d in documents)
        print_table([["F1", *names, "conll"], *rows])
        print()
    intervals, tests = report.get("intervals"), report.get("comparison")
    header = [title, "recall", "precision", "F1"]
    table = [header + ["95% interval"] * bool(intervals) + ["difference", "p"] * bool(tests)]
    metrics = {name: own for name, own in report.items() if isinstance(own, dict) and "f1" in own}
    for name, own in (metrics | {"conll": {"f1": report["conll"]}}).items():
        row = [name, own.get("recall", ""), own.get("precision", ""), own["f1"]]
        if intervals:
            row.append("{:.2f} to {:.2f}".format(*intervals[name]))
        if tests:
            row += [f"{tests[name]['difference']:+.2f}", f"{tests[name]['p']:.3f}"]
        table.append(row + ["undefined: the key has none"] * own.get("undefined", False))
    print_table(table)
    print(report["signature"])
