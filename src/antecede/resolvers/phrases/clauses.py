"""The words of a connective's arguments and of a clausal antecedent, from their head words."""

from collections.abc import Sequence

from antecede.document.tree import Tree

_LOOSE = ("parataxis", "dep", "list")
_CORE = ("nsubj", "csubj", "expl", "aux", "cop")
_PREAMBLE = ("cc", "discourse", "vocative", "reparandum", "mark", "advcl", "advmod", "obl", *_LOOSE)


def arguments(
    tree: Tree, connective: Sequence[int], first: int, second: int
) -> tuple[Sequence[int], Sequence[int]]:
    """Each argument is its head's subtree, less the connective and the other argument."""
    return _argument(tree, connective, first, second), _argument(tree, connective, second, first)


def _argument(tree: Tree, connective: Sequence[int], head: int, other: int) -> Sequence[int]:
    without = {other}
    if other in tree.subtree(head):
        if other > head:
            # Clauses at the edges bear on both arguments together, and belong to neither.
            without.update(i for i in tree.children(head, "advcl") if i < head)
            without.update(
                i for i in tree.children(head, "conj", "advcl", "obl", *_LOOSE) if i > other
            )
        else:
            without.update(i for i in tree.children(head, *_LOOSE) if i > head)
    words = [i for i in tree.subtree(head, without) if i == head or i not in connective]
    return _trimmed(tree, words, head)


def clause(tree: Tree, head: int, anaphor: int) -> Sequence[int]:
    """The unbroken clause around `head`, or only its verb phrase if the anaphor is "do that"."""
    governor = tree.parent(anaphor)
    action = (
        governor is not None
        and tree.relation(anaphor) == "obj"
        and tree.words[governor].lemma == "do"
        and tree.words[head].upos == "VERB"
    )
    infinitive = [i for i in tree.children(head, "mark") if tree.words[i].lemma == "to"]
    opening = min([head, *infinitive, *tree.children(head, *_CORE)])
    without = {
        child
        for child in tree.children(head)
        if (action and child < head)
        or (child < opening and tree.relation(child) in _PREAMBLE)
        or tree.relation(child) == "parataxis"
        or anaphor in tree.subtree(child)
    }
    inside = set(tree.subtree(head, without))
    first = last = head
    while first - 1 in inside:
        first -= 1
    while last + 1 in inside:
        last += 1
    return _trimmed(tree, range(first, last + 1), head)


def _trimmed(tree: Tree, words: Sequence[int], head: int) -> Sequence[int]:
    trimmed = tree.trimmed(words)
    return trimmed if head in trimmed else words
