"""For formats that have only a row of written words: no empty nodes, and perhaps no gaps."""

from bisect import bisect_left

from antecede.document import ROOT, Document, Mention


class WrittenWords:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.indices = [index for index, word in enumerate(document.words) if not word.empty]
        self.words = [document.words[index] for index in self.indices]

    def position(self, index: int) -> int:
        """Count the written words before this one."""
        return bisect_left(self.indices, index)

    def positions(self, indices: tuple[int, ...]) -> list[int]:
        return [self.position(i) for i in indices if not self.document.words[i].empty]

    def extent(self, mention: Mention) -> tuple[int, int] | None:
        """The first and last written word, gaps included; None for a zero."""
        positions = self.positions(mention.words)
        return (positions[0], positions[-1]) if positions else None

    def anchored(self, mention: Mention) -> list[int]:
        """The mention's written words or, for a zero, the word that governs it."""
        head = self.document.words[mention.head].head
        anchor = self.position(mention.head if head is None or head == ROOT else head)
        return self.positions(mention.words) or [min(anchor, len(self.indices) - 1)]

    def sentences(self) -> list[range]:
        return [
            range(self.position(s.start), self.position(s.end)) for s in self.document.sentences
        ]
