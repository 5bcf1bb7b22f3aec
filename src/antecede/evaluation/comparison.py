"""A key document and its response, with their mentions matched."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from antecede.document import Document, Mention, tree_head
from antecede.errors import warn
from antecede.evaluation.alignment import Units, align_words
from antecede.evaluation.matching import Placed, match_mentions, place
from antecede.evaluation.metrics import Overlaps
from antecede.evaluation.settings import Settings


def has_tree(document: Document) -> bool:
    return any(word.head is not None for word in document.words)


@dataclass
class Side:
    document: Document
    placed: dict[Mention, Placed]
    entities: list[list[Mention]]
    """Those that count under the settings."""

    @cached_property
    def owner(self) -> dict[Mention, int]:
        return {mention: number for number, own in enumerate(self.entities) for mention in own}


class Comparison:
    def __init__(self, key: Document, response: Document, settings: Settings) -> None:
        self.settings = settings
        units = align_words(key, response)
        self.units = units
        self.key = self._side(key, response, *units)
        self.response = self._side(response, key, *reversed(units))
        optional = {m for m in self.key.owner if m.attributes.get("status", "").upper() == "OPT"}
        self.matched = self._match(self.key.owner, self.response.owner)
        """The response mention for each key mention, among the entities that count."""
        if missed := optional - self.matched.keys():  # MUC's optional mentions cost no recall
            entities = ([m for m in own if m not in missed] for own in self.key.entities)
            self.key = Side(key, self.key.placed, self._counting(list(entities)))
            self.matched = self._match(self.key.owner, self.response.owner)

    def _counting(self, entities: list[list[Mention]]) -> list[list[Mention]]:
        return [own for own in entities if len(own) > (0 if self.settings.singletons else 1)]

    def _side(self, document: Document, other: Document, units: Units, theirs: Units) -> Side:
        """Where a mention has no head and its document no tree, the other's tree gives it one."""
        borrows = (
            any(not m.head_stated for m in document.mentions)
            and not has_tree(document)
            and has_tree(other)
        )
        there = {unit: index for index, own in enumerate(theirs) for unit in own} if borrows else {}
        # Only CoNLL-U counts an empty node as one of a longer mention's words.
        with_nodes = "conllu" in document.extra and "conllu" in other.extra
        has_nodes = not with_nodes and any(word.empty for word in document.words)
        placed = {}
        for mention in document.mentions:
            head = mention.head
            if borrows and not mention.head_stated:
                words = {there[u]: i for i in mention.words[::-1] for u in units[i] if u in there}
                head = words[tree_head(other.words, sorted(words))] if words else head
            written = [i for i in mention.words if not document.words[i].empty] if has_nodes else ()
            placed[mention] = place(mention, written or mention.words, head, units)
        entities: list[list[Mention]] = []
        seen: dict[object, Mention] = {}
        for entity in document.entities:
            entities.append(own := [])
            for mention in entity.mentions:
                if self.settings.zeros == "none" and placed[mention].is_zero:
                    continue
                # One verb may stand for a zero and several clitics, each of its own entity.
                on_verb = mention.form in ("zero", "clitic") and not placed[mention].is_zero
                first = seen.setdefault((mention.words, on_verb and mention.entity), mention)
                if first is mention:
                    own.append(mention)
                else:
                    policy = (
                        "counts once"
                        if first.entity == mention.entity
                        else "counts in the entity that starts first"
                    )
                    warn(
                        f"{mention.text!r} is a mention twice, and {policy}",
                        *mention.origin or [document.id],
                    )
        return Side(document, placed, self._counting(entities))

    def _match(self, key: Iterable[Mention], response: Iterable[Mention]) -> dict[Mention, Mention]:
        ours, theirs = (
            [self.key.placed[m] for m in key],
            [self.response.placed[m] for m in response],
        )
        pairs = match_mentions(ours, theirs, self.settings).items()
        return {ours[row].mention: theirs[column].mention for row, column in pairs}

    @cached_property
    def all_matched(self) -> dict[Mention, Mention]:
        """The same among all mentions: singletons, segments and non-referring ones too."""
        return self._match(self.key.placed, self.response.placed)

    def overlaps(self) -> Overlaps:
        key, response = self.key, self.response
        shared = Counter((key.owner[a], response.owner[b]) for a, b in self.matched.items())
        return Overlaps([*map(len, key.entities)], [*map(len, response.entities)], shared)
