"""`antecede view`"""

import sys
from pathlib import Path

from antecede.api.resolving import make_options
from antecede.cli import options
from antecede.cli.console import open_runner
from antecede.errors import AntecedeError
from antecede.formats.source import MAX_CHARACTERS, MAX_DEPTH
from antecede.pipeline.tasks import ViewTask
from antecede.pipeline.writers import DocumentWriter
from antecede.resolvers.options import LINK_THRESHOLD


def view(
    inputs: options.Inputs,
    output: options.Output = None,
    lang: options.Lang = None,
    model: options.Model = "auto",
    scheme: options.Scheme = None,
    kinds: options.Kinds = None,
    link_threshold: options.LinkThreshold = LINK_THRESHOLD,
    explain: options.Explain = False,
    format: options.From = None,
    field: options.Field = None,
    encoding: options.Encoding = "utf-8",
    max_characters: options.MaxCharacters = MAX_CHARACTERS,
    max_depth: options.MaxDepth = MAX_DEPTH,
) -> None:
    """Write a page that shows the annotation of the inputs; one that has none is resolved first."""
    limits = {"max_characters": max_characters, "max_depth": max_depth}
    resolver_options = make_options(
        scheme or None,
        lang=lang,
        kinds=kinds,
        link_threshold=link_threshold,
        explain=explain,
        max_characters=max_characters,
    )
    task = ViewTask(model, resolver_options, filter_kinds=kinds is not None)
    with open_runner(inputs, format, output, encoding=encoding, field=field, **limits) as runner:
        sources = runner.reader.sources
        if has_default_name := output is None and sys.stdout.isatty() and bool(sources):
            output = f"{Path(sources[0].id).name}.html"
            if Path(output).exists():
                raise AntecedeError(f"{output} exists; name the page with -o")
            runner.set_output(output)
        runner.run(task, DocumentWriter("html"))
    if has_default_name:
        print(f"Wrote {output}", file=sys.stderr)
