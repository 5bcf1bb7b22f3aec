"""Summarise a narrative: its characters, where each appears, and who speaks with whom."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from antecede.document import Document, Entity, Quotation

BIN_COUNT = 60
_MAX_CHARACTERS = 40
_MAX_PAIRS = 30
_MIN_WORDS_WITHOUT_QUOTATIONS = 5000


@dataclass
class CastMember:
    entity: Entity
    quotation_count: int
    bar_heights: list[float]
    """For each of `BIN_COUNT` equal parts of the text, from 0 to 1."""
    first_mention_ids: list[int]
    """The mention to scroll to for each of those parts."""


@dataclass
class SpeakerPair:
    first: Entity
    second: Entity
    quotation_ids: list[int]


def list_cast(document: Document) -> list[CastMember]:
    """Return the speakers and the named persons, the most often mentioned first."""
    counts = Counter(quotation.speaker for quotation in document.quotations if quotation.speaker)
    if not counts and len(document.words) < _MIN_WORDS_WITHOUT_QUOTATIONS:
        return []
    cast = []
    for entity in sorted(document.entities, key=lambda entity: -len(entity.mentions)):
        if counts[entity] or (entity.mentions[1:] and entity.type == "person" and entity.is_named):
            bins = Counter(m.start * BIN_COUNT // len(document.text) for m in entity.mentions)
            peak = max(bins.values())
            heights = [round((bins[index] / peak) ** 0.5, 2) for index in range(BIN_COUNT)]
            indices = accumulate((bins[index] for index in range(BIN_COUNT - 1)), initial=0)
            ids = [entity.mentions[min(index, len(entity.mentions) - 1)].id for index in indices]
            cast.append(CastMember(entity, counts[entity], heights, ids))
            if len(cast) == _MAX_CHARACTERS:
                break
    return cast


def list_speaker_pairs(document: Document) -> list[SpeakerPair]:
    """Return the pairs that exchange the most quotations, in either direction."""
    exchanges: dict[tuple[int, int], list[int]] = defaultdict(list)
    for index, quotation in enumerate(document.quotations):
        speaker, addressee = quotation.speaker, quotation.addressee
        if speaker and addressee and speaker is not addressee:
            exchanges[min(speaker.id, addressee.id), max(speaker.id, addressee.id)].append(index)
    ranked = sorted(exchanges.items(), key=lambda item: -len(item[1]))[:_MAX_PAIRS]
    entities = document.entities
    return [SpeakerPair(entities[first], entities[second], ids) for (first, second), ids in ranked]


def iter_labelled_quotations(document: Document) -> Iterator[tuple[int, Quotation]]:
    """Yield the quotations that start a turn: not those that resume one after *she said*."""
    previous = None
    for index, quotation in enumerate(document.quotations):
        gap = document.text[previous.end : quotation.start] if previous else ""
        if not (previous and previous.speaker is quotation.speaker and 0 < len(gap) < 80):
            yield index, quotation
        previous = quotation
