"""Mentions, entities and links."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field
from itertools import chain
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from msgspec import Struct

from antecede.document.blocks import get_page
from antecede.document.names import find_defined_alias, list_names
from antecede.document.words import ROOT, Span, runs_of

if TYPE_CHECKING:
    from antecede.document.document import Document

Origin = tuple[str, int]
"""The file and line that something was read from, for messages. It is not stored."""
MentionForm = Literal["nominal", "clitic", "zero", "verbal", "segment"]
LinkKind = Literal[
    "bridging", "near-identity", "split", "deixis", "sense", "ellipsis", "connective"
]


@dataclass(slots=True, eq=False, repr=False)
class Mention:
    """A set of words, given as ascending indices into the document's words.

    `Document.annotate` sets `id` and `entity`, which are positions in the document's lists.
    """

    document: Document
    words: tuple[int, ...]
    head: int
    form: MentionForm = "nominal"
    minimal: tuple[int, ...] | None = None
    non_referring: str | None = None
    """Why it refers to nothing: expletive, predicate, quantifier, coordination, idiom, ..."""
    attributes: dict[str, str] = field(default_factory=dict)
    antecedent: Mention | None = None
    confidence: float | None = None
    """That it belongs with its antecedent or, without one, that it is a new entity."""
    alternative: Reading | None = None
    extra: dict[str, Any] = field(default_factory=dict)
    head_stated: bool = True
    """False where the source names no head, and it was taken from the tree or guessed."""
    origin: Origin | None = None
    id: int = -1
    entity: int | None = None

    @property
    def runs(self) -> list[tuple[int, int]]:
        """The first and last word of each unbroken part."""
        if self.words[-1] - self.words[0] + 1 == len(self.words):
            return [(self.words[0], self.words[-1])]
        return runs_of(self.words)

    @property
    def sentence(self) -> int:
        """The number of its head's sentence, from 0."""
        return bisect_right(self.document.sentences, self.head, key=lambda s: s.start) - 1

    @property
    def head_span(self) -> Span:
        """The head's characters. An empty node stands on its governor, or else on a neighbour."""
        words = self.document.words
        word = words[self.head]
        if word.empty:
            governor = [] if word.head is None or word.head == ROOT else [word.head]
            near = chain(governor, range(self.head, -1, -1), range(self.head, len(words)))
            word = next((words[index] for index in near if not words[index].empty), word)
        return word.start, word.end

    @property
    def spans(self) -> list[Span]:
        """The characters of each written part."""
        words = self.document.words
        spans: list[Span] = []
        previous = -1
        for first, last in self.runs:
            written = [word for word in words[first : last + 1] if not word.empty]
            if not written:
                continue
            start = written[0].start
            if spans and all(words[i].empty for i in range(previous + 1, first)):
                start = spans.pop()[0]
            spans.append((start, written[-1].end))
            previous = last
        return spans or [self.head_span]

    @property
    def start(self) -> int:
        """The offset of the first character in the document's text."""
        return self.spans[0][0]

    @property
    def end(self) -> int:
        """The offset after the last character in the document's text."""
        return self.spans[-1][1]

    @property
    def page(self) -> int | None:
        """The page on which it starts, from 1, if the source has pages."""
        return get_page(self.document.blocks, self.start)

    @property
    def entity_object(self) -> Entity | None:
        """The `Entity` whose id is `entity`."""
        return None if self.entity is None else self.document.entities[self.entity]

    @property
    def text(self) -> str:
        return " … ".join(self.document.text[start:end] for start, end in self.spans)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Mention({self.text!r}, spans={self.spans}, entity={self.entity})"


@dataclass(slots=True)
class Reading:
    """The second reading of an ambiguous mention."""

    antecedents: list[Mention] = field(default_factory=list)
    non_referring: str | None = None
    attributes: dict[str, str] = field(default_factory=dict)
    confidence: float | None = None


class KnownEntity(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """An entity that the user knows in advance. `id` is its key in the user's own data."""

    name: str
    aliases: tuple[str, ...] = ()
    type: str | None = None
    id: str | None = None


class EntityNames(NamedTuple):
    name: str
    aliases: list[str]
    is_named: bool


@dataclass(slots=True, eq=False, repr=False)
class Entity:
    """Mentions with the same referent, in text order."""

    mentions: list[Mention]
    label: str | None = None
    """What the file that it came from calls it."""
    extra: dict[str, Any] = field(default_factory=dict)
    id: int = -1
    known: KnownEntity | None = None
    """The user's entry that it matches."""

    @property
    def type(self) -> str | None:
        """The known entity's type, or else the most frequent semantic type among the mentions."""
        if self.known and self.known.type:
            return self.known.type
        types = Counter(m.attributes["type"] for m in self.mentions if "type" in m.attributes)
        return types.most_common(1)[0][0] if types else None

    @property
    def proper_name(self) -> str | None:
        """The fullest proper name, without articles, titles or clauses; None if there is none."""
        return self.known.name if self.known else list_names(self.mentions)[0]

    @property
    def is_named(self) -> bool:
        return self.proper_name is not None

    @property
    def name(self) -> str:
        """The proper name or, without one, the text of the first short mention headed by a noun."""
        return self.proper_name or self._describe()

    @property
    def aliases(self) -> list[str]:
        """The other proper names, acronyms and defined terms that the text uses for it."""
        return self._list_names()[1]

    def compute_names(self) -> EntityNames:
        """Return `name`, `aliases` and `is_named` from one pass over the mentions."""
        name, aliases = self._list_names()
        return EntityNames(name or self._describe(), aliases, name is not None)

    def _list_names(self) -> tuple[str | None, list[str]]:
        name, aliases = list_names(self.mentions)
        if not (known := self.known):
            return name, aliases
        return known.name, [alias for alias in (name, *aliases) if alias and alias != known.name]

    def _describe(self) -> str:
        words = self.mentions[0].document.words
        order = {"PROPN": 1, "NOUN": 1, "PRON": 3}
        mentions = (m for m in self.mentions if m is self.mentions[0] or not find_defined_alias(m))
        best = min(
            mentions, key=lambda m: (order.get(words[m.head].upos or "", 2), len(m.words) > 6)
        )
        return " ".join(best.text.split())

    @property
    def confidence(self) -> float | None:
        """The mean confidence of the mentions that have one."""
        values = [m.confidence for m in self.mentions if m.confidence is not None]
        return round(sum(values) / len(values), 3) if values else None

    def __repr__(self) -> str:
        return f"Entity({[mention.text for mention in self.mentions]})"


@dataclass(slots=True)
class Link:
    """Anaphora other than identity. A connective's `host` is its second argument."""

    kind: LinkKind
    anaphor: Mention
    antecedents: list[Mention]
    relations: list[str] = field(default_factory=list)
    confidence: float | None = None
    host: Mention | None = None
    extra: dict[str, Any] = field(default_factory=dict)
    origin: Origin | None = None
