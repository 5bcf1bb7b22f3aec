"""The formats by name, and how each is recognised. A format's module is imported on first use."""

import re
from collections.abc import Container
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple, TextIO

from antecede.errors import AntecedeError, warn
from antecede.formats.json_detection import detect_json_format, is_json_start
from antecede.formats.prose.detection import detect_prose_format
from antecede.formats.source import Source

_HEAD_LENGTH = 1 << 16
ENTRY_POINTS = "antecede.formats"


class Format(NamedTuple):
    module: str
    """It has any of `read(source)`, which yields documents; `write(documents)`, which yields
    text; `encode(documents)`, which yields bytes; `files(documents)`, which yields names and
    texts; and `HOLDS` (see `losses`)."""
    suffixes: tuple[str, ...] = ()
    looks_like: str | None = None
    """A pattern that matches at the start of a file, after any whitespace."""
    annotated: bool = True
    reader: str | None = None
    """The module that has `read`, where that is another."""


def _builtin(module: str, *arguments: Any, **options: Any) -> Format:
    return Format(f"antecede.formats.{module}", *arguments, **options)


def _header(*names: str) -> str:
    """A spreadsheet's header, under any title rows, with these columns in any order."""
    cells = (rf'(?=(?:[^\n]*?[,;\t|])?[ "]*+{name}[ "]*+(?:[,;\t|\r\n]|$))' for name in names)
    return r"(?i)(?:[^\n]*+\n){0,9}?" + "".join(cells)


# Every pattern takes linear time: a repetition that can fail is possessive or bounded.
_COMMENT = r"(?:[ \t]*+\r?\n|#[^\n]*+\n)"
_XML = r"(?:<[?!][^>]*+>\s*+)*+"
FORMATS = {
    "json": _builtin("json", (".json", ".jsonl")),
    "clusters": _builtin("clusters", (".jsonlines",)),
    "rucoco": _builtin("rucoco"),
    "ua": _builtin("ua", (".ua",), _COMMENT + r"*?# global.columns[^\n]* IDENTITY"),
    "webanno": _builtin("webanno", (".tsv",), "#FORMAT=WebAnno TSV 3"),
    "semeval": _builtin("semeval", (), r"#begin document [^(\n]++\n\s*+1(?:[ \t]++\S++){16}"),
    "conll2012": _builtin("conll2012", (".conll",), _COMMENT + r"*?#\s*+begin document"),
    "conllu": _builtin(
        "conllu",
        (".conllu",),
        _COMMENT + r"*+(?:1|1-\d++|0\.1)(?:\t[^\t\n]*+){9}[^\S\n]*+(?:\n|$)",
    ),
    "mmax2": _builtin("mmax2", (".mmax",), _XML + "<mmax_project"),
    "ace": _builtin("ace", (), _XML + "<source_file"),
    "muc": _builtin("muc", (".sgml",), r"(?i)<DOCS?[ >](?!.*<coref:)|.*?<COREF\s++\w++="),
    "mate": _builtin("mate", (), r"<.*?<(?:coref:)?(?:de|seg)\s(?:[^<>]*?\s)?(?:ID|id)="),
    "brat": _builtin("brat", (".ann",), r"T\d++\t\S++ \d++ \d+"),
    "gap": _builtin("gap", (), _header("pronoun-offset", "a-offset")),
    "table": _builtin("table", (".csv",), _header("document", "row", "spans")),
    "workbench": Format("antecede.workbench.storage", (".sqlite",)),
    "records": _builtin("json_lines", (".jsonl", ".ndjson", ".json"), annotated=False),
    "csv": _builtin("csv", (".csv", ".tsv"), annotated=False),
    "parquet": _builtin("parquet", (".parquet",), annotated=False),
    "text": _builtin("text", (".txt",), annotated=False),
    "markdown": _builtin("prose.markdown", annotated=False),
    "pdf": _builtin("prose.pdf", (".pdf",), annotated=False),
    "docx": _builtin("prose.docx", (".docx",), annotated=False),
    "mail": _builtin("prose.mail", (".eml", ".mbox"), annotated=False),
    "subtitles": _builtin("prose.subtitles", (".vtt", ".srt"), annotated=False),
    "html": Format(
        "antecede.viewer.page",
        (".html", ".htm"),
        r"(?i)(?:<[?!][^>]*+>\s*+)*?<(?:!doctype html|html[ >])",
        annotated=False,
        reader="antecede.formats.web_page",
    ),
}
_READ_BY_SUFFIX = {".json": "records", ".jsonl": "records", ".csv": "csv", ".tsv": "csv"}
_WRITTEN_BY_SUFFIX = {".csv": "csv"}
_TABLE_SUFFIXES = ".csv", ".tsv"
_TABLE_FORMATS = "gap", "table"
_INLINE_FORMATS = "muc", "mate"
"""Their patterns match anywhere in a file, and so also inside a cell of a table."""


