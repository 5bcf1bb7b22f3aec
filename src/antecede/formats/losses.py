"""Count what a document has that a format cannot hold."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import get_args

from antecede.document import Document, LinkKind, Mention
from antecede.errors import warn
from antecede.formats.chains import link_ends

STAND_OFF = frozenset(
    {
        *(f"{kind} links" for kind in get_args(LinkKind)),
        "zero mentions",
        "non-referring mentions",
        "mentions outside entities",
        "links to mentions outside entities",
        "mention forms",
        "semantic types",
        "mention attributes",
        "bridging labels",
        "link labels",
        "second arguments",
        "second readings",
    }
)
"""What any format of free markables and relations holds."""
WHOLE_LINKS = STAND_OFF | {
    "links without an antecedent",
    "link confidences",
    "details of second readings",
}
_pool: ContextVar[dict[str, Counter[str]] | None] = ContextVar("pool", default=None)


def _mention_features(mention: Mention, own: str) -> dict[str, object]:
    words = mention.document.words
    return {
        "gaps in mentions": len(mention.runs) > 1 and len(mention.spans) > 1,
        "zero mentions": all(words[index].empty for index in mention.words),
        "mention forms": mention.form not in ("nominal", "zero"),
        "heads": mention.head_stated and len(mention.words) > 1 and not mention.minimal,
        "minimal spans": mention.minimal,
        "semantic types": "type" in mention.attributes,
        "mention attributes": mention.attributes.keys() - {"type"} and own not in mention.extra,
        "confidences": mention.confidence is not None,
    }


def _features(document: Document, own: str, holds: Collection[str]) -> Iterator[tuple[str, int]]:
    """What is left out whole counts once: not with its labels, confidence and ends as well."""
    ends = link_ends(document.links)
    for mention in document.mentions:
        if mention.entity is None:
            what = (
                "non-referring mentions" if mention.non_referring else "mentions outside entities"
            )
            if what not in holds:
                yield what, bool(mention.non_referring) or mention not in ends
                continue
        yield from ((name, 1) for name, has in _mention_features(mention, own).items() if has)
        if other := mention.alternative:
            yield "second readings", 1
            details = other.non_referring or other.attributes or other.confidence is not None
            yield "details of second readings", bool(details) and "second readings" in holds
    for link in document.links:
        if f"{link.kind} links" not in holds:
            yield f"{link.kind} links", 1
            continue
        yield "links without an antecedent", not link.antecedents
        outside = any(m.entity is None for m in (link.anaphor, *link.antecedents))
        yield "links to mentions outside entities", outside
        yield "link labels", len(link.relations) * (link.kind != "bridging")
        yield "bridging labels", len(link.relations) * (link.kind == "bridging")
        yield "link confidences", link.confidence is not None
        yield "second arguments", link.host is not None
    yield "quotations", len(document.quotations)
    if own not in document.extra:
        words = document.words
        yield "empty nodes", sum(word.empty for word in words)
        yield "tags and lemmas", sum(bool(w.upos or w.xpos or w.lemma) for w in words)
        yield "dependency arcs", sum(word.head is not None for word in words)
        yield "speakers of sentences", sum(bool(s.speaker) for s in document.sentences)
        yield "metadata fields", len(document.metadata)
    for name, kept in document.extra.items():
        if name != own and isinstance(kept, dict):
            yield f"items that only {name} has", kept.get("foreign", 0)


def reporting(
    documents: Iterable[Document], name: str, holds: Collection[str]
) -> Iterator[Document]:
    """Pass the documents on, and at the end warn once of all that the format left out."""
    lost: Counter[str] = Counter()
    for document in documents:
        for feature, count in _features(document, name, holds):
            if count and feature not in holds:
                lost[feature] += count
        yield document
    _report(name, lost)


def _report(name: str, lost: Counter[str]) -> None:
    if (pool := _pool.get()) is not None:
        pool.setdefault(name, Counter()).update(lost)
    elif lost:
        warn(f"{name} cannot hold, and leaves out: {listed(lost)}")


@contextmanager
def pooled() -> Iterator[None]:
    """Warn once for all the files that are written inside this block."""
    pool: dict[str, Counter[str]] = {}
    token = _pool.set(pool)
    try:
        yield
    finally:
        _pool.reset(token)
    for name, lost in pool.items():
        _report(name, lost)


def listed(lost: Counter[str]) -> str:
    return ", ".join(f"{count} {what}" for what, count in lost.items())
