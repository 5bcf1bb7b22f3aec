"""A linear model that scores the source's noun phrases against the target's, within one bead."""

from collections.abc import Sequence

import numpy as np

from antecede.projection.candidates import NO_ROLE, AlignablePhrase
from antecede.projection.sentence_alignment import Bead
from antecede.projection.word_alignment import WordAlignment, compute_distortion
from antecede.resolvers.neural.inputs.sequence import Array

_WEIGHTS = {
    "head_similarity": 1.0,
    "heads_aligned": 0.3,
    "word_overlap": 0.5,
    "governor_similarity": 0.5,
    "same_role": 0.1,
    "pronoun_mismatch": -0.15,
    "both_pronouns": 0.15,
    "not_predicted": -0.1,
    "distortion": -0.4,
    "zero_slot_aligned": 1.0,
}
MIN_PHRASE_SCORE = 0.6
"""Phrase pairs that score below this are not aligned."""


def _build_membership_matrix(phrases: Sequence[AlignablePhrase], words: range) -> Array:
    """Return [phrases, words], with 1 where the phrase contains the word."""
    matrix = np.zeros((len(phrases), len(words)), np.float32)
    for row, phrase in enumerate(phrases):
        matrix[row, [i - words.start for i in phrase.words if i in words]] = 1
    return matrix


def _build_columns(phrases: Sequence[AlignablePhrase], words: range) -> Array:
    """Return [6, phrases]: head, governor or -1, role, is_pronoun, is_zero and is_predicted."""

    def get_offset(index: int | None) -> int:
        return index - words.start if index is not None and index in words else -1

    rows = [
        (get_offset(p.head), get_offset(p.governor), p.role, p.is_pronoun, not p.words,
         p.is_predicted)
        for p in phrases
    ]  # fmt: skip
    return np.array(rows, int).T


def score_phrase_pairs(
    alignment: WordAlignment,
    bead: Bead,
    phrases: Sequence[AlignablePhrase],
    candidates: Sequence[AlignablePhrase],
) -> Array:
    """Return scores of shape [phrases, candidates]."""
    source_words, target_words = bead
    cosines = alignment.cosines_by_bead[bead].astype(np.float32)
    aligned_indices = np.array([alignment.source_to_target.get(i, -1) for i in source_words])
    is_aligned = aligned_indices[:, None] == np.array(target_words)
    head, governor, role, is_pronoun, is_zero, _ = _build_columns(phrases, source_words)[:, :, None]
    target_head, target_governor, target_role, target_is_pronoun, target_is_zero, is_predicted = (
        _build_columns(candidates, target_words)
    )
    both_overt = (is_zero | target_is_zero) == 0
    both_governed = (governor >= 0) & (target_governor >= 0)
    target_membership = _build_membership_matrix(candidates, target_words)
    projected = _build_membership_matrix(phrases, source_words) @ is_aligned  # [phrases, words]
    aligned_counts = projected.sum(1)[:, None] + target_membership @ is_aligned.any(0)
    same_role = (role == target_role) & (role != NO_ROLE)
    # A zero is identified by its governor and role alone, and only a pronoun can align with one.
    same_slot = both_governed & is_aligned[governor, target_governor] & same_role
    features = {
        "head_similarity": both_overt * cosines[head, target_head],
        "heads_aligned": both_overt & is_aligned[head, target_head],
        "word_overlap": 2 * (projected @ target_membership.T) / aligned_counts.clip(min=1),
        "governor_similarity": both_governed * cosines[governor, target_governor],
        "same_role": same_role,
        "pronoun_mismatch": is_pronoun != target_is_pronoun,
        "both_pronouns": is_pronoun & target_is_pronoun,
        "not_predicted": 1 - is_predicted,
        "distortion": compute_distortion(bead)[head, target_head],
        "zero_slot_aligned": ~both_overt & same_slot & (is_pronoun == 1),
    }
    return np.asarray(sum(_WEIGHTS[name] * values for name, values in features.items()))