@cache
def _load_plugins() -> None:
    from importlib.metadata import entry_points  # slow, so only where no built-in format will do

    for point in entry_points(group=ENTRY_POINTS):
        try:
            FORMATS.setdefault(point.name, Format(*point.load()))
        except Exception as error:  # one broken plug-in must not stop the other formats
            warn(f"the format plug-in {point.name} did not load: {error}")


def lookup(name: str) -> Format:
    if name not in FORMATS:
        _load_plugins()
    if name not in FORMATS:
        raise AntecedeError(f"there is no format {name!r}; there are: {', '.join(sorted(FORMATS))}")
    return FORMATS[name]


def member(name: str, attribute: str) -> Any:
    """Return `write`, `encode`, `files` or `HOLDS` of a format, or None."""
    return getattr(import_module(lookup(name).module), attribute, None)


def reader(name: str) -> Any:
    format = lookup(name)
    if (found := getattr(import_module(format.reader or format.module), "read", None)) is None:
        raise AntecedeError(f"antecede cannot read the format {name}")
    return found


def named_by(suffix: str, preferred: dict[str, str] = _WRITTEN_BY_SUFFIX) -> str | None:
    suffix = suffix.lower()
    if not any(suffix in format.suffixes for format in FORMATS.values()):
        _load_plugins()
    return preferred.get(suffix) or next(
        (n for n, f in FORMATS.items() if suffix in f.suffixes), None
    )


def _match_content(head: str, excluded: Container[str]) -> str | None:
    for name, format in FORMATS.items():
        pattern = format.looks_like
        if pattern and name not in excluded and re.match(pattern, head, re.DOTALL):
            return name
    return None


def _read_head(stream: TextIO) -> str:
    """Return up to `_HEAD_LENGTH` characters, from the first that is not whitespace."""
    while chunk := stream.read(_HEAD_LENGTH):
        if head := chunk.lstrip():
            return head + stream.read(_HEAD_LENGTH - len(head))
    return ""


def detect(source: Source) -> str:
    """Detect the format from the content, then from the suffix; the fallback is plain text."""
    with source.open("replace") as stream:  # an XML file declares its own encoding
        head = _read_head(stream)
        if name := detect_prose_format(head, source.path.suffix):
            return name
        if is_json_start(head):
            return detect_json_format(head, stream, source)
    if head.startswith("SQLite format 3\0"):
        return "workbench"
    if head.startswith("PAR1") and "\0" in head:
        return "parquet"
    suffix = source.path.suffix.lower()
    if "\0" in head and suffix != ".mmax":
        raise AntecedeError("this is not text; if it is UTF-16, pass --encoding utf-16", source)
    excluded: list[str] = []
    if source.field:
        excluded += _TABLE_FORMATS
    if source.field or suffix in _TABLE_SUFFIXES:
        excluded += _INLINE_FORMATS
    if name := _match_content(head, excluded):
        return name
    fallback = named_by(suffix, _READ_BY_SUFFIX) or ("csv" if source.field else "text")
    _load_plugins()
    return _match_content(head, excluded) or fallback
