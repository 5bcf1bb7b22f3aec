"""The split manifest, and the files of model-made labels."""

import tomllib
from functools import cache
from pathlib import Path

RECIPES = Path(__file__).parents[2]


@cache
def manifest() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads((RECIPES / "splits.toml").read_text("utf-8"))


def label_rows(name: str) -> list[list[str]]:
    lines = (RECIPES / "labels" / f"{name}.tsv").read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]
