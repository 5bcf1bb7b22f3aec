"""`antecede resolve`"""

from typing import Annotated

from antecede.api.resolving import make_options
from antecede.cli import options
from antecede.cli.console import open_runner
from antecede.cli.parameters import Option
from antecede.formats.source import MAX_CHARACTERS, MAX_DEPTH
from antecede.pipeline.executor import Executor
from antecede.pipeline.tasks import ResolveTask
from antecede.pipeline.writers import choose_output_format, create_resolve_writer
from antecede.resolvers.options import LINK_THRESHOLD, count_cores, default_threads


def resolve(
    inputs: options.Inputs,
    output: options.Output = None,
    to: options.To = None,
    lang: options.Lang = None,
    model: options.Model = "auto",
    scheme: options.Scheme = None,
    kinds: options.Kinds = None,
    threshold: Annotated[
        float | None,
        Option(min=0, max=1, metavar="P", help="The minimum confidence of an identity link."),
    ] = None,
    link_threshold: options.LinkThreshold = LINK_THRESHOLD,
    singletons: Annotated[bool, Option(help="Keep entities that are mentioned once.")] = True,
    gold_mentions: Annotated[
        bool, Option("--gold-mentions", help="Link the input's mentions, and find no others.")
    ] = False,
    keep_zeros: Annotated[
        bool, Option("--keep-zeros", help="Link the input's empty nodes, and predict no zeros.")
    ] = False,
    known_entities: options.KnownEntities = None,
    explain: options.Explain = False,
    threads: options.Threads = None,
    ray: options.Ray = None,
    format: options.From = None,
    field: options.Field = None,
    encoding: options.Encoding = "utf-8",
    max_characters: options.MaxCharacters = MAX_CHARACTERS,
    max_depth: options.MaxDepth = MAX_DEPTH,
) -> None:
    """Find what texts' expressions point back to: readable on a terminal, JSON elsewhere."""
    resolver_options = make_options(
        lang=lang,
        scheme=scheme,
        kinds=kinds,
        threshold=threshold,
        link_threshold=link_threshold,
        singletons=singletons,
        gold_mentions=gold_mentions,
        keep_zeros=keep_zeros,
        explain=explain,
        known_entities=known_entities,
        threads=threads or default_threads(),
        max_characters=max_characters,
    )
    executor = Executor(threads or count_cores(), ray)
    with open_runner(
        inputs,
        format,
        output,
        encoding=encoding,
        field=field,
        annotation=gold_mentions,
        max_characters=max_characters,
        max_depth=max_depth,
    ) as runner:
        output_format = choose_output_format(to, runner.reader, runner.destination)
        writer, task_output = create_resolve_writer(output_format, runner.reader)
        runner.run(ResolveTask(model, resolver_options, task_output), writer, executor)
