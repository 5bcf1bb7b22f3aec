"""The top-level command, which imports only the subcommand that is run."""

from importlib import import_module
from typing import Any

import click

import antecede
from antecede.cli.parameters import build_command

COMMAND_NAMES = (
    *("resolve", "rewrite", "entities", "view", "serve", "annotate", "project"),
    *("convert", "validate", "schemes", "score", "agree", "stats", "errors"),
    *("finetune", "train", "experiment", "harvest", "models"),
)
"""In the order of `--help`. Each names a module of this package, and the command in it."""


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMAND_NAMES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMAND_NAMES:
            from antecede.schemes import nearest

            ctx.fail(f"No such command {cmd_name!r}{nearest(cmd_name, list(COMMAND_NAMES))}")
        command = getattr(import_module(f"antecede.cli.{cmd_name}"), cmd_name)
        return command if isinstance(command, click.Group) else build_command(command, cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(130)  # the shell's convention; Click's own exit code is 1


@click.group(cls=_LazyGroup, context_settings={"max_content_width": 100})
@click.version_option(antecede.__version__, message="antecede %(version)s")
def app() -> None:
    """Find what the expressions in a text point back to."""
