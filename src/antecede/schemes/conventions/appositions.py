"""Conventions on appositions: *Ana, the doctor*."""

from collections import defaultdict

from antecede.document import Document, Mention
from antecede.document.editing import absorb_mentions, add_mentions
from antecede.document.grammar import Grammar, referring
from antecede.schemes.conventions.removal import separate, unlink

_CLOSERS = {"(": ")", "[": "]", "“": "”", '"': '"'}


def anchors(document: Document, grammar: Grammar) -> dict[Mention, Mention]:
    """Map each appositive to the mention of its entity that begins the construction."""
    found: dict[Mention, Mention] = {}
    headed = {(mention.head, mention.entity): mention for mention in referring(document)}
    for mention in referring(document):
        parent = grammar.parent(mention.head)
        if parent is not None and grammar.relation(mention.head) == "appos":
            anchor = headed.get((parent, mention.entity))
            if anchor and anchor.words[-1] < mention.words[0]:
                found[mention] = found.get(anchor, anchor)
    return found


def rearrange(document: Document, grammar: Grammar, how: str) -> None:
    found = anchors(document, grammar)
    if how != "separate":
        _widen(document, grammar, found)
    if how == "merged":
        unlink(document, found)
        absorb_mentions(document, found)
    else:
        separate(document, found, "predicate" if how == "nested" else None)


def _widen(document: Document, grammar: Grammar, found: dict[Mention, Mention]) -> None:
    """Stretch each anchor over its appositives, and with it the mentions that it would cross."""
    ending = defaultdict(list)
    for mention in referring(document):
        ending[mention.words[-1]].append(mention)
    for appositive, anchor in found.items():
        last = _closed(anchor.words[-1], appositive.words[-1], grammar)
        for end in range(anchor.words[-1], last):
            for outer in ending[end]:
                if outer.words[0] <= anchor.words[0] and outer.words[-1] == end:
                    outer.words += tuple(range(end + 1, last + 1))
                    ending[last].append(outer)
    add_mentions(document)


def _closed(after: int, last: int, grammar: Grammar) -> int:
    """The last word, or the next if it closes a bracket or quotation that opens in between."""
    words, awaited = grammar.words, None
    for word in words[after + 1 : last + 1]:
        awaited = None if word.form == awaited else _CLOSERS.get(word.form, awaited)
    return last + (last + 1 < len(words) and words[last + 1].form == awaited)
