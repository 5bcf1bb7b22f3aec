"""Compare the annotators' layers with each other and with the gold layer."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from antecede.document import Link, Mention, Scheme
from antecede.document.editing import ENTITY_LINKS
from antecede.formats.wording import reading_facts
from antecede.workbench.adjudication.alignment import MentionGroup, align_mentions
from antecede.workbench.operations.context import COMMENT, EditContext
from antecede.workbench.storage.editable import EditableDocument
from antecede.workbench.storage.exporting import drop_suggestions
from antecede.workbench.storage.rows import GOLD, MentionRow, Rows, VerdictRow, filter_rows
from antecede.workbench.storage.store import Layer

Field = tuple[str, str]
"""A compared aspect of a mention: its category (`field`, `attribute` or `link`) and its name."""
MENTION, ANTECEDENT = ("field", "mention"), ("field", "antecedent")
SECOND_READING = "field", "second reading"
SCALAR_FIELDS = {"non-referring": "non_referring", "form": "form", "minimal span": "minimal"}


class Disagreement(NamedTuple):
    group: MentionGroup
    field: Field
    answers: list[list[str]]
    """The annotators who give each value, the most frequent value first."""

    @property
    def key(self) -> str:
        return f"v{self.group.id} {' '.join(self.field)}"

    @property
    def is_agreed_mention(self) -> bool:
        """Whether all annotators have the mention and only the gold layer lacks it."""
        return self.field == MENTION and not self.group.gold and not self.answers[1:]


class AnnotatorLayers:
    """The aligned layers of one document, without their unconfirmed suggestions."""

    def __init__(
        self, gold: Layer, layers: Sequence[Layer], scheme: Scheme, initial_rows: Rows | None = None
    ) -> None:
        self._initial_mentions = filter_rows(MentionRow, initial_rows or {})
        self.context, self.annotators = EditContext(gold, scheme), [layer.name for layer in layers]
        self.layers = {layer.name: EditableDocument(gold.text, layer.rows) for layer in layers}
        for editable in self.layers.values():
            drop_suggestions(editable)
        self.layers[GOLD] = self.context
        self.group_by_mention = align_mentions(self.layers)
        groups = dict.fromkeys(self.group_by_mention.values())
        compared = (group for group in groups if group.by_annotator and group.kind != "end")
        self.groups = sorted(compared, key=lambda g: (g.first.words[0], -g.first.words[-1]))
        self.resolved_keys = set(filter_rows(VerdictRow, gold.rows))
        self.refresh_indexes()

    def refresh_indexes(self) -> None:
        """Rebuild the lookup tables after the gold layer has changed."""
        self._links_by_anaphor: dict[Mention, list[Link]] = defaultdict(list)
        for link in (link for layer in self.layers.values() for link in layer.document.links):
            self._links_by_anaphor[link.anaphor].append(link)
        gold = self.context.document
        self.gold_entities = {m: entity for entity in gold.entities for m in entity.mentions}
        present = set(gold.mentions)
        for group in self.group_by_mention.values():
            group.gold = group.gold if group.gold in present else None

    def list_compared_fields(
        self, group: MentionGroup, references_only: bool = False
    ) -> list[Field]:
        mentions = [*group.by_annotator.values(), *filter(None, [group.gold])]
        links = (link for m in mentions for link in self._links_by_anaphor.get(m, ()))
        link_fields = dict.fromkeys(("link", link.kind) for link in links)
        references: list[Field] = [ANTECEDENT, *link_fields, SECOND_READING]
        if references_only:
            return references
        names = dict.fromkeys(name for m in mentions for name in m.attributes if name != COMMENT)
        scalars = (("field", name) for name in SCALAR_FIELDS)
        return [*scalars, *references, *(("attribute", name) for name in names)]

    def find_antecedent(self, mention: Mention) -> Mention | None:
        """Return the nearest earlier mention of the same entity that the gold layer has."""
        if mention.entity is None:
            return None
        chain = mention.document.entities[mention.entity].mentions
        position = bisect_left(chain, mention.id, key=attrgetter("id"))
        earlier = (chain[index] for index in reversed(range(position)))
        in_gold = (m for m in earlier if self.group_by_mention[m].gold in self.gold_entities)
        target = mention.antecedent  # a plural may point to a coordination, which has no entity
        return next(in_gold, None) or (target if target and target.entity is None else None)

    def _identify_referent(self, mention: Mention | None, by_entity: bool = True) -> Hashable:
        group = mention and self.group_by_mention[mention]
        if group and group.gold and by_entity:
            return self.gold_entities.get(group.gold, group)
        return group

    def get_value(self, mention: Mention | None, field: Field) -> Hashable:
        """Return the value of `field` in a form that is comparable across layers."""
        category, name = field
        identify = self._identify_referent
        if mention is None or field == MENTION:
            return mention and mention.words
        if category == "attribute":
            return mention.attributes.get(name)
        if category == "link":
            return frozenset(
                (
                    frozenset(identify(m, name in ENTITY_LINKS) for m in link.antecedents),
                    frozenset(link.relations),
                    identify(link.host, False),
                )
                for link in self.get_links(mention, name)
            )
        if field == SECOND_READING:
            reading = mention.alternative
            return reading and frozenset(
                [*map(identify, reading.antecedents), *reading_facts(reading)]
            )
        if field == ANTECEDENT:
            return identify(self.find_antecedent(mention))
        value: Hashable = getattr(mention, SCALAR_FIELDS[name])
        return value

    def get_source_comment(self, mention: Mention) -> str | None:
        """Return the comment that `mention` had in the imported file, if it still has it."""
        row = self._initial_mentions.get(self.context.get_key(mention))
        comment = mention.attributes.get(COMMENT)
        return comment if row and row.attributes.get(COMMENT) == comment else None

    def get_links(self, anaphor: Mention, kind: str) -> list[Link]:
        return [link for link in self._links_by_anaphor.get(anaphor, ()) if link.kind == kind]

    def get_targets(self, mention: Mention, field: Field) -> list[Mention]:
        """Return the mentions that `field` of `mention` refers to."""
        if field[0] == "link":
            links = self.get_links(mention, field[1])
            return [end for link in links for end in (*link.antecedents, link.host) if end]
        if field == ANTECEDENT:
            return list(filter(None, [self.find_antecedent(mention)]))
        reading = mention.alternative
        return reading.antecedents if field == SECOND_READING and reading else []

    def can_accept(self, group: MentionGroup, field: Field) -> bool:
        """Whether all who have the mention agree on `field`, and gold has its targets."""
        targets = (self.group_by_mention[end] for end in self.get_targets(group.first, field))
        has_targets = all(target.gold or target.kind == "end" for target in targets)
        return has_targets and len(self.group_annotators(group, field)) == 1

    def group_annotators(self, group: MentionGroup, field: Field) -> dict[Hashable, list[str]]:
        by_value = defaultdict(list)
        for name in self.annotators if field == MENTION else group.by_annotator:
            by_value[self.get_value(group.by_annotator.get(name), field)].append(name)
        return by_value

    def iter_disagreements(self, references_only: bool = False) -> Iterator[Disagreement]:
        """Yield the unresolved fields on which the annotators differ from each other or gold."""
        for group in self.groups:
            fields = self.list_compared_fields(group, references_only) if group.gold else []
            for field in MENTION, *fields:
                by_value = self.group_annotators(group, field)
                if len(by_value) > 1 or self.get_value(group.gold, field) not in by_value:
                    answers = sorted(by_value.values(), key=len, reverse=True)
                    disagreement = Disagreement(group, field, answers)
                    if disagreement.key not in self.resolved_keys:
                        yield disagreement
