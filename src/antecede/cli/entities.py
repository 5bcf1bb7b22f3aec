"""`antecede entities`"""

import sys
from pathlib import Path
from typing import Annotated

from antecede.api.resolving import make_options
from antecede.cli import options
from antecede.cli.console import open_runner
from antecede.cli.parameters import Option
from antecede.errors import AntecedeError
from antecede.formats.source import MAX_CHARACTERS, MAX_DEPTH
from antecede.pipeline.executor import Executor
from antecede.resolvers.options import count_cores, default_threads


def entities(
    inputs: options.Inputs,
    output: options.Output = None,
    to: Annotated[
        str | None, Option(metavar="FORMAT", help="json (JSON Lines), csv, tsv, parquet or text.")
    ] = None,
    named_only: Annotated[
        bool, Option("--named-only", help="Leave out the entities that have no proper name.")
    ] = False,
    across_documents: Annotated[
        bool, Option("--across-documents", help="Give a named entity one id in all documents.")
    ] = False,
    known_entities: options.KnownEntities = None,
    lang: options.Lang = None,
    model: options.Model = "auto",
    threads: options.Threads = None,
    ray: options.Ray = None,
    format: options.From = None,
    field: options.Field = None,
    encoding: options.Encoding = "utf-8",
    max_characters: options.MaxCharacters = MAX_CHARACTERS,
    max_depth: options.MaxDepth = MAX_DEPTH,
) -> None:
    """List entities with names, aliases and types: a table on a terminal, JSON Lines elsewhere."""
    from antecede.pipeline.entities import SUFFIXES, EntityTask, EntityWriter

    resolver_options = make_options(
        lang=lang,
        known_entities=known_entities,
        threads=threads or default_threads(),
        max_characters=max_characters,
    )
    task = EntityTask(model, resolver_options, named_only, across_documents)
    with open_runner(
        inputs,
        format,
        output,
        encoding=encoding,
        field=field,
        max_characters=max_characters,
        max_depth=max_depth,
    ) as runner:
        destination = runner.destination
        if across_documents and destination.is_directory:
            example = Path(destination.name) / "entities.jsonl"
            raise AntecedeError(f"--across-documents writes one file; name it, as in -o {example}")
        suffix = "" if destination.is_directory else Path(destination.name).suffix.lower()
        by_suffix = next((name for name in SUFFIXES if SUFFIXES[name] == suffix), None)
        is_terminal = destination.path is None and sys.stdout.isatty()
        output_format = to or by_suffix or ("text" if is_terminal else "json")
        writer = EntityWriter(output_format, across_documents)
        runner.run(task, writer, Executor(threads or count_cores(), ray))
