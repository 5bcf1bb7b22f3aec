"""Read the rows of a file, and rebuild its text."""

import re
from dataclasses import dataclass, field

from antecede.document import Document, Sentence, Word
from antecede.errors import AntecedeError
from antecede.formats.source import Source
from antecede.formats.webanno.syntax import Layers, find_layers, unescape, utf16_length

_ROW = re.compile(r"(\d+-\d+)(\.\d+)?\t(\d{1,9})-(\d{1,9})\t([^\t]*)\t?(.*)")


@dataclass
class Row:
    """A token, or a part of one. Offsets are code points."""

    id: str
    start: int
    end: int
    cells: list[str]
    line: int = 0
    above: list[str] = field(default_factory=list)
    """The comments before a sentence's first row."""

    @property
    def is_part(self) -> bool:
        return "." in self.id


@dataclass
class Table:
    document: Document
    header: list[str]
    layers: Layers
    rows: list[Row]


def read_table(source: Source) -> Table:
    header: list[str] = []
    comments: list[str] = []
    rows: list[Row] = []
    document, layers = Document("", source.id), None
    pieces: list[str] = []
    length = units = 0  # of the text so far, in code points and in UTF-16 units
    sentence, origin, token_start = "", 0, 0
    for number, line in source.lines():
        if line.startswith("#"):
            in_header = not rows and not comments and not line.startswith(("#Text=", "#Sentence."))
            (header if in_header else comments).append(line)
            continue
        if not line.strip():
            continue
        layers = layers or find_layers(header)
        if not (found := _ROW.fullmatch(line)) or (found[2] and not rows):
            raise AntecedeError("expected a token's number, offsets and text", source, number)
        cells = found[6].rstrip().split("\t") if found[6].strip() else []
        if len(cells) < layers.width or set(cells[layers.width :]) - {"_"}:
            message = f"{len(cells)} annotation columns, where the header has {layers.width}"
            raise AntecedeError(message, source, number)
        del cells[layers.width :]
        start, end = int(found[3]), int(found[4])
        source.check_length(end // 2, number)
        if found[2]:
            token = document.words[-1]
            encoded = token.form.encode("utf-16-le")
            a, b = (
                len(encoded[: 2 * max(i - token_start, 0)].decode("utf-16-le", "ignore"))
                for i in (start, end)
            )
            rows.append(Row(found[1] + found[2], token.start + a, token.start + b, cells, number))
            continue
        if not found[5].strip():
            raise AntecedeError("this token has no text", source, number)
        opens = bool(comments) or not rows
        form = found[5] if utf16_length(found[5]) == end - start else unescape(found[5])
        gap = "" if opens else _slice(sentence, units - origin, start - origin)
        gap = gap if len(gap) == start - units else " " * (start - units)
        if opens:
            sentence = "\n".join(unescape(c[6:]) for c in comments if c.startswith("#Text="))
            ids = [unescape(c.partition("=")[2]) for c in comments if c.startswith("#Sentence.id=")]
            origin = start
            document.sentences.append(Sentence(len(document.words), 0, ids[0] if ids else None))
        pieces += [gap, form]
        length += len(gap) + len(form)
        units, token_start = end, start
        document.words.append(Word(form, length - len(form), length))
        document.sentences[-1].end = len(document.words)
        above = [c for c in comments if not c.startswith(("#Text=", "#Sentence.id="))]
        rows.append(Row(found[1], length - len(form), length, cells, number, above))
        comments = []
    document.text = "".join(pieces)
    source.check_length(len(document.text))
    return Table(document, header + comments, layers or find_layers(header), rows)


def _slice(text: str, start: int, end: int) -> str:
    if text.isascii():
        return text[start:end]
    return text.encode("utf-16-le")[2 * start : 2 * end].decode("utf-16-le", "ignore")
