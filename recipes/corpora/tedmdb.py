"""Read the German, Polish and Russian talks of TED-MDB."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from antecede.document import Document, Span
from antecede.formats.from_spans import words_in
from corpora.common.links import connectives, keep
from corpora.common.retokenising import respaced, tokenise


def _spans(field: str) -> list[Span]:
    return [(int(start), int(end)) for start, end in re.findall(r"(\d+)\.\.(\d+)", field)]


def _fitting(path: Path, spans: list[Span]) -> str:
    """The text, with or without a place for a byte order mark: what puts most spans on words."""
    plain = path.read_bytes().decode("utf-8-sig")

    def fit(text: str) -> int:
        edges = {i for word in re.finditer(r"\w+", text) for i in word.span()}
        return sum(start in edges and end in edges for start, end in spans)

    texts = plain, plain.replace("\r\n", "\n"), plain.replace("\n", " \n")
    return max((mark + text for text in texts for mark in ("", " ")), key=fit)


def tedmdb(folder: str, language: str, root: Path) -> Iterator[Document]:
    """Explicit connectives, with senses less their marks for belief and speech acts."""
    rows: dict[str, list[list[str]]] = defaultdict(list)
    raw = {}
    for path in sorted((root / "de-pl-ru-ted-mdb" / folder).glob("ann/01/*.txt")):
        id, lines = path.stem.split("_")[1], path.read_text("utf-8-sig").splitlines()
        rows[id] += [line.split("|") for line in lines if line.startswith("Explicit")]
        raw[id] = path.parents[2] / "raw/01" / path.name
    for id, own in rows.items():
        text = _fitting(raw[id], [span for row in own for span in _spans(row[1])])
        source = Document(text, id, language)
        tokenise(source, (i for row in own for span in _spans(row[1]) for i in span))
        relations = (
            (
                words_in(source, _spans(row[1])),
                words_in(source, _spans(row[14])),
                words_in(source, _spans(row[20])),
                [re.sub(r"\+\w+", "", sense) for sense in row[8:13] if "." in sense],
            )
            for row in own
        )
        keep(source, [], connectives(source, relations))
        yield source if language == "pl" else respaced(source, id, language)


READERS = {
    "tedmdb_de": partial(tedmdb, "German", "de"),
    "tedmdb_pl": partial(tedmdb, "Polish", "pl"),
    "tedmdb_ru": partial(tedmdb, "Russian", "ru"),
}
