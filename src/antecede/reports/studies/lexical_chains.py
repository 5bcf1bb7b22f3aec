"""Lexical chains: nouns that are tied by repetition or by a wordnet relation."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from antecede.document.grammar import phrases
from antecede.languages.detection import language_name
from antecede.languages.wordnet import (
    ANTONYM,
    HOLONYM,
    HYPERNYM,
    INSTANCE_HYPERNYM,
    Wordnet,
    find_installed_wordnet,
)
from antecede.reports.study_document import StudyDocument

MAX_TIE_DISTANCE = 100
"""In words. It limits the tie by which a new lemma joins a chain; repetition has no limit."""
# A noun has the relation to an earlier noun if its first set intersects the earlier one's second.
RELATIONS = {
    "synonym": ("synset", "synset"),
    "antonym": ("antonyms", "synset"),
    "hypernym": ("synset", "ancestors"),
    "hyponym": ("ancestors", "synset"),
    "holonym": ("synset", "holonyms"),
    "meronym": ("holonyms", "synset"),
    "type": ("synset", "types"),
    "instance": ("types", "synset"),
    "co-hyponym": ("hypernyms", "hypernyms"),
    "co-meronym": ("holonyms", "holonyms"),
    "co-instance": ("types", "types"),
}
_Neighborhood = dict[str, frozenset[Hashable]]
"""The sets of synsets that `RELATIONS` names."""


class Noun(NamedTuple):
    first: int
    last: int
    lemma: str
    is_name: bool


class Tie(NamedTuple):
    noun: Noun
    earlier: Noun
    relation: str


class LexicalChainer:
    def __init__(self, wordnet: Wordnet | None) -> None:
        self._get_synsets = cache(wordnet.get_synsets) if wordnet else lambda lemma: ()
        self._get_related = cache(wordnet.get_related) if wordnet else lambda synset, relations: ()
        self._get_neighborhood = cache(self._build_neighborhood)

    def _build_neighborhood(self, lemma: str, is_name: bool) -> _Neighborhood:
        """Use the most frequent synset that is an instance if `is_name`, and not one otherwise."""

        def follow_relations(synsets: list[Hashable], relations: Sequence[str]) -> list[Hashable]:
            return [target for s in synsets for target in self._get_related(s, relations)]

        for synset in self._get_synsets(lemma):
            if bool(types := follow_relations([synset], INSTANCE_HYPERNYM)) != is_name:
                continue
            hypernyms = follow_relations([synset], HYPERNYM)
            neighbors = {
                "synset": [synset],
                "antonyms": follow_relations([synset], ANTONYM),
                "hypernyms": hypernyms,
                "ancestors": hypernyms + follow_relations(hypernyms, HYPERNYM),
                "holonyms": follow_relations([synset], HOLONYM),
                "types": types,
            }
            return {name: frozenset(synsets) for name, synsets in neighbors.items()}
        return {}

    def _find_relation(self, noun: Noun, earlier: Noun) -> str | None:
        if noun.lemma == earlier.lemma:
            return "repetition"
        first, second = (self._get_neighborhood(n.lemma, n.is_name) for n in (noun, earlier))
        relations = (name for name, (a, b) in RELATIONS.items() if first[a] & second[b])
        return next(relations, None) if first and second else None

    def _iter_nouns(self, document: StudyDocument) -> Iterator[Noun]:
        """Merge multiword names, and compounds that the wordnet lists, into single nouns."""
        tags = [w.upos for w in document.words] if document.is_tagged else _guess_tags(document)
        for sentence in document.sentences:
            nouns: list[Noun] = []
            for index in range(sentence.start, sentence.end):
                if tags[index] not in ("NOUN", "PROPN") or document.words[index].empty:
                    continue
                noun = Noun(index, index, document.get_lemma(index), tags[index] == "PROPN")
                if nouns and nouns[-1].last == index - 1 and nouns[-1].is_name == noun.is_name:
                    compound = f"{nouns[-1].lemma} {noun.lemma}"
                    if noun.is_name or self._get_synsets(compound):
                        noun = noun._replace(first=nouns.pop().first, lemma=compound)
                nouns.append(noun)
            yield from (noun for noun in nouns if any(map(str.isalpha, noun.lemma)))

    def build_chains(self, document: StudyDocument) -> tuple[list[list[Noun]], list[Tie]]:
        """A new lemma joins the chain of the nearest related noun, and stays in that chain."""
        chains: list[list[Noun]] = []
        ties: list[Tie] = []
        by_lemma: dict[str, tuple[list[Noun], Noun]] = {}  # the chain and the latest occurrence
        latest: dict[tuple[str, Hashable], Noun] = {}  # by neighbourhood set name and synset
        for noun in self._iter_nouns(document):
            neighborhood = self._get_neighborhood(noun.lemma, noun.is_name)
            if noun.lemma in by_lemma:
                chain, earlier = by_lemma[noun.lemma]
            else:
                keys = ((b, s) for a, b in RELATIONS.values() for s in neighborhood.get(a, ()))
                earlier = max((latest[key] for key in keys if key in latest), default=noun)
                in_range = earlier is not noun and noun.first - earlier.last <= MAX_TIE_DISTANCE
                chain = by_lemma[earlier.lemma][0] if in_range else []
            if chain:
                earlier = chain[-1] if self._find_relation(noun, chain[-1]) else earlier
                ties.append(Tie(noun, earlier, self._find_relation(noun, earlier) or ""))
            else:
                chains.append(chain)
            chain.append(noun)
            by_lemma[noun.lemma] = chain, noun
            latest.update(((name, s), noun) for name in neighborhood for s in neighborhood[name])
        return [chain for chain in chains if chain[1:]], ties


def _guess_tags(document: StudyDocument) -> list[str | None]:
    """Tag as NOUN each form that heads a mention or is capitalised inside a sentence."""
    words = document.words
    heads = [document.find_head(m) for m in phrases(document.document) if m.form == "nominal"]
    capitalized = [
        index
        for sentence in document.sentences
        for index in range(sentence.start + 1, sentence.end)
        if words[index].form.istitle() and words[index - 1].form not in '.!?:"„“«'
    ]
    forms = {words[i].form for i in heads + capitalized if not document.is_function_word(i)}
    return ["NOUN" if word.form in forms else None for word in words]


def select_wordnets(
    documents: Sequence[StudyDocument], requested: list[Wordnet] | None
) -> tuple[dict[str, Wordnet], str]:
    """Return the wordnet for each language code, and a note on the selection.

    If `requested` is None, installed wordnets are used, but only if every language has one.
    """
    codes = sorted({document.language.code for document in documents})
    available = filter(None, map(find_installed_wordnet, codes)) if requested is None else requested
    selected = {wordnet.language: wordnet for wordnet in available if wordnet.language in codes}
    used = "; ".join(f"{w.name} for {language_name(code)}" for code, w in selected.items())
    if not (missing := ", ".join(language_name(code) for code in codes if code not in selected)):
        return selected, f"Wordnet: {used}."
    if selected and requested:
        return selected, f"Wordnet: {used}. Without one, {missing} has repetition only."
    scope = " in every language, to keep them comparable" if selected else ""
    return {}, (
        f"There is no wordnet for {missing}, so lexical chains have repetition only{scope}. "
        "Name one with --wordnet."
    )
