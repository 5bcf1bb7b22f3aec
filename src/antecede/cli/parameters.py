"""Build a Click command from a function whose parameters are annotated with `Option` or `Argument`.

Typer does the same, but imports Pydantic, which adds over 0.1 s to the start of every command.
"""

import inspect
import math
from collections.abc import Callable
from pathlib import Path
from types import NoneType
from typing import Any, Literal, Union, get_args, get_origin

import click


class Argument:
    def __init__(self, *, help: str = "", metavar: str | None = None) -> None:
        self.help, self.metavar = help, metavar


class Option:
    """`flags` default to the parameter's name; for a boolean, to `--name/--no-name`."""

    def __init__(
        self, *flags: str, min: float | None = None, max: float | None = None, **settings: Any
    ) -> None:
        """`settings` are those of `click.Option`."""
        self.flags, self.min, self.max, self.settings = flags, min, max, settings


class _FloatRange(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if math.isnan(number := super().convert(value, param, ctx)):  # it passes every range check
            self.fail(f"{value!r} is not a number.", param, ctx)
        return number


class _Command(click.Command):
    """Also lists the arguments in its help, and passes repeated values as lists."""

    argument_help: list[tuple[str, str]]

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if self.argument_help:
            with formatter.section("Arguments"):
                formatter.write_dl(self.argument_help)
        super().format_options(ctx, formatter)

    def invoke(self, ctx: click.Context) -> Any:
        ctx.params = {
            name: list(value) or None if isinstance(value, tuple) else value
            for name, value in ctx.params.items()
        }
        return super().invoke(ctx)


def build_command(function: Callable[..., None], name: str) -> click.Command:
    description = inspect.getdoc(function) or ""
    summary = description.partition("\n\n")[0]
    command = _Command(name, callback=function, help=description, short_help=summary)
    command.argument_help = []
    for parameter in inspect.signature(function).parameters.values():
        value_type, marker = get_args(parameter.annotation)
        if get_origin(value_type) is Union:
            (value_type,) = set(get_args(value_type)) - {NoneType}
        if is_list := get_origin(value_type) is list:
            (value_type,) = get_args(value_type)
        settings: dict[str, Any] = {"type": _get_click_type(value_type, marker)}
        if parameter.default is parameter.empty:
            settings["required"] = True
        elif not is_list:
            settings["default"] = parameter.default
        if isinstance(marker, Argument):
            settings |= {"nargs": -1 if is_list else 1, "metavar": marker.metavar}
            command.params.append(click.Argument([parameter.name], **settings))
            command.argument_help.append((marker.metavar or parameter.name.upper(), marker.help))
            continue
        flag = parameter.name.replace("_", "-")
        flags = marker.flags or [f"--{flag}/--no-{flag}" if value_type is bool else f"--{flag}"]
        settings |= {"is_flag": True} if value_type is bool else {"multiple": is_list}
        settings |= {"show_default": True} | marker.settings
        command.params.append(click.Option([*flags, parameter.name], **settings))
    return command


def _get_click_type(value_type: Any, marker: Argument | Option) -> Any:
    if get_origin(value_type) is Literal:
        return click.Choice(get_args(value_type))
    if value_type is Path:
        return click.Path(path_type=Path, readable=False)
    if isinstance(marker, Option) and (marker.min is not None or marker.max is not None):
        range_type: Any = click.IntRange if value_type is int else _FloatRange
        return range_type(marker.min, marker.max)
    return value_type
