"""Monotonic sentence alignment by banded dynamic programming, in linear time and memory.

The search is coarse to fine: adjacent sentences are merged until the texts are short, and each
alignment defines the band of the next finer one. A missing chapter thus needs no wider band.
"""

from typing import NamedTuple

import numpy as np

from antecede.resolvers.neural.inputs.sequence import Array

Bead = tuple[range, range]
"""Consecutive items of the source, and the items of the target that translate them."""

_BEAD_SHAPES = (1, 1), (1, 2), (2, 1), (2, 2), (1, 3), (3, 1), (1, 4), (4, 1), (2, 3), (3, 2)
_MAX_UNBANDED_SENTENCES = 40
_BAND_RADIUS = 8
_BASELINE_COSINE = 0.05  # at this cosine, a bead scores the same as skipping its sentences
_MERGE_PENALTY = 0.03  # subtracted from the cosine for each sentence beyond 1:1
_LENGTH_PENALTY = 0.1  # multiplies the squared log ratio of the word counts


class SentenceVectors(NamedTuple):
    sums: Array  # [sentences, hidden_size], the sum of each sentence's word vectors
    word_counts: Array  # [sentences]

    def merge_pairs(self) -> SentenceVectors:
        starts = np.arange(0, len(self.word_counts), 2)
        return SentenceVectors(*(np.add.reduceat(values, starts) for values in self))


def align_sentences(source: SentenceVectors, target: SentenceVectors) -> list[Bead]:
    """Return the beads in order. A sentence without a translation is in no bead."""
    if not len(source.word_counts) or not len(target.word_counts):
        return []
    return _align_recursively(source, target, _BASELINE_COSINE)


def _align_recursively(
    source: SentenceVectors, target: SentenceVectors, baseline: float
) -> list[Bead]:
    row_count, column_count = len(source.word_counts), len(target.word_counts)
    low, high = np.zeros(row_count + 1, int), np.full(row_count + 1, column_count)
    if min(row_count, column_count) > _MAX_UNBANDED_SENTENCES:
        coarse_beads = _align_recursively(source.merge_pairs(), target.merge_pairs(), 0)
        low, high = _compute_band(coarse_beads, row_count, column_count)
    return _find_best_path(source, target, low.tolist(), high.tolist(), baseline)


def _compute_band(
    coarse_beads: list[Bead], row_count: int, column_count: int
) -> tuple[Array, Array]:
    """Return each row's first and last column near the coarse path, interpolated across gaps."""
    corners = [p for a, b in coarse_beads for p in ((a.start, b.start), (a.stop, b.stop))]
    path = np.array([(0, 0), *corners, (row_count, column_count)]) * 2
    path_rows, path_columns = path.clip(max=(row_count, column_count)).T
    rows = np.arange(row_count + 1)
    low = np.interp(rows - _BAND_RADIUS, path_rows, path_columns, left=0)
    high = np.interp(rows + _BAND_RADIUS, path_rows, path_columns, right=column_count)
    return (
        (low - _BAND_RADIUS).clip(0, column_count).astype(int),
        (high + _BAND_RADIUS).clip(0, column_count).astype(int),
    )


def _measure_windows(sentences: SentenceVectors, size: int) -> tuple[Array, Array]:
    """Return the vector norm and word count of the `size` sentences before each position."""
    sentence_count = len(sentences.word_counts)
    squared_norms, word_counts = np.zeros(sentence_count + 1), np.ones(sentence_count + 1)
    if (window_count := sentence_count - size + 1) > 0:
        sums = sum(sentences.sums[i : i + window_count] for i in range(size))
        squared_norms[size:] = np.einsum("ij,ij->i", sums, sums)
        word_counts[size:] = sum(sentences.word_counts[i : i + window_count] for i in range(size))
    return np.sqrt(squared_norms).clip(min=1e-6), word_counts.clip(min=1)


def _find_best_path(
    source: SentenceVectors,
    target: SentenceVectors,
    low: list[int],
    high: list[int],
    baseline: float,
) -> list[Bead]:
    """Maximise the sum of bead scores, each weighted by word count. A skip scores 0."""
    max_size = max(map(max, _BEAD_SHAPES))
    source_windows, target_windows = (
        {size: _measure_windows(sentences, size) for size in range(1, max_size + 1)}
        for sentences in (source, target)
    )
    moves = [(1, 0), *_BEAD_SHAPES, (0, 1)]
    totals: list[Array] = [np.zeros(high[0] + 1)]
    backpointers: list[Array] = [np.full(high[0] + 1, len(moves) - 1)]
    for row in range(1, len(low)):
        columns = np.arange(low[row], high[row] + 1)
        first = max(low[row] - max_size, 0)
        recent_rows = source.sums[max(row - max_size, 0) : row][::-1]
        products = recent_rows @ target.sums[first : high[row]].T
        prefix_sums = np.zeros((len(products), products.shape[1] + 1))
        prefix_sums[:, 1:] = products.cumsum(0).cumsum(1)
        move_scores = np.full((len(moves) - 1, len(columns)), -np.inf)
        for move_index, (height, width) in enumerate(moves[:-1]):
            if (previous := row - height) < 0:
                continue
            ends = columns[(columns - width >= low[previous]) & (columns - width <= high[previous])]
            scores = totals[previous][ends - width - low[previous]]
            if width:
                norm, count = (values[row] for values in source_windows[height])
                norms, counts = (values[ends] for values in target_windows[width])
                prefix = prefix_sums[height - 1]
                cosines = (prefix[ends - first] - prefix[ends - width - first]) / (norm * norms)
                penalty = baseline + _MERGE_PENALTY * (height + width - 2)
                penalties = penalty + _LENGTH_PENALTY * np.log(counts / count) ** 2
                scores = scores + (cosines - penalties) * np.sqrt(count * counts)
            move_scores[move_index, ends - low[row]] = scores
        best = move_scores.max(0)
        totals.append(np.maximum.accumulate(best))
        backpointers.append(np.where(best < totals[-1], len(moves) - 1, move_scores.argmax(0)))
    beads = []
    row, column = len(low) - 1, high[-1]
    while row:
        height, width = moves[backpointers[row][column - low[row]]]
        if height and width:
            beads.append((range(row - height, row), range(column - width, column)))
        row, column = row - height, column - width
    return beads[::-1]
