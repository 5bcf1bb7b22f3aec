"""Symbolic features of mentions and of their pairs, which a small encoder cannot learn alone."""

from collections.abc import Callable
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from antecede.resolvers.neural.inputs.sequence import Array, WordSequence, hash_string

PRONOUN_CLASSES = 16  # with 0 for the mentions that are not pronouns
_BAG_SIZE = 6  # the content words kept for each mention, ordered by distance from its head
FIRST_ZERO_CLASS = 13  # the last classes are those of a zero in each of its roles

_FIELD_NAMES = (
    "number first last head parent grandparent sentence speaker addressee quotation pronoun "
    "text word stem initials"
)
MENTION_DTYPE = np.dtype(
    [*((name, np.int32) for name in _FIELD_NAMES.split()), ("bag", np.int32, _BAG_SIZE)]
)
"""One row of a table of mentions. Positions are of words; strings are hashed."""

_MENTION_DISTANCE_BUCKETS = np.array(
    [0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96]
).searchsorted(range(98))
_SENTENCE_DISTANCE_BUCKETS = np.array([0, 1, 2, 3, 4, 6, 9, 14, 22]).searchsorted(range(24))
_WIDTH_BUCKETS = np.array([0, 1, 2, 3, 4, 6, 9, 15]).searchsorted(range(17))

TRAIT_SIZES = (PRONOUN_CLASSES, 9, 2, 2)
COARSE_SIZES = (15, 10, 5, PRONOUN_CLASSES**2 * 6)
FINE_SIZES = (15, 10, 5, 6, 4, 4, 4, 8, 5, 7, 2, 3)


def build_mention_table(
    words: WordSequence,
    quotation_ids: Array,
    sentence_bounds: Array,
    heads: Array,
    extents: tuple[Array, Array, Array],
    zero_roles: Array,
) -> Array:
    """Build the feature table of the mentions whose first, last and head words are `extents`.

    A zero has its governor's position in `extents`, and its 1-based role in `zero_roles`.
    """
    first, last, head = extents
    table = np.zeros(len(first), MENTION_DTYPE)
    table["number"] = np.arange(len(first))
    table["first"], table["last"], table["head"] = extents
    parents = np.where(zero_roles, head, heads[head])
    table["parent"], table["grandparent"] = parents, heads[parents]
    table["sentence"] = sentence_bounds.searchsorted(head, "right") - 1
    table["speaker"], table["addressee"] = words.speakers[head], words.addressees[head]
    table["quotation"] = quotation_ids[head]
    keys = words.keys.tolist()
    rows = []
    for start, end, head_position in zip(first.tolist(), last.tolist(), head.tolist(), strict=True):
        content = [i for i in range(start, end + 1) if keys[i][3]] or [head_position]
        text = hash_string(" ".join(words.forms[i] for i in content).lower())
        initials = (
            hash_string("".join(words.forms[i][:1] for i in content).lower()) if content[1:] else 0
        )
        content.sort(
            key=lambda i: i - head_position if i > head_position else (head_position - i) / 3
        )
        bag = [keys[i][1] for i in content[:_BAG_SIZE]]
        pronoun = keys[head_position][2] if end - start < 2 else 0
        rows.append(
            [pronoun, text, *keys[head_position][:2], initials, *bag, *[0] * (_BAG_SIZE - len(bag))]
        )
    columns = np.array(rows, np.int32).reshape(len(first), 5 + _BAG_SIZE)
    columns[zero_roles > 0] = 0
    columns[zero_roles > 0, :4] = zero_roles[zero_roles > 0, None] + FIRST_ZERO_CLASS - 1
    for index, name in enumerate(("pronoun", "text", "word", "stem", "initials")):
        table[name] = columns[:, index]
    table["bag"] = columns[:, 5:]
    return table


def bucketize(buckets: Array, values: Array) -> Array:
    return buckets.take(values, mode="clip")


def encode_first_match(*conditions: Array) -> Array:
    """Return the 1-based index of the first true condition, or 0 where none is true."""
    result: Array = conditions[-1] * np.int8(len(conditions))
    for index in range(len(conditions) - 1, 0, -1):
        result = np.where(conditions[index - 1], index, result)
    return result


