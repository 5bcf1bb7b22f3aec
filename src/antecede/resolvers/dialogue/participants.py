"""Estimate each turn's speaker and addressee with the trained turn-taking model."""

from collections.abc import Iterator
from itertools import batched
from pathlib import Path
from typing import NamedTuple

import numpy as np

from antecede.document import Entity
from antecede.resolvers.dialogue.context import DialogueContext
from antecede.resolvers.dialogue.features import Candidates, FeatureExtractor, classify_subject
from antecede.resolvers.dialogue.turn_taking import (
    TRANSITIONS,
    Array,
    TurnScores,
    compute_marginals,
)
from antecede.resolvers.dialogue.turns import Turn
from antecede.resolvers.scorer import Features, load_scorer_file

Distribution = dict[Entity | None, float]
WEIGHTS_PATH = Path(__file__).with_name("speakers.json")
CUE_CONFIDENCE = 0.97
"""The precision of an explicit reporting clause, and so the maximum of any probability."""
_BATCH_TURNS = 256


class TurnFeatures(NamedTuple):
    candidates: Candidates
    transitions: list[Features]
    stated_speaker: Entity | None

    def list_rows(self) -> tuple[list[Features], ...]:
        """Return the input of the scorer for each field of `TurnScores`."""
        rows = list(self.candidates.values())
        return rows, rows, self.transitions

    def get_speaker_mask(self) -> Array:
        """Return 0 for each candidate that may be the speaker, and -inf for the others."""
        stated = self.stated_speaker
        return np.array([0 if stated in (None, key) else -np.inf for key in self.candidates])


def iter_turn_features(
    context: DialogueContext, extractor: FeatureExtractor, turns: list[Turn], fix_nouns: bool
) -> Iterator[TurnFeatures]:
    """A speech verb's subject is stated if it is a name, *I* or, with `fix_nouns`, a noun."""
    fixed_classes = ("name", "narrator", "noun") if fix_nouns else ("name", "narrator")
    for index, turn in enumerate(turns):
        subject = turn.speech_subject
        is_stated = subject and classify_subject(context, subject) in fixed_classes
        shared = extractor.extract_turn_features(index)
        yield TurnFeatures(
            extractor.extract_candidates(index, shared),
            [shared | {name: 1} for name in TRANSITIONS],
            subject.entity_object if subject and is_stated else None,
        )


def estimate_participants(turns: Iterator[TurnFeatures]) -> list[tuple[Distribution, Distribution]]:
    """Return the distributions of each turn's speaker and addressee."""
    scorers = load_scorer_file(WEIGHTS_PATH).scorers
    candidates, logits = [], []
    for batch in batched(turns, _BATCH_TURNS, strict=False):
        inputs = zip(*(turn.list_rows() for turn in batch), strict=True)
        outputs = [
            scorers[name].compute_group_logits(groups)
            for name, groups in zip(TurnScores._fields, inputs, strict=True)
        ]
        for turn, speakers, addressees, transitions in zip(batch, *outputs, strict=True):
            candidates.append(list(turn.candidates))
            logits.append(TurnScores(speakers + turn.get_speaker_mask(), addressees, transitions))
    return [
        (_build_distribution(keys, scores.speakers), _build_distribution(keys, scores.addressees))
        for keys, scores in zip(candidates, compute_marginals(candidates, logits), strict=True)
    ]


def _build_distribution(keys: list[Entity | None], probabilities: Array) -> Distribution:
    return dict(zip(keys, (CUE_CONFIDENCE * probabilities).tolist(), strict=True))
