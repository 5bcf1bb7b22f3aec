"""A document's dependency trees, read from the top down."""

from array import array
from collections.abc import Collection, Sequence

from antecede.document.words import ROOT, Word


class Tree:
    """A view of the words as they are when it is made. Empty nodes are left out."""

    def __init__(self, words: Sequence[Word]) -> None:
        self.words = words
        # Linked lists of siblings take a tenth of the memory of a list for each head.
        # The last element of `_first_child` is that of `ROOT`, which is -1.
        first_child = self._first_child = array("i", [-1]) * (len(words) + 1)
        next_sibling = self._next_sibling = array("i", [-1]) * len(words)
        for index in range(len(words) - 1, -1, -1):
            word = words[index]
            if (head := word.head) is not None and not word.empty:
                next_sibling[index], first_child[head] = first_child[head], index

    def relation(self, index: int) -> str:
        """The word's dependency label, without its subtype."""
        return (self.words[index].deprel or "").partition(":")[0]

    def parent(self, index: int) -> int | None:
        head = self.words[index].head
        return None if head == ROOT else head

    def has(self, index: int, feature: str) -> bool:
        """Whether the word has a feature such as `Number=Plur`."""
        return feature in (self.words[index].feats or "").split("|")

    def children(self, index: int, *relations: str) -> list[int]:
        """Its dependents in text order. A relation without a subtype covers all its subtypes."""
        children = []
        child = self._first_child[index]
        while child >= 0:
            if (
                not relations
                or self.words[child].deprel in relations
                or self.relation(child) in relations
            ):
                children.append(child)
            child = self._next_sibling[child]
        return children

    def subtree(self, index: int, without: Collection[int] = ()) -> list[int]:
        """The word and all below it, in text order, less the subtrees of `without`."""
        found = [index]
        for above in found:
            found += [i for i in self.children(above) if i != index and i not in without]
        return sorted(found)

    def trimmed(self, indices: Sequence[int]) -> Sequence[int]:
        """Drop punctuation from both ends, unless there is nothing else."""
        kept = [n for n, index in enumerate(indices) if self.words[index].upos != "PUNCT"]
        return indices[kept[0] : kept[-1] + 1] if kept else indices
