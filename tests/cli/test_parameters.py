from pathlib import Path
from typing import Annotated, Literal

import click
import pytest

from antecede.cli.app import COMMAND_NAMES
from antecede.cli.parameters import Argument, Option, build_command


def parse_arguments(*arguments):
    def command(
        inputs: Annotated[list[Path], Argument(metavar="INPUT...")],
        output: Annotated[str | None, Option("-o", "--output")] = None,
        min_share: Annotated[float, Option(min=0, max=1)] = 0.5,
        parse: Annotated[bool | None, Option()] = None,
        as_json: Annotated[bool, Option("--json")] = False,
        match: Annotated[Literal["head", "exact"], Option()] = "head",
        only: Annotated[list[str] | None, Option()] = None,
    ):
        return inputs, output, min_share, parse, as_json, match, only

    return build_command(command, "command").main(list(arguments), standalone_mode=False)


def test_omitted_options_take_the_functions_defaults():
    assert parse_arguments("-") == ([Path("-")], None, 0.5, None, False, "head", None)


def test_options_are_converted_and_may_stand_between_arguments():
    arguments = "a -o x --min-share=1 --no-parse b --json --match exact --only p --only q"
    expected = [Path("a"), Path("b")], "x", 1.0, False, True, "exact", ["p", "q"]
    assert parse_arguments(*arguments.split()) == expected


@pytest.mark.parametrize("arguments", ["", "a --min-share 2", "a --min-share nan", "a --match x"])
def test_invalid_arguments_are_usage_errors(arguments):
    with pytest.raises(click.UsageError):
        parse_arguments(*arguments.split())


@pytest.mark.parametrize("name", COMMAND_NAMES)
def test_every_command_has_help(run, name):
    result = run(name, "--help")
    assert (result.code, result.out.split()[:3]) == (0, ["Usage:", "antecede", name])


def test_a_mistyped_command_gets_a_suggestion(run):
    result = run("reslove")
    assert result.code == 2
    assert "did you mean 'resolve'" in result.err


def test_an_interrupt_exits_with_130(run, monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    monkeypatch.setattr("antecede.list_models", interrupt)
    assert run("models", "list").code == 130
