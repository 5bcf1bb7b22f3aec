"""Read the words, sentences and text of CoNLL-U documents."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from antecede.document import ROOT, Document, MultiwordToken, Sentence, Word
from antecede.errors import AntecedeError
from antecede.formats.conllu.entity_reader import read_entities
from antecede.formats.conllu.extension import read_extension
from antecede.formats.conllu.syntax import DEFAULT_FIELDS, comment_item, misc_items, unescape_spaces
from antecede.formats.source import Source

Row = tuple[int, list[str]]  # line number, columns
_UNSET: dict[str, str | None] = {"_": None}
_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_EMPTY_NODE = re.compile(r"[0-9]+\.[0-9]+")


def read(source: Source) -> Iterator[Document]:
    builder = None
    fields = DEFAULT_FIELDS
    for comments, rows in blocks(source, partial(_columns, source)):
        items = dict(map(comment_item, comments))
        if builder and ("newdoc" in items or "newdoc id" in items):
            yield builder.finish(fields)
            builder = None
        fields = items.get("global.Entity", fields)
        builder = builder or _Builder(source, items)
        builder.add_sentence(comments, items, rows)
    if builder:
        yield builder.finish(fields)


def _columns(source: Source, line: str, number: int) -> list[str]:
    if len(columns := line.rstrip().split("\t")) != 10:
        message = f"a CoNLL-U word has 10 columns separated by tabs, and this has {len(columns)}"
        raise AntecedeError(message, source, number)
    return columns


def blocks(
    source: Source, split: Callable[[str, int], list[str]]
) -> Iterator[tuple[list[str], list[Row]]]:
    """Yield each sentence's comments and rows."""
    comments: list[str] = []
    rows: list[Row] = []
    number = 0
    for number, line in source.lines():
        if not line.strip():
            if rows:
                yield comments, rows
                comments, rows = [], []
        elif line[0] == "#":
            comments.append(line)
        else:
            rows.append((number, split(line, number)))
    if rows:
        yield comments, rows
    elif comments:
        raise AntecedeError("the file ends with comments that have no sentence", source, number)


class _Builder:
    """One document, with its text rebuilt from the tokens and their spacing."""

    def __init__(self, source: Source, items: dict[str, str]) -> None:
        self.source = source
        self.document = Document("", items.get("newdoc id") or source.id)
        self.document.metadata = {
            key.removeprefix("meta::"): value
            for key, value in items.items()
            if key.startswith("meta::")
        }
        self.lines: list[int] = []  # of each word
        self.pieces: list[str] = []
        self.length = 0
        self.gap: str | None = ""  # before the next token; None where the file does not say

    def finish(self, fields: str) -> Document:
        self.document.text = "".join(self.pieces) + (self.gap or "")
        self.document.extra["conllu"] = {"entity_fields": fields}
        if self.source.annotation:
            read_entities(self.document, fields, self.source, self.lines)
            miscs = (word.misc for word in self.document.words)
            read_extension(self.document, miscs, self.source, self.lines)
        return self.document

    def add_sentence(self, comments: list[str], items: dict[str, str], rows: list[Row]) -> None:
        words = self.document.words
        start = len(words)
        if self.gap is None and ("newpar" in items or "newpar id" in items):
            self.gap = "\n\n"
        indices = {"0": ROOT}
        heads = []
        count = 0  # of written words
        token_end = 0  # the number of the last word of the open multiword token
        token_offset = 0
        for line, (id, form, *columns) in rows:
            lemma, upos, xpos, feats, head, deprel, deps, misc = map(
                _UNSET.get, columns, columns, strict=True
            )
            if id == str(count + 1):
                count, empty = count + 1, False
                offset = self._place(form, misc) if count > token_end else token_offset
            elif _EMPTY_NODE.fullmatch(id):
                offset, empty = self.length, True
                head = deps and deps.partition(":")[0]
            elif (span := _RANGE.fullmatch(id)) and token_end < int(span[1]) == count + 1:
                token_end, token_offset = int(span[2]), self._place(form, misc)
                token = MultiwordToken(len(words), len(words), form, feats, misc)
                self.document.multiword_tokens.append(token)
                continue
            else:
                raise AntecedeError(f"expected word {count + 1}, found {id!r}", self.source, line)
            indices[id] = len(words)
            heads.append(head)
            self.lines.append(line)
            words.append(
                Word(form, offset, self.length, lemma, upos, xpos, feats, None, deprel, deps, misc)
            )
            words[-1].empty = empty
            if count == token_end and not empty:
                self._close_token()
        if token_end > count or not count:
            raise AntecedeError("the sentence ends too early", self.source, rows[-1][0])
        self.source.check_length(self.length, rows[0][0])
        self._attach(start, heads, indices)
        self.document.sentence_origins.append(self.source.at(rows[0][0]))
        speaker, addressee = items.get("speaker") or None, items.get("addressee") or None
        self.document.sentences.append(
            Sentence(start, len(words), items.get("sent_id"), speaker, addressee, comments)
        )

    def _attach(self, start: int, heads: list[str | None], indices: dict[str, int]) -> None:
        for index, head in enumerate(heads, start):
            word = self.document.words[index]
            word.head = indices.get(head or "")
            if head and word.head is None and not word.empty:
                raise AntecedeError(
                    f"the head {head!r} is not in this sentence", self.source, self.lines[index]
                )

    def _place(self, form: str, misc: str | None) -> int:
        """Append a written token to the text, and return its offset."""
        gap = " " if self.gap is None else self.gap
        self.gap = None
        if misc and "Space" in misc:
            items = misc_items(misc)
            gap += unescape_spaces(items.get("SpacesBefore", ""))
            if "SpacesAfter" in items:
                self.gap = unescape_spaces(items["SpacesAfter"])
            elif items.get("SpaceAfter") == "No":
                self.gap = ""
        self.pieces.append(gap + form)
        self.length += len(gap) + len(form)
        return self.length - len(form)

    def _close_token(self) -> None:
        """Give the words of a multiword token their own characters, where they spell it."""
        token = self.document.multiword_tokens[-1]
        token.end = len(self.document.words)
        parts = [word for word in self.document.words[token.start :] if not word.empty]
        if "".join(word.form for word in parts) == token.form:
            offset = parts[0].start
            for word in parts:
                word.start, word.end = offset, offset + len(word.form)
                offset = word.end
