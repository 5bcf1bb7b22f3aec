"""SemEval-2010's columns: CoNLL-2012's brackets, with the word second and paired columns."""

from collections.abc import Iterator

from antecede.document import Document
from antecede.formats import conll2012
from antecede.formats.source import Source

_GOLD_COLUMNS = {"form": 1, "lemma": 2, "xpos": 4, "feats": 6, "head": 8, "deprel": 10}
_PREDICTED_COLUMNS = {"lemma": 3, "xpos": 5, "feats": 7, "head": 9, "deprel": 11}


def read(source: Source) -> Iterator[Document]:
    return conll2012.read(source, _GOLD_COLUMNS, _PREDICTED_COLUMNS)
