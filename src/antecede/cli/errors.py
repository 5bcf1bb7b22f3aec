"""`antecede errors`"""

from functools import partial
from pathlib import Path
from typing import Annotated

from antecede.cli import options, reports
from antecede.cli.parameters import Argument, Option
from antecede.evaluation import Match
from antecede.formats.source import MAX_CHARACTERS, MAX_DEPTH
from antecede.reports.entry_points import error_analysis


def errors(
    key: Annotated[Path, Argument(metavar="KEY", help="A file or a folder.")],
    responses: Annotated[list[Path], Argument(metavar="RESPONSE...", help="One for each system.")],
    output: reports.Output = None,
    match: Annotated[Match, Option(help="When two mentions count as the same.")] = "head",
    singletons: Annotated[bool, Option(help="Count entities that are mentioned once.")] = False,
    lang: options.Lang = None,
    model: options.Model = "auto",
    parse: reports.Parse = None,
    format: options.From = None,
    encoding: options.Encoding = "utf-8",
    max_characters: options.MaxCharacters = MAX_CHARACTERS,
    max_depth: options.MaxDepth = MAX_DEPTH,
) -> None:
    """Sort the errors of one or more responses into classes, with the F1 that each costs."""
    make = partial(
        error_analysis,
        key,
        *responses,
        match=match,
        singletons=singletons,
        lang=lang,
        parse=parse,
        format=format,
        encoding=encoding,
        max_characters=max_characters,
        max_depth=max_depth,
    )
    reports.deliver(make, output, model)
