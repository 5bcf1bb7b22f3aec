"""Read Dutch OpenBoek."""

from collections.abc import Iterator
from pathlib import Path

import antecede
from antecede.document import Document
from corpora.common.retokenising import retyped


def openboek(root: Path) -> Iterator[Document]:
    """Chains with their singletons, in the old spelling."""
    for path in sorted((root / "nl-openboek/coref").glob("*.conll")):
        yield retyped(antecede.read(path)[0], path.stem, "nl")


READERS = {"openboek": openboek}
