"""`antecede experiment`"""

import sys
from fnmatch import fnmatchcase
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec

import antecede
from antecede.cli import options
from antecede.cli.parameters import Argument, Option
from antecede.cli.progress import Progress
from antecede.cli.tables import print_table
from antecede.errors import AntecedeError, require_extra
from antecede.formats.atomic import replacing
from antecede.formats.text import printable

if TYPE_CHECKING:
    from antecede.baselines.experiments.runner import SystemResult


def experiment(
    file: Annotated[Path, Argument(metavar="FILE.toml", help="The corpora and the systems.")],
    output: Annotated[
        Path | None,
        Option("-o", "--output", metavar="DIRECTORY", help="For the models; runs/FILE by default."),
    ] = None,
    dev: Annotated[bool, Option("--dev", help="Score on dev, not on test.")] = False,
    folds: Annotated[
        int | None, Option(min=2, metavar="N", help="Cross-validate on train instead.")
    ] = None,
    ablate: Annotated[bool, Option("--ablate", help="Also leave out each feature.")] = False,
    only: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Run only the systems or corpora so named; * is a wildcard."),
    ] = None,
    skip: Annotated[list[str] | None, Option(metavar="NAME", help="Leave these out.")] = None,
    parser: Annotated[
        str | None, Option(metavar="MODEL", help="The model that parses corpora without trees.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Train systems from features, score them, and save them as models."""
    require_extra("experiments", "an experiment", "sklearn")
    from antecede.baselines.experiments.config import Experiment, System

    def matches_any(system: System, patterns: list[str]) -> bool:
        names = system.corpus, system.config.name, f"{system.corpus} {system.config.name}"
        return any(fnmatchcase(name, pattern) for name in names for pattern in patterns)

    parser = str(Path(parser).resolve()) if parser and Path(parser).exists() else parser
    overrides = {"folds": folds, "ablate": ablate, "parser": parser}
    plan = Experiment(file, {key: value for key, value in overrides.items() if value})
    selected = [
        s for s in plan.systems if matches_any(s, only or ["*"]) and not matches_any(s, skip or [])
    ]
    if not selected:
        names = ", ".join(dict.fromkeys(repr(system.config.name) for system in plan.systems))
        raise AntecedeError(f"no system is left to run; the systems are: {names}", file)
    from antecede.baselines.experiments.runner import ExperimentRunner, iter_with_ablations

    directory, results = output or Path("runs") / file.stem, []
    with Progress() as progress:

        def log(message: str) -> None:
            progress.hide()
            print(message, file=sys.stderr, flush=True)

        runner = ExperimentRunner(plan, directory, antecede.load, log)
        systems = [variant for system in selected for variant in iter_with_ablations(system)]
        for index, system in enumerate(systems):
            progress.update(index / len(systems), f"{system.corpus} {system.config.name}".strip())
            results.append(runner.run_system(system, "dev" if dev else "test"))
            report = msgspec.json.format(msgspec.json.encode({"results": results}))
            with replacing(directory / "results.json") as temporary_path:
                temporary_path.write_bytes(report)
    if as_json:
        print(report.decode())
        return
    _print_results(results)
    if models := [result.model for result in results if result.model]:
        print(
            printable(f"models are in {directory}; try: antecede resolve --model {models[-1]} FILE")
        )


def _print_results(results: list[SystemResult]) -> None:
    for (corpus, scored), group in groupby(results, key=lambda r: (r.corpus, r.scored)):
        rows = list(group)
        note = "; the paper's figures in brackets" if any(r.paper for r in rows) else ""
        print(printable(f"{corpus} {scored}{note}".strip()))
        measures = list(dict.fromkeys(name for result in rows for name in result.figures))
        print_table(
            [["", *measures], *([r.system, *(_format_cell(r, m) for m in measures)] for r in rows)]
        )
        print()


def _format_cell(result: SystemResult, measure: str) -> str:
    measured, published = result.figures.get(measure), result.paper.get(measure)
    return ("-" if measured is None else f"{measured:.1f}") + (
        "" if published is None else f" ({published:.1f})"
    )
