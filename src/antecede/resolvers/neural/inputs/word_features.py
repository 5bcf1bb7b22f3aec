"""Symbolic features of pairs of words, for the anaphors that point to a word and not a mention."""

import numpy as np

from antecede.resolvers.neural.inputs.depths import compute_depths
from antecede.resolvers.neural.inputs.features import bucketize, encode_first_match, stack_features
from antecede.resolvers.neural.inputs.sequence import Array, WordSequence

LEFT_CANDIDATE_COUNT, RIGHT_CANDIDATE_COUNT = 120, 40  # words on each side of an anaphor

POSITION_FIELDS = "position", "parent", "grandparent", "ancestor"
_FIELD_NAMES = *POSITION_FIELDS, "index", "sentence", "depth", "speaker", "stem", "content"
WORD_DTYPE = np.dtype([(name, np.int32) for name in _FIELD_NAMES])
"""One row of a table of words. `index` is the index in `document.words`."""

_DISTANCE_BUCKETS = np.array([0, 1, 2, 3, 4, 6, 8, 11, 15, 20, 27, 36, 50, 70]).searchsorted(
    range(72)
)
PAIR_SIZES = (30, 8, 11, 5, 2, 2, 2)


def build_word_table(words: WordSequence, sentence_bounds: Array, heads: Array) -> Array:
    table = np.zeros(len(words), WORD_DTYPE)
    ancestors = np.arange(len(words))
    for name in POSITION_FIELDS:
        table[name], ancestors = ancestors, heads[ancestors]
    table["index"], table["speaker"] = words.indices, words.speakers
    table["sentence"] = np.arange(len(sentence_bounds) - 1).repeat(np.diff(sentence_bounds))
    table["depth"] = compute_depths(heads)[0]
    _, table["stem"], _, table["content"] = words.keys.T
    return table


def list_candidate_words(rows: Array, word_count: int) -> tuple[Array, Array]:
    """Return the rows around each of `rows` as [anaphors, candidates], and a mask."""
    candidates = rows[:, None] + np.r_[-LEFT_CANDIDATE_COUNT:0, 1 : RIGHT_CANDIDATE_COUNT + 1]
    return candidates.clip(0, word_count - 1), (candidates >= 0) & (candidates < word_count)


def compute_word_pair_features(anaphors: Array, b: Array) -> Array:
    """[features, anaphors, candidates], where `b` has a row of candidates for each anaphor."""
    a = anaphors[:, None]
    gap = a["position"] - b["position"]
    tree_relations = [
        ("parent", "position"),
        ("position", "parent"),
        ("grandparent", "position"),
        ("ancestor", "position"),
        ("parent", "parent"),
        ("grandparent", "parent"),
        ("ancestor", "parent"),
        ("parent", "grandparent"),
        ("grandparent", "grandparent"),
        ("ancestor", "grandparent"),
    ]
    features = [
        bucketize(_DISTANCE_BUCKETS, np.abs(gap)) + 15 * (gap < 0),
        (a["sentence"] - b["sentence"]).clip(-1, 6) + 1,
        encode_first_match(*(a[a_field] == b[b_field] for a_field, b_field in tree_relations)),
        b["depth"].clip(max=4),
        a["speaker"] == b["speaker"],
        a["stem"] == b["stem"],
        b["content"],
    ]
    return stack_features(features, PAIR_SIZES)
