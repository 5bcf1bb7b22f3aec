"""Verb phrase ellipsis in GUM and EWT, from labels/ellipsis.tsv."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from antecede.document import Document, Link
from corpora.common.files import label_rows
from corpora.common.links import add_links


class Label(NamedTuple):
    size: int
    anaphor: int
    elided: bool
    antecedent: tuple[int, ...]
    """Its head, first word and last word, or nothing."""


@cache
def ellipsis_labels() -> dict[str, list[Label]]:
    labels = defaultdict(list)
    for id, size, anaphor, label, *rest in label_rows("ellipsis"):
        labels[id].append(Label(int(size), int(anaphor), label != "no", tuple(map(int, rest))))
    return dict(labels)


def add_ellipses(document: Document, cases: Iterable[tuple[int, tuple[int, ...]]]) -> None:
    cases = list(cases)
    ends = dict.fromkeys(end for i, phrase in cases for end in ((i, i, i), phrase) if end)
    made = {e: document.mention(range(e[1], e[2] + 1), e[0], form="verbal") for e in ends}
    links = [Link("ellipsis", made[i, i, i], [made[end]] if end else []) for i, end in cases]
    add_links(document, links)


def label_ellipses(document: Document) -> None:
    """Add its labelled links to a document of GUM or EWT."""
    labels, words = ellipsis_labels().get(document.id, []), document.words
    for label in labels:
        word = words[label.anaphor] if label.size == len(words) else None
        if word is None or word.upos not in ("AUX", "VERB", "PART"):
            raise ValueError(f"labels/ellipsis.tsv does not fit this version of {document.id}")
    add_ellipses(document, ((label.anaphor, label.antecedent) for label in labels if label.elided))
