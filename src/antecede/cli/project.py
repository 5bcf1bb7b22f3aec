"""`antecede project`"""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Annotated

from antecede import formats
from antecede.api import resolving
from antecede.cli import options
from antecede.cli.console import open_runner
from antecede.cli.messages import tell
from antecede.cli.parameters import Argument, Option
from antecede.document import Document
from antecede.errors import AntecedeError
from antecede.formats.atomic import replacing
from antecede.formats.source import MAX_CHARACTERS, MAX_DEPTH, STDIN, Source
from antecede.pipeline.writers import DocumentWriter
from antecede.projection import Omission, results
from antecede.resolvers.options import default_threads


def project(
    source: Annotated[Path, Argument(help="The annotated texts: a file or a folder.")],
    target: Annotated[Path, Argument(help="Their translations, raw or with words.")],
    output: options.Output = None,
    to: options.To = None,
    report: Annotated[
        Path | None, Option(metavar="FILE.csv", help="List here all that was not carried.")
    ] = None,
    complete: Annotated[
        bool, Option("--complete", help="Resolve the pronouns that only the translation has.")
    ] = False,
    lang: Annotated[
        str | None, Option(metavar="CODE", help="The target's language; detected by default.")
    ] = None,
    source_lang: Annotated[
        str | None, Option(metavar="CODE", help="The source's language; detected by default.")
    ] = None,
    model: options.Model = "auto",
    threads: options.Threads = None,
    format: Annotated[
        str | None,
        Option("--from", metavar="FORMAT", help="The target's format; detected by default."),
    ] = None,
    source_from: Annotated[
        str | None, Option(metavar="FORMAT", help="The source's format; detected by default.")
    ] = None,
    field: options.Field = None,
    encoding: options.Encoding = "utf-8",
    max_characters: options.MaxCharacters = MAX_CHARACTERS,
    max_depth: options.MaxDepth = MAX_DEPTH,
) -> None:
    """Carry mentions, entities and links from annotated texts to their translations."""
    if source == target == STDIN:
        raise AntecedeError("only one of the source and the target can come from stdin")
    reading = {"encoding": encoding, "max_characters": max_characters, "max_depth": max_depth}
    files = formats.find_sources(source, source_from, corpus=True, **reading)
    omissions: list[Omission] = []
    counts: Counter[str] = Counter()

    def process(targets: Iterable[Document], show: Callable[[float], None]) -> Iterator[Document]:
        annotated = [d for file in files for d in formats.read_source(file, source_from)]
        projector = resolving.projector(
            model, source_lang, lang=lang, threads=threads or default_threads(),
            max_characters=max_characters,
        )  # fmt: skip
        if not (documents := list(targets)):
            raise AntecedeError("there is no document to annotate", target)
        for result in projector.pipe(annotated, documents, complete, show):
            omissions.extend(
                item if item.file else item._replace(file=str(source)) for item in result.omissions
            )
            for name in "mentions", "entities", "links":
                counts[f"all {name}"] += len(getattr(result.source, name))
            counts["added"] += len(result.added)
            counts["carried mentions"] += len(result.mentions)
            counts["carried entities"] += len({m.entity for m in result.mentions} - {None})
            counts["carried links"] += len(result.document.links)
            counts["unrelated"] += not result.related
            yield result.document

    with open_runner([target], format, output, field=field, annotation=False, **reading) as runner:
        _protect(files, runner.reader.sources, output, report)
        runner.run_stream(process, DocumentWriter(runner.destination.choose_format(to)))
        _sum_up(counts, omissions, report)
    if counts["unrelated"]:
        sys.exit(1)


def _protect(
    sources: list[Source], targets: list[Source], output: str | None, report: Path | None
) -> None:
    """The runner guards the targets from the output; this guards the rest."""
    annotated = {source.path.resolve() for source in sources}
    if report and report.resolve() in annotated | {target.path.resolve() for target in targets}:
        raise AntecedeError("this is an input too; write the report elsewhere", report)
    if not output or output == "-":
        return
    path = Path(output).resolve()
    if report and report.resolve() == path:
        raise AntecedeError("the report and the output need a file each", report)
    stems = {file.with_suffix("") for file in annotated}
    if path in annotated or any(path / target.id in stems for target in targets):
        raise AntecedeError("this would overwrite the source; write the result elsewhere", output)


def _sum_up(counts: Counter[str], omissions: list[Omission], report: Path | None) -> None:
    if report:
        with replacing(report) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
            file.writelines(results.iter_report_rows(omissions))
    mentions, entities, links = (
        f"{counts[f'carried {name}']:,} of {counts[f'all {name}']:,} {name}"
        for name in ("mentions", "entities", "links")
    )
    where = f"listed in {report}" if report else "which --report FILE.csv lists"
    rest = f"; left behind: {len(omissions):,}, {where}" if omissions else ""
    rest += f"; mentions added by the model: {counts['added']:,}" if counts["added"] else ""
    tell("note", f"carried {mentions}, {entities} and {links}{rest}")
