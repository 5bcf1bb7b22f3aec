"""Copy annotation from the annotators' layers into the gold layer."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from antecede.document import Entity, Link, Mention
from antecede.document.editing import (
    cut_entities,
    mend_antecedents,
    merge_entities,
    remove_mentions,
)
from antecede.workbench.adjudication.alignment import MentionGroup
from antecede.workbench.adjudication.comparison import (
    ANTECEDENT,
    MENTION,
    SCALAR_FIELDS,
    SECOND_READING,
    AnnotatorLayers,
    Disagreement,
    Field,
)
from antecede.workbench.adjudication.quotations import (
    can_copy_quotation,
    copy_quotation,
    iter_quotation_disagreements,
)
from antecede.workbench.operations.context import COMMENT, require
from antecede.workbench.storage.rows import Changes, VerdictRow


class GoldMerger(AnnotatorLayers):
    """An instance computes one edit."""

    def accept_agreed(self) -> Changes:
        """Add each mention that all annotators have, with the fields on which they agree."""
        disagreements = list(self.iter_disagreements())
        with self._accept_unblocked(disagreements):
            self._adopt_groups([item.group for item in disagreements if item.is_agreed_mention])
        for quotation in list(iter_quotation_disagreements(self)):
            if quotation.is_agreed and can_copy_quotation(self, quotation.first):
                copy_quotation(self, quotation, self.annotators[0])
        return self.context.compute_changes()

    def resolve_disagreement(self, key: str, annotator: str | None) -> Changes:
        """Take the value of `annotator` or, if that is None, keep the gold value."""
        for quotation in iter_quotation_disagreements(self):
            if quotation.key == key:
                require(annotator in (None, *self.annotators), f"{annotator} has no layer here")
                if annotator:
                    copy_quotation(self, quotation, annotator)
                return {**self.context.compute_changes(), key: VerdictRow()}
        disagreements = list(self.iter_disagreements())
        matches = [item for item in disagreements if item.key == key]
        require(matches, "the disagreement is resolved already")
        (group, field, answers), context = matches[0], self.context
        self.resolved_keys.add(key)
        if annotator is not None:
            has_answer = any(annotator in names for names in answers)
            require(has_answer, f"{annotator} has no value for {field[1]}")
            with self._accept_unblocked(disagreements):
                if not (source := group.by_annotator.get(annotator)):
                    remove_mentions(context.document, [group.gold] if group.gold else [])
                elif not group.gold:
                    self._adopt_groups([group], annotator)
                else:
                    self._replace_field(group.gold, source, field)
            remove_mentions(context.document, context.find_orphans(context.rows))
        return {**context.compute_changes(), key: VerdictRow()}

    @contextmanager
    def _accept_unblocked(self, disagreements: list[Disagreement]) -> Iterator[None]:
        """On exit, copy the agreed references whose targets the block has added to gold."""
        acceptable = {item.key for item in disagreements if self.can_accept(item.group, item.field)}
        yield
        self.refresh_indexes()
        for item in self.iter_disagreements(references_only=True):
            group, field, _ = item
            if group.gold and item.key not in acceptable and self.can_accept(group, field):
                self._replace_field(group.gold, group.first, field)
                self.refresh_indexes()

    def _adopt_groups(self, groups: list[MentionGroup], annotator: str | None = None) -> None:
        added = [self._add_mention(group, annotator) for group in groups]
        for group, gold in zip(groups, added, strict=True):
            source = group.by_annotator[annotator] if annotator else group.first
            for field in self.list_compared_fields(group):
                if self.can_accept(group, field):
                    self._copy_field(gold, source, field)
        self._rebuild_document()

    def _add_mention(self, group: MentionGroup, annotator: str | None = None) -> Mention:
        """Add the group's span to the gold layer, without attributes or links."""
        context, name = self.context, annotator or next(iter(group.by_annotator))
        source, layer = group.by_annotator[name], self.layers[name]
        gold = group.gold = Mention(context.document, source.words, source.head, source.form)
        gold.head_stated, gold.extra = source.head_stated, source.extra
        if comment := self.get_source_comment(source):  # an annotator's is kept only on request
            gold.attributes[COMMENT] = comment
        context.nodes[context.get_key(gold)] = layer.nodes.get(layer.get_key(source))
        context.document.mentions.append(gold)
        self.group_by_mention[gold] = group
        if any(mention.entity is not None for mention in group.by_annotator.values()):
            self.gold_entities[gold] = Entity([gold])
        elif source.non_referring:
            gold.non_referring = source.non_referring
        return gold

    def _ensure_gold(self, mention: Mention) -> Mention:
        group = self.group_by_mention[mention]
        annotators = (name for name, member in group.by_annotator.items() if member is mention)
        return group.gold or self._add_mention(group, next(annotators))

    def _rebuild_document(self) -> None:
        document = self.context.document
        unclustered = [m for m in document.mentions if m not in self.gold_entities]
        document.annotate(dict.fromkeys(self.gold_entities.values()), unclustered, document.links)
        mend_antecedents(document)

    def _copy_field(self, gold: Mention, source: Mention, field: Field) -> None:
        """Copy one field. The caller must call `_rebuild_document` afterwards."""
        (category, name), document = field, self.context.document
        if category == "attribute":
            gold.attributes.pop(name, None)
            gold.attributes |= {k: v for k, v in source.attributes.items() if k == name}
        elif category == "link":
            for link in self.get_links(source, name):
                antecedents = list(map(self._ensure_gold, link.antecedents))
                host = link.host and self._ensure_gold(link.host)
                document.links.append(
                    Link(link.kind, gold, antecedents, link.relations, None, host, link.extra)
                )
        elif field == SECOND_READING:
            reading = source.alternative
            gold.alternative = reading and replace(
                reading, antecedents=[*map(self._ensure_gold, reading.antecedents)]
            )
        elif field == ANTECEDENT:
            if antecedent := self.find_antecedent(source):
                entities = self.gold_entities
                entity = entities.get(self._ensure_gold(antecedent))
                if entity and gold in entities and entities[gold] is not entity:
                    entities[gold].mentions.remove(gold)
                    entity.mentions.append(gold)
                    entities[gold] = entity
                stated = source.antecedent and self.group_by_mention[source.antecedent].gold
                gold.antecedent = stated or self._ensure_gold(antecedent)
        elif name == "minimal span":
            gold.minimal = tuple(i for i in source.minimal or () if i in gold.words) or None
            if source.head_stated and source.head in gold.words:
                gold.head, gold.head_stated = source.head, True
        else:
            setattr(gold, SCALAR_FIELDS[name], getattr(source, SCALAR_FIELDS[name]))

    def _replace_field(self, gold: Mention, source: Mention, field: Field) -> None:
        context, document = self.context, self.context.document
        if field == ("field", "non-referring"):
            context.set_non_referring(gold, source.non_referring)
        elif field == ANTECEDENT:
            target = (antecedent := self.find_antecedent(source)) and self._ensure_gold(antecedent)
            self._rebuild_document()
            if not target or target.entity != gold.entity:
                cut_entities(document, [gold])
            if target and target.entity is not None:
                merge_entities(document, [*map(context.ensure_entity, (target, gold))])
            gold.antecedent = target
        else:
            if field == MENTION:
                gold.words, gold.head, field = source.words, source.head, ("field", "minimal span")
            replaced = {id(link) for link in self.get_links(gold, field[1]) if field[0] == "link"}
            document.links = [link for link in document.links if id(link) not in replaced]
            self._copy_field(gold, source, field)
            self._rebuild_document()
