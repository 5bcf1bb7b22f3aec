"""Helpers that the features of several tasks share."""

from antecede.baselines.features.context import FeatureContext, Phrase
from antecede.document import Word


def get_tag(word: Word) -> str:
    """Return the language-specific tag if there is one, else the universal tag."""
    return word.xpos or word.upos or "-"


def get_labels(prefix: str, word: Word) -> list[str]:
    lemma = (word.lemma or word.form).lower()
    return [f"{prefix}:{get_tag(word)}", f"{prefix}:'{lemma}'", f"{prefix}:{word.deprel}"]


def get_bucket(distance: int) -> str:
    """Return one of the eleven distance buckets of Durrett and Klein (2013)."""
    return str(distance) if distance < 6 else f"{max(6, 1 << min(distance, 64).bit_length() - 1)}+"


def _list_ancestors(context: FeatureContext, index: int) -> list[int]:
    path = [index]
    while len(path) < 30 and (parent := context.tree.parent(path[-1])) is not None:
        path.append(parent)
    return path[1:]


def get_tree_relation(anaphor: Phrase, candidate: Phrase) -> str:
    """Return the position of the candidate's head relative to the anaphor's in the tree."""
    if anaphor.sentence != candidate.sentence:
        return "apart"
    if anaphor.parent == candidate.head:
        return f"parent:{anaphor.word.deprel}"
    if candidate.parent == anaphor.head:
        return f"child:{candidate.word.deprel}"
    if candidate.head in _list_ancestors(anaphor.text, anaphor.head):
        return "above"
    return "below" if anaphor.head in _list_ancestors(anaphor.text, candidate.head) else "aside"
