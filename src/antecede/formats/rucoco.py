"""RuCoCo's JSON: a text, entities as character spans, and the entities that each one includes."""

from collections.abc import Iterator

import msgspec

from antecede.document import Document, Entity, Link, Span
from antecede.errors import AntecedeError
from antecede.formats.chains import nearest_earlier
from antecede.formats.from_spans import split_words, words_in
from antecede.formats.json_values import decode, json_values
from antecede.formats.source import Source


class _Record(msgspec.Struct, forbid_unknown_fields=True):
    text: str
    entities: list[list[Span]]
    includes: list[list[int]] = []


def read(source: Source) -> Iterator[Document]:
    for line, text in json_values(source):
        record = decode(text, _Record, source, line)
        source.check_length(len(record.text), line)
        document = Document(record.text, source.id)
        split_words(document, (i for spans in record.entities for span in spans for i in span))
        entities = []
        for spans in record.entities:
            entities.append(entity := Entity([]))
            for span in spans:
                if span[1] > len(record.text) or not (words := words_in(document, [span])):
                    raise AntecedeError(f"the span {list(span)} has no words", source, line)
                entity.mentions.append(document.mention(words, origin=source.at(line)))
        document.annotate(entities)
        links = []
        for entity, parts in zip(entities, record.includes, strict=False):
            if not all(0 <= part < len(entities) and entities[part].mentions for part in parts):
                raise AntecedeError(f"`includes` names no entity in {parts}", source, line)
            if parts and entity.mentions:
                anaphor = entity.mentions[0]
                targets = [nearest_earlier(entities[p], anaphor) for p in dict.fromkeys(parts)]
                links.append(Link("split", anaphor, targets, origin=source.at(line)))
        document.annotate(entities, links=links)
        yield document
