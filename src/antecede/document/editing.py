"""Changes to a document's annotation that keep its links whole."""

from collections.abc import Collection, Iterable, Mapping

from antecede.document.annotation import Entity, Mention
from antecede.document.document import Document

ENTITY_LINKS = ("bridging", "near-identity", "split")
"""The kinds of link that hold between referents, so that any mention of one can be their end."""


def remove_mentions(document: Document, doomed: Collection[Mention]) -> None:
    """Remove mentions. What pointed to one now points to its entity's nearest other mention."""
    _replace(document, _heirs(document, doomed))


def merge_entities(document: Document, entities: Iterable[Entity]) -> Entity:
    """Make the entities one. Of two mentions with the same words, the first takes all links."""
    merged, *others = dict.fromkeys(entities)
    for other in others:
        merged.mentions += other.mentions
        other.mentions = []
    firsts: dict[tuple[int, ...], Mention] = {}
    twins = {m: firsts.setdefault(m.words, m) for m in merged.mentions if not is_on_verb(m)}
    absorb_mentions(document, {mention: t for mention, t in twins.items() if mention is not t})
    return merged


def is_on_verb(mention: Mention) -> bool:
    """Whether it is a zero or a clitic on a written word, which may stand for several such."""
    return mention.form in ("zero", "clitic") and not mention.document.words[mention.head].empty


def absorb_mentions(document: Document, heirs: Mapping[Mention, Mention]) -> None:
    """Remove mentions, and hand the links from and to each one to its heir, which stays."""
    for link in document.links:
        link.anaphor = heirs.get(link.anaphor, link.anaphor)
    for quotation in document.quotations:
        speaker, addressee = quotation.speaker_mention, quotation.addressee_mention
        quotation.speaker_mention = speaker and heirs.get(speaker, speaker)
        quotation.addressee_mention = addressee and heirs.get(addressee, addressee)
    _replace(document, heirs)


def add_mentions(document: Document, mentions: Iterable[Mention] = ()) -> None:
    """Add mentions that belong to no entity, and put all back in text order."""
    document.annotate(document.entities, [*_others(document), *mentions], document.links)


def detach_mentions(document: Document, mentions: Collection[Mention]) -> None:
    """Take mentions out of their entities. Each that still refers gets an entity of its own.

    A link to its referent stays with the entity, if that has another mention.
    """
    heirs = _heirs(document, [mention for mention in mentions if mention.entity is not None])
    links = []
    for link in document.links:
        if link.kind in ENTITY_LINKS:
            link.antecedents = [heirs.get(target) or target for target in link.antecedents]
        ends = link.anaphor, *link.antecedents
        if link.kind == "sense" or not any(end in heirs and end.non_referring for end in ends):
            links.append(link)
    for entity in document.entities:
        entity.mentions = [mention for mention in entity.mentions if mention not in heirs]
    alone = [Entity([mention]) for mention in heirs if not mention.non_referring]
    others = [*_others(document), *(mention for mention in heirs if mention.non_referring)]
    document.annotate([*document.entities, *alone], others, links)
    mend_antecedents(document)


def cut_entities(document: Document, starts: Collection[Mention]) -> None:
    """Begin a new entity at each of these mentions; the later ones of its entity follow it."""
    starts, entities = set(starts), []
    for entity in document.entities:
        mentions, entity.mentions = entity.mentions, []
        entities.append(entity)
        for mention in mentions:
            if mention in starts and entities[-1].mentions:
                entities.append(Entity([]))
            entities[-1].mentions.append(mention)
    document.annotate(entities, _others(document), document.links)
    mend_antecedents(document)


def mend_antecedents(document: Document) -> None:
    """Where an antecedent is not in its mention's entity, take the mention before, or none."""
    for entity in document.entities:
        for previous, mention in zip([None, *entity.mentions], entity.mentions, strict=False):
            if mention.antecedent and mention.antecedent.entity != mention.entity:
                mention.antecedent = previous
                if previous is None:
                    _forget_choice(mention)
    for mention in _others(document):
        if mention.non_referring and mention.antecedent:
            _forget_choice(mention)


def _forget_choice(mention: Mention) -> None:
    """A model's second reading is its runner-up for the antecedent; a person's stands alone."""
    mention.antecedent = mention.confidence = None
    if mention.alternative and mention.alternative.confidence is not None:
        mention.alternative = None


def bare_ends(document: Document) -> set[Mention]:
    """The mentions that are there only as the end of a link, or of its second reading."""
    ends: list[Mention | None] = []
    for link in document.links:
        ends += [link.anaphor, *link.antecedents, link.host]
        ends += link.anaphor.alternative.antecedents if link.anaphor.alternative else []
    return {end for end in ends if end and end.entity is None and not end.non_referring}


def remove_dangling_endpoints(document: Document, former_anaphors: set[Mention]) -> None:
    """After links were removed, remove their alternative readings and entity-less endpoints."""
    for anaphor in former_anaphors.difference(link.anaphor for link in document.links):
        if not anaphor.antecedent:
            anaphor.alternative = None
    endpoints = bare_ends(document)
    dangling = [m for m in _others(document) if not m.non_referring and m not in endpoints]
    if dangling:
        remove_mentions(document, dangling)


def remove_unlikely_links(document: Document, threshold: float) -> None:
    """Remove the links whose confidence is below `threshold`. Entities are unchanged."""
    anaphors = {link.anaphor for link in document.links}
    document.links = [
        link for link in document.links if link.confidence is None or link.confidence >= threshold
    ]
    remove_dangling_endpoints(document, anaphors)


def _heirs(document: Document, leaving: Collection[Mention]) -> dict[Mention, Mention | None]:
    """Map each to the nearest mention of its entity that stays, an earlier one if possible."""
    heirs: dict[Mention, Mention | None] = dict.fromkeys(leaving)
    for entity in document.entities:
        heir = next((mention for mention in entity.mentions if mention not in heirs), None)
        for mention in entity.mentions:
            if mention in heirs:
                heirs[mention] = heir
            else:
                heir = mention
    return heirs


def _others(document: Document) -> list[Mention]:
    return [mention for mention in document.mentions if mention.entity is None]


def _replace(document: Document, heirs: Mapping[Mention, Mention | None]) -> None:
    def retarget(targets: Iterable[Mention | None], source: Mention) -> list[Mention]:
        moved = (heirs.get(target, target) for target in targets if target)
        return [target for target in dict.fromkeys(moved) if target and target is not source]

    for mention in document.mentions:
        if mention.antecedent in heirs:
            mention.antecedent = next(iter(retarget([mention.antecedent], mention)), None)
        if (reading := mention.alternative) and reading.antecedents:
            reading.antecedents = retarget(reading.antecedents, mention)
            mention.alternative = reading if reading.antecedents else None
    links = []
    for link in document.links:
        needed = min(len(link.antecedents), 2 if link.kind == "split" else 1)
        link.antecedents = retarget(link.antecedents, link.anaphor)
        link.host = next(iter(retarget([link.host], link.anaphor)), None)
        if link.anaphor not in heirs and len(link.antecedents) >= needed:
            links.append(link)
    for entity in document.entities:
        entity.mentions = [mention for mention in entity.mentions if mention not in heirs]
    document.annotate(document.entities, (m for m in _others(document) if m not in heirs), links)
