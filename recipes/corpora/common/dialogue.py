"""Make a document of speakers' turns."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate

from antecede.document import Document, Span
from antecede.formats.from_spans import split_words, with_sentences


def line_starts(texts: Iterable[str]) -> list[int]:
    return [0, *accumulate(len(text) + 1 for text in texts)]


def dialogue(id: str, turns: list[tuple[str, str]], spans: Iterable[Span]) -> Document:
    """One line for each speaker's turn. No word crosses the edge of a span."""
    document = Document("\n".join(text for _, text in turns), id, "en")
    split_words(document, [edge for span in spans for edge in span])
    document = with_sentences(document)
    starts = line_starts(text for _, text in turns)
    for sentence in document.sentences:
        turn = bisect_right(starts, document.words[sentence.start].start) - 1
        sentence.speaker = turns[turn][0] or None
    return document
