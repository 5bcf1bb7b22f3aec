"""Read French Democrat and ANCOR."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import antecede
from antecede.document import Document
from corpora.common.retokenising import retyped


def french(folder: str, root: Path) -> Iterator[Document]:
    """Democrat or ANCOR: chains with their singletons, without the automatic syntax."""
    for path in sorted((root / folder).glob("*.conll")):
        for source in antecede.read(path):
            id = f"{path.suffixes[0][1:]}-{source.id.partition('/')[2]}"
            yield retyped(source, id, "fr")


READERS = {"democrat": partial(french, "fr-democrat"), "ancor": partial(french, "fr-ancor")}
