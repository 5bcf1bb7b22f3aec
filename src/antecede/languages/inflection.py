"""Word forms, by the rules and the irregular forms of a language pack."""

import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from functools import cached_property
from typing import Literal

import msgspec

VerbForm = Literal["base", "third", "past", "participle", "gerund"]
Rules = tuple[tuple[str, str], ...]
"""Patterns for the end of a word, each with its replacement. The first that matches applies."""


def _apply(rules: Rules, word: str) -> str:
    for ending, replacement in rules:
        if match := re.search(f"(?:{ending})$", word, re.IGNORECASE):
            return word[: match.start()] + match.expand(replacement)
    return word


class Inflection(msgspec.Struct, frozen=True, dict=True, forbid_unknown_fields=True):
    plural: Rules
    third: Rules
    past: Rules
    gerund: Rules
    doubling: str
    """A pattern for the verbs that double their last letter before a vowel."""
    vowel_sound: str
    """A pattern for the start of the words that take "an"."""
    base_endings: tuple[str, ...]
    false_endings: str
    verb_prefixes: tuple[str, ...]
    regular_verbs: frozenset[str]
    """Verbs that only look like a prefix and an irregular verb."""
    irregular_verbs: tuple[str, ...]
    irregular_nouns: tuple[str, ...]

    @cached_property
    def _verbs(self) -> dict[str, list[str]]:
        return {base: forms for base, *forms in map(str.split, self.irregular_verbs)}

    @cached_property
    def _nouns(self) -> dict[str, str]:
        return {forms[0]: forms[-1] for forms in map(str.split, self.irregular_nouns)}

    def pluralise(self, noun: str) -> str:
        if irregular := self._nouns.get(noun.lower()):
            return noun[0] + irregular[1:]
        return noun + "s" if noun.isupper() else _apply(self.plural, noun)

    def conjugate(self, verb: str, form: VerbForm) -> str:
        if form == "base":
            return verb
        if form == "third":
            return _apply(self.third, verb)
        if form != "gerund" and verb not in self.regular_verbs:
            for prefix in ("", *self.verb_prefixes):
                if verb.startswith(prefix) and (forms := self._verbs.get(verb[len(prefix) :])):
                    return prefix + forms[0 if form == "past" else -1]
        stem = verb + verb[-1] if re.fullmatch(self.doubling, verb) else verb
        return _apply(self.gerund if form == "gerund" else self.past, stem)

    def singular(self, noun: str, guess: str) -> str | None:
        return self._base(noun, guess, self._nouns, self.pluralise)

    def infinitive(self, verb: str, form: VerbForm, guess: str) -> str | None:
        if guess in ("be", "get") or form == "base":  # more forms than the table holds
            return guess if guess in self._verbs else verb
        return self._base(verb, guess, self._verbs, lambda base: self.conjugate(base, form))

    def _base(
        self, word: str, guess: str, irregular: Iterable[str], inflect: Callable[[str], str]
    ) -> str | None:
        """The base that inflects to this word; of several, the nearest to a tagger's guess."""
        stems = {word[:-cut] + ending for cut in range(1, 5) for ending in self.base_endings}
        likely = [stem for stem in stems if not re.search(f"(?:{self.false_endings})$", stem)]
        for bases in irregular, likely, [guess]:
            if found := [base for base in bases if inflect(base) == word]:
                return get_close_matches(guess, found, 1, 0)[0]
        return None

    def article(self, word: str) -> str:
        """The indefinite article before this word."""
        return "an" if re.match(self.vowel_sound, word) else "a"
