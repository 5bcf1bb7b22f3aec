"""Read GAP."""

from collections.abc import Iterator
from pathlib import Path

import antecede
from antecede.document import Document
from corpora.common.english import from_spans


def _plain(text: str) -> str:
    return text.replace("``", '"').replace("''", '"')


def gap(root: Path) -> Iterator[Document]:
    """The passages, with ordinary quotation marks. Only the pronoun and two names are mentions."""
    for path in sorted((root / "gap").glob("gap-*.tsv")):
        for passage in antecede.read(path):
            text = passage.text
            chains = [
                [((len(_plain(text[:a])), len(_plain(text[:b]))), None) for a, b in spans]
                for spans in ([m.spans[0] for m in e.mentions] for e in passage.entities)
            ]
            yield from_spans(passage.id, _plain(text), chains)


READERS = {"gap": gap}
