"""The arguments of a feature function: phrases, and the parsed document around them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from antecede.baselines.features.noun_classes import get_noun_class
from antecede.document import Document, Mention, Word
from antecede.document.grammar import Grammar
from antecede.languages import Language

_PLACEHOLDER_WORD = Word("-", 0, 0, "-", "-", "-", deprel="-")
_QUOTES = frozenset(('"', "“", "”", "„", "«", "»", "``", "''"))
_SPEECH_PARTICIPANTS = frozenset(("per1", "per2"))


@dataclass(eq=False)
class FeatureContext:
    document: Document
    language: Language
    given_mentions: list[Mention] | None = None
    """The mentions to link, or None to extract them from the trees."""
    key: Document | None = None
    """The gold annotation of the same words, available only in an experiment."""
    clusters: Mapping[str, int] = field(default_factory=dict)
    anaphors: list[Phrase] = field(default_factory=list)
    cache: dict[object, Any] = field(default_factory=dict)
    """Values that a task or a feature computes once per document."""

    def __post_init__(self) -> None:
        self.words = self.document.words
        self.tree = Grammar(self.words)
        self.forms = [word.form.lower() for word in self.words]
        self.lemmas = [(word.lemma or word.form).lower() for word in self.words]
        self.sentence_indices = [0] * len(self.words)
        for index, sentence in enumerate(self.document.sentences):
            length = sentence.end - sentence.start
            self.sentence_indices[sentence.start : sentence.end] = [index] * length

    def get_word(self, index: int | None) -> Word:
        """Return the word at `index` or, for None, a placeholder whose fields are "-"."""
        return _PLACEHOLDER_WORD if index is None else self.words[index]

    def get_neighbor(self, index: int, offset: int) -> Word:
        """Return the overt word `offset` words away, or a placeholder outside the sentence."""
        sentence, step = (
            self.document.sentences[self.sentence_indices[index]],
            1 if offset > 0 else -1,
        )
        while offset:
            index += step
            if not sentence.start <= index < sentence.end:
                return _PLACEHOLDER_WORD
            offset -= 0 if self.words[index].empty else step
        return self.words[index]

    def get_preceding_indices(self, index: int, sentence_count: int, max_words: int = 300) -> range:
        """Return word indices, nearest first, in this and `sentence_count` earlier sentences."""
        start = self.document.sentences[max(self.sentence_indices[index] - sentence_count, 0)].start
        return range(index - 1, max(start, index - max_words) - 1, -1)

    @cached_property
    def quoted(self) -> list[bool]:
        inside = False
        return [inside := inside != (form in _QUOTES) for form in self.forms]

    @cached_property
    def gold_by_head(self) -> dict[int, Mention]:
        """The key's shortest mention for each head index."""
        mentions = [m for m in (self.key.mentions if self.key else ()) if m.entity is not None]
        return {m.head: m for m in sorted(mentions, key=lambda m: -len(m.words))}


@dataclass(eq=False)
class Phrase:
    """An anaphor or a candidate. `words` and `head` are word indices into `text`."""

    text: FeatureContext
    words: Sequence[int]
    head: int
    index: int = 0
    """Its index in the list of potential anaphors or of candidates that it belongs to."""
    previous: Phrase | None = None
    """The selection of the previous step, if the candidates depend on it."""

    def __post_init__(self) -> None:
        text, head = self.text, self.head
        self.word, self.form, self.lemma = text.words[head], text.forms[head], text.lemmas[head]
        self.sentence = text.sentence_indices[head]

    def children(self, *relations: str) -> list[int]:
        return self.text.tree.children(self.head, *relations)

    @cached_property
    def parent(self) -> int | None:
        return self.text.tree.parent(self.head)

    @cached_property
    def relation(self) -> str:
        return self.text.tree.relation(self.head)

    @cached_property
    def kind(self) -> str:
        """One of "pronoun", "name" and "noun"."""
        if self.word.upos in ("PRON", "DET") or self.word.empty:
            return "pronoun"
        return "name" if self.word.upos == "PROPN" else "noun"

    @cached_property
    def content(self) -> list[int]:
        """The word indices, excluding determiners, adpositions, particles and punctuation."""
        words, excluded_tags = self.text.words, ("DET", "ADP", "PART", "PUNCT")
        return [i for i in self.words if i == self.head or words[i].upos not in excluded_tags]

    @cached_property
    def string(self) -> str:
        return " ".join(self.text.forms[i] for i in self.content)

    @cached_property
    def lemma_string(self) -> str:
        return " ".join(self.text.lemmas[i] for i in self.content)

    @cached_property
    def trigrams(self) -> frozenset[str]:
        padded = f" {self.string} "
        return frozenset(padded[i : i + 3] for i in range(len(padded) - 2))

    @cached_property
    def name(self) -> list[str]:
        """The lemmas of a proper name, without titles and company suffixes; else empty."""
        if self.kind != "name":
            return []
        language = self.text.language
        parts = sorted([self.head, *self.children("flat", "compound", "amod")])
        lemmas = (self.text.lemmas[i].rstrip(".") for i in parts)
        return [
            w for w in lemmas if w not in language.titles and w not in language.company_suffixes
        ]

    @cached_property
    def agreement(self) -> dict[str, str]:
        """Person, gender and number: from the language pack for a pronoun, else from the tags."""
        tags = dict(tag.partition("=")[::2] for tag in (self.word.feats or "").lower().split("|"))
        # A possessive determiner's tags agree with the possessed noun.
        features = {
            n: tags[n] for n in ("gender", "number") if n in tags and self.word.upos != "DET"
        }
        if self.kind == "pronoun":
            return features | self.text.language.features_of(self.form)
        is_coordination = any(i in self.words for i in self.children("conj"))
        return features | {"person": "per3"} | ({"number": "plur"} if is_coordination else {})

    @cached_property
    def semantic_class(self) -> str | None:
        """One of person, organization, place, time and thing, or None if unknown."""
        language, agreement = self.text.language, self.agreement
        if agreement.get("person") in _SPEECH_PARTICIPANTS:
            return "person"
        if self.kind == "pronoun":
            if not language.natural_gender or agreement.get("number") != "sing":
                return None
            return "person" if agreement.get("gender") in ("masc", "fem") else "thing"
        parts = {self.text.forms[i].rstrip(".") for i in (self.head, *self.children())}
        if parts & language.titles or self.text.tree.has(self.head, "Animacy=Anim"):
            return "person"
        if parts & language.company_suffixes:
            return "organization"
        if self.kind == "name" and self.children("flat") and language.natural_gender:
            return "person"
        return get_noun_class(self.lemma) if language.code == "en" else None
