"""Read the pairs of Basque mentions from EPEC-KORREF."""

import html
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from antecede.document import Document, Entity
from corpora.common.overlap import runs_in, word_runs
from corpora.common.retokenising import retokenised


def _located(tokens: Sequence[str], text: str, near: int) -> range:
    wanted = html.unescape(text).split()
    starts = [i for i in range(len(tokens)) if tokens[i : i + len(wanted)] == wanted]
    start = min(starts, key=lambda i: abs(i - near), default=near)
    return range(start, min(start + len(wanted), len(tokens)))


def epec(root: Path) -> Iterator[Document]:
    """One document for each pair, with its two mentions in one entity or in two.

    The metadata has their characters as `pair`, and the label as `same`. Training pairs that
    share a sentence with the treebank's test file are left out.
    """
    shared = runs_in(root, "ud-eu/*/*-test.conllu")
    for part in ("train", "val", "test"):
        for line in (root / f"eu-epec-korref-bin/{part}.jsonl").read_text("utf-8").splitlines():
            row = json.loads(line)
            row["text"] = html.unescape(row["text"])
            sentences = [text.split() for text in re.split(r"(?<= [.?!]) (?=[A-Z])", row["text"])]
            if part == "train" and any(shared & word_runs(" ".join(s)) for s in sentences):
                continue
            document, place = retokenised(f"{part}-{row['idx']}", "eu", sentences)
            tokens, target, pair = row["text"].split(), row["target"], []
            for span in ("span1", "span2"):
                own = _located(tokens, target[f"{span}_text"], target[f"{span}_index"])
                pair.append(document.mention(range(place[own[0]][0], place[own[-1]][-1] + 1)))
            document.annotate([Entity(pair[:])] if row["label"] else [Entity([m]) for m in pair])
            document.metadata = {"pair": [list(m.spans[0]) for m in pair], "same": row["label"]}
            yield document


READERS = {"epec": epec}
