"""Read Russian RuCor."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import antecede
from antecede.document import Document, Entity, Span
from antecede.formats.from_spans import words_in
from corpora.common.retokenising import tokenise

NEAR = 40  # characters of RuCor's raw text that its tokens may skip, or its offsets be wrong by


def _table(path: Path) -> list[dict[str, str]]:
    lines = path.read_text("utf-8-sig").split("\n")
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def _find(text: str, form: str, offset: int) -> Span | None:
    """The occurrence of the form that is nearest to the offset, and not inside a word."""
    for start in sorted(range(max(offset - NEAR, 0), offset + NEAR), key=lambda i: abs(i - offset)):
        if text.startswith(form, start) and (start == offset or not text[start - 1].isalpha()):
            return start, start + len(form)
    return None


def _original(id: str, raw: str, rows: list[dict[str, str]]) -> Document:
    """Take the line ends and byte order mark that fit the offsets best, and then normalise them."""
    plain = raw.replace("\r\n", "\n")
    variants = [
        mark + plain.replace("\n", end) for mark in ("", "\ufeff") for end in ("\n", "\r\n")
    ]
    text = max(
        [raw, *variants],
        key=lambda t: sum(
            t.startswith(row["content"].split()[0], int(row["shift"])) for row in rows
        ),
    )
    place = [0]
    for character in text:
        place.append(place[-1] + (character not in "\r\ufeff"))
    document = Document(text.replace("\r", "").replace("\ufeff", ""), id, "ru")
    found = []
    for row in rows:
        shifts = map(int, row["tk_shifts"].split(","))
        tokens = {
            i: _find(text, f, i) for f, i in zip(row["content"].split(), shifts, strict=False)
        }
        if spans := [span for span in tokens.values() if span]:
            head = tokens.get(int((row["hd_shifts"] or "-1").split(",")[0]))
            extent = place[min(spans)[0]], place[max(spans)[1]]
            found.append((row["chain_id"], extent, head and (place[head[0]], place[head[1]])))
    tokenise(document, (i for _, extent, _ in found for i in extent))
    chains, seen = defaultdict(list), set()
    for chain, extent, head in found:
        if extent not in seen:
            seen.add(extent)
            stated = words_in(document, [head])[-1] if head else None
            chains[chain].append(document.mention(words_in(document, [extent]), stated))
    document.annotate(map(Entity, chains.values()))
    return document


def _on_raw_text(document: Document, raw: str) -> None:
    """Find the words in the raw text, to space them as they are there."""
    text, offset = "", 0
    for word in document.words:
        start = raw.find(word.form, offset, offset + len(word.form) + 10 * NEAR)
        if text and start != offset:
            text += "\n" if "\n" in raw[offset : max(start, 0)] else " "
        word.start, word.end = len(text), len(text) + len(word.form)
        text += word.form
        if start >= 0:
            offset = start + len(word.form)
    document.text = text
    for sentence in document.sentences:
        sentence.comments = None


def rucor(root: Path) -> Iterator[Document]:
    """CorefUD's dev part with its words, trees and heads, and the other texts of the original.

    The original gives chains and heads, and no sentence breaks. CorefUD's words get the spacing of
    the original text.
    """
    folder = root / "ru-rucor/original"
    held_out = {
        d.id: d for d in antecede.read(root / "ru-rucor/corefud/ru_rucor-corefud-dev.conllu")
    }
    rows = defaultdict(list)
    for row in _table(folder / "Groups.txt"):
        rows[row["doc_id"]].append(row)
    for entry in _table(folder / "Documents.txt"):
        id = entry["doc_id"]
        raw = (folder / "rucoref_texts" / entry["path"]).read_bytes().decode("utf-8-sig")
        if document := held_out.get(id):
            document.id, document.language = f"corefud-{id}", "ru"
            _on_raw_text(document, raw)
            yield document
        elif rows[id]:
            yield _original(f"original-{id}", raw, rows[id])


READERS = {"rucor": rucor}
