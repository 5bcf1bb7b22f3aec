"""Count the engine's tables in an annotated corpus."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations

from antecede.document import Document, Mention
from antecede.document.words import tree_head
from antecede.languages import Language
from antecede.resolvers.inputs import Prepared
from antecede.resolvers.options import Options
from antecede.resolvers.rules.description import (
    OF_NAMES,
    SUFFIX_SIZES,
    clues,
    governor_key,
    idiom_key,
)
from antecede.resolvers.rules.lexicon import TABLES, Lexicon, TableName, load_lexicon
from antecede.resolvers.rules.markables import Markable
from antecede.resolvers.rules.nodes import Node
from antecede.resolvers.rules.reading import find_markables
from antecede.resolvers.rules.relations import ANY_NAME, Knowledge, acronyms, anchor_keys, label
from antecede.resolvers.rules.settings import Settings
from antecede.schemes import default_scheme
from antecede.schemes.mapping import guess_scheme, translate_value

_LONGEST = 5  # words of a name
_NEAR = 10  # sentences between two mentions that count as a pair
_NAMES = 3  # genitives that are names, before a noun is taken to accept any name
_YES = "yes"
_LIMITS: dict[TableName, tuple[int, float]] = {
    "names": (1, 0.3), "heads": (1, 0.1), "modifiers": (1, 0.6), "governors": (3, 0.1),
    "suffixes": (6, 0.6), "genders": (1, 0.8), "atomic": (1, 0.8), "idioms": (2, 0.7),
    "isa": (1, 0.6), "antonyms": (2, 0.8), "metonyms": (1, 0.5), "genitives": (1, 0.0),
}  # fmt: skip
"""How often a key must be seen, and the least share of its chances that a value must have."""
_PAIRS = "isa", "antonyms", "metonyms"


class Counts:
    def __init__(self) -> None:
        self._counts: dict[TableName, Counter[tuple[str, str]]] = defaultdict(Counter)
        self._against: dict[TableName, Counter[tuple[str, str]]] = defaultdict(Counter)

    def add(
        self, gold: Document, prepared: Prepared, language: Language, settings: Settings
    ) -> None:
        """`prepared` has the same words as `gold`, with trees."""
        document, known = prepared.document, Knowledge(settings, load_lexicon([], {}))
        referring = {m.words: m for m in gold.mentions if m.entity is not None}
        prepared.given = [
            Mention(
                document, own, m.head if m.head_stated else tree_head(document.words, own), m.form
            )
            for own, m in referring.items()
        ]
        nodes, marked, _ = find_markables(prepared, language, known, Options(gold_mentions=True))
        for pair in _genitives(nodes):
            self._counts["genitives"][pair] += 1
        chains: dict[int | None, list[Markable]] = defaultdict(list)
        for markable in marked:
            chains[referring[markable.words].entity].append(markable)
        types = _types(gold)
        for entity, members in chains.items():
            for table, key, value in set(_facts(members, types[entity or 0], language)):
                self._counts[table][key, value] += 1
        self._count_pairs([(m, referring[m.words].entity) for m in marked if _is_full(m)])
        if marked:
            self._count_extras(find_markables(prepared, language, known, Options())[1], marked)

    def _note(self, table: TableName, pair: tuple[str, str], holds: bool) -> None:
        (self._counts if holds else self._against)[table][pair] += 1

    def _count_pairs(self, mentions: Sequence[tuple[Markable, int | None]]) -> None:
        """Each pair of words counts once in a document: for, if it ever corefers, or against."""
        seen: dict[tuple[TableName, str, str], bool] = defaultdict(bool)
        for place, (anaphor, entity) in enumerate(mentions):
            for other, its_entity in mentions[max(place - 60, 0) : place]:
                if anaphor.head.sentence - other.head.sentence > _NEAR:
                    continue
                if anaphor.head.lemma == other.head.lemma:
                    ours, theirs = _adjective(anaphor), _adjective(other)
                    for pair in permutations({ours, theirs}, 2) if ours and theirs else ():
                        seen["antonyms", pair[0], pair[1]] |= entity == its_entity
                elif table := _kind_of_pair(anaphor, other):
                    seen[table, label(anaphor), label(other)] |= entity == its_entity
        for (table, first, second), corefer in seen.items():
            self._note(table, (first, second), corefer != (table == "antonyms"))

    def _count_extras(self, found: list[Markable], marked: list[Markable]) -> None:
        """What the rules take for a mention and the corpus does not: idioms, and parts of names."""
        if 2 * len(marked) < len(found):
            return  # a corpus without singletons cannot tell
        heads = {markable.head.index for markable in marked}
        for markable in found:
            is_extra, outer = markable.head.index not in heads, markable.outer
            if " " in (key := idiom_key(markable)):
                self._note("idioms", (key, _YES), is_extra)
            is_part = (
                outer and outer.name and markable.name and markable.head.relation != "compound"
            )
            if outer and is_part and len(outer.words) <= _LONGEST and outer.coordinated == "no":
                self._note("atomic", (outer.string, _YES), is_extra)

    def tables(self) -> Lexicon:
        lexicon: Lexicon = {name: defaultdict(dict) for name in TABLES}
        for name, counts in self._counts.items():
            (least, share), totals = _LIMITS[name], Counter[str]()
            for (key, _), count in counts.items():
                totals[key] += count
            for (key, value), count in counts.items():
                seen = count if name in _PAIRS else totals[key]
                enough = seen >= least and count >= share * (seen + self._against[name][key, value])
                enough &= value != ANY_NAME or count >= _NAMES
                if enough and _is_plain(key) and _is_plain(value):
                    lexicon[name][key][value] = count
        return lexicon


def _is_plain(text: str) -> bool:
    """Numbers, addresses and long strings would never be met again."""
    return text.isprintable() and text[:1].isalpha() and len(text) <= 50 and ":/" not in text


def _is_full(markable: Markable) -> bool:
    return markable.head.upos in ("NOUN", "PROPN") and markable.coordinated == "no"


def _adjective(markable: Markable) -> str:
    adjective = markable.head.child("amod")
    return adjective.lemma if adjective else ""


def _kind_of_pair(anaphor: Markable, other: Markable) -> TableName | None:
    if not anaphor.name:
        return "isa" if anaphor.definite == "yes" or not anaphor.head.child("det") else None
    short = {key for key, _ in acronyms(anaphor)}.intersection(key for key, _ in acronyms(other))
    return "metonyms" if other.name and not short and not {*anaphor.name} & {*other.name} else None


def _types(document: Document) -> list[str]:
    """Each entity's type. A label that is narrower than one of ours becomes its subclass."""
    ours = default_scheme()
    theirs = guess_scheme(document, ours)
    found = []
    for entity in document.entities:
        own = entity.type or ""
        shared = translate_value("type", own, theirs, ours) if own else None
        found.append(f"{shared}/{own}" if shared and shared != own else own)
    return found


