"""Find a nearer antecedent than the predicted one, in constructions where the resolver errs."""

from bisect import bisect_left
from collections import defaultdict

from antecede.document import Mention
from antecede.rewriting.english.context import EnglishContext

_GROUP_WINDOW = 30  # words before the pronoun
_COORDINATORS = ",", "and", "or", "and/or"
_PARTITIVE_WORDS = "any", "all", "each", "of"


class Competitors:
    def __init__(self, context: EnglishContext) -> None:
        self._context = context
        self._by_last_word: dict[int, list[Mention]] = defaultdict(list)
        self._groups: list[Mention] = []
        for mention in sorted(context.document.mentions, key=lambda mention: mention.head):
            if mention.entity is None:
                continue
            self._by_last_word[mention.words[-1]].append(mention)
            is_animate = mention.attributes.get("type") in ("person", "organization")
            if (
                is_animate
                and context.is_plural(mention.head)
                and not context.is_personal(mention.head)
            ):
                self._groups.append(mention)

    def has_group(self, pronoun: Mention) -> bool:
        """Whether a recent plural could be what a supposedly singular "they" refers to."""
        start, end = (
            bisect_left(self._groups, index, key=lambda mention: mention.head)
            for index in (pronoun.head - _GROUP_WINDOW, pronoun.head)
        )
        return any(group.entity != pronoun.entity for group in self._groups[start:end])

    def has_first_conjunct(self, pronoun: Mention, source: Mention) -> bool:
        """Whether "its" in "Customer and its Affiliates" is linked past the first conjunct."""
        context, index = self._context, pronoun.head - 1
        if (possessed := context.parent(pronoun.head)) is None:
            return False
        if context.relation(possessed) == "nsubj" or context.is_predicate(possessed):
            return False
        while context.get_form(index) in _PARTITIVE_WORDS:  # "or any of its parts"
            index -= 1
        if context.get_form(index) not in _COORDINATORS:
            return False
        while context.get_form(index) in _COORDINATORS:
            index -= 1
        conjuncts = self._by_last_word.get(index, [])
        # In "her mother and her father", the first conjunct has the same possessor.
        is_linked = any(
            member.entity == pronoun.entity
            and (context.is_personal(member.head) or self._shares_head(member, source))
            for conjunct in conjuncts
            for word in conjunct.words
            for member in self._by_last_word.get(word, ())
        )
        return not is_linked and any(self._agrees(pronoun, conjunct) for conjunct in conjuncts)

    def _shares_head(self, mention: Mention, source: Mention) -> bool:
        return self._context.get_form(mention.head) in map(self._context.get_form, source.words)

    def _agrees(self, pronoun: Mention, other: Mention) -> bool:
        form = self._context.get_form(pronoun.head)
        if form in ("his", "her") and other.attributes.get("type") != "person":
            return False
        return self._context.is_plural(other.head) == (form == "their")
