"""`antecede convert`"""

from pathlib import Path
from typing import Annotated

import antecede
from antecede.cli import options
from antecede.cli.console import open_runner
from antecede.cli.parameters import Option
from antecede.errors import AntecedeError
from antecede.formats import registry
from antecede.formats.source import MAX_CHARACTERS, MAX_DEPTH
from antecede.pipeline.tasks import ConvertTask
from antecede.pipeline.writers import choose_output_format, create_document_writer


def convert(
    inputs: options.Inputs,
    output: options.Output = None,
    to: options.To = None,
    scheme: Annotated[
        str | None, Option(metavar="NAME", help="Map the labels to this scheme: a name or a file.")
    ] = None,
    from_scheme: Annotated[
        str | None, Option(metavar="NAME", help="The input's scheme; by default the best fit.")
    ] = None,
    depth: Annotated[
        int | None, Option(min=1, metavar="N", help="Collapse links' labels to this many levels.")
    ] = None,
    format: options.From = None,
    field: options.Field = None,
    encoding: options.Encoding = "utf-8",
    max_characters: options.MaxCharacters = MAX_CHARACTERS,
    max_depth: options.MaxDepth = MAX_DEPTH,
) -> None:
    """Write annotated texts in another format or scheme, and count what that leaves out."""
    if not to and not (output and registry.named_by(Path(output).suffix)):
        raise AntecedeError("name the format to write, with --to")
    if from_scheme and not scheme:
        raise AntecedeError("--from-scheme needs --scheme")
    target, source = (
        antecede.load_scheme(name) if name else None for name in (scheme, from_scheme)
    )
    limits = {"max_characters": max_characters, "max_depth": max_depth}
    task = ConvertTask(target_scheme=target, source_scheme=source, label_depth=depth)
    with open_runner(
        inputs, format, output, corpus=True, encoding=encoding, field=field, **limits
    ) as runner:
        output_format = choose_output_format(to, runner.reader, runner.destination)
        runner.run(task, create_document_writer(output_format, runner.reader))
