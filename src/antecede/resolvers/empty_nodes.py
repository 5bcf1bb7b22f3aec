"""Give each zero that a resolver found an empty node, and renumber the words around them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from antecede.document import ROOT, Document, Mention, Word

ZEROS = ("nsubj", "obj", "nmod:poss")
"""The roles of a zero, which models number from 1."""


def zero_role(word: Word) -> int:
    """Number an empty node's role from 1; 0 if it is no zero."""
    if not word.empty or word.head is None or word.head < 0:
        return 0
    label = word.deprel or (word.deps or "").partition(":")[2]
    return next((n for n, role in enumerate(ZEROS, 1) if label.startswith(role)), 0)


def place_zeros(document: Document, roles: dict[Mention, int]) -> None:
    """Move zeros from their governors to empty nodes: the input's own, or new ones before them."""
    words = document.words
    own = {(word.head, zero_role(word)): index for index, word in enumerate(words) if word.empty}
    token_starts = {i: t.start for t in document.multiword_tokens for i in range(t.start, t.end)}
    new: list[tuple[int, Mention]] = []
    for mention in filter(roles.__contains__, document.mentions):
        if (index := own.get((mention.head, roles[mention]))) is None:
            new.append((token_starts.get(mention.head, mention.head), mention))
        else:
            mention.words, mention.head = (index,), index
    new.sort(key=lambda pair: pair[0])
    _renumber(document, [place for place, _ in new])
    nodes: dict[int, Word] = {}
    for number, (place, mention) in enumerate(new):
        offset, role = words[place].start, ZEROS[roles[mention] - 1]
        nodes[place + number] = Word(
            "_", offset, offset, upos="PRON", head=mention.head, deprel=role, empty=True
        )
        mention.words, mention.head = (place + number,), place + number
    written = iter(words)
    document.words = [nodes.get(i) or next(written) for i in range(len(words) + len(nodes))]
    for sentence in document.sentences if nodes else ():
        ids = [i for i in range(sentence.start, sentence.end) if not document.words[i].empty]
        for node in filter(None, map(nodes.get, range(sentence.start, sentence.end))):
            node.deps = f"{bisect_right(ids, node.head or 0)}:{node.deprel}"
    others = [mention for mention in document.mentions if mention.entity is None]
    document.annotate(document.entities, others, document.links)


def _renumber(document: Document, places: list[int]) -> None:
    """Make room for a node before each of the `places`. One inside a mention becomes part of it."""

    def moved(index: int) -> int:
        return index + bisect_right(places, index)

    def widened(runs: Iterable[tuple[int, int]]) -> tuple[int, ...]:
        return tuple(i for first, last in runs for i in range(moved(first), moved(last) + 1))

    for word in document.words:
        if word.head is not None and word.head != ROOT:
            word.head = moved(word.head)
    for token in document.multiword_tokens:
        token.start, token.end = moved(token.start), moved(token.end - 1) + 1
    for sentence in document.sentences:
        sentence.start += bisect_left(places, sentence.start)
        sentence.end += bisect_left(places, sentence.end)
    for mention in document.mentions:
        mention.words, mention.head = widened(mention.runs), moved(mention.head)
        mention.minimal = mention.minimal and tuple(map(moved, mention.minimal))
