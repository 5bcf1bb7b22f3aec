"""Write documents as CoNLL-U, leaving what was read from CoNLL-U as it was."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import replace
from itertools import count

from antecede.document import ROOT, Document, MultiwordToken, Sentence, Word
from antecede.errors import warn
from antecede.formats.chains import joins_entities
from antecede.formats.conllu.entity_writer import (
    annotation_by_word,
    entity_labels,
    kept_fields,
    merge_annotation,
)
from antecede.formats.conllu.extension import extension_by_word
from antecede.formats.conllu.syntax import DEFAULT_FIELDS, comment_item, escape_spaces, misc_items
from antecede.formats.from_spans import with_sentences
from antecede.formats.names import safe_name


def write(documents: Iterable[Document]) -> Iterator[str]:
    declared = None  # the `global.Entity` in force
    numbers = count(1)  # CorefUD's entity ids are unique in a file
    first, joined = True, 0
    for document in map(with_sentences, documents):
        if not document.words:
            warn("CoNLL-U cannot hold a document with no words; left out", document.id)
            continue
        if "conllu" not in document.extra:
            joined += len(document.sentences)
            document = _without_crossed_boundaries(document)
            joined -= len(document.sentences)
        own = kept_fields(document)
        fields = own or DEFAULT_FIELDS
        kept = dict(map(comment_item, document.sentences[0].comments or []))
        header = {}
        if "conllu" not in document.extra or "newdoc id" in kept or not first:
            header["newdoc id"] = document.id
        if "newdoc" in kept:
            header.clear()
        if "global.Entity" in kept or not own or (document.mentions and fields != declared):
            header["global.Entity"] = declared = fields
        if "conllu" not in document.extra:
            header |= {f"meta::{key}": str(value) for key, value in document.metadata.items()}
        yield "".join(_DocumentWriter(document, numbers).sentences(header))
        first = False
    if joined:
        warn(f"conllu cannot hold, and leaves out: {joined} sentence boundaries inside mentions")


def _without_crossed_boundaries(document: Document) -> Document:
    """CorefUD keeps a mention inside one sentence, so sentences that share one are joined."""
    starts = [sentence.start for sentence in document.sentences]
    crossed = {
        start
        for m in document.mentions
        if m.entity is not None
        for start in starts[bisect_right(starts, m.words[0]) : bisect_right(starts, m.words[-1])]
    }
    sentences: list[Sentence] = []
    for sentence in document.sentences:
        if sentence.start in crossed:
            sentences[-1].end = sentence.end
        else:
            sentences.append(copy(sentence))
    return replace(document, sentences=sentences)


def _one_line(text: str) -> str:
    return " ".join(text.replace("\t", " ").splitlines()).strip()


class _DocumentWriter:
    def __init__(self, document: Document, numbers: Iterator[int]) -> None:
        self.document = document
        labels = entity_labels(document, numbers)
        self.annotation = annotation_by_word(document, labels)
        for index, values in extension_by_word(document, labels, joins_entities).items():
            self.annotation.setdefault(index, {}).update(values)
        self.tokens = {token.start: token for token in document.multiword_tokens}
        # Words that came from CoNLL-U carry their spacing in MISC already.
        self.spacing = {} if "conllu" in document.extra else self._spacing()

    def sentences(self, header: dict[str, str]) -> Iterator[str]:
        for number, sentence in enumerate(self.document.sentences, 1):
            rows = list(self._rows(sentence))
            comments = self._comments(sentence, number, header if number == 1 else {})
            yield "\n".join(comments + rows) + "\n\n"

    def _written(self, start: int, end: int) -> Iterator[tuple[int, str, Word, Word]]:
        """Yield each written token's first index, form, and first and last word."""
        words = self.document.words
        while start < end:
            token = self.tokens.get(start)
            stop = token.end if token else start + 1
            if not words[start].empty:
                yield start, (token or words[start]).form, words[start], words[stop - 1]
            start = stop

    def _spacing(self) -> dict[int, list[str]]:
        text = self.document.text
        written = list(self._written(0, len(self.document.words)))
        following = [first.start for _, _, first, _ in written[1:]] + [len(text)]
        spacing: dict[int, list[str]] = {}
        for (index, _, first, last), next_start in zip(written, following, strict=False):
            gap, final = text[last.end : next_start], index == written[-1][0]
            items = spacing[index] = []
            if gap != ("" if final else " "):
                items.append(f"SpacesAfter={escape_spaces(gap)}" if gap else "SpaceAfter=No")
            if index == written[0][0] and first.start:
                items.append(f"SpacesBefore={escape_spaces(text[: first.start])}")
        return spacing

    def _comments(self, sentence: Sentence, number: int, header: dict[str, str]) -> list[str]:
        wanted = {"sent_id": sentence.id, "speaker": sentence.speaker}
        wanted["addressee"] = sentence.addressee
        if sentence.comments is None:
            wanted["sent_id"] = sentence.id or f"{safe_name(self.document.id)}-{number}"
            wanted["text"] = "".join(
                form + ("" if "SpaceAfter=No" in self.spacing.get(index, ()) else " ")
                for index, form, _, _ in self._written(sentence.start, sentence.end)
            )
        missing = {k: _one_line(v) for k, v in (header | wanted).items() if v is not None}
        lines = list(sentence.comments or [])
        places = {comment_item(line)[0]: number for number, line in enumerate(lines)}
        for key in places.keys() & missing.keys():
            if (value := missing.pop(key)) != _one_line(comment_item(lines[places[key]])[1]):
                lines[places[key]] = f"# {key} = {value}"
        opening = [f"# {_one_line(key)} = {missing.pop(key)}" for key in header if key in missing]
        at = next((i + 1 for i, line in enumerate(lines) if line.startswith("# newdoc")), 0)
        return [*lines[:at], *opening, *lines[at:], *(f"# {k} = {v}" for k, v in missing.items())]

    def _rows(self, sentence: Sentence) -> Iterator[str]:
        words = self.document.words
        ids = {ROOT: "0"}
        written = empty = 0
        for index in range(sentence.start, sentence.end):
            written, empty = (written, empty + 1) if words[index].empty else (written + 1, 0)
            ids[index] = f"{written}.{empty}" if empty else str(written)
        for index in range(sentence.start, sentence.end):
            word = words[index]
            if token := self.tokens.get(index):
                span = f"{ids[index]}-{ids[token.end - 1]}"
                misc = self._spaced(index, token)
                yield _row(span, token.form, None, None, None, token.feats, None, None, None, misc)
            misc = word.misc if token else self._spaced(index, word)
            misc = merge_annotation(misc, self.annotation.get(index, {}))
            head = None if word.head is None else ids.get(word.head)
            deprel, deps = word.deprel, word.deps
            if word.empty:
                head, deprel, deps = None, None, deps or (head and f"{head}:{deprel or 'dep'}")
            tags = word.lemma, word.upos, word.xpos, word.feats
            yield _row(ids[index], word.form, *tags, head, deprel, deps, misc)

    def _spaced(self, index: int, token: Word | MultiwordToken) -> str | None:
        items = self.spacing.get(index)
        if not items or any(key.startswith("Space") for key in misc_items(token.misc)):
            return token.misc
        return "|".join([token.misc, *items] if token.misc else items)


def _row(*columns: str | None) -> str:
    row = "\t".join([column or "_" for column in columns])
    if row.count("\t") > 9 or "\n" in row or "\r" in row:
        return "\t".join(_one_line(column or "") or "_" for column in columns)
    return row
