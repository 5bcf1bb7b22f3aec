"""Build chains and links, and give them to a document."""

from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

from antecede.document import Document, Entity, Link, Mention
from corpora.common.words import trimmed

Key = TypeVar("Key", bound=Hashable)


def _ends(links: Iterable[Link]) -> list[Mention]:
    return [end for link in links for end in (link.anaphor, *link.antecedents, link.host) if end]


def keep(document: Document, chains: Iterable[list[Mention]], links: Sequence[Link]) -> None:
    """Keep the chains, the links with their ends, and the non-referring mentions."""
    entities = [Entity(chain) for chain in chains]
    members = {mention for entity in entities for mention in entity.mentions}
    others = dict.fromkeys([*(m for m in document.mentions if m.non_referring), *_ends(links)])
    document.annotate(entities, [mention for mention in others if mention not in members], links)


def add_links(document: Document, links: Sequence[Link], mentions: Sequence[Mention] = ()) -> None:
    """Add the links, those of their ends that the document lacks, and further mentions."""
    known = *document.mentions, *mentions, *_ends(links)
    others = dict.fromkeys(mention for mention in known if mention.entity is None)
    document.annotate(document.entities, others, [*document.links, *links])


def points_back(link: Link) -> bool:
    """Whether a split link has several antecedents, which all come before the anaphor."""
    before = (end.words[-1] < link.anaphor.words[0] for end in link.antecedents)
    return len(link.antecedents) > 1 and all(before)


def connectives(
    document: Document, relations: Iterable[tuple[list[int], list[int], list[int], list[str]]]
) -> list[Link]:
    """One link for each connective, from its words, its two arguments' words and its senses."""
    links: dict[tuple[int, ...], Link] = {}
    for marker, first, second, senses in relations:
        parts = [marker, {*first} - {*marker}, {*second} - {*marker}]
        anaphor, antecedent, host = (
            document.mention(own, form="segment") if (own := trimmed(document.words, p)) else None
            for p in parts
        )
        if anaphor:
            link = Link("connective", anaphor, [antecedent] if antecedent else [], host=host)
            link = links.setdefault(anaphor.words, link)
            paths = ("/".join(map(str.capitalize, s.split("."))) for s in senses if s)
            link.relations = list(dict.fromkeys([*link.relations, *paths]))
    return list(links.values())


def groups[Key: Hashable](pairs: Iterable[tuple[Key, Key]]) -> list[list[Key]]:
    """The sets that the pairs join."""
    own: dict[Key, list[Key]] = {}
    for a, b in pairs:
        large, small = own.setdefault(a, [a]), own.setdefault(b, [b])
        if large is not small:
            if len(large) < len(small):
                large, small = small, large
            large += small
            own.update(dict.fromkeys(small, large))
    return list({id(group): group for group in own.values()}.values())
