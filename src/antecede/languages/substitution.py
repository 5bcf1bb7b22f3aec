"""Where a noun phrase can take a pronoun's place without being inflected."""

import re
from functools import cached_property
from unicodedata import normalize

import msgspec

from antecede.languages.token_rules import folded


class Rule(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What `match` finds becomes `to`; with a gender, only for a pronoun of that gender."""

    match: str
    to: str
    gender: str | None = None


class Substitution(msgspec.Struct, frozen=True, dict=True, forbid_unknown_fields=True):
    subjects: frozenset[str] = frozenset()
    objects: frozenset[str] = frozenset()
    after_prepositions: frozenset[str] = frozenset()
    possessives: frozenset[str] = frozenset()
    polite_forms: frozenset[str] = frozenset()
    salutations: tuple[str, ...] = ()
    subject_first: bool = False
    cases: bool = False
    plain_names: bool = False
    descriptions: bool = False
    capital_nouns: bool = False
    definite_ending: str = ""
    definite: tuple[Rule, ...] = ()
    genitive: tuple[Rule, ...] = ()
    clashes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        try:
            for pattern in self.definite_ending, *self.clashes:
                re.compile(f"(?:{pattern})")
            for rule in *self.definite, *self.genitive:
                re.sub(f"(?:{rule.match})", rule.to, "")
        except (re.error, IndexError) as error:
            raise ValueError(f"a pattern is amiss: {error}") from None

    def made_definite(self, phrase: str, gender: str | None) -> str | None:
        for rule in self.definite:
            match = re.match(rule.match, phrase, re.IGNORECASE)
            if match and rule.gender in (None, gender):
                return match.expand(rule.to) + phrase[match.end() :]
        return None

    def in_genitive(self, name: str) -> str | None:
        for rule in self.genitive:
            if match := re.search(f"(?:{rule.match})$", name):
                return name[: match.start()] + match.expand(rule.to)
        return None

    def is_clash(self, before: str, new: str, after: str) -> bool:
        context = normalize("NFC", folded(f"{before} <{new}> {after}"))
        return any(pattern.search(context) for pattern in self._clashes)

    @cached_property
    def _clashes(self) -> list[re.Pattern[str]]:
        return [re.compile(pattern) for pattern in self.clashes]