def _facts(
    members: list[Markable], type: str, language: Language
) -> Iterator[tuple[TableName, str, str]]:
    """What one entity says about the words of its mentions."""
    full = list(filter(_is_full, members))
    nouns = Counter(m.head.lemma for m in full if not m.name)
    # The noun that a named thing is called by is its subclass: Paris is a city.
    named = f"{type}/{nouns.most_common(1)[0][0]}" if nouns and "/" not in type else type
    for member in full if type else ():
        lemma = member.head.lemma
        if member.name and len(member.words) <= _LONGEST:
            yield "names", member.string, named
        if member.name:
            yield "governors", governor_key(member.head, OF_NAMES), type.split("/")[0]
            yield from (("modifiers", clue, type) for clue in clues(member))
        else:
            yield "heads", lemma, type
            yield from (("suffixes", lemma[-n:], type) for n in SUFFIX_SIZES if len(lemma) > n)
    for member in members if type else ():
        yield "governors", governor_key(member.head), type.split("/")[0]
    classes = {m.head.pronoun for m in members} & {"he", "she"}
    if len(classes) == 1 and language.natural_gender:
        gender = "masc" if "he" in classes else "fem"
        yield from (("genders", member.name[0], gender) for member in full if member.name)


def _genitives(nodes: Sequence[Node]) -> Iterator[tuple[str, str]]:
    for node in nodes:
        bare = node.relation == "nmod" and "Case=Gen" in node.feats and not node.child("case")
        if bare and node.upos in ("NOUN", "PROPN") and node.parent and node.parent.upos == "NOUN":
            yield from ((node.parent.lemma, key) for key in anchor_keys(node))
