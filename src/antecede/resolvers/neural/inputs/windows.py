"""Split a word sequence into windows of subwords for the encoder."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
from tokenizers import Tokenizer

from antecede.resolvers.neural.config import ModelConfig
from antecede.resolvers.neural.inputs.sequence import Array, WordSequence

SHAPES = 1 + 5 * 2 * 2  # padding; case, glued, first of a turn
_MAX_SUBWORDS_PER_WORD = 8
_TERMINATORS = frozenset(".!?")
_CLOSING_PUNCTUATION = frozenset("\"')]")


class Window(NamedTuple):
    """The encoder's inputs."""

    ids: Array  # [subwords]
    shapes: Array  # [subwords]
    first: Array  # [words], each word's first subword
    last: Array  # [words]


def guess_sentence_starts(sequence: WordSequence) -> Array:
    """Mark the words that punctuation or a new speaker suggests start a sentence."""
    starts = np.ones(len(sequence), bool)
    after_terminator = False
    for position, form in enumerate(sequence.forms):
        starts[position] = after_terminator and form not in _CLOSING_PUNCTUATION
        after_terminator = (form[-1:] in _TERMINATORS and form[:1] in _TERMINATORS) or (
            after_terminator and form in _CLOSING_PUNCTUATION
        )
    return starts | _mark_turn_starts(sequence)


def _mark_turn_starts(sequence: WordSequence) -> Array:
    is_turn_start: Array = sequence.speakers != np.concatenate([[0], sequence.speakers[:-1]])
    return is_turn_start


def _classify_case(form: str) -> int:
    if form.islower():
        return 0
    if form.isupper() and len(form) > 1:
        return 1
    if form[:1].isupper():
        return 2
    return 3 if any(c.isalnum() for c in form) else 4


def _find_space_id(tokenizer_model: msgspec.Raw) -> int | None:
    """Return the id of the whitespace-only piece, if this is a SentencePiece model."""
    vocabulary = msgspec.json.decode(tokenizer_model)["vocab"]
    pieces = vocabulary if isinstance(vocabulary, list) else []  # of pieces and their scores
    return next((token_id for token_id, (piece, _) in enumerate(pieces) if piece == "▁"), None)


class Windower:
    def __init__(self, tokenizer_file: Path, config: ModelConfig) -> None:
        settings = msgspec.json.decode(tokenizer_file.read_bytes(), type=dict[str, msgspec.Raw])
        overrides = {"padding": None, "truncation": None}
        tokenizer: Any = Tokenizer.from_str(msgspec.json.encode(settings | overrides).decode())
        if hasattr(tokenizer, "compile"):  # tokenizers 1; transformers may pin 0.x
            tokenizer = tokenizer.compile()
        self._tokenizer = tokenizer
        self._start_id, self._end_id = tokenizer.encode("").ids
        self._unknown_ids = tokenizer.encode("?", add_special_tokens=False).ids
        self._capacity = config.window - 2
        self._space_id = None if config.bare_spaces else _find_space_id(settings["model"])
        self._encode_word_cached = lru_cache(100_000)(self._encode_word)

    def _encode_word(self, form: str, glued: bool) -> tuple[list[int], int]:
        ids = self._tokenizer.encode(form if glued else f" {form}", add_special_tokens=False).ids
        if ids[1:] and ids[0] == self._space_id:
            ids = ids[1:]
        if len(ids) > _MAX_SUBWORDS_PER_WORD:
            ids = ids[: _MAX_SUBWORDS_PER_WORD - 2] + ids[-2:]
        return ids or self._unknown_ids, 1 + 4 * _classify_case(form) + 2 * glued

    def __call__(
        self,
        sequence: WordSequence,
        starts: Array,
        first_capacity: int | None = None,
        unterminated_words: Sequence[int] = (),
    ) -> Iterator[Window]:
        """Yield windows of about equal size, split at one of `starts` where possible.

        The encoder sees no line breaks, so it gets a period after each of `unterminated_words`
        (indices into the document's words): a heading would otherwise run into the next sentence.
        """
        if not len(sequence):
            return
        words = map(self._encode_word_cached, sequence.forms, sequence.glued.tolist(), strict=True)
        word_ids, shapes = zip(*words, strict=True)
        period_ids, period_shape = self._encode_word_cached(".", True)
        has_period = np.isin(sequence.indices, unterminated_words)
        subword_ids = [
            ids + period_ids[-1:] if flag else ids
            for ids, flag in zip(word_ids, has_period.tolist(), strict=True)
        ]
        word_shapes = np.array(shapes) + _mark_turn_starts(sequence)
        lengths = np.array([len(ids) for ids in subword_ids])
        offsets = np.concatenate([[0], lengths.cumsum()])
        start, capacity = 0, first_capacity or self._capacity
        while start < len(sequence):
            end = _find_window_end(
                offsets, starts, start, max(capacity, _MAX_SUBWORDS_PER_WORD + 1)
            )
            window_lengths = lengths[start:end]
            first = offsets[start:end] - offsets[start] + 1
            last = first + window_lengths - 1 - has_period[start:end]
            window_shapes = np.concatenate(
                [[0], word_shapes[start:end].repeat(window_lengths), [0]]
            )
            window_shapes[last[has_period[start:end]] + 1] = period_shape
            yield Window(
                np.array(
                    [self._start_id, *chain.from_iterable(subword_ids[start:end]), self._end_id]
                ),
                window_shapes,
                first,
                last,
            )
            start, capacity = end, self._capacity


def _find_window_end(offsets: Array, starts: Array, start: int, capacity: int) -> int:
    remaining = offsets[-1] - offsets[start]
    if remaining <= capacity:
        return len(starts)
    max_end = int(offsets.searchsorted(offsets[start] + capacity, "right")) - 1
    boundaries = np.flatnonzero(starts[start + 1 : max_end + 1]) + start + 1
    sizes = offsets[boundaries] - offsets[start]
    if not len(boundaries) or sizes[-1] < capacity // 4:
        return max_end
    target_size = remaining / np.ceil(remaining / (0.95 * capacity))
    return int(boundaries[np.abs(sizes - target_size).argmin()])
