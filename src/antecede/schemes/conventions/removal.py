"""Take mentions away, or their referents."""

from collections.abc import Collection, Iterable

from antecede.document import Document, Mention
from antecede.document.editing import ENTITY_LINKS, detach_mentions, remove_mentions


def unlink(document: Document, mentions: Collection[Mention]) -> None:
    """Remove the links that need these very words, as *one* needs its noun."""
    document.links = [
        link
        for link in document.links
        if link.kind in ENTITY_LINKS
        or not any(end in mentions for end in (link.anaphor, *link.antecedents))
    ]


def drop(document: Document, mentions: Iterable[Mention]) -> None:
    if doomed := dict.fromkeys(mentions):
        unlink(document, doomed)
        remove_mentions(document, doomed)


def separate(document: Document, mentions: Iterable[Mention], kind: str | None = None) -> None:
    """Give each an entity of its own or, with a kind, make it non-referring."""
    if found := list(mentions):
        for mention in found:
            mention.non_referring = kind
        detach_mentions(document, found)