def stack_features(features: list[Array], sizes: tuple[int, ...]) -> Array:
    """Stack `features` on a new first axis, offsetting each into a disjoint range of ids."""
    stacked = np.array(features, np.int64)
    stacked += np.array([0, *accumulate(sizes[:-1])], ndmin=stacked.ndim).T
    return stacked


class FeatureOps[T](NamedTuple):
    """The operations that differ between NumPy and torch, on which training runs pair features."""

    bucketize: Callable[[Array, T], T]
    encode_first_match: Callable[..., T]
    stack_features: Callable[[list[T], tuple[int, ...]], T]


_NUMPY_OPS: FeatureOps[Any] = FeatureOps(bucketize, encode_first_match, stack_features)


def compute_trait_features(table: Array) -> Array:
    """[traits, mentions]"""
    width = bucketize(_WIDTH_BUCKETS, table["last"] - table["first"])
    features = [table["pronoun"], width, table["quotation"] > 0, table["speaker"] > 0]
    return stack_features(features, TRAIT_SIZES)


def _compute_shared_features[T](a: Any, b: Any, ops: FeatureOps[T]) -> list[Any]:
    return [
        ops.bucketize(_MENTION_DISTANCE_BUCKETS, a["number"] - b["number"] - 1),
        ops.bucketize(_SENTENCE_DISTANCE_BUCKETS, a["sentence"] - b["sentence"]),
        ops.encode_first_match(
            a["text"] == b["text"],
            a["word"] == b["word"],
            (a["word"] == b["initials"]) | (a["initials"] == b["word"]),
            (a["stem"] == b["stem"])
            | (a["stem"] == b["bag"][..., 1])
            | (a["bag"][..., 1] == b["stem"]),
        ),
        ops.encode_first_match(
            (a["speaker"] == 0) | (b["speaker"] == 0),
            (a["speaker"] == b["speaker"]) & (a["addressee"] == b["addressee"]),
            a["speaker"] == b["speaker"],
            a["addressee"] == b["speaker"],
            a["speaker"] == b["addressee"],
        ),
    ]


def compute_coarse_features[T = Array](
    anaphors: Any, candidates: Any, ops: FeatureOps[T] = _NUMPY_OPS
) -> T:
    """[features, anaphors, candidates], where `candidates` is one row, or a row per anaphor."""
    a, b = anaphors[:, None], candidates
    *features, speakers = _compute_shared_features(a, b, ops)
    pronouns = (a["pronoun"] * PRONOUN_CLASSES + b["pronoun"]) * 6 + speakers
    return ops.stack_features([*features, pronouns], COARSE_SIZES)


def compute_fine_features[T = Array](anaphors: Any, b: Any, ops: FeatureOps[T] = _NUMPY_OPS) -> T:
    """[features, anaphors, kept], where `b` has a row of candidates for each anaphor."""
    a = anaphors[:, None]
    same = (a["bag"][..., :, None] == b["bag"][..., None, :]) & (a["bag"][..., :, None] != 0)
    in_b, in_a = same.any(-1), same.any(-2)
    gap = a["first"] - b["last"]
    features = [
        *_compute_shared_features(a, b, ops),
        in_b.sum(-1).clip(max=3),
        (~in_b & (a["bag"] != 0)).sum(-1).clip(max=3),
        (~in_a & (b["bag"] != 0)).sum(-1).clip(max=3),
        ops.encode_first_match(
            a["head"] == b["head"], a["last"] <= b["last"], *(gap <= n for n in (1, 2, 3, 5, 10))
        ),
        ops.encode_first_match(
            (a["quotation"] == 0) & (b["quotation"] == 0),
            a["quotation"] == b["quotation"],
            a["quotation"] == 0,
            b["quotation"] == 0,
        ),
        ops.encode_first_match(
            a["parent"] == b["head"],
            a["head"] == b["parent"],
            a["parent"] == b["parent"],
            a["grandparent"] == b["parent"],
            a["grandparent"] == b["head"],
            a["parent"] == b["grandparent"],
        ),
        (a["pronoun"] == b["pronoun"]) & (a["pronoun"] > 0),
        ops.encode_first_match(in_b[..., 0], in_a[..., 0]),
    ]
    return ops.stack_features(features, FINE_SIZES)


def select_top_candidates(scores: Array, count: int) -> Array:
    """[anaphors, kept]: the columns of the highest scores."""
    count = min(count, scores.shape[1])
    return np.argpartition(-scores, count - 1, axis=1)[:, :count]
