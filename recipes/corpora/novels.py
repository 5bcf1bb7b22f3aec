"""Annotate LitBank's texts with the mentions of the default convention.

LitBank annotates six entity types only. A network that sees older fiction in no other corpus learns
to omit the remaining mentions from all such prose, whichever convention it is asked for.
"""

from collections.abc import Iterable, Iterator

import antecede
from antecede.document import Document
from corpora.common.english import strip_mentions


def derive_novels(litbank: Iterable[Document]) -> Iterator[Document]:
    """Yield copies with the rule engine's mentions on the trees of `fast`: model-labelled."""
    parsed = antecede.load("fast", lang="en").pipe(map(strip_mentions, litbank))
    return antecede.load("rules", lang="en").pipe(map(strip_mentions, parsed))
