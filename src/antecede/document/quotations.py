"""Direct speech, with its speaker and addressee."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from antecede.document.annotation import Entity, Mention
from antecede.document.words import Span

if TYPE_CHECKING:
    from antecede.document.document import Document


@dataclass(slots=True)
class Quotation:
    """The characters from `start` up to `end`, without the enclosing quotation marks.

    The participants are stored as mentions, so that they follow every change to the entities.
    """

    document: Document = field(repr=False)
    start: int
    end: int
    speaker_mention: Mention | None = None
    addressee_mention: Mention | None = None
    confidence: float | None = None
    """The probability that the speaker is correct."""

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def text(self) -> str:
        return self.document.text[self.start : self.end]

    @property
    def speaker(self) -> Entity | None:
        return self.speaker_mention.entity_object if self.speaker_mention else None

    @property
    def addressee(self) -> Entity | None:
        return self.addressee_mention.entity_object if self.addressee_mention else None

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Quotation({self.text!r}, speaker={self.speaker and self.speaker.name!r})"


def find_nearest_mention(mentions: Sequence[Mention], offset: int) -> Mention | None:
    """Return the last of `mentions` that starts before `offset`, or else the first one."""
    index = bisect_left(mentions, offset, key=lambda mention: mention.start)
    return mentions[max(index - 1, 0)] if mentions else None


def retarget_quotations(document: Document, clustered: Collection[Mention]) -> list[Quotation]:
    """Return the quotations, with each participant outside `clustered` replaced or cleared.

    The replacement is a mention of the same entity, so `Mention.entity` must not be renumbered yet.
    """
    survivors: dict[int | None, list[Mention]] = defaultdict(list)
    for mention in document.mentions:
        if mention.entity is not None and mention in clustered:
            survivors[mention.entity].append(mention)

    def retarget_mention(mention: Mention | None) -> Mention | None:
        if mention is None or mention in clustered:
            return mention
        return find_nearest_mention(survivors[mention.entity], mention.start)

    quotations = []
    for quotation in document.quotations:
        speaker = retarget_mention(quotation.speaker_mention)
        addressee = retarget_mention(quotation.addressee_mention)
        if speaker is not quotation.speaker_mention or addressee is not quotation.addressee_mention:
            confidence = quotation.confidence if speaker else None
            quotation = replace(
                quotation,
                speaker_mention=speaker,
                addressee_mention=addressee,
                confidence=confidence,
            )
        quotations.append(quotation)
    return sorted(quotations, key=lambda quotation: (quotation.start, -quotation.end))
