"""`antecede agree`"""

import json
from pathlib import Path
from typing import Annotated, Any

import antecede
from antecede.cli import options
from antecede.cli.parameters import Argument, Option
from antecede.cli.tables import print_table
from antecede.evaluation import Match
from antecede.formats.atomic import replacing
from antecede.formats.folders import PROJECT_FILE
from antecede.formats.source import MAX_CHARACTERS, MAX_DEPTH
from antecede.formats.spreadsheet import write_row

_LARGEST_MATRIX = 16
_SHOWN = 10
_KAPPAS = "items", "observed", "cohen", "fleiss"


def agree(
    annotations: Annotated[
        list[Path], Argument(metavar="A B...", help="A file or folder each, or one project.")
    ],
    match: Annotated[Match, Option(help="When two mentions count as the same.")] = "exact",
    disagreements: Annotated[
        Path | None, Option(metavar="FILE.csv", help="Write every disagreement here.")
    ] = None,
    as_object: options.Json = False,
    format: options.From = None,
    encoding: options.Encoding = "utf-8",
    max_characters: options.MaxCharacters = MAX_CHARACTERS,
    max_depth: options.MaxDepth = MAX_DEPTH,
) -> None:
    """Measure how far annotations of the same texts agree, and list where they do not."""
    if disagreements and disagreements.resolve() in map(Path.resolve, annotations):
        raise antecede.AntecedeError("this is an input too; write elsewhere", disagreements)
    reading = {"encoding": encoding, "max_characters": max_characters, "max_depth": max_depth}
    names = list(map(str, annotations))
    if not annotations[1:] and (project := annotations[0] / PROJECT_FILE).is_file():
        from antecede.workbench.storage import shared_documents

        names, sides = shared_documents(project)
    else:
        sides = [antecede.read(path, format, **reading) for path in annotations]
    report = antecede.agree(sides, match)
    rows = [["document", "about", "text", "spans", *names]]
    rows += [[*list(item.values())[:4], *item["values"]] for item in report["disagreements"]]
    if disagreements:
        with replacing(disagreements) as draft:
            draft.write_bytes("".join(map(write_row, rows)).encode())
    if as_object:
        print(json.dumps(report))
        return
    _print(report)
    if rows[1:]:
        print(f"\n{len(rows) - 1} disagreements; --disagreements FILE.csv lists them all")
        for document, about, text, _, *values in rows[1 : _SHOWN + 1]:
            print_table([[f"{document}: {about} of {text[:50]!r}: {' / '.join(values)}"]])
    print(report["signature"])


def _print(report: dict[str, Any]) -> None:
    print_table([["mention F1", report["mention_f1"]]])
    kappas = {f"attribute {name}": own for name, own in report["attributes"].items()}
    kappas |= {"antecedent": report["antecedents"]} if report["antecedents"] else {}
    for kind, own in report["links"].items():
        kappas |= {f"{kind} label {label}": found for label, found in own["labels"].items()}
    print()
    print_table(
        [["kappa", *_KAPPAS], *([n, *(own[k] for k in _KAPPAS)] for n, own in kappas.items())], 3
    )
    print()
    print_table([["alpha on chains", *report["alpha"]], ["", *report["alpha"].values()]], 3)
    if report["links"]:
        print()
        rows = (
            [kind, own["anaphor_f1"], own["antecedent_f1"]] for kind, own in report["links"].items()
        )
        print_table([["links", "anaphor F1", "antecedent F1"], *rows])
    for name, own in report["attributes"].items():
        matrix = own["confusion"]
        values = sorted({*matrix, *(value for row in matrix.values() for value in row)})
        if len(values) <= _LARGEST_MATRIX and own["observed"] < 1:
            print()
            rows = ([a, *(matrix.get(a, {}).get(b, 0) for b in values)] for a in values)
            print_table([[name, *values], *rows])
