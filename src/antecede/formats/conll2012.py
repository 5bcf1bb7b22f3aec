"""CoNLL-2012 and its relatives: a word a line, with coreference brackets in the last column."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from antecede.document import ROOT, Document, Entity, MultiwordToken
from antecede.errors import AntecedeError, warn
from antecede.formats.chains import fresh_ids, warn_of_crossings
from antecede.formats.from_spans import with_sentences
from antecede.formats.source import Source
from antecede.formats.written import WrittenWords

HOLDS = {"speakers of sentences"}

_BEGIN = re.compile(r"#\s*begin document\s*(?:\((.*)\)|([^;]*));?\s*(?:part (\d+))?")
_BRACKET = re.compile(r"(\()?([^()|\s]+)(\))?")
_RANGE = re.compile(r"(\d{1,8})-(\d{1,8})")
_Row = tuple[int, list[str]]  # line number, columns
_Layout = dict[str, int]
_ONTONOTES = {"form": 3, "xpos": 4, "speaker": 9}
_NUMBERED = {"form": 1, "lemma": 2, "upos": 3, "xpos": 4, "feats": 5, "head": 6, "deprel": 7}


@dataclass
class _Part:
    header: str
    sentences: list[list[_Row]] = field(default_factory=lambda: [[]])
    comments: list[tuple[int, str]] = field(default_factory=list)  # after so many sentences
    ranges: dict[int, tuple[int, list[str]]] = field(default_factory=dict)
    """By the index of its first word, each multiword token's number of words and its columns."""


def read(
    source: Source, layout: _Layout | None = None, fallback: _Layout | None = None
) -> Iterator[Document]:
    """`fallback` names the columns to read where those of `layout` are empty."""
    for part in _parts(source):
        part.sentences = [rows for rows in part.sentences if rows]
        yield _document(part, source, layout, fallback or {})


def _parts(source: Source) -> Iterator[_Part]:
    part = None
    for number, line in source.lines():
        begins = _BEGIN.match(line)
        if begins or re.match(r"#\s*end document", line):
            if part:
                yield part
            part = _Part(line) if begins else None
        elif line.strip():
            part = part or _Part("")
            if line[0] == "#" and "\t" not in line:
                part.comments.append((sum(map(bool, part.sentences)), line))
                continue
            columns = line.split("\t") if "\t" in line.strip() else line.split()
            rows = part.sentences[-1]
            # A tab at the end of a line is an empty last column only where the column is needed.
            while len(columns) > 1 and not columns[-1].strip() and _is_cell(columns[-2], columns):
                columns.pop()
            rows.append((number, columns))
        elif part and part.sentences[-1]:
            part.sentences.append([])
    if part:
        yield part


def _is_cell(value: str, columns: list[str]) -> bool:
    brackets = re.fullmatch(r"(?:\|?(?:\(\w+\)?|\w+\)))+", value.strip())
    return bool(brackets or (value == "-" and len(columns) > 5))


def _layout(rows: list[_Row]) -> _Layout:
    if all(len(c) > 4 and c[1].isdecimal() and c[2].isdecimal() for _, c in rows):
        return _ONTONOTES
    if all(len(columns) < 3 for _, columns in rows):  # a word, or a name that stands for every word
        masked = len({columns[0] for _, columns in rows}) == 1 and len(rows) > 1
        return {} if masked else {"form": 0}
    return _NUMBERED | {"speaker": 10} if all(len(c) > 8 for _, c in rows) else {"form": 1}


def _take_ranges(part: _Part) -> None:
    """Take out each row numbered like 3-4 that the rows 3 and 4 follow. They get its brackets."""
    count = 0
    for rows in part.sentences:
        words = []
        for at, (line, columns) in enumerate(rows):
            ends = _RANGE.fullmatch(columns[0])
            size = int(ends[2]) - int(ends[1]) + 1 if ends else 0
            inside = [own for _, own in rows[at + 1 : at + 1 + size]] if 1 < size < 10 else []
            numbers = [str(int(ends[1]) + i) for i in range(size)] if ends and inside else None
            if [own[0] for own in inside] != numbers:
                words.append((line, columns))
                continue
            part.ranges[count + len(words)] = size, columns
            for opens, label, closes in _BRACKET.findall(columns[-1]):
                if opens:
                    inside[0][-1] = f"({label}|{inside[0][-1]}"
                if closes:
                    inside[-1][-1] += f"|{label})"
        rows[:] = words
        count += len(words)


def _contract(document: Document, part: _Part) -> None:
    """Write each multiword token in place of its words, which then share its characters."""
    forms, offset, end = [], 0, 0
    span = 0, 0
    for index, word in enumerate(document.words):
        if index >= end:
            size, columns = part.ranges.get(index, (1, ["", word.form]))
            span, end = (offset, offset + len(columns[1])), index + size
            forms.append(columns[1])
            offset = span[1] + 1
            if size > 1:
                document.multiword_tokens.append(MultiwordToken(index, end, columns[1]))
        word.start, word.end = span
    document.text = " ".join(forms)


