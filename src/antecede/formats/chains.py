"""For formats that store coreference as edges between mentions, not as sets."""

from bisect import bisect_left
from collections.abc import Container, Iterable, Iterator
from itertools import pairwise
from typing import Any

from antecede.document import Document, Entity, Link, LinkKind, Mention, Origin
from antecede.errors import warn

Edge = tuple[Mention, Mention]
"""An anaphor and its antecedent."""


class _Sets:
    def __init__(self) -> None:
        self._parents: dict[Mention, Mention] = {}

    def find(self, mention: Mention) -> Mention:
        while (parent := self._parents.get(mention, mention)) is not mention:
            self._parents[mention] = self._parents.get(parent, parent)
            mention = self._parents[mention]
        return mention

    def join(self, a: Mention, b: Mention) -> bool:
        a, b = self.find(a), self.find(b)
        self._parents[a] = b
        return a is not b


def annotate_from_edges(
    document: Document,
    mentions: Iterable[Mention],
    edges: Iterable[Edge],
    links: Iterable[Link] = (),
    others: Iterable[Mention] = (),
    referring: Iterable[Mention] = (),
) -> None:
    """Each connected set of mentions becomes an entity; a lone segment only if `referring`."""
    sets, joined = _Sets(), set(referring)
    for anaphor, antecedent in edges:
        sets.join(anaphor, antecedent)
        joined |= {anaphor, antecedent}
        anaphor.antecedent = anaphor.antecedent or antecedent
    entities: dict[Mention, Entity] = {}
    others = list(others)
    for mention in mentions:
        if mention.non_referring or (mention.form == "segment" and mention not in joined):
            others.append(mention)
        else:
            entities.setdefault(sets.find(mention), Entity([])).mentions.append(mention)
    document.annotate(entities.values(), others, links)


def missing_edges(
    document: Document, kept: Iterable[Edge] = (), among: Container[Mention] | None = None
) -> Iterator[Edge]:
    """Yield the edges that, with the `kept` ones, connect each entity's mentions `among` these."""
    sets = _Sets()
    for edge in kept:
        sets.join(*edge)
    for entity in document.entities:
        earlier = set()
        for previous, mention in pairwise(
            m for m in entity.mentions if among is None or m in among
        ):
            earlier.add(previous)
            named = mention.antecedent
            target = named if named is not None and named in earlier else previous
            if sets.join(mention, target):
                yield mention, target


def still_joined(edge: tuple[Mention | None, Mention | None]) -> bool:
    """Whether an edge that was read still joins two mentions of one entity."""
    a, b = edge
    return a is not None and b is not None and a.entity == b.entity


def link_ends(links: Iterable[Link]) -> set[Mention]:
    return {end for link in links for end in (link.anaphor, *link.antecedents, link.host) if end}


def joins_entities(link: Link) -> bool:
    """Whether it is a bridge or a split antecedent that leads from one entity to others."""
    own, others = link.anaphor.entity, {target.entity for target in link.antecedents}
    whole = bool(others) and None not in {own, *others}
    return link.kind in ("bridging", "split") and whole and own not in others


class LinkBuilder:
    """Collects links from single edges.

    The edges from one anaphor that have the same kind and labels make one link, except for
    bridging and near-identity, where each edge is a relation of its own.
    """

    def __init__(self) -> None:
        self.links: list[Link] = []
        self._groups: dict[tuple[object, ...], Link] = {}

    def add(self, kind: LinkKind, edge: Edge, origin: Origin, **fields: Any) -> Link | None:
        """Return the edge's link, or None if that link has this antecedent already."""
        anaphor, antecedent = edge
        key = anaphor, kind, *(() if kind == "split" else fields.get("relations", ()))
        if link := self._groups.get(key):
            if antecedent in link.antecedents:
                return None
            link.antecedents.append(antecedent)
            return link
        self.links.append(link := Link(kind, anaphor, [antecedent], origin=origin, **fields))
        if kind not in ("bridging", "near-identity"):
            self._groups[key] = link
        return link


def stable_ids(
    document: Document, format: str, pattern: str, taken: Iterable[str] = ()
) -> dict[Mention, str]:
    """Keep the id that each mention had in this format, and number the rest by `pattern`."""
    owners = {m.extra.get(format, {}).get("id"): m for m in reversed(document.mentions)}
    ids = {mention: id for id, mention in owners.items() if id is not None}
    fresh = fresh_ids(pattern, [*ids.values(), *taken])
    return {mention: ids.get(mention) or next(fresh) for mention in document.mentions}


def fresh_ids(pattern: str, taken: Iterable[str]) -> Iterator[str]:
    used, number = set(taken), 0
    while True:
        number += 1
        if (id := pattern.format(number)) not in used:
            yield id


def nearest_earlier(entity: Entity, anaphor: Mention) -> Mention:
    """Where a format links to an entity, this mention is the antecedent; failing one, its first."""
    return entity.mentions[max(bisect_left(entity.mentions, anaphor.id, key=lambda m: m.id) - 1, 0)]


def warn_of_crossings(document: Document) -> None:
    """Brackets that name only an entity cannot tell apart two of its mentions that cross."""
    crossings = sum(
        a.words[0] < b.words[0] < a.words[-1] < b.words[-1]
        for entity in document.entities
        for a, b in pairwise(entity.mentions)
    )
    if crossings:
        warn(
            f"{crossings} pairs of one entity's mentions cross, and will read as nested",
            document.id,
        )
