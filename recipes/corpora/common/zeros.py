"""Give every corpus's zeros and clitics one form."""

from collections import defaultdict
from collections.abc import Iterable

from antecede.document import ROOT, Document, Entity, Word
from antecede.document.tree import Tree

Zero = tuple[int, str]
"""A zero's governing word and its role."""


def add_zeros(document: Document, zeros: Iterable[tuple[Zero, Entity | None]]) -> None:
    """Put each zero before its governor's token, in the given entity or in a new one.

    The entities may be new to the document. Of two zeros with one place, the first is kept.
    """
    firsts = {i: t.start for t in document.multiword_tokens for i in range(t.start, t.end)}
    waiting: dict[int, dict[Zero, Entity]] = defaultdict(dict)
    for zero, entity in zeros:
        waiting[firsts.get(zero[0], zero[0])].setdefault(zero, entity or Entity([]))
    words: list[Word] = []
    moved, placed = {ROOT: ROOT}, {}
    for index, word in enumerate(document.words):
        for (governor, role), entity in waiting[index].items():
            placed[len(words)] = entity
            words.append(Word("_", word.start, word.start, head=governor, deprel=role, empty=True))
        moved[index] = len(words)
        words.append(word)
    for word in words:
        word.head = None if word.head is None else moved[word.head]
    for sentence in document.sentences:
        sentence.start = moved[sentence.start] - len(waiting[sentence.start])
        sentence.end = moved[sentence.end - 1] + 1
    for token in document.multiword_tokens:
        token.start, token.end = moved[token.start], moved[token.end - 1] + 1
    for mention in document.mentions:
        runs = mention.runs
        mention.words = tuple(i for a, b in runs for i in range(moved[a], moved[b] + 1))
        mention.head = moved[mention.head]
    for kind, indices in (judged := document.metadata.get("judged", {})).items():
        judged[kind] = [moved[index] for index in indices]
    document.words = words
    for index, entity in placed.items():
        entity.mentions.append(document.mention([index], index))
    document.annotate(dict.fromkeys([*document.entities, *placed.values()]), (), document.links)


def mark_clitics(document: Document) -> None:
    inside = {i for token in document.multiword_tokens for i in range(token.start, token.end)}
    for mention in document.mentions:
        pronoun = len(mention.words) == 1 and document.words[mention.head].upos == "PRON"
        if pronoun and mention.head in inside:
            mention.form = "clitic"


def is_finite(tree: Tree, index: int) -> bool:
    """Czech's past tense is tagged as a participle."""
    past = all(tree.has(index, f) for f in ("VerbForm=Part", "Tense=Past", "Voice=Act"))
    return tree.has(index, "VerbForm=Fin") or (past and tree.words[index].upos in ("VERB", "AUX"))
