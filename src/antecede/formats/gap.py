"""GAP: a passage a line, with a pronoun and two names that it may refer to."""

from collections.abc import Iterator

from antecede.document import Document
from antecede.errors import AntecedeError
from antecede.formats.chains import annotate_from_edges
from antecede.formats.from_spans import split_words, words_in
from antecede.formats.source import Source
from antecede.formats.spreadsheet import read_table

_ROLES = "pronoun", "a", "b"


def _rows(source: Source) -> Iterator[tuple[int, list[str]]]:
    """GAP's own files quote nothing; a spreadsheet that saves one may."""
    if next(source.lines(), (0, ""))[1].startswith("ID\tText\t"):
        return ((number, line.split("\t")) for number, line in source.lines() if line.strip())
    return read_table(source, lambda row: "pronoun-offset" in (c.strip().lower() for c in row))


def read(source: Source) -> Iterator[Document]:
    rows = _rows(source)
    header = [name.strip().lower() for name in next(rows, (0, []))[1]]
    for line, cells in rows:
        with source.record():
            try:
                yield _document(dict(zip(header, cells, strict=True)), source, line)
            except KeyError, ValueError:
                message = "a row of GAP needs ID, Text, and Pronoun, A and B with their offsets"
                raise AntecedeError(message, source, line) from None


def _document(row: dict[str, str], source: Source, line: int) -> Document:
    text = row["text"]
    source.check_length(len(text), line)
    document = Document(text, row["id"], "en", {"URL": row["url"]} if "url" in row else {})
    spans = [(start := int(row[f"{role}-offset"]), start + len(row[role])) for role in _ROLES]
    split_words(document, (edge for span in spans for edge in span))
    mentions = []
    for role, (start, end) in zip(_ROLES, spans, strict=True):
        if text[start:end] != row[role] or not (words := words_in(document, [(start, end)])):
            raise AntecedeError(f"{row[role]!r} is not at offset {start}", source, line)
        own = {"attributes": {"gap": role.title()}, "origin": source.at(line)}
        mentions.append(document.mention(words, words[-1], **own))
    named = [row.get(f"{role}-coref", "").strip().upper() == "TRUE" for role in _ROLES]
    edges = [(mentions[0], name) for name, right in zip(mentions, named, strict=True) if right]
    annotate_from_edges(document, mentions, edges)
    return document
