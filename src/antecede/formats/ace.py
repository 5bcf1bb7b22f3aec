"""ACE's APF: entities whose offsets count the characters of a `.sgm` file, less its tags."""

import re
from collections.abc import Iterator

from antecede.document import Document, Entity, Span
from antecede.errors import AntecedeError, warn
from antecede.formats import xml
from antecede.formats.from_spans import split_words, words_in
from antecede.formats.source import Source

_NOT_ANAPHORA = "relation", "event", "timex2", "value"


def read(source: Source) -> Iterator[Document]:
    root = xml.parse(source)
    stem = re.sub(r"(?i)(\.sgm)?\.(apf|tmx\.rdc)\.xml$|\.\w+$", "", source.path.name)
    text = re.sub("<[^<>]*>", "", source.beside(f"{stem}.sgm").text())
    source.check_length(len(text))
    # The offsets may have been counted before a Windows checkout changed the line ends.
    text = max(text, text.replace("\r\n", "\n"), key=lambda option: _count_matches(root, option))
    for element in root.find("document"):
        document = Document(text, element.get("docid", stem))
        spans = {id(item): _span(item, text, source) for item in element.find("charseq")}
        split_words(document, (edge for span in spans.values() for edge in span))
        entities = []
        for item in element.find("entity"):
            entities.append(entity := Entity([], item.get("id")))
            shared = {name.lower(): value for name, value in item.attributes.items()}
            shared.setdefault("type", item.text_of("entity_type"))
            for mention in item.find("entity_mention"):
                words, minimal = (
                    words_in(
                        document,
                        (spans[id(s)] for e in mention.find(tag) for s in e.find("charseq")),
                    )
                    for tag in ("extent", "head")
                )
                if not words:
                    raise AntecedeError("this mention has no extent", source, mention.line)
                own = {name.lower(): value for name, value in mention.attributes.items()}
                own["mention_type"] = own.pop("type", "")
                attributes = {k: v for k, v in (shared | own).items() if v and k != "id"}
                entity.mentions.append(
                    document.mention(
                        words,
                        minimal=tuple(i for i in minimal if i in words) or None,
                        attributes=attributes,
                        origin=source.at(mention.line),
                    )
                )
        document.annotate(entities)
        if unread := [f"{n} {tag}" for tag in _NOT_ANAPHORA if (n := len(list(element.find(tag))))]:
            warn(f"only entities are read, not: {', '.join(unread)}", source)
        yield document


def _count_matches(root: xml.Element, text: str) -> int:
    """Count the `charseq` elements that quote what `text` has at their offsets."""
    return sum(
        text[int(match[1]) : int(match[2]) + 1].split() == item.text.split()
        for item in root.find("charseq")
        if (match := re.fullmatch(r"(\d{1,9}) (\d{1,9})", f"{item.get('start')} {item.get('end')}"))
    )


def _span(element: xml.Element, text: str, source: Source) -> Span:
    """END is the last character. Before 2003, the offsets were child elements."""
    start, end = (element.get(name) or element.text_of(name) for name in ("start", "end"))
    if not re.fullmatch(r"\d{1,9} \d{1,9}", f"{start} {end}") or int(end) >= len(text):
        raise AntecedeError(
            f"the offsets {start} to {end} are outside the text", source, element.line
        )
    found = text[int(start) : int(end) + 1]
    if element.attributes and "&" not in found and element.text.split() not in ([], found.split()):
        warn(f"the text at these offsets is {found[:40]!r}", source, element.line)
    return int(start), int(end) + 1
