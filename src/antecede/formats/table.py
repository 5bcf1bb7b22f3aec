"""A table for spreadsheets: a row for each mention and link, and rows that hold the text."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import msgspec

from antecede.document import Document, Sentence, Span
from antecede.errors import AntecedeError
from antecede.formats.from_spans import with_sentences, words_in
from antecede.formats.json import build_link_record, build_mention_record, from_record
from antecede.formats.json_records import DocumentRecord, LinkRecord, MentionRecord
from antecede.formats.losses import WHOLE_LINKS
from antecede.formats.source import Source
from antecede.formats.spreadsheet import read_table, unguarded, write_row

HOLDS = WHOLE_LINKS | {
    "gaps in mentions",
    "heads",
    "minimal spans",
    "confidences",
    "speakers of sentences",
}

# Lists are JSON: a spreadsheet would take 3-12 for a date.
_LISTS = "spans", "head", "minimal", "antecedents", "relations", "alternative"
_COLUMNS = [
    "document", "row", "id", "text", "entity", "spans", "head", "minimal", "form", "non_referring",
    "antecedent", "confidence", "anaphor", "antecedents", "relations", "host", "alternative",
    "speaker",
]  # fmt: skip
_CELL = 30_000  # a spreadsheet's cell holds 32,767 characters
_Row = dict[str, Any]


def write(documents: Iterable[Document]) -> Iterator[str]:
    rows = [row for document in documents for row in _rows(with_sentences(document))]
    columns = list(dict.fromkeys([*_COLUMNS, *(name for row in rows for name in row)]))
    yield write_row(columns)
    yield from (write_row(map(row.get, columns)) for row in rows)


def _select_columns(record: MentionRecord | LinkRecord) -> _Row:
    fields = msgspec.to_builtins(record)
    return {name: fields[name] for name in _COLUMNS if name in fields}


def _rows(document: Document) -> Iterator[_Row]:
    words = document.words
    for mention in document.mentions:
        row = _select_columns(item := build_mention_record(mention))
        row["head"] = item.head if item.head_stated else None
        row["minimal"] = [(words[i].start, words[i].end) for i in item.minimal or ()] or None
        own = {f"attribute:{name}": value for name, value in mention.attributes.items()}
        yield {"document": document.id, "row": "mention", **row, **own}
    for link in document.links:
        row = _select_columns(build_link_record(link))
        text = f"{link.anaphor.text} → {' + '.join(m.text for m in link.antecedents)}"
        yield {"document": document.id, "row": link.kind, "text": text, **row}
    starts = [0, *(words[sentence.start].start for sentence in document.sentences[1:])]
    speakers = [sentence.speaker for sentence in document.sentences] or [None]
    for speaker, (start, end) in zip(
        speakers, pairwise([*starts, len(document.text)]), strict=True
    ):
        for at in range(start, max(end, start + 1), _CELL):
            span = at, min(at + _CELL, end)
            row = {"text": document.text[slice(*span)], "spans": [span], "speaker": speaker}
            yield {"document": document.id, "row": "text", **row}


def read(source: Source) -> Iterator[Document]:
    """Rows may come in any order, as they do after sorting in a spreadsheet."""
    rows = read_table(source, lambda row: {"document", "row"} <= {c.strip().lower() for c in row})
    header = [name.strip() for name in next(rows, (0, []))[1]]
    header = [name.lower() if name.lower() in _COLUMNS else name for name in header]
    documents: dict[str, list[tuple[int, _Row]]] = {}
    for line, cells in rows:
        row = {name: unguarded(cell) for name, cell in zip(header, cells, strict=False) if cell}
        if "document" not in row or "row" not in row or any(cells[len(header) :]):
            raise AntecedeError(
                "a row needs a `document`, a `row`, and no extra cells", source, line
            )
        documents.setdefault(row.pop("document"), []).append((line, row))
    for id, own in documents.items():
        yield _document(id, own, source)


def _document(id: str, rows: list[tuple[int, _Row]], source: Source) -> Document:
    record = DocumentRecord(format="antecede/1", id=id, text="")
    texts: list[tuple[int, int, str, str | None]] = []
    for line, row in rows:
        try:
            _add_row(record, texts, row)
        except (msgspec.DecodeError, KeyError, ValueError, RecursionError) as error:
            raise AntecedeError(f"cannot read this row: {error}", source, line) from None
    texts.sort(key=lambda item: item[0])
    source.check_length(texts[-1][1] if texts else 0)
    if [item[0] for item in texts] != [0, *(item[1] for item in texts[:-1])]:
        raise AntecedeError(f"some `text` rows of {id} are missing", source, rows[0][0])
    record.text = "".join(text for _, _, text, _ in texts)
    try:
        document = from_record(record)
    except ValueError as error:
        raise AntecedeError(str(error), source, rows[0][0]) from None
    for mention in document.mentions:
        minimal = words_in(document, mention.extra.pop("minimal"))
        mention.minimal = tuple(index for index in minimal if index in mention.words) or None
    if document.words:
        index = {word.start: number for number, word in enumerate(document.words)}
        starts = {index[at]: speaker for at, _, _, speaker in texts if at in index} | {
            0: texts[0][3]
        }
        edges = pairwise([*sorted(starts), len(document.words)])
        document.sentences = [Sentence(a, b, speaker=starts[a]) for a, b in edges]
    return document


def _add_row(
    record: DocumentRecord, texts: list[tuple[int, int, str, str | None]], row: _Row
) -> None:
    kind, text = row.pop("row").strip(), row.pop("text", "")
    values = {
        k: msgspec.json.decode(v) if k in _LISTS else v.strip()
        for k, v in row.items()
        if k in _COLUMNS
    }
    if "confidence" in values:
        values["confidence"] = values["confidence"].replace(",", ".")
    if kind == "text":
        ((start, end),) = msgspec.convert(values["spans"], list[tuple[int, int]])
        if len(text) > end - start:
            raise ValueError("its text is longer than its span, which would shift every offset")
        texts.append((start, end, text.ljust(min(end - start, _CELL)), values.get("speaker")))
    elif kind == "mention":
        minimal = msgspec.convert(values.pop("minimal", []), list[Span])
        values["attributes"] = {
            k.removeprefix("attribute:"): v for k, v in row.items() if k not in _COLUMNS
        }
        defaults = {
            "entity": None,
            "form": "nominal",
            "head": [0, 0],
            "head_stated": "head" in values,
        }
        item = msgspec.convert(defaults | values, MentionRecord, strict=False)
        item.extra["minimal"] = minimal
        record.mentions.append(item)
    else:
        defaults = {"kind": kind, "relations": [], "antecedents": []}
        record.links.append(msgspec.convert(defaults | values, LinkRecord, strict=False))
