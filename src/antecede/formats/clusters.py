"""The JSON Lines of neural systems: `sentences` of words, and `clusters` of first and last word."""

from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from antecede.document import Document, Entity
from antecede.errors import AntecedeError
from antecede.formats.from_spans import with_sentences
from antecede.formats.json_values import decode, json_values
from antecede.formats.source import Source
from antecede.formats.written import WrittenWords

HOLDS = {"speakers of sentences"}

_Clusters = list[list[tuple[int, int]]]


class _Record(msgspec.Struct):
    sentences: list[list[str]]
    doc_key: str | int | None = None
    speakers: list[list[str | None]] = []
    clusters: _Clusters = []
    predicted_clusters: _Clusters | None = None


def read(source: Source) -> Iterator[Document]:
    """A system's output holds the gold clusters too; its `predicted_clusters` are the ones read."""
    for number, (line, text) in enumerate(json_values(source), 1):
        with source.record():
            record = decode(text, _Record, source, line)
            speakers = [
                names[0] if names and names[0] != "-" else None for names in record.speakers
            ]
            document = Document.from_words(
                record.sentences,
                speakers=speakers if len(speakers) == len(record.sentences) else None,
                id=f"{source.id}-{number}" if record.doc_key is None else str(record.doc_key),
            )
            source.check_length(len(document.text), line)
            clusters = record.predicted_clusters
            key = "clusters" if clusters is None else "predicted_clusters"
            entities = []
            for cluster in record.clusters if clusters is None else clusters:
                entities.append(entity := Entity([]))
                for first, last in cluster:
                    if not 0 <= first <= last < len(document.words):
                        raise AntecedeError(f"[{first}, {last}] is outside the words", source, line)
                    mention = document.mention(range(first, last + 1), origin=source.at(line))
                    entity.mentions.append(mention)
            document.annotate(entities)
            rest = decode(text, dict[str, Any], source, line)
            rest = {name: value for name, value in rest.items() if name not in ("sentences", key)}
            foreign = len(rest.keys() - {"doc_key", "speakers"})
            document.extra["clusters"] = {"key": key, "fields": rest, "foreign": foreign}
            yield document


def write(documents: Iterable[Document]) -> Iterator[str]:
    for document in map(with_sentences, documents):
        written, kept = WrittenWords(document), document.extra.get("clusters", {})
        sentences = [[written.words[at].form for at in own] for own in written.sentences()]
        pairs = zip(document.sentences, sentences, strict=True)
        speakers = [[sentence.speaker or "-"] * len(forms) for sentence, forms in pairs]
        clusters = [list(filter(None, map(written.extent, e.mentions))) for e in document.entities]
        record = {"doc_key": document.id, "sentences": sentences, "speakers": speakers}
        own = {kept.get("key", "clusters"): list(filter(None, clusters))}
        yield msgspec.json.encode(record | kept.get("fields", {}) | own).decode() + "\n"
