"""Words, multiword tokens and sentences."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

if TYPE_CHECKING:
    from antecede.document.document import Document

Span = tuple[int, int]
"""Code-point offsets into a document's text, end exclusive."""

ROOT = -1
"""The `head` of the word at the top of a sentence's tree."""


class Word(Struct, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """A syntactic word, or an empty node, with the columns of Universal Dependencies."""

    form: str
    start: int
    end: int
    lemma: str | None = None
    upos: str | None = None
    xpos: str | None = None
    feats: str | None = None
    head: int | None = None
    """An index into the document's words, or `ROOT`."""
    deprel: str | None = None
    deps: str | None = None
    misc: str | None = None
    empty: bool = False


class MultiwordToken(Struct, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """One written token that holds the words from `start` up to `end`, such as *don't*."""

    start: int
    end: int
    form: str
    feats: str | None = None
    misc: str | None = None


class Sentence(Struct, omit_defaults=True, forbid_unknown_fields=True, dict=True):
    """The words from index `start` up to `end`."""

    start: int
    end: int
    id: str | None = None
    speaker: str | None = None
    addressee: str | None = None
    comments: list[str] | None = None
    """The comment lines of a CoNLL-U sentence, as they were read."""

    def bind_document(self, document: Document) -> None:
        """Record the first document that holds this sentence, outside the serialised fields."""
        self.__dict__.setdefault("document", document)

    @property
    def span(self) -> Span:
        """The sentence's character offsets in its document's text."""
        words = [
            word for word in self._get_document().words[self.start : self.end] if not word.empty
        ]
        return (words[0].start, words[-1].end) if words else (0, 0)

    @property
    def text(self) -> str:
        return self._get_document().text[slice(*self.span)]

    def _get_document(self) -> Document:
        document: Document | None = self.__dict__.get("document")
        if document is None:
            raise AttributeError("this Sentence has no document; assign it to document.sentences")
        return document


def runs_of(positions: Sequence[int]) -> list[tuple[int, int]]:
    """Return the first and last of each unbroken run."""
    inside = set(positions)
    firsts = [i for i in positions if i - 1 not in inside]
    return list(zip(firsts, (i for i in positions if i + 1 not in inside), strict=True))


def tree_head(words: Sequence[Word], indices: Sequence[int]) -> int:
    """Return the one of `indices` that stands highest in the tree; the first, without a tree."""
    inside = set(indices)
    tops = [i for i in indices if words[i].head not in inside] or list(indices)
    if len(tops) == 1:
        return tops[0]

    def rank(index: int) -> tuple[bool, bool, int]:
        above = {index}
        head = words[index].head
        while head is not None and head != ROOT and head not in above:
            above.add(head)
            head = words[head].head
        return words[index].empty, words[index].upos == "PUNCT", len(above)

    return min(tops, key=rank)
