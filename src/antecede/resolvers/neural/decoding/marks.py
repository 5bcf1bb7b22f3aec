"""Decode word-level marks: the heads of non-referring phrases, anaphors and connectives."""

from typing import NamedTuple

import numpy as np

from antecede.languages import Language
from antecede.resolvers.neural.config import MARKS, USES
from antecede.resolvers.neural.decoding.block import Block
from antecede.resolvers.neural.decoding.probabilities import sigmoid
from antecede.resolvers.neural.inputs.sequence import Array
from antecede.resolvers.neural.model import Model

MARK_THRESHOLDS = dict.fromkeys(MARKS, 0.45) | {"deixis": 0.2, "idiom": 0.3, "sense": 0.55}
_LEXICON_ODDS_FACTOR = 2.0  # for a connective that the language pack lists


class BlockMarks(NamedTuple):
    probabilities: dict[str, Array]
    """[words] for each mark, with 0 where the probability is below the mark's threshold."""
    adverb_positions: list[int]
    """The pronominal adverbs, such as *damit*."""


class MarkDecoder:
    def __init__(self, model: Model, language: Language) -> None:
        self.uses: dict[int, tuple[str, float]] = {}
        """The non-referring type and its probability, by the index of the phrase's head."""
        self._model, self._language = model, language
        self._is_trained = np.array([layer in model.config.layers for layer in MARKS.values()])
        self._thresholds = np.array([MARK_THRESHOLDS[mark] for mark in MARKS])

    def decode_block(self, block: Block) -> BlockMarks:
        if not self._is_trained.any():
            return BlockMarks({}, [])
        probabilities = sigmoid(self._model.run("marks", block.vectors)[0])
        columns = dict(zip(MARKS, probabilities.T, strict=True))  # views of `probabilities`
        adverb_positions = self._apply_connective_lexicon(block, columns["connective"])
        probabilities[(probabilities < self._thresholds) | ~self._is_trained] = 0
        uses = probabilities[:, : len(USES)]
        for position in np.flatnonzero(uses.any(1)):
            best = USES[uses[position].argmax()], round(float(uses[position].max()), 3)
            self.uses[int(block.sequence.indices[position])] = best
        return BlockMarks(columns, adverb_positions)

    def _apply_connective_lexicon(self, block: Block, probabilities: Array) -> list[int]:
        """Raise the odds of listed connectives, and return the positions of pronominal adverbs."""
        language, adverb_positions = self._language, []
        # The model's primary language has enough connectives in its training data.
        if language.connective_lexicon or language.code != self._model.config.language:
            for position in range(len(probabilities)):
                if entry := language.connectives.at(block.sequence.forms, position):
                    probability = probabilities[position]
                    probabilities[position] /= (
                        probability + (1 - probability) / _LEXICON_ODDS_FACTOR
                    )
                    if entry.nominal and len(entry.words) == 1:
                        adverb_positions.append(position)
        return adverb_positions
