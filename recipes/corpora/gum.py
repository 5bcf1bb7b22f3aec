"""Read GUM and GUMBridge."""

from collections.abc import Iterator
from pathlib import Path

import antecede
from antecede.document import Document
from corpora.common.english import add_trees, carry, conllu_files, natural
from corpora.common.words import written
from corpora.layers.ellipsis import label_ellipses
from corpora.layers.gum_attributes import add_grammar, keep_labels
from corpora.layers.gum_links import add_bridging, add_connectives, add_deixis, add_expletives
from corpora.layers.sense import label_senses


def _gumbridge_files(root: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted((root / "gumbridge/data").glob("*/GUM_*.tsv"))}


def gum(root: Path) -> Iterator[Document]:
    """GUM's trees and entities, with GUMBridge's bridging and the links of GUM's other layers."""
    bridged = _gumbridge_files(root)
    for document in conllu_files((root / "gum/dep").glob("GUM_*.conllu")):
        keep_labels(document)
        add_grammar(document)
        path = bridged.get(document.id)
        add_bridging(document, antecede.read(path)[0] if path else None)
        edges = antecede.read(root / "gum/coref/gum/tsv" / f"{document.id}.tsv")[0]
        add_deixis(document, edges)
        add_expletives(document)
        add_connectives(document)
        label_ellipses(document)
        label_senses(document)
        yield document


def gumbridge(root: Path) -> Iterator[Document]:
    """The training documents that GUM V11 lacks, and the held-out ones on GUM's words and trees."""
    for id, path in _gumbridge_files(root).items():
        trees = root / "gum/dep" / f"{id}.conllu"
        if trees.exists() and path.parent.name == "train":
            continue
        source = antecede.read(path)[0]
        keep_labels(source)
        if trees.exists():
            document = next(conllu_files([trees]))
            own = written(document)
            carry(source, document, lambda m, own=own: [own[index] for index in m.words])
        else:
            document = natural(source, id)
            add_trees(document)
        label_senses(document)
        yield document


READERS = {"gum": gum, "gumbridge": gumbridge}
