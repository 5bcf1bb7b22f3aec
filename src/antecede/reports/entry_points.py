"""The entry points of the two reports, which import their dependencies on first use."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from antecede.errors import require_extra

if TYPE_CHECKING:
    from antecede.evaluation import Match
    from antecede.reports.corpus_reader import Corpus, CorpusReader
    from antecede.reports.rendering import Report

_READER_FIELDS = "format", "lang", "parse", "load", "progress"


def _build_reader(options: dict[str, Any]) -> CorpusReader:
    from antecede.reports.corpus_reader import CorpusReader

    fields = {name: options.pop(name) for name in _READER_FIELDS if name in options}
    return CorpusReader(**fields, read_options=options)


def _make_unique_name(name: str, existing: Mapping[str, object]) -> str:
    return f"{name} {len(existing) + 1}" if name in (*existing, "key", "all") else name


def stats(
    corpus: Corpus,
    by: str | Sequence[str] = (),
    *,
    groups: str | os.PathLike[str] | None = None,
    compare: Corpus | None = None,
    depth: int | None = None,
    wordnet: str | os.PathLike[str] | Sequence[str] = (),
    **options: Any,
) -> Report:
    """Compute the statistics of a corpus: a path, a document, or an iterable of either.

    `options` are `lang`, `parse`, `format` and those of `antecede.read`. Unannotated texts also
    need `load`, a resolver factory with the signature of `antecede.load`.
    """
    require_extra("stats", "stats", "pandas", "prince", "statsmodels", "wn")
    from antecede.reports.studies.study import run_study

    by = [name for name in by.split(",") if name.strip()] if isinstance(by, str) else by
    wordnets = [os.fspath(wordnet)] if isinstance(wordnet, str | os.PathLike) else list(wordnet)
    return run_study(_build_reader(options), corpus, by, groups, compare, depth, wordnets)


def error_analysis(
    key: Corpus,
    *responses: Corpus | Mapping[str, Corpus],
    match: Match = "head",
    singletons: bool = False,
    **options: Any,
) -> Report:
    """Classify the errors of `responses`, each a corpus or a mapping from names to corpora.

    `options` are the same as for `stats`.
    """
    from antecede.evaluation import Settings
    from antecede.reports.diagnosis.diagnose import diagnose_responses

    stem_counts = Counter(Path(r).stem for r in responses if isinstance(r, str | os.PathLike))
    by_name: dict[str, Corpus] = {}
    for response in responses:
        if isinstance(response, Mapping):
            by_name |= {_make_unique_name(name, by_name): response[name] for name in response}
            continue
        name = "response"
        if isinstance(response, str | os.PathLike):
            stem = Path(response).stem
            name = stem if stem and stem_counts[stem] == 1 else os.fspath(response)
        by_name[_make_unique_name(name, by_name)] = response
    return diagnose_responses(_build_reader(options), key, by_name, Settings(match, singletons))
