"""Copy entities, attributes and links to the aligned mentions, and list what is omitted."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from antecede.document import Document, Entity, Link, Mention, Reading
from antecede.document.editing import bare_ends
from antecede.projection.results import Omission

_PROJECTED_ATTRIBUTES = frozenset(("type", "generic", "status", "use", "identity"))
"""The attributes that describe the referent, and so do not depend on the language."""


def _filter_attributes(attributes: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in attributes.items() if name in _PROJECTED_ATTRIBUTES}


def transfer_annotation(
    source: Document,
    target: Document,
    aligned: dict[Mention, Mention],
    unaligned: Mapping[Mention, str],
) -> list[Omission]:
    """Replace the annotation of `target`.

    A mention that exists only as the endpoint of omitted links is removed from `aligned`.
    """
    omit = Omission.from_mention
    omissions = [omit(m, "mention", unaligned[m]) for m in source.mentions if m in unaligned]
    links = []
    for link in source.links:
        if reason := _find_omission_reason(link, aligned):
            omissions.append(omit(link.anaphor, f"{link.kind} link", reason, link.origin))
        else:
            links.append(link)
    for endpoint in bare_ends(source) - bare_ends(replace(source, links=links)):
        if aligned.pop(endpoint, None):
            omissions.append(omit(endpoint, "mention", "it is only the end of a lost link"))
    entities = []
    for entity in source.entities:
        entities.append(Entity([aligned[m] for m in entity.mentions if m in aligned], entity.label))
        if not entities[-1].mentions:
            omissions.append(omit(entity.mentions[0], "entity", "none of its mentions arrived"))
        _transfer_antecedents(entity, aligned)
    omissions += _transfer_attributes(aligned)
    without_entity = [aligned[mention] for mention in aligned if mention.entity is None]
    target.annotate(entities, without_entity, [_transfer_link(link, aligned) for link in links])
    return sorted(omissions, key=lambda omission: (omission.start, -omission.end, omission.what))


def _find_omission_reason(link: Link, aligned: Mapping[Mention, Mention]) -> str | None:
    endpoints = [("anaphor", link.anaphor), *(("antecedent", m) for m in link.antecedents)]
    for name, endpoint in [*endpoints, ("second argument", link.host)]:
        if endpoint and endpoint not in aligned:
            return f"its {name} did not arrive"
    anaphor = aligned[link.anaphor]
    for antecedent in link.antecedents:
        projected = aligned[antecedent]
        is_same_span = (projected.words, projected.form) == (anaphor.words, anaphor.form)
        if is_same_span and anaphor.form != "zero" and antecedent.words != link.anaphor.words:
            return "both of its ends fall on the same words"
    return None


def _transfer_link(link: Link, aligned: Mapping[Mention, Mention]) -> Link:
    antecedents, host = [aligned[m] for m in link.antecedents], link.host and aligned[link.host]
    anaphor, relations = aligned[link.anaphor], list(link.relations)
    return Link(link.kind, anaphor, antecedents, relations, link.confidence, host)


def _transfer_antecedents(entity: Entity, aligned: Mapping[Mention, Mention]) -> None:
    """Copy antecedents. An unaligned one is replaced by the entity's previous aligned mention."""
    previous = None
    for mention in filter(aligned.__contains__, entity.mentions):
        projected = aligned[mention]
        if mention.antecedent is None or mention.antecedent in aligned:
            projected.antecedent = mention.antecedent and aligned[mention.antecedent]
            projected.confidence = mention.confidence
        else:
            projected.antecedent = previous
        previous = projected


def _transfer_attributes(aligned: Mapping[Mention, Mention]) -> list[Omission]:
    """Copy attributes and second readings. An omitted attribute is reported at its first use."""
    omissions, mentions_by_attribute = [], defaultdict(list)
    for mention in sorted(aligned, key=lambda mention: mention.id):
        projected = aligned[mention]
        projected.non_referring = mention.non_referring
        projected.attributes = _filter_attributes(mention.attributes)
        for name in sorted(mention.attributes.keys() - _PROJECTED_ATTRIBUTES):
            mentions_by_attribute[name].append(mention)
        for format_name in sorted(mention.extra):
            mentions_by_attribute[f"extra.{format_name}"].append(mention)
        if not (reading := mention.alternative):
            continue
        if all(antecedent in aligned for antecedent in reading.antecedents):
            projected.alternative = Reading(
                [aligned[antecedent] for antecedent in reading.antecedents],
                reading.non_referring,
                _filter_attributes(reading.attributes),
                reading.confidence,
            )
        else:
            reason = "its antecedent did not arrive"
            omissions.append(Omission.from_mention(mention, "second reading", reason))
    for name, mentions in mentions_by_attribute.items():
        reason = f"{name} may differ in a translation; mentions that have it: {len(mentions)}"
        omissions.append(Omission.from_mention(mentions[0], "attribute", reason))
    return omissions
