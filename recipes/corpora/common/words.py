"""Choose and match words."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from antecede.document import Document, Word


def written(document: Document) -> list[int]:
    """The words that stand-off layers count: all but empty nodes."""
    return [index for index, word in enumerate(document.words) if not word.empty]


def trimmed(words: Sequence[Word], indices: Iterable[int]) -> list[int]:
    """The words from the first to the last that is no punctuation."""
    own = sorted(set(indices))
    worded = [i for i in own if any(map(str.isalnum, words[i].form))]
    return [i for i in own if worded and worded[0] <= i <= worded[-1]]


def aligned(forms: list[str], others: list[str], least: float = 0) -> dict[int, int]:
    """Map tokens to those of another version; empty if they share less than `least` of them."""
    if forms == others:
        return {index: index for index in range(len(forms))}
    matcher = SequenceMatcher(None, forms, others, autojunk=False)
    if matcher.ratio() < least:
        return {}
    return {
        index: min(start + index - first, end - 1)
        for _, first, last, start, end in matcher.get_opcodes()
        for index in range(first, last)
        if start < end
    }
