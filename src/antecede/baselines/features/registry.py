"""The feature registry: the public functions of a task's module and of a user's Python file.

A feature takes the anaphor, or the anaphor and a candidate. It returns a boolean, a number, a
string, a list of strings, or None.
"""

import runpy
import traceback
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from importlib import import_module
from inspect import isfunction, signature
from numbers import Real
from pathlib import Path
from typing import Any

from antecede.errors import AntecedeError

FeatureValue = bool | float | str | list[str] | None
Feature = Callable[..., FeatureValue]


def load_registry(task: str, code_path: Path | None = None) -> dict[str, Feature]:
    """Return the built-in features and those defined by executing `code_path`."""
    built_in = _find_public_functions(vars(import_module(f"{__package__}.functions.{task}")))
    if code_path is None:
        return built_in
    if not code_path.is_file():
        raise AntecedeError("the feature file does not exist", code_path)
    try:
        custom = _find_public_functions(runpy.run_path(str(code_path)))
    except Exception as error:
        raise _convert_error(error, code_path) from None
    return built_in | {
        name: _wrap_custom_feature(function, code_path) for name, function in custom.items()
    }


def count_parameters(feature: Feature) -> int:
    return sum(p.default is p.empty for p in signature(feature).parameters.values())


def _find_public_functions(namespace: Mapping[str, Any]) -> dict[str, Feature]:
    return {
        name: value
        for name, value in namespace.items()
        if isfunction(value) and value.__module__ == namespace["__name__"] and name[0] != "_"
    }


def _wrap_custom_feature(feature: Callable[..., Any], code_path: Path) -> Feature:
    """Wrap a user's feature to validate its values and report errors with file and line."""

    @wraps(feature)
    def call_feature(*phrases: object) -> FeatureValue:
        try:
            value = feature(*phrases)
            if value is None or isinstance(value, bool | str):
                return value
            if isinstance(value, Iterable):
                return [str(item) for item in value]
            if not (isinstance(value, Real) or hasattr(value, "dtype")) or value * 0 != 0:
                raise ValueError(
                    f"{feature.__name__} returned {value!r:.40}, which is not a feature value"
                )
            return float(value)
        except Exception as error:
            raise _convert_error(error, code_path) from None

    return call_feature


def _convert_error(error: Exception, code_path: Path) -> AntecedeError:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(code_path)]
    line = lines[-1] if lines else getattr(error, "lineno", None)
    return AntecedeError(f"{type(error).__name__}: {error}", code_path, line)
