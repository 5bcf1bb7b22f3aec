"""Entity errors, after Kummerfeld and Klein (2013), and the score after correcting each kind."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

from antecede.document import Mention
from antecede.evaluation.assignment import best_matching
from antecede.evaluation.comparison import Comparison
from antecede.evaluation.counts import Counts
from antecede.evaluation.matching import overlapping
from antecede.evaluation.metrics import METRICS, Overlaps

ERROR_KINDS = (
    "span", "missing mention", "missing entity", "extra mention", "extra entity", "split entity",
    "merged entities",
)  # fmt: skip
_CONLL_METRICS = "muc", "bcub", "ceafe"
Partition = dict[Mention, int]
"""The entity id of each mention. A matched response mention is represented by the key mention."""


class EntityError(NamedTuple):
    kind: str
    mentions: list[Mention]
    related: list[Mention]
    """The mentions that `mentions` should join or, for merged and extra ones, leave."""
    correction: dict[Mention, int | None]
    """The entity id to assign to each mention; None removes the mention."""


def _group_by_entity(mentions: Iterable[Mention], partition: Partition) -> list[list[Mention]]:
    """Group the mentions that are in `partition`, by descending group size."""
    groups = defaultdict(list)
    for mention in mentions:
        if mention in partition:
            groups[partition[mention]].append(mention)
    return sorted(groups.values(), key=len, reverse=True)


def iter_entity_errors(key: Partition, response: Partition) -> Iterator[EntityError]:
    new_ids = count(max(response.values(), default=0) + 1)
    for entity in _group_by_entity(response, response):
        largest, *others = _group_by_entity(entity, key) or [[]]
        extra = [mention for mention in entity if mention not in key]
        if not largest:
            yield EntityError("extra entity", extra, [], dict.fromkeys(extra))
            continue
        yield from (EntityError("extra mention", [m], largest, {m: None}) for m in extra)
        for part in others:
            yield EntityError("merged entities", part, largest, dict.fromkeys(part, next(new_ids)))
    for entity in _group_by_entity(key, key):
        largest, *others = _group_by_entity(entity, response) or [[]]
        missing = [mention for mention in entity if mention not in response]
        if not largest:
            yield EntityError("missing entity", missing, [], dict.fromkeys(missing, next(new_ids)))
            continue
        entity_id = response[largest[0]]
        yield from (EntityError("missing mention", [m], largest, {m: entity_id}) for m in missing)
        for part in others:
            yield EntityError("split entity", part, largest, dict.fromkeys(part, entity_id))


class PartitionComparison:
    """The key and response entities that the scorer counts, and the errors between them."""

    def __init__(self, comparison: Comparison) -> None:
        self._count_singletons = comparison.settings.singletons
        to_key = {response: key for key, response in comparison.matched.items()}
        self.key = comparison.key.owner
        self.response = {to_key.get(m, m): id for m, id in comparison.response.owner.items()}
        near_misses = self._match_near_misses(comparison)
        self.errors = [
            EntityError("span", [key], [response], {response: None, key: self.response[response]})
            for response, key in near_misses.items()
        ]
        # Correct the spans first, so that none also counts as a missing and an extra mention.
        corrected = {near_misses.get(mention, mention): id for mention, id in self.response.items()}
        to_response = {key: response for response, key in near_misses.items()}
        for error in iter_entity_errors(self.key, corrected):
            correction = {to_response.get(m, m): id for m, id in error.correction.items()}
            self.errors.append(error._replace(correction=correction))

    def _match_near_misses(self, comparison: Comparison) -> dict[Mention, Mention]:
        """Map unmatched response mentions to key mentions with the same head or half the words."""
        keys = [comparison.key.placed[m] for m in self.key if m not in self.response]
        responses = [comparison.response.placed[m] for m in self.response if m not in self.key]
        weights = {}
        for (row, column), size in overlapping(enumerate(keys), enumerate(responses)).items():
            key, response = keys[row], responses[column]
            jaccard = size / len(key.units | response.units)
            if jaccard >= 0.5 or (key.head == response.head and key.mention.head_stated):
                weights[row, column] = jaccard
        return {responses[c].mention: keys[r].mention for r, c in best_matching(weights).items()}

    def _compute_overlaps(self, corrected_kind: str | None) -> Overlaps:
        response: dict[Mention, int | None] = dict(self.response)
        for error in self.errors:
            if error.kind == corrected_kind:
                response |= error.correction
        sizes = Counter(id for id in response.values() if id is not None)
        scored_ids = [id for id, size in sizes.items() if size > 1 or self._count_singletons]
        columns: dict[int | None, int] = {id: index for index, id in enumerate(scored_ids)}
        shared = Counter(
            (self.key[mention], columns[id])
            for mention, id in response.items()
            if id in columns and mention in self.key
        )
        key_sizes = list(Counter(self.key.values()).values())
        return Overlaps(key_sizes, [sizes[id] for id in scored_ids], shared)

    def compute_counts(self, corrected_kind: str | None = None) -> list[Counts]:
        """Return the counts of the CoNLL metrics after correcting all errors of one kind."""
        overlaps = self._compute_overlaps(corrected_kind)
        return [METRICS[name](overlaps) for name in _CONLL_METRICS]


def compute_f1_scores(counts_by_document: Iterable[list[Counts]]) -> list[float]:
    """Return MUC, B³ and CEAF-e F1, followed by their mean, the CoNLL score."""
    scores = [Counts.total(counts).f1 for counts in zip(*counts_by_document, strict=True)]
    return [*scores, sum(scores) / len(scores)]
