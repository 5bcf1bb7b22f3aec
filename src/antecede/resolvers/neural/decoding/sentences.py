"""Decode sentence boundaries from the network's logits and the layout of the text."""

from itertools import pairwise

import numpy as np

from antecede.document import Sentence
from antecede.resolvers.inputs import Prepared
from antecede.resolvers.neural.inputs.sequence import Array, WordSequence

MAX_SENTENCE_WORDS = 150
FORCED_LOGIT = 1e3
_BLANK_LINE_LOGIT = 7.0
_LINE_BREAK_LOGIT = 4.0


def compute_start_priors(prepared: Prepared, sequence: WordSequence) -> Array:
    """Return the offset to add to each word's sentence-start logit."""
    document, find_position = prepared.document, sequence.indices.searchsorted
    priors = np.zeros(len(sequence) + 1, np.float32)
    if prepared.has_sentences:
        for sentence in document.sentences:  # an overlong one is decoded in parts
            if sentence.end - sentence.start <= MAX_SENTENCE_WORDS:
                priors[find_position(sentence.start) : find_position(sentence.end)] = -FORCED_LOGIT
    else:
        _add_line_break_priors(prepared, sequence, priors)
        for token in document.multiword_tokens:
            priors[find_position(token.start) + 1 : find_position(token.end)] = -FORCED_LOGIT
        for first, last in prepared.labels:
            priors[find_position(first) : find_position(last) + 2] = -FORCED_LOGIT
    priors[find_position([sentence.start for sentence in document.sentences])] = FORCED_LOGIT
    return priors[:-1]


def _add_line_break_priors(prepared: Prepared, sequence: WordSequence, priors: Array) -> None:
    """Ignore hard wraps: line breaks where the next word would have exceeded the line width."""
    lines = prepared.document.text.splitlines(keepends=True)
    if len(lines) < 2:
        return
    words = prepared.document.words
    offsets = np.array([words[index].start for index in sequence.indices.tolist()])
    next_positions = offsets.searchsorted(np.cumsum([len(line) for line in lines]))
    width = max(len(line.rstrip()) for line in lines)
    for position, (line, next_line) in zip(next_positions.tolist(), pairwise(lines), strict=False):
        if not line.strip():
            priors[position] = _BLANK_LINE_LOGIT
        elif next_line.strip() and len(line.rstrip()) + len(next_line.split(None, 1)[0]) < width:
            priors[position] = max(priors[position], _LINE_BREAK_LOGIT)


def decode_sentence_bounds(logits: Array) -> Array:
    """Return the start of each sentence and the end of the last.

    A sentence of more than `MAX_SENTENCE_WORDS` words is split at its highest logit.
    """
    bounds = [0]
    for start in [*(np.flatnonzero(logits[1:] > 0) + 1).tolist(), len(logits)]:
        while start - bounds[-1] > MAX_SENTENCE_WORDS:
            earliest, latest = bounds[-1] + MAX_SENTENCE_WORDS // 5, bounds[-1] + MAX_SENTENCE_WORDS
            bounds.append(earliest + int(logits[earliest:latest].argmax()))
        bounds.append(start)
    return np.array(bounds)


def split_turns(prepared: Prepared, starts: list[int]) -> list[Sentence]:
    """Split the turns into sentences at the word indices `starts`, or at their leading markup."""
    document = prepared.document
    words, turns = document.words, {turn.start: turn for turn in document.sentences}
    boundaries = set(turns)
    for start in starts:
        earliest = start
        while earliest - 1 in prepared.decoration and earliest not in turns:
            earliest -= 1
        if earliest not in turns:
            gaps = {
                index: document.text[words[index - 1].end : words[index].start]
                for index in range(earliest, start + 1)
            }
            boundaries.add(max(gaps, key=lambda i: ("\n" in gaps[i], bool(gaps[i]), i)))
    sentences: list[Sentence] = []
    for start, end in pairwise([*sorted(boundaries), len(words)]):
        turn = turns.get(start) or sentences[-1]
        sentences.append(Sentence(start, end, speaker=turn.speaker, addressee=turn.addressee))
    return sentences
