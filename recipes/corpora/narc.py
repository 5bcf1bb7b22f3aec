"""Read the Norwegian Anaphora Resolution Corpus."""

from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

import antecede
from antecede.document import Document
from corpora.common.retokenising import respaced


def _drop_heading_marks(source: Document) -> None:
    """Remove the "|" with which the treebank ends a heading."""
    source.text = source.text.replace("|", " ")
    place = [0, *accumulate(word.form != "|" for word in source.words)]
    for mention in source.mentions:
        mention.words = tuple(place[i] for i in mention.words if source.words[i].form != "|")
    source.words = [word for word in source.words if word.form != "|"]


def narc(root: Path) -> Iterator[Document]:
    """Bokmål and Nynorsk: chains with their singletons, bridging and split antecedents."""
    for line in (root / "no-narc/splits.tsv").read_text("utf-8").splitlines():
        name, part = line.split("\t")
        source = antecede.read(root / "no-narc" / f"{name}.ann")[0]
        id = f"{part}-{name.removeprefix('annotation_').replace('/', '-')}"
        _drop_heading_marks(source)
        yield respaced(source, id, "no")


READERS = {"narc": narc}
