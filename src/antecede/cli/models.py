"""`antecede models`"""

from pathlib import Path
from typing import Annotated

import click

import antecede
from antecede.cli.parameters import Argument, Option, build_command
from antecede.cli.tables import print_table

Name = Annotated[str, Argument(metavar="MODEL", help="A model's name, or a directory of adapters.")]


def list_models() -> None:
    """Show each model's languages, licence, state and size."""
    from antecede.resolvers.neural.hub.download import format_megabytes

    rows = [
        (m.name, " ".join(m.languages) or None, m.licence, m.state, format_megabytes(m.size))
        for m in antecede.list_models()
    ]
    print_table([("name", "languages", "licence", "state", "size"), *rows])


def get_model(
    model: Name,
    encoder: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="Take the pretrained encoder from here, not from its hub."),
    ] = None,
) -> None:
    """Make a model ready for offline use, and print its directory."""
    print(antecede.get_model(model, encoder))


def remove_model(model: Name) -> None:
    """Delete a merged model from the cache. Its next use merges it again."""
    from antecede.resolvers.neural.hub.download import format_megabytes

    size, downloads = antecede.remove_model(model)
    print(f"Freed {format_megabytes(size)}." if size else f"The cache holds nothing of {model}.")
    for directory in downloads:
        print(f"Its encoder stays in {directory}, which other programs may use too.")


models = click.Group(
    "models",
    [
        build_command(list_models, "list"),
        build_command(get_model, "get"),
        build_command(remove_model, "remove"),
    ],
    help="List the models, and manage the cache of merged ones.",
)
