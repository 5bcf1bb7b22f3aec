"""A document's words and sentences, shared by all its layers, with their intervals."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import accumulate, pairwise

from msgspec.structs import replace

from antecede.document import ROOT, Document, Sentence, Word
from antecede.document.words import runs_of
from antecede.workbench.storage.rows import (
    Header,
    Interval,
    PositionedWord,
    Rows,
    SentenceRow,
    filter_rows,
)


def measure_width(form: str) -> int:
    """Return the length of the interval for a word with this form."""
    return len("".join(form.split())) or 1


def get_sentence_key(row: SentenceRow) -> str:
    return f"s{float(row.words[0].at[0])}"


def position_words(words: Sequence[Word]) -> list[PositionedWord]:
    boundaries = list(accumulate((measure_width(word.form) for word in words), initial=0))
    return [
        PositionedWord(interval, word)
        if word.head is None or word.head == ROOT
        else PositionedWord(interval, replace(word, head=None), boundaries[word.head])
        for word, interval in zip(words, pairwise(boundaries), strict=True)
    ]


def build_sentence_rows(
    document: Document, words: Sequence[PositionedWord], excluded: Collection[int] = ()
) -> dict[str, SentenceRow]:
    tokens = {
        t.start: ((words[t.start].at[0], words[t.end - 1].at[1]), replace(t, start=0, end=0))
        for t in document.multiword_tokens
    }
    rows = []
    for sentence in document.sentences:
        indices = [i for i in range(sentence.start, sentence.end) if i not in excluded]
        rows.append(
            SentenceRow(
                replace(sentence, start=0, end=0),
                [words[i] for i in indices],
                [tokens[i] for i in indices if i in tokens],
            )
        )
    return {get_sentence_key(row): row for row in rows if row.words}


class SharedText:
    """Immutable, so that threads and layers can share one instance."""

    def __init__(self, name: str, header: Header, rows: Rows) -> None:
        self.name, self.header = name, header
        self.rows = filter_rows(SentenceRow, rows)
        self.sorted_rows = sorted(self.rows.values(), key=lambda row: row.words[0].at)
        self.positioned = [word for row in self.sorted_rows for word in row.words]
        self.starts = [word.at[0] for word in self.positioned]
        self.ends = [word.at[1] for word in self.positioned]
        self.words = [
            item.word if item.head is None else replace(item.word, head=self.find_word(item.head))
            for item in self.positioned
        ]
        boundaries = pairwise(accumulate((len(row.words) for row in self.sorted_rows), initial=0))
        self.sentences: list[Sentence] = [
            replace(row.sentence, start=start, end=end)
            for row, (start, end) in zip(self.sorted_rows, boundaries, strict=True)
        ]
        self.tokens = [
            replace(token, start=self.find_word(start), end=bisect_left(self.starts, end))
            for row in self.sorted_rows
            for (start, end), token in row.tokens
        ]

    def find_word(self, position: float) -> int:
        """Return the index of the word at `position`, or of the next word."""
        return min(bisect_right(self.ends, position), len(self.ends) - 1)

    def find_sentence(self, word_index: int) -> int:
        return bisect_right(self.sentences, word_index, key=lambda sentence: sentence.start) - 1

    def to_indices(self, intervals: Iterable[Interval]) -> tuple[int, ...]:
        runs = (
            range(bisect_right(self.ends, start), bisect_left(self.starts, end))
            for start, end in intervals
        )
        return tuple(sorted({index for run in runs for index in run}))

    def to_intervals(self, indices: Sequence[int]) -> list[Interval]:
        return [(self.starts[first], self.ends[last]) for first, last in runs_of(indices)]

    def span_to_intervals(self, start: int, end: int) -> list[Interval]:
        """Return the interval of the words that overlap a span of character offsets."""
        first = bisect_right(self.words, start, key=lambda word: word.end)
        first = min(first, len(self.words) - 1)
        last = max(bisect_left(self.words, end, key=lambda word: word.start) - 1, first)
        return [(self.starts[first], self.ends[last])]

    def create_document(self) -> Document:
        """Return an unannotated document that shares this object's words."""
        header = self.header
        metadata = dict(header.metadata)
        document = Document(header.text, self.name, header.language, metadata, self.words)
        document.multiword_tokens, document.sentences = self.tokens, self.sentences
        document.extra, document.blocks = header.extra, list(header.blocks)
        document.is_searched_for_quotations = header.is_searched_for_quotations
        return document

    def insert_nodes(
        self, nodes: Mapping[str, tuple[PositionedWord, int]]
    ) -> tuple[SharedText, dict[str, int]]:
        """Return a copy with the empty nodes inserted, and the word index of each node.

        `nodes` maps a mention's key to its empty node and the index of its anchor word.
        """
        rows = [replace(row, words=list(row.words)) for row in self.sorted_rows]
        inserted: dict[object, PositionedWord] = {}
        node_by_key = {}
        for key, (node, anchor) in nodes.items():
            sentence_index = self.find_sentence(anchor)
            sentence, (start, end) = self.sentences[sentence_index], node.at
            before, after = bisect_right(self.ends, start), bisect_left(self.starts, end)
            if before != after or not sentence.start <= before <= sentence.end:
                # The surrounding words or sentences were joined or split after the node was made.
                word = replace(node.word, deps=None)
                node = replace(node, at=(self.starts[anchor],) * 2, word=word)
            # Two mentions of one imported node share its non-empty interval.
            identity = node.at if node.at[0] < node.at[1] else key
            if identity not in inserted:
                rows[sentence_index].words.append(inserted.setdefault(identity, node))
            node_by_key[key] = inserted[identity]
        for row in rows:
            row.words.sort(key=lambda word: word.at)
        text = SharedText(self.name, self.header, {str(i): row for i, row in enumerate(rows)})
        indices = {id(word): index for index, word in enumerate(text.positioned)}
        return text, {key: indices[id(node)] for key, node in node_by_key.items()}
