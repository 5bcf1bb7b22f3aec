"""Read LitBank's coreference."""

from collections.abc import Iterator
from pathlib import Path

import antecede
from antecede.document import Document
from corpora.common.english import natural


def litbank(root: Path) -> Iterator[Document]:
    for document in antecede.read(root / "litbank/coref/conll"):
        yield natural(document, document.id.removesuffix("_brat"))


READERS = {"litbank": litbank}
