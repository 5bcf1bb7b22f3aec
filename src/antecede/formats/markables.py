"""For brat and WebAnno, where all is a markable with named values, or an edge between two."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import cycle
from typing import cast, get_args

from antecede.document import Document, Link, Mention, MentionForm, Reading
from antecede.formats.chains import Edge, annotate_from_edges

HOST, ALTERNATIVE = SIDE_EDGES = "host", "alternative"
"""The edges that are neither identity nor a link."""
_IN_ENTITY = "in_entity"


def markable_values(mention: Mention) -> dict[str, str]:
    """A markable counts as an entity's, unless it is non-referring or a lone segment."""
    values = dict(mention.attributes)
    if mention.non_referring:
        values["non_referring"] = mention.non_referring
    if mention.form != "nominal":
        values["form"] = mention.form
    if mention.entity is None:
        if not mention.non_referring and mention.form != "segment":
            values[_IN_ENTITY] = "no"
    elif mention.form == "segment" and len(mention.document.entities[mention.entity].mentions) == 1:
        values[_IN_ENTITY] = "yes"
    return values


def side_edges(document: Document) -> Iterator[tuple[str, Edge]]:
    for link in document.links:
        if link.host and link.antecedents:
            yield HOST, (link.anaphor, link.host)
    for mention in document.mentions:
        for target in mention.alternative.antecedents if mention.alternative else ():
            yield ALTERNATIVE, (mention, target)


def annotate_markables(
    document: Document,
    mentions: Iterable[Mention],
    edges: list[Edge],
    links: list[Link],
    sides: Iterable[tuple[str, Edge]],
) -> None:
    """Undo `markable_values`, which the mentions have as attributes, and `side_edges`."""
    hosts = defaultdict(list)
    for name, (anaphor, target) in sides:
        if name == HOST:
            hosts[anaphor].append(target)
        else:
            anaphor.alternative = anaphor.alternative or Reading()
            anaphor.alternative.antecedents.append(target)
    turns = {anaphor: cycle(own) for anaphor, own in hosts.items()}
    for link in links:
        if link.kind == "connective" and link.anaphor in turns:
            link.host = next(turns[link.anaphor])
    joined = {mention for edge in edges for mention in edge}
    members, others, referring = [], [], set()
    for mention in mentions:
        values = mention.attributes
        mention.non_referring = values.pop("non_referring", None)
        if values.get("form") in get_args(MentionForm):
            mention.form = cast(MentionForm, values.pop("form"))
        stated = values.pop(_IN_ENTITY) if values.get(_IN_ENTITY) in ("yes", "no") else None
        if stated == "no" and mention not in joined:
            others.append(mention)
        else:
            members.append(mention)
        if stated == "yes":
            referring.add(mention)
    annotate_from_edges(document, members, edges, links, others, referring)
