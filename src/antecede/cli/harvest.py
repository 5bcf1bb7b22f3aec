"""`antecede harvest`"""

from functools import partial
from pathlib import Path
from typing import Annotated

import antecede
from antecede.cli import options
from antecede.cli.parameters import Argument, Option
from antecede.formats.source import MAX_CHARACTERS, MAX_DEPTH
from antecede.resolvers.options import Options


def harvest(
    corpus: Annotated[
        list[Path], Argument(metavar="CORPUS...", help="Annotated files, or folders of them.")
    ],
    output: Annotated[
        Path, Option("-o", "--output", metavar="FOLDER", help="Where to put the tables.")
    ],
    lang: options.Lang = None,
    format: options.From = None,
    encoding: options.Encoding = "utf-8",
    max_characters: options.MaxCharacters = MAX_CHARACTERS,
    max_depth: options.MaxDepth = MAX_DEPTH,
) -> None:
    """Count the rule engine's tables in a training corpus, and write rules that use them."""
    from antecede.resolvers.rules.harvester import Harvester

    limits = {"max_characters": max_characters, "max_depth": max_depth}
    parser = partial(antecede.load, lang=lang, max_characters=max_characters, parse_only=True)
    harvester = Harvester(Options(lang=lang, max_characters=max_characters), parser)
    for path in corpus:
        for document in antecede.read(path, format, encoding=encoding, **limits):
            harvester.add(document)
    for name, rows in harvester.save(output).items():
        print(f"{rows:>7,}  {name}")
    print(f"Use them with: antecede resolve FILE --model {output / 'rules.toml'}")
