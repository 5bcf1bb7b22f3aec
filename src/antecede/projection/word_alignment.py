"""Word alignment within aligned sentences."""

from dataclasses import dataclass

import numpy as np

from antecede.projection.encoded_document import EncodedDocument
from antecede.projection.sentence_alignment import Bead, align_sentences
from antecede.projection.whitening import SOURCE, TARGET, WhitenedSpace
from antecede.resolvers.neural.inputs.sequence import Array, normalize_form

_MAX_SINGLE_BEAD_WORDS = 40  # below this, the mean and the sentence vectors are unreliable
_SAME_FORM_BONUS = 0.15
_DISTORTION_PENALTY = 0.15  # for words at opposite ends of a bead
_MIN_PAIR_SCORE = 0.1
_CONTENT_TAGS = frozenset(("NOUN", "PROPN", "VERB", "ADJ", "NUM"))
_ANCHOR_COSINE = 0.24  # an anchor is an aligned pair of content words with at least this cosine
_ANCHOR_MARGIN = 0.8  # divided by sqrt(word count) and added, since short texts whiten poorly
_MIN_ANCHOR_FRACTION = 0.2  # for the target to count as a translation
_CONTENT_WORDS_PER_ANCHOR = 4  # a bead with fewer anchors is discarded


@dataclass
class WordAlignment:
    cosines_by_bead: dict[Bead, Array]
    """The beads in order, as ranges of word indices, each with its float16 word cosines."""
    source_to_target: dict[int, int]
    target_to_source: dict[int, int]
    anchor_fraction: float
    """The number of anchors over the number of content words in the shorter text."""

    @property
    def is_translation(self) -> bool:
        return self.anchor_fraction >= _MIN_ANCHOR_FRACTION


def align_words(source: EncodedDocument, target: EncodedDocument) -> WordAlignment:
    if not (source.has_vector.any() and target.has_vector.any()):
        return WordAlignment({}, {}, {}, 0)
    space = WhitenedSpace(source, target)
    word_count = source.has_vector.sum() + target.has_vector.sum()
    threshold = _ANCHOR_COSINE + _ANCHOR_MARGIN / np.sqrt(word_count)
    content_masks = [
        np.array([word.upos in _CONTENT_TAGS for word in encoded.document.words])
        for encoded in (source, target)
    ]
    source_to_target: dict[int, int] = {}
    cosines_by_bead, total_anchors = {}, 0
    for bead in _find_beads(source, target, space):
        source_mask, target_mask = (content_masks[side][bead[side]] for side in (SOURCE, TARGET))
        cosines = space.compute_cosines(bead)
        pairs = find_mutual_best(_score_word_pairs(source, target, bead, cosines))
        anchor_count = sum(
            bool(source_mask[i] and target_mask[j] and cosines[i, j] >= threshold) for i, j in pairs
        )
        if anchor_count >= min(source_mask.sum(), target_mask.sum()) // _CONTENT_WORDS_PER_ANCHOR:
            cosines_by_bead[bead] = cosines.astype(np.float16)
            source_to_target |= {bead[SOURCE][i]: bead[TARGET][j] for i, j in pairs}
            total_anchors += anchor_count
    content_count = min(int(mask.sum()) for mask in content_masks)
    fraction = total_anchors / content_count if content_count else float(bool(source_to_target))
    target_to_source = {j: i for i, j in source_to_target.items()}
    return WordAlignment(cosines_by_bead, source_to_target, target_to_source, fraction)


def _find_beads(
    source: EncodedDocument, target: EncodedDocument, space: WhitenedSpace
) -> list[Bead]:
    """Align the sentences, and return the beads as ranges of word indices."""
    counts = len(source.vectors), len(target.vectors)
    if min(counts) <= _MAX_SINGLE_BEAD_WORDS and max(counts) <= 10 * _MAX_SINGLE_BEAD_WORDS:
        return [(range(counts[SOURCE]), range(counts[TARGET]))]

    def get_words(encoded: EncodedDocument, segments: range) -> range:
        boundaries = encoded.segment_boundaries
        return range(boundaries[segments.start], boundaries[segments.stop])

    beads = align_sentences(*map(space.build_sentence_vectors, (SOURCE, TARGET)))
    return [(get_words(source, bead[SOURCE]), get_words(target, bead[TARGET])) for bead in beads]


def _get_forms(encoded: EncodedDocument, words: range) -> Array:
    return np.array([normalize_form(encoded.document.words[i].form).casefold() for i in words])


def compute_distortion(bead: Bead) -> Array:
    """Return [source words, target words]: the difference of relative positions in the bead."""
    source_positions, target_positions = ((np.arange(len(w)) + 0.5) / len(w) for w in bead)
    distances: Array = np.abs(source_positions[:, None] - target_positions)
    return distances


def _score_word_pairs(
    source: EncodedDocument, target: EncodedDocument, bead: Bead, cosines: Array
) -> Array:
    source_words, target_words = bead
    same_form = _get_forms(source, source_words)[:, None] == _get_forms(target, target_words)
    has_vectors = source.has_vector[source_words][:, None] & target.has_vector[target_words]
    scores = cosines + _SAME_FORM_BONUS * same_form - _DISTORTION_PENALTY * compute_distortion(bead)
    masked_scores: Array = np.where(has_vectors, scores, -1)
    return masked_scores


def find_mutual_best(scores: Array) -> list[tuple[int, int]]:
    """Pair rows and columns that are each other's argmax, then repeat once on the remainder."""
    pairs: list[tuple[int, int]] = []
    scores, rows = scores.copy(), np.arange(len(scores))
    for _ in range(2):
        best = scores.argmax(1)
        mutual = (scores.argmax(0)[best] == rows) & (scores[rows, best] >= _MIN_PAIR_SCORE)
        pairs += zip(rows[mutual].tolist(), best[mutual].tolist(), strict=True)
        scores[mutual], scores[:, best[mutual]] = -1, -1
    return pairs
