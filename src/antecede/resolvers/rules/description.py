"""Give a mention its features: from the configuration, the tree, the language pack and tables."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from antecede.languages import Language
from antecede.resolvers.rules.lexicon import Lexicon
from antecede.resolvers.rules.markables import Chain, Markable
from antecede.resolvers.rules.nodes import Node
from antecede.resolvers.rules.settings import Feature, Settings

SUFFIX_SIZES = 6, 5, 4, 3
OF_NAMES = "any-name"
"""It stands for the governor where a name's type is counted by its role alone."""
_UNSAID = "DET", "PUNCT"
_VALUES = {
    "number": {"Number=Sing": "sing", "Number=Plur": "plur", "Number=Ptan": "plur"},
    "gender": {"Gender=Masc": "masc", "Gender=Fem": "fem", "Gender=Neut": "neut"}
    | {"Gender=Com": "masc|fem"},
    "person": {"Person=1": "per1", "Person=2": "per2", "Person=3": "per3"},
}


def governor_key(head: Node, governor: str = "") -> str:
    """The word that governs a phrase and the phrase's role, such as `bark nsubj`."""
    case = head.child("case")
    role = case.lemma if case else head.deprel
    return f"{governor or head.parent.lemma} {role}" if head.parent else ""


def idiom_key(markable: Markable) -> str:
    """A short noun phrase with the words that make it an idiom: `in fact`, `take place`."""
    head = markable.head
    if head.upos != "NOUN" or head.relation in ("nsubj", "compound") or markable.modifiers:
        return ""
    before = head.child("case") or (head.parent if head.relation == "obj" else None)
    determiner = head.child("det", "nmod")
    left = [before, determiner if determiner and determiner.side == "left" else None]
    return " ".join([*(node.lemma for node in left if node), head.lower])


def clues(markable: Markable) -> tuple[str, ...]:
    """The parts of a name that may tell its type or gender: *Mrs*, *Ana*, *Inc*."""
    titles = (c.lower.rstrip(".") for c in markable.head.children if c.listed == "title")
    return (*titles, *markable.name) if markable.name else ()


@lru_cache(maxsize=4096)
def _morphology(feats: frozenset[str]) -> dict[str, str]:
    return {
        name: "|".join(value for pair, value in values.items() if pair in feats)
        for name, values in _VALUES.items()
    }


class Describer:
    def __init__(
        self, nodes: Sequence[Node], settings: Settings, lexicon: Lexicon, language: Language
    ) -> None:
        self._nodes, self._settings = nodes, settings
        self._lexicon, self._language = lexicon, language

    def describe(self, markable: Markable) -> None:
        markable.chain = Chain(markable)
        markable.form = markable.form or self._stated("form", markable) or "common"
        if markable.form == "clause":
            markable.type = self._stated("type", markable)
            return
        self._read_words(markable)
        head = markable.head
        values = _morphology(head.feats)
        if markable.form == "pronoun" and head.pronoun:
            # A possessive's tags may agree with what is possessed; the pack gives the possessor.
            if "Poss=Yes" in head.feats:
                owners = (f.replace("[psor]", "") for f in head.feats if "[psor]" in f)
                values = _morphology(frozenset(owners))
            values = values | self._language.features_of(head.lower)
        markable.definite = self._stated("definite", markable) or "no"
        markable.person = self._stated("person", markable) or values.get("person") or "per3"
        markable.number = self._stated("number", markable) or values.get("number", "")
        self._find_type(markable)
        markable.gender = self._gender(markable) or self._stated("gender", markable)
        if not markable.gender and markable.coordinated == "no":
            markable.gender = values.get("gender", "")
        is_idiom = idiom_key(markable) in self._lexicon["idioms"]
        markable.use = "idiom" if is_idiom else self._stated("use", markable)

    def _stated(self, feature: Feature, markable: Markable) -> str:
        for value, test in self._settings.features.get(feature, {}).items():
            if test(markable):
                return value
        return ""

    def _read_words(self, markable: Markable) -> None:
        head, words, rules = markable.head, markable.words, self._settings.mentions
        markable.string = head.lower
        if markable.form == "proper":
            markable.name = (head.lemma,)
        if len(words) == 1:
            return
        own = [self._nodes[index] for index in words]
        said = (
            n for n in own if n.upos not in _UNSAID and (n.upos, n.relation) != ("PART", "case")
        )
        markable.string = " ".join([node.lower for node in said]) or head.lower
        children = [child for child in head.children if words[0] <= child.index <= words[-1]]
        if markable.form == "proper":
            parts = [head]
            for part in parts:
                parts += filter(rules.name_parts, children if part is head else part.children)
            markable.name = tuple(node.lemma for node in sorted(parts, key=lambda n: n.index))
        modifiers = (n for child in filter(rules.modifiers, children) for n in child.subtree())
        content = ("NOUN", "PROPN", "ADJ", "NUM", "VERB")
        markable.modifiers = frozenset(
            n.lemma for n in modifiers if n.upos in content and words[0] <= n.index <= words[-1]
        )
        for child in children:
            if child.relation == "nummod" and not child.children:
                markable.cardinality = str(rules.numerals.get(child.lemma, child.lemma))

    def _entries(self, markable: Markable) -> Iterator[tuple[str, dict[str, int] | None]]:
        lexicon, head = self._lexicon, markable.head
        if markable.form == "proper":
            yield "name", lexicon["names"].get(markable.string)
            for clue in clues(markable)[:: 1 if head.child("flat") else -1]:  # Ana Hill; Ana Street
                yield "modifier", lexicon["modifiers"].get(clue)
        if markable.form in ("proper", "common"):
            yield "head", lexicon["heads"].get(head.lemma)
        rules, expected = self._settings.mentions, lexicon["governors"].get(governor_key(head), {})
        if markable.form == "proper" and rules.name_types:
            for own in expected, lexicon["governors"].get(governor_key(head, OF_NAMES), {}):
                likely = (t for t, n in own.items() if 2 * n > sum(own.values()))
                yield "governor", {t: 1 for t in likely if t in rules.name_types}
            yield "default", {rules.name_types[0]: 1}
        yield "governor", expected
        for size in SUFFIX_SIZES if markable.form == "common" else ():
            yield "suffix", lexicon["suffixes"].get(head.lemma[-size:])
        yield "default", {rules.default_type: 1}

    def _find_type(self, markable: Markable) -> None:
        """The first table that knows it decides. Among several senses, the governor chooses."""
        if stated := self._stated("type", markable):
            markable.typed, senses = "feature", dict.fromkeys(stated.split("|"), 1)
        else:
            known = ((source, own) for source, own in self._entries(markable) if own)
            markable.typed, senses = next(known)
        best = next(iter(senses))
        if len(senses) > 1:
            expected = self._lexicon["governors"].get(governor_key(markable.head), {})
            best = max(senses, key=lambda s: senses[s] * (0.5 + expected.get(s.split("/")[0], 0)))
        markable.type, _, markable.subclass = best.partition("/")
        if markable.typed in ("feature", "name", "head"):
            markable.types = "|".join(dict.fromkeys(sense.split("/")[0] for sense in senses))

    def _gender(self, markable: Markable) -> str:
        if markable.form in ("proper", "common") and markable.coordinated == "no":
            for word in clues(markable)[:2] or [markable.head.lemma]:
                if genders := self._lexicon["genders"].get(word):
                    return "|".join(genders)
        return ""
