"""The operations on entities, links and second readings."""

from antecede.document import Link, LinkKind, Mention, MentionForm
from antecede.document.editing import cut_entities, detach_mentions, merge_entities
from antecede.schemes import label_paths
from antecede.workbench.operations.base import LocalOperation
from antecede.workbench.operations.context import EditContext, Target, require
from antecede.workbench.operations.mentions import ensure_second_reading

# By link kind, the form of the bare mention that is created for an end given as words.
_ANAPHOR_FORMS: dict[LinkKind, MentionForm] = {"ellipsis": "verbal", "connective": "segment"}
_ANTECEDENT_FORMS: dict[LinkKind, MentionForm] = {
    **_ANAPHOR_FORMS,
    "deixis": "segment",
    "sense": "nominal",
}
_SELF_LINK_MESSAGE = "a mention cannot be its own antecedent"


class SetAntecedent(LocalOperation):
    """Link a mention to its antecedent.

    The whole chain follows if `merge` is set or the mention is the chain's first.
    """

    mention: str
    target: Target
    merge: bool = False

    def apply(self, context: EditContext) -> Mention:
        mention, target = context.get_mention(self.mention), context.resolve_target(self.target)
        require(mention is not target, _SELF_LINK_MESSAGE)
        # In ARRAU, a plural may point to a coordination, although that belongs to no entity.
        is_referring = target.non_referring in (None, "coordination")
        require(is_referring, f"the target is marked as non-referring ({target.non_referring})")
        chain = context.ensure_entity(mention).mentions
        if mention.entity != target.entity and mention is not chain[0] and not self.merge:
            detach_mentions(context.document, [mention])
        if not target.non_referring:
            entities = context.ensure_entity(target), context.ensure_entity(mention)
            merge_entities(context.document, sorted(entities, key=lambda e: -len(e.mentions)))
        if not self.merge and target in context.document.mentions:  # a merge removes duplicates
            mention.antecedent = target
            if target.antecedent is mention:
                target.antecedent = None
            context.update_information_status(mention, "given")
        context.mark_edited(target)
        context.mark_edited(mention, confirmed=True)
        return mention


class MoveMention(LocalOperation):
    """Move one mention into the entity of `target`. The rest of its chain stays."""

    mention: str
    target: str

    def apply(self, context: EditContext) -> Mention:
        mention, target = context.get_mention(self.mention), context.get_mention(self.target)
        require(target.entity is not None, f"“{target}” belongs to no entity")
        require(mention.entity != target.entity, "the mention is in that entity already")
        document = context.document
        if context.ensure_entity(mention).mentions[1:]:
            detach_mentions(document, [mention])
        chain = merge_entities(document, [*map(context.ensure_entity, (target, mention))]).mentions
        if mention not in chain:  # it had the same words as a member, and was absorbed
            return target
        position = chain.index(mention)
        mention.antecedent = chain[position - 1] if position else None
        context.update_information_status(mention, "given" if position else "new")
        context.mark_edited(target)
        context.mark_edited(mention, confirmed=True)
        return mention


class DetachMention(LocalOperation):
    """Move a mention into a new entity; with `include_later`, the rest of its chain follows."""

    mention: str
    include_later: bool = False

    def apply(self, context: EditContext) -> Mention:
        mention, document = context.get_mention(self.mention), context.document
        chain = [] if mention.entity is None else document.entities[mention.entity].mentions
        require(chain[1:] or mention.antecedent, "this is the only mention of its entity")
        is_first = chain[:1] == [mention]
        require(not (self.include_later and is_first), "this is the first mention of its entity")
        (cut_entities if self.include_later else detach_mentions)(document, [mention])
        mention.antecedent = None
        if not mention.non_referring:
            context.update_information_status(mention, "new")
        context.mark_edited(mention)
        return mention


class LinkMentions(LocalOperation):
    """Link `mention` to `target`, replacing its suggested links of that kind.

    With `link`, and for split antecedents, toggle `target` among the existing link's antecedents.
    """

    mention: Target
    kind: LinkKind
    target: Target
    link: str | None = None
    host: bool = False
    """`target` is a connective's second argument."""

    def apply(self, context: EditContext) -> Mention:
        context.validate_value("links of the kind", self.kind, context.scheme.relations)
        document, kind = context.document, self.kind
        anaphor = context.resolve_target(self.mention, _ANAPHOR_FORMS.get(kind))
        target = context.resolve_target(self.target, _ANTECEDENT_FORMS.get(kind), kind == "split")
        require(anaphor is not target, _SELF_LINK_MESSAGE)
        existing = [
            link for link in document.links if link.anaphor is anaphor and link.kind == kind
        ]
        confirmed = [link for link in existing if context.get_state(link) != "suggested"]
        if self.link or (confirmed and kind == "split"):
            link = context.get_link(self.link) if self.link else confirmed[0]
            require(any(link is other for other in existing), "the link has another anaphor")
        else:
            is_new = all(target not in link.antecedents for link in confirmed)
            require(is_new, "the link exists already")
            replaced = {id(link) for link in existing} - {id(link) for link in confirmed}
            document.links = [link for link in document.links if id(link) not in replaced]
            document.links.append(link := Link(kind, anaphor, []))
        if kind == "split" and target not in link.antecedents:
            _validate_split_antecedent(link, target)
        if self.host:
            link.host = target
        else:
            _toggle_member(link.antecedents, target)
        if not link.antecedents and not self.host:
            document.links = [other for other in document.links if other is not link]
        if kind in ("split", "deixis") and not anaphor.non_referring:
            context.update_information_status(anaphor, "given")
        context.mark_edited(link)
        context.mark_edited(anaphor, confirmed=True)
        return anaphor


def _validate_split_antecedent(link: Link, target: Mention) -> None:
    require(target.entity is not None, f"a split antecedent must refer, and “{target}” does not")
    require(target.entity != link.anaphor.entity, f"“{target}” is in the anaphor's own entity")
    is_new = all(target.entity != antecedent.entity for antecedent in link.antecedents)
    require(is_new, f"the entity of “{target}” is among the antecedents already")


def _toggle_member(mentions: list[Mention], mention: Mention) -> None:
    if mention in mentions:
        mentions.remove(mention)
    else:
        mentions.append(mention)
        mentions.sort(key=lambda member: member.id)


class SetLabels(LocalOperation):
    link: str
    labels: list[str]

    def apply(self, context: EditContext) -> Mention:
        link, scheme = context.get_link(self.link), context.scheme
        labels = list(dict.fromkeys(filter(None, map(str.strip, self.labels))))
        allowed = [*label_paths(scheme.relations.get(link.kind, {})), *link.relations]
        for label in labels if link.kind not in scheme.other_labels else ():
            context.validate_value(f"{link.kind} label", label, allowed)
        link.relations = labels if scheme.several_labels else labels[-1:]
        context.mark_edited(link)
        return link.anaphor


class EditSecondReading(LocalOperation):
    """Create the second reading and toggle `target` among its antecedents, or `remove` it."""

    mention: str
    target: Target | None = None
    remove: bool = False

    def apply(self, context: EditContext) -> Mention:
        mention = context.get_mention(self.mention)
        if self.remove:
            mention.alternative = None
            return mention
        reading = ensure_second_reading(context, mention)
        if self.target:
            target = context.resolve_target(self.target)
            require(mention is not target, _SELF_LINK_MESSAGE)
            _toggle_member(reading.antecedents, target)
        for item in mention, *reading.antecedents:
            context.mark_edited(item)
        return mention
