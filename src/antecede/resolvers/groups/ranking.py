"""Rank sets of entities as the split antecedent of each plural mention.

Three scorers run in turn, each on what the previous one keeps: `anaphor`, `member` and `set`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import exp, log

from antecede.document import Mention
from antecede.resolvers.groups.features import GroupFeatureExtractor
from antecede.resolvers.scorer import Features, Scorer, ScorerFile

MIN_ANAPHOR_PROBABILITY = 0.03
_MIN_LINKED_ANAPHOR_PROBABILITY = 0.2
NULL_ROW: Features = {"null": 1}
_MAX_MEMBERS = 12
_EPSILON = 0.001

MemberSet = tuple[Mention, ...]


@dataclass
class Proposal:
    anaphor: Mention
    members: MemberSet
    evidence: Features
    """The input of the calibration."""


def build_set_rows(
    extractor: GroupFeatureExtractor, member_scorer: Scorer, anaphor: Mention, features: Features
) -> dict[MemberSet, Features]:
    """Return the candidate sets. The last, empty one stands for an ordinary antecedent or none."""
    rows = extractor.extract_member_features(anaphor, features)
    sets: dict[MemberSet, Features] = {}
    if len(rows) > 1:
        (scores,) = member_scorer.compute_probabilities([list(rows.values())])
        probabilities = dict(zip(rows, scores, strict=True))
        ranked = sorted(rows, key=lambda member: -probabilities[member])
        for members in extractor.list_sets(ranked[:_MAX_MEMBERS]):
            sets[members] = features | extractor.extract_set_features(
                members, [rows[m] for m in members], [probabilities[m] for m in members]
            )
    return {**sets, (): features | NULL_ROW}


def iter_proposals(
    extractor: GroupFeatureExtractor, scorers: dict[str, Scorer]
) -> Iterator[Proposal]:
    """Yield the best set of each likely anaphor."""
    anaphors = list(extractor.iter_anaphors())
    features = [extractor.extract_anaphor_features(anaphor) for anaphor in anaphors]
    gates = scorers["anaphor"].compute_probabilities([[row, NULL_ROW] for row in features])
    for anaphor, row, (gate, _) in zip(anaphors, features, gates, strict=True):
        if gate < (
            _MIN_LINKED_ANAPHOR_PROBABILITY if anaphor.antecedent else MIN_ANAPHOR_PROBABILITY
        ):
            continue
        sets = build_set_rows(extractor, scorers["member"], anaphor, row)
        if len(sets) > 1:
            (scores,) = scorers["set"].compute_probabilities([list(sets.values())])
            members, score = max(zip(sets, scores[:-1], strict=False), key=lambda item: item[1])
            log_odds = log((score + _EPSILON) / (1 - score + _EPSILON))
            evidence = {"bias": 1, "quoted": row.get("quoted", 0), "log_odds": log_odds}
            yield Proposal(anaphor, members, evidence)


def compute_confidence(proposal: Proposal, scorer_file: ScorerFile) -> float:
    weights = scorer_file.calibration
    logit = sum(weights.get(name, 0) * value for name, value in proposal.evidence.items())
    return round(1 / (1 + exp(-logit)), 3)
