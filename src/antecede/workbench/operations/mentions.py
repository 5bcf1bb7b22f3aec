"""The operations that create, modify, confirm and remove mentions."""

from collections.abc import Iterator

from antecede.document import Link, Mention, MentionForm, Reading, tree_head
from antecede.document.editing import add_mentions, is_on_verb, remove_mentions
from antecede.workbench.operations.base import LocalOperation
from antecede.workbench.operations.context import (
    COMMENT,
    NON_REFERRING,
    EditContext,
    Target,
    require,
)
from antecede.workbench.storage.rows import Interval

ZERO_ROLES = {"nsubj": "subject", "obj": "object", "nmod:poss": "possessor"}


class CreateMention(LocalOperation):
    at: list[Interval]
    form: MentionForm = "nominal"

    def apply(self, context: EditContext) -> Mention:
        context.validate_value("mentions of the form", self.form, context.scheme.forms)
        words = context.get_words(self.at)
        if self.form in ("zero", "clitic"):  # a verb may have several of each
            require(not words[1:], f"select one word for a {self.form}")
        else:
            require(not context.find_mention(words), "these words are a mention already")
        mention = context.create_mention(words, self.form)
        if self.form == "zero":
            context.anchor_zero(mention, "nsubj")
        return mention


class SetSpan(LocalOperation):
    mention: str
    at: list[Interval]

    def apply(self, context: EditContext) -> Mention:
        mention, words = context.get_mention(self.mention), context.get_words(self.at)
        node, scheme = context.nodes.get(self.mention), context.scheme
        require(not node or not words[1:], "a zero is anchored on exactly one word")
        if not scheme.discontinuous:
            is_continuous = words[-1] - words[0] + 1 == len(words)
            require(is_continuous, f"the scheme {scheme.name} has no discontinuous mentions")
        if (mention.entity is not None or mention.non_referring) and not is_on_verb(mention):
            is_unique = context.find_mention(words) in (None, mention)
            require(is_unique, "another mention has exactly these words")
        mention.words = words
        mention.minimal = tuple(i for i in mention.minimal or () if i in words) or None
        if mention.head not in words or not mention.head_stated:
            mention.head = tree_head(context.text.words, mention.minimal or words)
            mention.head_stated = bool(mention.minimal)
        if node:
            context.anchor_zero(mention, node.word.deprel or "nsubj")
        if mention.entity is None and not mention.non_referring:
            mention.extra = {}  # it may identify a markable of another MMAX2 level, which is kept
        add_mentions(context.document)
        context.mark_edited(mention)
        return mention


class SetMinimalSpan(LocalOperation):
    """Set the minimal span and the head. An empty `at` clears the minimal span."""

    mention: str
    at: list[Interval]

    def apply(self, context: EditContext) -> Mention:
        mention, words = context.get_mention(self.mention), context.text.to_indices(self.at)
        require(set(words) <= set(mention.words), "the minimal span must lie inside the mention")
        mention.minimal = words or None
        if words:
            mention.head, mention.head_stated = tree_head(context.text.words, words[::-1]), True
        context.mark_edited(mention)
        return mention


class SetAttribute(LocalOperation):
    """Set an attribute of the mention or of its second reading. No `value` deletes it."""

    mention: str
    name: str
    value: str | None = None
    second_reading: bool = False

    def apply(self, context: EditContext) -> Mention:
        mention, attributes = context.get_mention(self.mention), context.scheme.attributes
        if self.value and self.name != COMMENT and self.name not in mention.attributes:
            context.validate_value("attribute", self.name, attributes)
        owner = ensure_second_reading(context, mention) if self.second_reading else mention
        values = owner.attributes
        if self.value and (attribute := attributes.get(self.name)):
            context.validate_value(self.name, self.value, attribute.values or [self.value])
            blocker = attribute.barred_by(values)
            require(not blocker, f"{self.name} does not apply with this {blocker}")
        if self.name == context.status_attribute and not self.second_reading:
            if self.value == NON_REFERRING:
                context.set_non_referring(mention, mention.non_referring or "unknown")
            elif self.value and values.get(self.name) == NON_REFERRING:
                context.ensure_entity(mention)
        context.set_attribute(values, self.name, self.value)
        context.mark_edited(mention)
        return mention


def ensure_second_reading(context: EditContext, mention: Mention) -> Reading:
    scheme = context.scheme
    require(scheme.second_readings, f"the scheme {scheme.name} has no second readings")
    mention.alternative = mention.alternative or Reading()
    mention.alternative.confidence = None
    return mention.alternative


class SetNonReferring(LocalOperation):
    """Set the non-referring type. No `value` makes the mention referring."""

    mention: str
    value: str | None = None
    second_reading: bool = False

    def apply(self, context: EditContext) -> Mention:
        mention = context.get_mention(self.mention)
        if self.value is not None:
            context.validate_value("non-referring type", self.value, context.scheme.non_referring)
        if self.second_reading:
            ensure_second_reading(context, mention).non_referring = self.value
        else:
            context.set_non_referring(mention, self.value)
        context.mark_edited(mention, confirmed=bool(self.value))
        return mention


class SetForm(LocalOperation):
    """Set the mention's form and, for a zero, its grammatical role."""

    mention: str
    form: MentionForm
    role: str = "nsubj"

    def apply(self, context: EditContext) -> Mention:
        mention = context.get_mention(self.mention)
        context.validate_value("mentions of the form", self.form, context.scheme.forms)
        mention.form, context.nodes[self.mention] = self.form, None
        if self.form == "zero":
            context.validate_value("role", self.role, ZERO_ROLES)
            is_one_word = is_on_verb(mention) and not mention.words[1:]
            require(is_one_word, "a zero is anchored on exactly one word")
            context.anchor_zero(mention, self.role)
        context.mark_edited(mention)
        return mention


class ConfirmAnnotation(LocalOperation):
    """Confirm a link, or a mention with its outgoing links, or with `entity` its whole chain."""

    target: str
    entity: bool = False

    def apply(self, context: EditContext) -> Mention:
        if link := context.links.get(self.target):
            context.mark_edited(link)
            return link.anaphor
        mention, document = context.get_mention(self.target), context.document
        mentions = {mention}
        if self.entity and mention.entity is not None:
            mentions.update(document.entities[mention.entity].mentions)
        for item in mentions:
            context.mark_edited(item, confirmed=True)
        for link in document.links:
            if link.anaphor in mentions:
                context.mark_edited(link)
        return mention


class ConfirmMany(LocalOperation):
    """Confirm the mentions, links and quotations in `keys`, in one undoable edit."""

    keys: list[str]

    def iter_targets(self) -> Iterator[Target]:
        return iter(self.keys)

    def apply(self, context: EditContext) -> None:
        for key in self.keys:
            context.mark_edited(context.get_item(key), confirmed=True)


class RemoveAnnotation(LocalOperation):
    """Remove a mention, a link or a quotation."""

    target: str

    def apply(self, context: EditContext) -> Mention | None:
        document, item = context.document, context.get_item(self.target)
        if isinstance(item, Link):
            document.links = [other for other in document.links if other is not item]
            return item.anaphor
        if isinstance(item, Mention):
            remove_mentions(document, [item])
        else:
            document.quotations = [other for other in document.quotations if other is not item]
        return None
