"""The words of a noun phrase, and its minimal span, from its head word."""

from collections.abc import Sequence

from antecede.document.tree import Tree

_NEVER = frozenset(
    ("cc", "mark", "cop", "aux", "nsubj", "csubj", "expl", "discourse", "vocative", "parataxis",
     "conj", "reparandum", "orphan", "dislocated", "list", "dep", "appos")
)  # fmt: skip
_OF_CLAUSE = frozenset(("advmod", "advcl", "obl"))
_OPENING = ("det", "nummod", "amod", "compound", "nmod:poss")
_CLOSERS = {")": "(", "]": "[", "”": "“", '"': '"'}
_CAPITALISED_PARTS = ("compound", "amod", "nummod", "nmod:desc")


def noun_phrase(tree: Tree, head: int) -> Sequence[int]:
    """The unbroken phrase, less preposition, apposition, later conjuncts and enclosing clause."""
    children = tree.children(head)
    predicate = any(tree.relation(i) in ("cop", "nsubj", "csubj") for i in children)
    opening = min([head, *tree.children(head, *_OPENING)])
    without = {
        child
        for child in children
        if (relation := tree.relation(child)) in _NEVER
        or (relation == "case" and child < head)
        or (relation in _OF_CLAUSE and predicate and not opening < child < head)
    }
    inside = set(tree.subtree(head, without))
    first = last = head
    while first - 1 in inside:
        first -= 1
    while last + 1 in inside:
        last += 1
    while first < head and tree.words[first].upos == "PUNCT":
        first += 1
    while last > head and tree.words[last].upos == "PUNCT" and not _closes(tree, first, last):
        last -= 1
    return range(first, last + 1)


def _closes(tree: Tree, first: int, last: int) -> bool:
    opener = _CLOSERS.get(tree.words[last].form)
    return opener is not None and any(word.form == opener for word in tree.words[first:last])


def minimal_span(tree: Tree, words: Sequence[int], head: int) -> tuple[int, ...]:
    """The head or, where it is a name, those of `words` that make up the name."""
    if len(words) == 1 or not (tree.words[head].upos == "PROPN" or tree.children(head, "flat")):
        return (head,)
    name = [head]
    for above in name:
        name += [i for i in tree.children(above) if i != head and i in words and _in_name(tree, i)]
    first, last = min(name), max(name)
    return tuple(i for i in words if first <= i <= last)


def _in_name(tree: Tree, index: int) -> bool:
    word = tree.words[index]
    if word.deprel == "nmod" and word.upos == "PROPN":
        return any(tree.words[i].form in ("of", "for") for i in tree.children(index, "case"))
    return word.deprel == "flat" or (word.deprel in _CAPITALISED_PARTS and word.form[:1].isupper())
