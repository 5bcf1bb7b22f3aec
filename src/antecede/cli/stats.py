"""`antecede stats`"""

from functools import partial
from pathlib import Path
from typing import Annotated

from antecede.cli import options, reports
from antecede.cli.parameters import Option
from antecede.formats.source import MAX_CHARACTERS, MAX_DEPTH
from antecede.reports import entry_points


def stats(
    inputs: options.Inputs,
    output: reports.Output = None,
    by: Annotated[
        str,
        Option(
            metavar="NAMES",
            help="Group by these, as in language,genre: from metadata, --groups or folder names.",
            show_default=False,
        ),
    ] = "",
    groups: Annotated[
        Path | None, Option(metavar="CSV", help="Document ids, with a column for each factor.")
    ] = None,
    compare: Annotated[
        Path | None, Option(metavar="INPUT", help="The same texts in a second scheme.")
    ] = None,
    depth: Annotated[
        int | None, Option(min=1, metavar="N", help="Cut relation labels to this many levels.")
    ] = None,
    wordnet: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="A lexicon of wn, a WN-LMF file, a folder with index.noun, or none; one for each "
            "language. Installed ones are found by default.",
        ),
    ] = None,
    lang: options.Lang = None,
    model: options.Model = "auto",
    parse: reports.Parse = None,
    format: options.From = None,
    field: options.Field = None,
    encoding: options.Encoding = "utf-8",
    max_characters: options.MaxCharacters = MAX_CHARACTERS,
    max_depth: options.MaxDepth = MAX_DEPTH,
) -> None:
    """Count, test and plot the chains and links of a corpus; raw texts are resolved first."""
    make = partial(
        entry_points.stats,
        inputs,
        by,
        groups=groups,
        compare=compare,
        depth=depth,
        wordnet=wordnet or (),
        lang=lang,
        parse=parse,
        format=format,
        field=field,
        encoding=encoding,
        max_characters=max_characters,
        max_depth=max_depth,
    )
    reports.deliver(make, output, model)
