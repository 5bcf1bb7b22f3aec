"""`antecede rewrite`"""

from typing import Annotated

from antecede import rewriting
from antecede.api.resolving import make_options
from antecede.cli import options
from antecede.cli.console import open_runner
from antecede.cli.parameters import Option
from antecede.errors import AntecedeError
from antecede.formats.source import MAX_CHARACTERS, MAX_DEPTH
from antecede.pipeline.executor import Executor
from antecede.pipeline.tasks import RewriteTask
from antecede.pipeline.writers import SUFFIXES, RewriteWriter
from antecede.resolvers.options import count_cores, default_threads


def rewrite(
    inputs: options.Inputs,
    output: options.Output = None,
    to: Annotated[
        str | None,
        Option(metavar="FORMAT", help="text, records, csv, parquet, or json with the edits."),
    ] = None,
    lang: options.Lang = None,
    known_entities: options.KnownEntities = None,
    model: options.Model = "auto",
    threshold: Annotated[
        float, Option(min=0, max=1, metavar="P", help="The minimum confidence of an edit.")
    ] = rewriting.THRESHOLD,
    edit_kinds: Annotated[
        str, Option(metavar="KIND,...", help="The kinds of edit to make.")
    ] = ",".join(rewriting.EDIT_KINDS),
    names: Annotated[
        rewriting.NameStyle,
        Option(help="Write a name as it last occurred, at its shortest, or in full."),
    ] = "nearest",
    repeat: Annotated[
        rewriting.Repetition,
        Option(help="Name an entity at every pronoun, or at most once in a sentence."),
    ] = "always",
    chunk_words: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Write self-contained chunks of up to N words."),
    ] = None,
    chunk_tokens: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Write chunks of up to N tokens of --tokenizer."),
    ] = None,
    tokenizer: Annotated[
        str | None,
        Option(metavar="NAME", help="A Hugging Face model, or the path of a tokenizer.json."),
    ] = None,
    chunk_overlap: Annotated[
        int,
        Option(min=0, metavar="N", help="Repeat up to N words or tokens of the previous chunk."),
    ] = 0,
    speakers: Annotated[
        bool, Option("--speakers", help="Also replace I, you and we, where speakers are known.")
    ] = False,
    threads: options.Threads = None,
    ray: options.Ray = None,
    format: options.From = None,
    field: options.Field = None,
    encoding: options.Encoding = "utf-8",
    max_characters: options.MaxCharacters = MAX_CHARACTERS,
    max_depth: options.MaxDepth = MAX_DEPTH,
) -> None:
    """Replace pronouns and other anaphors with what they stand for, and keep all else."""
    if to and to not in SUFFIXES:
        raise AntecedeError(f"rewrite cannot write {to!r}; it writes {', '.join(SUFFIXES)}")
    config = rewriting.RewriteConfig(
        threshold=threshold,
        speakers=speakers,
        edit_kinds=edit_kinds,
        names=names,
        repeat=repeat,
        chunk_words=chunk_words,
        chunk_tokens=chunk_tokens,
        tokenizer=tokenizer,
        chunk_overlap=chunk_overlap,
    )
    rewriting.load_length_function(config)  # a bad tokenizer fails once, before any input is read
    resolver_options = make_options(
        lang=lang,
        known_entities=known_entities,
        **rewriting.RESOLVER_OPTIONS,
        threads=threads or default_threads(),
        max_characters=max_characters,
    )
    executor = Executor(threads or count_cores(), ray)
    writer = RewriteWriter(to, is_chunked=config.is_chunked)
    with open_runner(
        inputs,
        format,
        output,
        # Unless it is chunked, a web page is rewritten in place, with its tags.
        format_overrides={} if config.is_chunked else {"html": "text"},
        encoding=encoding,
        field=field,
        max_characters=max_characters,
        max_depth=max_depth,
    ) as runner:
        runner.run(RewriteTask(model, resolver_options, config), writer, executor)
