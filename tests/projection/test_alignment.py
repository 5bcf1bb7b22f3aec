import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from antecede.projection import sentence_alignment
from antecede.projection.sentence_alignment import SentenceVectors, align_sentences
from antecede.projection.word_alignment import find_mutual_best

HIDDEN_SIZE = 768


def make_texts(shapes, noise=0.7):
    """Build source and target vectors, and the expected beads, from each bead's sentence counts."""
    rng = np.random.default_rng(0)
    sums, word_counts, beads = ([], []), ([], []), []
    for shape in shapes:
        words = rng.normal(size=(6 * max(shape), HIDDEN_SIZE))
        if all(shape):
            beads.append(tuple(range(len(s), len(s) + n) for s, n in zip(sums, shape, strict=True)))
        for side, count in enumerate(shape):
            noisy_words = words + noise * rng.normal(size=words.shape)
            for part in np.split(noisy_words, count) if count else ():
                sums[side].append(part.sum(0))
                word_counts[side].append(len(part))
    return *(
        SentenceVectors(np.array(a), np.array(b)) for a, b in zip(sums, word_counts, strict=True)
    ), beads


def test_sentences_are_merged_split_and_skipped():
    shapes = [(0, 1), (1, 1), (1, 2), (1, 1), (1, 0), (1, 1), (2, 1), (1, 3), (1, 1), (1, 0)]
    source, target, beads = make_texts(shapes)
    assert align_sentences(source, target) == beads


@pytest.mark.parametrize("gap", [(1, 0), (0, 1)])
@pytest.mark.parametrize("before", [0, 70, 200])
def test_a_missing_chapter_is_skipped(gap, before):
    source, target, beads = make_texts([(1, 1)] * before + [gap] * 150 + [(1, 1)] * (200 - before))
    assert len(set(align_sentences(source, target)) & set(beads)) >= 198


def test_cell_count_grows_linearly(monkeypatch):
    cells, find_best_path = [], sentence_alignment._find_best_path

    def count_cells(source, target, low, high, baseline):
        cells[-1] += sum(high) - sum(low)
        return find_best_path(source, target, low, high, baseline)

    monkeypatch.setattr(sentence_alignment, "_find_best_path", count_cells)
    for size in 200, 800:
        cells.append(0)
        align_sentences(*make_texts([(1, 1)] * size)[:2])
    assert cells[1] < 5 * cells[0]


@given(st.integers(0, 60), st.integers(0, 60))
def test_beads_never_overlap(rows, columns):
    source, target, _ = make_texts([(1, 0)] * rows + [(0, 1)] * columns)
    beads = align_sentences(source, target)
    for side, size in enumerate((rows, columns)):
        used = [index for bead in beads for index in bead[side]]
        assert used == sorted(set(used) & set(range(size)))


def test_second_round_pairs_second_choices_above_the_threshold():
    scores = np.array([[0.9, 0.2, 0.0], [0.8, 0.6, 0.0], [0.0, 0.0, 0.01]])
    assert find_mutual_best(scores) == [(0, 0), (1, 1)]
