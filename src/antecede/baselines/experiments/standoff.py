"""Join stand-off annotation, published without its text, to the user's copy of the text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from antecede.document import Document, Link, Mention
from antecede.document.editing import add_mentions
from antecede.errors import AntecedeError, warn
from antecede.formats.from_spans import split_words, words_in
from antecede.formats.source import Source

_Line = tuple[Source, int, str]
_BEGIN = re.compile(r"#begin document \((.*)\); part (\d{1,6})")
_MARKER = re.compile(r"([\[(]?)(\d+)([\])]?)")
_WORD = re.compile(r"\b\w+")
_OFFSETS = re.compile(r"\S+" + r"\s+(\d{1,12})" * 4 + r"\s+(\S+)")


def join_standoff(documents: list[Document], paths: Iterable[Path]) -> list[Document]:
    """Return the documents that the files annotate, with their links added."""
    files = [
        file for path in paths for file in (sorted(path.rglob("*")) if path.is_dir() else [path])
    ]
    records = {id: lines for file in files for id, lines in _iter_records(Source(file))}
    joined = [document for document in documents if document.id in records]
    if not joined:
        text_id, annotation_id = (
            next(iter(ids), None) for ids in ([d.id for d in documents], records)
        )
        raise AntecedeError(
            f"no text has stand-off annotation (.sana_conll or .ann): a text's id is {text_id!r}, "
            f"and an annotation's is {annotation_id!r}"
        )
    if missing := len(documents) - len(joined):
        warn(f"{missing} of {len(documents)} texts have no stand-off annotation, and are skipped")
    for document in joined:
        lines = records[document.id]
        links = (
            _parse_ellipsis_links if lines[0][0].path.suffix == ".ann" else _parse_sense_links
        )(document, lines)
        document.links += links
        add_mentions(document, (end for link in links for end in (link.anaphor, *link.antecedents)))
    return joined


def _iter_records(source: Source) -> Iterator[tuple[str, list[_Line]]]:
    """Yield the lines of each document, with the id that the corpus readers assign to it."""
    lines_by_id, id = defaultdict(list), source.id
    is_standoff = source.path.suffix in (".ann", ".sana_conll") and source.path.is_file()
    for line_number, line in source.lines() if is_standoff else ():
        if header := _BEGIN.match(line):
            id = f"{header[1]}#{int(header[2])}" if int(header[2]) else header[1]
        elif line.strip() and not line.startswith("#"):
            id = line.split()[0] if source.path.suffix == ".ann" else id
            lines_by_id[id].append((source, line_number, line.strip()))
    yield from lines_by_id.items()


def _parse_sense_links(document: Document, lines: list[_Line]) -> list[Link]:
    """SAnaNotes has a line for each word, with (anaphors) and [antecedents] that share an id."""
    if len(lines) != len(document.words):
        sizes = f"{len(lines)} words here and {len(document.words)} in the text"
        raise AntecedeError(f"{document.id} has {sizes}; is it the same release?", *lines[0][:2])
    anaphors, starts, antecedents = [], {}, {}
    for index, (source, line_number, line) in enumerate(lines):
        for part in () if line == "-" else line.split("|"):
            if not (marker := _MARKER.fullmatch(part)) or not (marker[1] or marker[2] in starts):
                raise AntecedeError(f"{part[:40]!r} is not a SAnaNotes marker", source, line_number)
            if marker[1] == "(":
                anaphors.append((marker[2], document.mention([index], index)))
            elif marker[1] == "[":
                starts[marker[2]] = index
            if marker[3] == "]" and marker[2] in starts:
                antecedents[marker[2]] = range(starts[marker[2]], index + 1)
    return [
        Link("sense", anaphor, [document.mention(antecedents[id])] if id in antecedents else [])
        for id, anaphor in anaphors
    ]


def _parse_ellipsis_links(document: Document, lines: list[_Line]) -> list[Link]:
    """Bos and Spenader's format: file id, target offsets, antecedent offsets, target word."""
    span_pairs, mismatches, text = [], [], document.text
    for source, line_number, line in lines:
        if not (fields := _OFFSETS.match(line)):
            raise AntecedeError("expected a name, four offsets and a word", source, line_number)
        start, end, first, last = map(int, fields.groups()[:4])
        word_match = _WORD.match(text, start)  # some files name the target by its class
        is_match = text[start:end].lower() == fields[5].lower() or (
            word_match and word_match.end() == end
        )
        if is_match and text[start:end].strip() and text[first:last].strip() and last <= len(text):
            span_pairs.append(((start, end), (first, last)))
        else:
            mismatches.append(
                (f"the text has {text[start:end][:40]!r} for {fields[5]!r}", source, line_number)
            )
    if len(mismatches) > len(span_pairs):
        reason, source, line_number = mismatches[0]
        raise AntecedeError(
            f"most offsets do not match {document.id}: {reason}", source, line_number
        )
    for reason, source, line_number in mismatches:
        warn(f"these offsets do not match, and are skipped: {reason}", source, line_number)
    if not document.words:
        document.language = document.language or "en"
        split_words(document, (edge for pair in span_pairs for span in pair for edge in span))

    def build_mention(span: tuple[int, int]) -> Mention:
        return document.mention(words_in(document, [span]), form="verbal")

    return [
        Link("ellipsis", build_mention(target), [build_mention(phrase)])
        for target, phrase in span_pairs
    ]
