"""Reports on a corpus, and on a system's errors."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from antecede.api.corpora import Corpus
from antecede.api.resolving import load
from antecede.reports import entry_points

if TYPE_CHECKING:
    from antecede.reports.rendering import Report


def stats(
    corpus: Corpus, by: str | Sequence[str] = (), *, model: str | Path = "auto", **options: Any
) -> Report:
    """Study a corpus by group. Raw texts are resolved with `model`."""
    return entry_points.stats(corpus, by, load=partial(load, model), **options)


def error_analysis(
    key: Corpus,
    *responses: Corpus | Mapping[str, Corpus],
    model: str | Path = "auto",
    **options: Any,
) -> Report:
    """Classify the errors of responses, given one by one or as a mapping from their names."""
    return entry_points.error_analysis(key, *responses, load=partial(load, model), **options)
