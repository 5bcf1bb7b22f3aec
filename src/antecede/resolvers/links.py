"""Turn "this word points to that word" into links between whole phrases."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from antecede.document import Document, Link, LinkKind, Mention, MentionForm, Reading
from antecede.document.grammar import Grammar
from antecede.resolvers.phrases.clauses import arguments, clause
from antecede.resolvers.phrases.nouns import noun_phrase
from antecede.resolvers.phrases.sense import sense_class
from antecede.resolvers.phrases.verbs import verb_phrase

_NEARLY = 0.6  # of the best antecedent's chance
_PLAUSIBLE = 0.2


@dataclass(slots=True)
class Pointer:
    kind: LinkKind
    words: list[int]
    """The anaphor's head, or all of a connective."""
    chance: float
    """That it is an anaphor of this kind."""
    options: list[tuple[float, int]]
    """The chances of the heads of its antecedents, best first."""
    hosts: list[tuple[float, int]] = field(default_factory=list)
    relations: list[str] = field(default_factory=list)


def is_close(best: float, second: float) -> bool:
    return second >= max(_NEARLY * best, _PLAUSIBLE)


def add_second_reading(anaphor: Mention, options: Sequence[tuple[float, Mention]]) -> None:
    """Record the second of the ranked antecedents if it is nearly as likely as the first."""
    if options[1:] and is_close(options[0][0], options[1][0]) and not anaphor.alternative:
        anaphor.alternative = Reading([options[1][1]], confidence=round(options[1][0], 3))


class Phrases:
    """Finds the mention that a word heads, and makes one where there is none."""

    def __init__(self, document: Document, tree: Grammar, mentions: Iterable[Mention]) -> None:
        self.document, self.tree = document, tree
        # A coordination has the head of its first conjunct, which is the shorter.
        written = (mention for mention in mentions if mention.form != "zero")
        self.headed = {m.head: m for m in sorted(written, key=lambda m: -len(m.words))}
        self._made: dict[tuple[MentionForm, int, tuple[int, ...]], Mention] = {}

    def nominal(self, head: int) -> Mention:
        return self.headed.get(head) or self._make("nominal", head, noun_phrase(self.tree, head))

    def _make(self, form: MentionForm, head: int, words: Sequence[int]) -> Mention:
        own = tuple(words)
        return self._made.setdefault((form, head, own), Mention(self.document, own, head, form))

    def link(self, pointer: Pointer) -> Link | None:
        if not pointer.options:
            return None
        if pointer.kind == "connective":
            return self._connective(pointer)
        head, relations = pointer.words[0], []
        anaphor = (
            self._make("verbal", head, [head]) if pointer.kind == "ellipsis" else self.nominal(head)
        )
        options = [
            (pointer.chance * chance, self._antecedent(pointer.kind, word, head))
            for chance, word in pointer.options[:2]
        ]
        if pointer.kind == "sense":
            relations = [sense_class(self.tree, head)]
        elif pointer.kind == "deixis" and (coreferent := anaphor.antecedent):
            if coreferent.head == options[0][1].head and coreferent.form != "zero":
                options[0] = options[0][0], coreferent
            elif (
                not self.tree.is_clause(coreferent)
                and (anaphor.confidence or 0) > 2 * pointer.chance
            ):
                return None
        add_second_reading(anaphor, options)
        return Link(pointer.kind, anaphor, [options[0][1]], relations, round(options[0][0], 3))

    def _antecedent(self, kind: LinkKind, head: int, anaphor: int) -> Mention:
        if kind == "ellipsis":
            return self._make("verbal", head, verb_phrase(self.tree, head, anaphor))
        if kind == "deixis":
            return self._make("segment", head, clause(self.tree, head, anaphor))
        return self.nominal(head)

    def _connective(self, pointer: Pointer) -> Link | None:
        pairs = [
            (ours * theirs, first, second)
            for ours, first in pointer.options
            for theirs, second in pointer.hosts
            if first != second and first not in pointer.words and second not in pointer.words
        ]
        if not pairs:
            return None
        chance, *heads = max(pairs)
        first, second = (
            self._make("segment", head, words)
            for head, words in zip(heads, arguments(self.tree, pointer.words, *heads), strict=True)
        )
        anaphor = self._make("segment", pointer.words[0], pointer.words)
        confidence = round(pointer.chance * chance, 3)
        return Link("connective", anaphor, [first], pointer.relations, confidence, second)
