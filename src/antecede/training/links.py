"""Convert a document's links and non-referring words to training targets."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from antecede.document import Document, LinkKind, Mention
from antecede.errors import AntecedeError
from antecede.resolvers.empty_nodes import ZEROS
from antecede.resolvers.neural.config import ASSOCIATED, MARKS, USES
from antecede.resolvers.neural.decoding.zeros import get_mention_row
from antecede.resolvers.neural.inputs.sequence import Array

HeadExtent = tuple[int, int]
"""The head index twice or, if the parser must predict the head, the first and last word index."""
MentionKey = tuple[int, int, int]
"""The first and last word index, and the role of a zero (0 for an overt mention)."""


class GoldLink(NamedTuple):
    """Word indices are relative to the example."""

    kind: LinkKind
    head: int
    """The anaphor's head, or a connective's first word."""
    anaphor_key: MentionKey
    targets: list[HeadExtent]
    """The heads of the antecedents that are inside the example."""
    entity_ids: list[int]
    hosts: list[HeadExtent]
    relations: list[str]


def get_mention_use(mention: Mention) -> str | None:
    return mention.non_referring or mention.attributes.get("use")


def build_mark_labels(document: Document, layers: Collection[str]) -> dict[str, Array]:
    """Return, for each mark in `layers`, a label per word: 1, 0, or -1 if it is not annotated."""
    marks = {}
    judged = document.metadata.get("judged", {})
    for mark, layer in (
        MARKS | {kind: kind for kind in ASSOCIATED} | dict.fromkeys(ZEROS, "zeros")
    ).items():
        if layer in layers:
            marks[mark] = np.full(len(document.words), -1, np.int8)
            try:
                marks[mark][judged.get(layer, slice(None))] = 0
            except AttributeError, IndexError:
                message = f'"judged" in the metadata needs a list of word indices for {layer}'
                raise AntecedeError(message, document.id) from None
    for mention in document.mentions:
        if (use := get_mention_use(mention)) in USES and use in marks:
            marks[use][mention.head] = 1
        *_, governor, role = get_mention_row(mention)
        if role and "zeros" in layers:
            marks[ZEROS[role - 1]][governor] = 1
    for link in document.links:
        if link.kind == "connective" and link.kind in marks:
            first, *rest = link.anaphor.words
            marks["connective"][first], marks["connective rest"][rest] = 1, 1
        elif link.kind in marks:
            marks[link.kind][link.anaphor.head] = 1
    return marks


def _get_head_extent(mention: Mention) -> HeadExtent:
    if mention.head_stated or mention.document.words[mention.head].head is not None:
        return mention.head, mention.head
    return max(mention.runs, key=lambda run: run[1] - run[0])


def iter_gold_links(
    document: Document, layers: Collection[str], positions: Array, word_count: int
) -> Iterator[GoldLink]:
    """Yield an example's links. `positions` maps document word indices to example indices."""

    def get_extents(mentions: list[Mention]) -> list[HeadExtent]:
        extents = (
            (int(positions[a]), int(positions[b])) for a, b in map(_get_head_extent, mentions)
        )
        return [(first, last) for first, last in extents if first >= 0 and last < word_count]

    for link in document.links:
        anaphor = link.anaphor
        *extent, role = get_mention_row(anaphor)
        first, last, head = positions[extent].tolist()
        if link.kind in layers and link.antecedents and first >= 0 and last < word_count:
            yield GoldLink(
                link.kind,
                first if link.kind == "connective" else head,
                (first, last, role),
                get_extents(link.antecedents),
                [m.entity for m in link.antecedents if m.entity is not None],
                get_extents([link.host] if link.host else []),
                link.relations,
            )
