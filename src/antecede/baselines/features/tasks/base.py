"""A task is a sequence of steps: anaphor detection, then one or more candidate selections."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import prod
from typing import Annotated, ClassVar, Literal, NamedTuple

from msgspec import Meta, Struct

from antecede.baselines.features.context import FeatureContext, Phrase
from antecede.document import Entity, Link, LinkKind

Hypothesis = tuple[Phrase, ...]
"""An anaphor, followed by the candidate that each later step has selected so far."""
Annotation = tuple[list[Entity], list[Link]]
_Limit = Annotated[int, Meta(ge=0, le=10_000)]


class CandidateLimits(Struct, forbid_unknown_fields=True, frozen=True):
    mentions: _Limit = 30
    """Identity: the number of nearest preceding mentions."""
    same_head: _Limit = 5
    """Identity: the number of older mentions that share the head or a word of the name."""
    sentences: _Limit = 3
    """The other tasks: the number of preceding sentences."""


class Decision(NamedTuple):
    hypothesis: Hypothesis
    confidence: float
    explanation: str | None

    @property
    def extra(self) -> dict[str, str]:
        return {"explanation": self.explanation} if self.explanation else {}


@dataclass
class Task(ABC):
    limits: CandidateLimits
    name: ClassVar[Literal["identity"] | LinkKind]
    steps: ClassVar[tuple[str, ...]]

    @abstractmethod
    def find_anaphors(self, context: FeatureContext) -> list[Phrase]:
        """Return the potential anaphors, in text order."""

    @abstractmethod
    def list_candidates(self, hypothesis: Hypothesis) -> list[Phrase]:
        """Return the candidates for the next step, nearest first."""

    @abstractmethod
    def grade_last_step(self, hypothesis: Hypothesis) -> float:
        """Return the credit, from 0 to 1, that the key gives to the last step."""

    @abstractmethod
    def build_annotation(
        self, context: FeatureContext, decisions: Iterable[Decision]
    ) -> Annotation: ...

    def grade_hypothesis(self, hypothesis: Hypothesis) -> float:
        return prod(self.grade_last_step(hypothesis[: i + 1]) for i in range(len(hypothesis)))

    def expand_hypothesis(self, hypothesis: Hypothesis, step_count: int) -> list[Hypothesis]:
        """Return every extension of `hypothesis` to `step_count` steps."""
        hypotheses = [hypothesis]
        for _ in range(step_count - len(hypothesis)):
            hypotheses = [(*h, phrase) for h in hypotheses for phrase in self.list_candidates(h)]
        return hypotheses


class LinkTask(Task):
    """A task that produces links rather than entities."""

    def get_anaphor_id(self, words: Sequence[int], head: int) -> object:
        """Return the value by which a predicted anaphor is matched to the key's."""
        return head

    def get_gold_link(self, anaphor: Phrase) -> Link | None:
        context, get_id = anaphor.text, self.get_anaphor_id
        if self.name not in context.cache:
            context.cache[self.name] = {
                get_id(link.anaphor.words, link.anaphor.head): link
                for link in (context.key.links if context.key else ())
                if link.kind == self.name
            }
        link: Link | None = context.cache[self.name].get(get_id(anaphor.words, anaphor.head))
        return link

    def grade_last_step(self, hypothesis: Hypothesis) -> float:
        """Give 1 for the head of a gold phrase, and 0.5 for any other word in it."""
        if (link := self.get_gold_link(hypothesis[0])) is None or len(hypothesis) == 1:
            return float(link is not None)
        gold = [link.host] if self.steps[len(hypothesis) - 1] == "host" else link.antecedents
        head = hypothesis[-1].head
        return max((1 if m.head == head else 0.5 * (head in m.words) for m in gold if m), default=0)

    @abstractmethod
    def build_link(self, hypothesis: Hypothesis) -> Link | None: ...

    def build_annotation(
        self, context: FeatureContext, decisions: Iterable[Decision]
    ) -> Annotation:
        links = []
        for decision in decisions:
            if link := self.build_link(decision.hypothesis):
                link.confidence, link.extra = decision.confidence, {**decision.extra}
                links.append(link)
        return [Entity([mention]) for mention in context.given_mentions or ()], links
