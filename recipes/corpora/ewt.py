"""Read the English Web Treebank."""

from collections.abc import Iterator
from pathlib import Path

from antecede.document import Document
from corpora.common.english import conllu_files
from corpora.layers.ellipsis import label_ellipses
from corpora.layers.gum_links import add_expletives
from corpora.layers.sense import label_senses


def ewt(root: Path) -> Iterator[Document]:
    folder = root / "ud-english-ewt/not-to-release/sources"
    for document in conllu_files(folder.glob("*/*.conllu")):
        add_expletives(document)
        label_ellipses(document)
        label_senses(document)
        yield document


READERS = {"ewt": ewt}
