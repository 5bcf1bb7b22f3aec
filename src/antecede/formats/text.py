"""Plain text. It is written with brackets around its mentions, and lists of entities and links."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from antecede.document import Document, Entity, Link, Mention, Reading
from antecede.formats.nesting import nested
from antecede.formats.source import Source
from antecede.formats.wording import HEADINGS, is_local, reading_facts, shortened

_COLOURS = (32, 166, 35, 162, 136, 99, 37, 160, 64, 133, 67, 130)  # legible on dark and light
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_LISTED = 12
_CONNECTIVES = 8
_BOLD, _FAINT = "1", "2"


def read(source: Source) -> Iterator[Document]:
    with source.open() as stream:
        text = stream.read(source.max_characters + 1)
    source.check_length(len(text))
    yield Document(text, source.id)


def printable(text: str) -> str:
    """Replace the characters that a terminal would obey."""
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n").replace("\r", "\n"))


def write(documents: Iterable[Document], terminal: bool = False) -> Iterator[str]:
    colour = terminal and not os.environ.get("NO_COLOR")
    for number, document in enumerate(documents):
        if number:
            yield "\n"
        if document.mentions:
            yield f"== {printable(document.id)}\n\n{_marked(document, colour)}\n\n"
            yield from _entity_list(document, colour)
            yield from _explained_mentions(document, colour)
            yield from _link_lists(document, colour)
        else:
            yield f"{printable(document.text)}\nNo mentions.\n" if terminal else document.text


def _paint(text: str, entity: Entity | None, colour: bool) -> str:
    if not colour or entity is None or len(entity.mentions) == 1:
        return text
    return f"\x1b[38;5;{_COLOURS[entity.id % len(_COLOURS)]}m{text}\x1b[0m"


def _marked(document: Document, colour: bool) -> str:
    """Only mentions that have a partner get brackets: with the rest, little text would show."""
    pieces = []
    stack: list[Entity | None] = [None]
    chained = (m for entity in document.entities if entity.mentions[1:] for m in entity.mentions)
    for item in nested(document, chained):
        if isinstance(item, str):
            pieces.append(_paint(printable(item), stack[-1], colour))
        elif item.mention.entity is not None:
            entity = document.entities[item.mention.entity]
            pieces.append(_paint("[" if item.opens else f"]{entity.id}", entity, colour))
            stack = [*stack, entity] if item.opens else stack[:-1]
    return "".join(pieces).strip()


def _line(texts: list[str]) -> str:
    more = f", and {len(texts) - _LISTED} more" if len(texts) > _LISTED else ""
    return printable(" | ".join(map(shortened, texts[:_LISTED])) + more)


def _entity_list(document: Document, colour: bool) -> Iterator[str]:
    for entity in document.entities:
        if len(entity.mentions) > 1:
            title = _paint(f"{entity.id:>4}  {_line([entity.name])}", entity, colour)
            kind = f" ({printable(entity.type)})" if entity.type else ""
            yield f"{title}{kind}: {_line([mention.text for mention in entity.mentions])}\n"
    if alone := [entity.name for entity in document.entities if len(entity.mentions) == 1]:
        yield f"Mentioned once: {_line(alone)}\n"


def _style(text: str, code: str, colour: bool) -> str:
    return f"\x1b[{code}m{text}\x1b[0m" if colour and text else text


def _arrow(anaphor: Mention, to: Link | Reading, colour: bool) -> str:
    def name(mention: Mention) -> str:
        entity = None if mention.entity is None else anaphor.document.entities[mention.entity]
        return _paint(printable(shortened(mention.text, width)), entity, colour)

    host = to.host if isinstance(to, Link) else None
    width = 30 if host else 44
    targets = " + ".join(map(name, to.antecedents)) or "?"
    targets += f" ‖ {name(host)}" if host else ""
    facts = list(to.relations if isinstance(to, Link) else reading_facts(to))
    if to.confidence is not None:
        facts.append(f"{to.confidence:.2f}")
    note = f"  ({printable(' '.join(', '.join(facts).split()))})" if facts else ""
    place = f"s{anaphor.sentence + 1}" if anaphor.document.sentences else ""
    why = _explanation(to, colour) if isinstance(to, Link) else ""
    start = _style(f"{place:>4}", _FAINT, colour)
    return f"{start}  {name(anaphor)} → {targets}{_style(note, _FAINT, colour)}\n{why}"


def _explanation(explained: Mention | Link, colour: bool) -> str:
    why = printable(" ".join(str(explained.extra.get("explanation", "")).split()))
    return why and f"        {_style(why, _FAINT, colour)}\n"


def _explained_mentions(document: Document, colour: bool) -> Iterator[str]:
    lines = [
        _arrow(m, Reading([m.antecedent], confidence=m.confidence), colour) + why
        for m in document.mentions
        if m.antecedent and (why := _explanation(m, colour))
    ]
    if lines:
        yield f"\n{_style('Identity', _BOLD, colour)}\n"
        yield from lines


def _link_lists(document: Document, colour: bool) -> Iterator[str]:
    def heading(kind: str) -> str:
        return f"\n{_style(HEADINGS[kind], _BOLD, colour)}\n"

    by_kind: dict[str, list[Link]] = defaultdict(list)
    for link in document.links:
        by_kind[link.kind].append(link)
    for kind in filter(by_kind.__contains__, HEADINGS):
        links = shown = by_kind[kind]
        if kind == "connective" and len(by_kind) > 1:
            shown = sorted(sorted(links, key=is_local)[:_CONNECTIVES], key=lambda x: x.anaphor.id)
        yield heading(kind)
        yield from (_arrow(link.anaphor, link, colour) for link in shown)
        if more := len(links) - len(shown):
            yield f"      and {more} more; --kinds connective lists them all\n"
    if readings := [_arrow(m, m.alternative, colour) for m in document.mentions if m.alternative]:
        yield heading("alternative")
        yield from readings
    idle = defaultdict(list)
    for mention in document.mentions:
        if mention.non_referring:
            idle[mention.non_referring].append(mention.text)
    if idle:
        yield heading("non-referring")
        yield from (f"      {_line([why])}: {_line(texts)}\n" for why, texts in idle.items())
