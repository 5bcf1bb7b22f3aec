"""Score a response corpus against a key."""

from collections.abc import Sequence
from dataclasses import replace

from antecede.document import Document
from antecede.errors import warn
from antecede.evaluation.alignment import pair_documents
from antecede.evaluation.anaphors import gap_score, link_based, mention_scores, zero_score
from antecede.evaluation.comparison import Comparison, has_tree
from antecede.evaluation.counts import Counts
from antecede.evaluation.links import attribute_scores, link_scores, non_referring
from antecede.evaluation.metrics import METRICS
from antecede.evaluation.results import Scores
from antecede.evaluation.settings import Settings
from antecede.evaluation.split_entities import with_split_antecedents

_MEASURES = (
    mention_scores, zero_score, link_based, gap_score, non_referring, link_scores, attribute_scores,
)  # fmt: skip


def score(
    key: Sequence[Document], response: Sequence[Document], settings: Settings | None = None
) -> Scores:
    pairs = pair_documents(key, response)
    settings = usable_settings(settings or Settings(), pairs)
    for name, documents in ("key", key), ("response", response):
        if not any(document.mentions for document in documents):
            warn(f"the {name} has no mentions, so every score is 0")
    counts = [_counts(Comparison(*pair, settings)) for pair in pairs]
    for half in ("blanc/coreference", "blanc/other") if settings.blanc == "conll" else ():
        if not any(own[half].in_key for own in counts):
            counts = [own | {half: Counts()} for own in counts]
    return Scores(f"{settings}|documents:{len(pairs)}", [document.id for document in key], counts)


def usable_settings(settings: Settings, pairs: list[tuple[Document, Document]]) -> Settings:
    """Without heads or trees, a match by head would compare first words; exact match is used."""
    needy = {"head": (0, 1), "partial": (0,), "min": (0,)}.get(settings.match, ())
    for side in needy:
        long = [m for pair in pairs for m in pair[side].mentions if len(m.words) > 1]
        if (
            long
            and not any(m.head_stated for m in long)
            and not any(has_tree(d) for p in pairs for d in p)
        ):
            name = ("key", "response")[side]
            warn(f"the {name} has no heads and neither side has trees, so the match is exact")
            return replace(settings, match="exact")
    return settings


def _counts(comparison: Comparison) -> dict[str, Counts]:
    if comparison.settings.split:
        counts = with_split_antecedents(comparison)
    else:
        overlaps = comparison.overlaps()
        counts = {name: metric(overlaps) for name, metric in METRICS.items()}
    return counts | {name: own for measure in _MEASURES for name, own in measure(comparison)}