def _document(part: _Part, source: Source, layout: _Layout | None, fallback: _Layout) -> Document:
    rows = [row for sentence in part.sentences for row in sentence]
    layout = layout or _layout(rows[:200])
    for line, columns in rows:
        if len(columns) < layout.get("form", 0) + 2:
            raise AntecedeError("a line needs a word and a coreference column", source, line)
    if layout.get("form") == 1:
        _take_ranges(part)
        rows = [row for sentence in part.sentences for row in sentence]
    header = _BEGIN.match(part.header)
    name, number = ((header[1] or header[2]).strip(), header[3]) if header else ("", None)
    name = name if name.strip("_") else source.id
    document = Document.from_words(
        (
            [columns[layout["form"]] if layout else "_" for _, columns in sentence]
            for sentence in part.sentences
        ),
        id=f"{name}#{int(number)}" if number and int(number) else name,
    )
    if part.ranges:
        _contract(document, part)
    source.check_length(len(document.text))
    for sentence, own in zip(document.sentences, part.sentences, strict=True):
        for word, (_, columns) in zip(
            document.words[sentence.start : sentence.end], own, strict=True
        ):
            values = {
                key: columns[at]
                for key, at in (*fallback.items(), *layout.items())
                if at < len(columns) - 1 and columns[at] not in ("", "_", "-", "*")
            }
            sentence.speaker = values.pop("speaker", sentence.speaker)
            head = values.pop("head", "")
            if head.isdecimal() and len(head) < 9 and int(head) <= len(own):
                word.head = sentence.start + int(head) - 1 if int(head) else ROOT
            for key, value in values.items():
                setattr(word, key, value)
    document.sentence_origins = [source.at(own[0][0]) for own in part.sentences]
    document.extra["conll2012"] = {
        "header": part.header,
        "comments": part.comments,
        "rows": ["\t".join(columns[:-1]) for _, columns in rows],
        "foreign": sum(len(columns) > 5 and "*" in "".join(columns[5:]) for _, columns in rows),
    }
    if part.ranges:
        ranges = [[at, "\t".join(columns[:-1])] for at, (_, columns) in part.ranges.items()]
        document.extra["conll2012"]["ranges"] = ranges
    if source.annotation:
        _read_entities(document, rows, source)
    return document


def _read_entities(document: Document, rows: list[_Row], source: Source) -> None:
    entities: dict[str, Entity] = {}
    opened: dict[str, list[int]] = defaultdict(list)
    for index, (line, columns) in enumerate(rows):
        for opens, label, closes in _BRACKET.findall(columns[-1].strip()):
            if opens:
                opened[label].append(index)
                entities.setdefault(label, Entity([], label))
            if closes:
                if not opened[label]:
                    warn(f"{label}) closes but is not open; left out", source, line)
                    continue
                first = opened[label].pop()
                mention = document.mention(
                    range(first, index + 1), origin=source.at(rows[first][0])
                )
                entities[label].mentions.append(mention)
    for label, starts in opened.items():
        for start in starts:
            warn(f"({label} is never closed; left out", source, rows[start][0])
    document.annotate(entities.values())


def write(documents: Iterable[Document]) -> Iterator[str]:
    for document in map(with_sentences, documents):
        written = WrittenWords(document)
        kept = document.extra.get("conll2012", {})
        name, mark, part = "_".join(document.id.split()).rpartition("#")
        if not (mark and part.isdecimal()):
            name, part = name + mark + part, "0"
        rows, ranges = kept.get("rows", []), dict(kept.get("ranges", []))
        if len(rows) != len(written.words):
            rows, ranges = list(_rows(written, name.lstrip("#") or "_", part)), {}
        warn_of_crossings(document)
        cells = _cells(written)
        comments = defaultdict(list)
        for place, comment in kept.get("comments", []):
            comments[place].append(comment)
        # A header that names nothing would lose the id that came from its file's name.
        header = kept.get("header", "")
        lines = [header if name in header else f"#begin document ({name}); part {int(part):03}"]
        for number, positions in enumerate([*written.sentences(), range(0)]):
            lines += comments[number]
            for at in positions:
                lines += [f"{ranges[at]}\t-"] if at in ranges else []
                lines.append(f"{rows[at]}\t{cells.get(at, '-')}")
            lines += [""] * bool(positions)
        yield "\n".join([*lines, "#end document\n"])


def _rows(written: WrittenWords, name: str, part: str) -> Iterator[str]:
    for sentence, positions in zip(written.document.sentences, written.sentences(), strict=True):
        for number, position in enumerate(positions):
            word = written.words[position]
            tag = word.xpos or word.upos
            columns = [name, part, str(number), word.form, tag, *"----", sentence.speaker, "*"]
            yield "\t".join("_".join((column or "").split()) or "-" for column in columns)


def _cells(written: WrittenWords) -> dict[int, str]:
    entities = written.document.entities
    own = "conll2012" in written.document.extra
    fresh = fresh_ids("{}", (entity.label or "" for entity in entities if own))
    labels = [(own and entity.label) or next(fresh) for entity in entities]
    cells: dict[int, list[tuple[int, str]]] = defaultdict(list)
    for mention in written.document.mentions:
        if mention.entity is not None and (extent := written.extent(mention)):
            (first, last), label = extent, labels[mention.entity]
            if first == last:
                cells[first].append((1, f"({label})"))
            else:
                cells[first].append((0, f"({label}"))
                cells[last].insert(0, (-1, f"{label})"))
    # Closings come first, so that one mention can end on the word where its entity's next begins.
    return {
        position: "|".join(text for _, text in sorted(items, key=lambda item: item[0]))
        for position, items in cells.items()
    }
