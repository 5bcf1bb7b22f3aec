"""Read the numeric fused heads: film dialogue with numbers that lack their noun."""

import json
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from antecede.document import Document
from antecede.formats.from_spans import words_in
from corpora.common.dialogue import dialogue
from corpora.common.senses import add_senses
from corpora.common.spacing import english_text


def _scene(id: str, record: dict) -> Document:
    tokens = record["tokens"]
    turns, spans, offset = [], [], 0
    for _, group in groupby(range(len(tokens)), key=record["line_indices"].__getitem__):
        indices = list(group)
        text, own = english_text([[tokens[i] for i in indices]])
        turns.append((record["speakers"][indices[0]], text))
        spans += [(offset + start, offset + end) for start, end in own]
        offset += len(text) + 1
    target = record["anchors_indices"][-1]
    # A head is one word, listed wherever it occurs. The nearest before the number is meant.
    heads = [i for i in record["head"] if isinstance(i, int) and i != target]
    heads = sorted(heads, key=lambda i: (i > target, abs(i - target)))[:1]
    document = dialogue(id, turns, [spans[i] for i in (target, *heads)])
    anaphor, *nouns = (words_in(document, [spans[i]])[-1] for i in (target, *heads))
    add_senses(document, dict.fromkeys([anaphor], nouns[0]) if nouns else {}, ())
    document.metadata["judged"]["sense"] = [anaphor]
    for link in document.links:
        alone = len(record["anchors_indices"]) == 1
        link.relations = ["one" if alone and tokens[target].lower() == "one" else "numeral"]
    return document


def fused_heads(root: Path) -> Iterator[Document]:
    """Scenes in which one number is judged."""
    for part in ("dev", "test"):
        path = root / "numeric-fused-heads/data/resolution/processed" / f"nfh_{part}.jsonl"
        for number, line in enumerate(path.read_text("utf-8").strip().split("\n")):
            yield _scene(f"{part}-{number}", json.loads(line))


READERS = {"fused_heads": fused_heads}
