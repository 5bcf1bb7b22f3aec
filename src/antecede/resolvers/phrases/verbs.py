"""The extent of the verb phrase that an auxiliary stands for."""

from collections.abc import Sequence
from itertools import takewhile

from antecede.document.tree import Tree

_BEFORE_PREDICATE = ("case", "det", "amod", "compound", "nummod", "nmod:poss")
_OUTSIDE = frozenset(
    {"nsubj", "csubj", "aux", "cop", "advcl", "parataxis", "discourse", "vocative", "dislocated"}
    | {"reparandum", "list", "cc", "mark", "dep"}
)
# They place or compare the whole statement, and the elliptical clause seldom inherits them.
_ASIDES = frozenset(
    {"not", "too", "also", "either", "though", "again", "yet", "already", "then", "now", "before"}
    | {"as", "so", "more", "very", "anyway", "often"}
)
_COMPLEMENTS = ("xcomp", "ccomp", "obj", "obl")


def verb_phrase(tree: Tree, head: int, anaphor: int) -> Sequence[int]:
    """The unbroken words of the phrase that this verb or predicate heads.

    It has no subject, auxiliary, copula or negation, and stops before the anaphor's clause.
    """
    first, last = _first(tree, head), _last(tree, head, anaphor)
    if first <= anaphor < head:
        first = anaphor + 1
    if head < anaphor <= last:
        last = anaphor - 1
    while last > head and (tree.words[last].upos in ("PUNCT", "CCONJ") or tree.words[last].empty):
        last -= 1
    return range(first, last + 1)


def _first(tree: Tree, head: int) -> int:
    """A predicate such as "in a good mood" starts before its head."""
    first = head
    if tree.words[head].upos not in ("VERB", "AUX"):
        modifiers = tree.children(head, *_BEFORE_PREDICATE)
        for child in reversed([i for i in tree.children(head) if i < head]):
            if child in modifiers:
                first = min(first, tree.subtree(child)[0])
            elif tree.relation(child) != "punct":
                break
    return first


def _last(tree: Tree, head: int, anaphor: int) -> int:
    last = head
    for child in (i for i in tree.children(head) if i > head):
        if tree.relation(child) == "punct":
            continue
        below = tree.subtree(child)
        if anaphor in below:
            return max(last, _before_clause(tree, child, anaphor))
        if below[0] > anaphor > head or not _belongs(tree, child, below, last):
            break
        last = max(last, below[-1])
    return last


def _belongs(tree: Tree, child: int, below: Sequence[int], last: int) -> bool:
    words, relation = tree.words, tree.relation(child)
    if relation == "conj":  # "scared and tired" is one phrase; "left early and slept" is two
        return tree.parent(child) == last and tree.trimmed(below)[1:2] == [child]
    if any(word.form in (",", ";", ":", "(", "—", "--") for word in words[last + 1 : below[0] + 1]):
        return False
    if relation == "advmod":
        return not any((words[i].lemma or words[i].form).lower() in _ASIDES for i in below)
    if relation == "nsubj":  # what follows "there is"
        return bool(tree.children(last, "expl"))
    return relation not in _OUTSIDE and words[child].deprel not in ("obl:unmarked", "obl:tmod")


def _before_clause(tree: Tree, child: int, anaphor: int) -> int:
    """Where a complement that holds the anaphor ends, or -1 if it is all left out."""
    clause = tree.parent(anaphor) if tree.relation(anaphor) in ("aux", "cop") else anaphor
    if clause is None or child == clause or tree.relation(child) not in _COMPLEMENTS:
        return -1
    if tree.parent(clause) == child and tree.words[child].upos != "VERB":
        return -1  # "did all she could" does not mean "could do all"
    start = min(tree.subtree(clause)[0], anaphor)
    return max(takewhile(lambda i: i < start, tree.subtree(child)), default=-1)
