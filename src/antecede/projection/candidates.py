"""Noun phrases of the source, and the candidate phrases of the target that they can align with."""

from collections.abc import Iterator
from typing import NamedTuple

from antecede.document import Mention, tree_head
from antecede.document.tree import Tree
from antecede.projection.encoded_document import EncodedDocument
from antecede.resolvers.empty_nodes import ZEROS, zero_role
from antecede.resolvers.phrases.nouns import noun_phrase

_NOMINAL_TAGS = frozenset(("NOUN", "PROPN", "PRON"))
_ARGUMENT_RELATIONS = frozenset(("nsubj", "obj", "iobj", "obl", "nmod", "expl"))
_MULTIWORD_RELATIONS = frozenset(("flat", "fixed", "goeswith"))
NO_ROLE, _SUBJECT, _OBJECT = range(3)  # a role is an index into `ZEROS`, plus 1
_POSSESSOR = ZEROS.index("nmod:poss") + 1
_ROLE_BY_RELATION = {"nsubj": _SUBJECT, "expl": _SUBJECT, "obj": _OBJECT, "iobj": _OBJECT}


class AlignablePhrase(NamedTuple):
    words: tuple[int, ...]
    """Word indices; empty for a zero."""
    head: int
    """The index of the head word or, for a zero, of its governor."""
    governor: int | None
    role: int
    """Subject, object or possessor, numbered as for zeros; `NO_ROLE` otherwise."""
    is_pronoun: bool
    is_predicted: bool = True
    """Whether the model predicts this phrase as a mention."""


def build_phrase(
    encoded: EncodedDocument, words: tuple[int, ...], head: int, is_predicted: bool = True
) -> AlignablePhrase:
    tree, word = encoded.tree, encoded.document.words[head]
    is_possessor = (word.deprel or "").endswith(":poss") or tree.has(head, "Poss=Yes")
    role = _POSSESSOR if is_possessor else _ROLE_BY_RELATION.get(tree.relation(head), NO_ROLE)
    in_lexicon = encoded.language.pronoun_class(word.form) and word.upos not in ("NOUN", "PROPN")
    is_pronoun = word.upos in ("PRON", "DET") or bool(in_lexicon)
    return AlignablePhrase(words, head, tree.parent(head), role, is_pronoun, is_predicted)


def _build_zero(governor: int, role: int, is_predicted: bool = True) -> AlignablePhrase:
    return AlignablePhrase((), governor, governor, role, True, is_predicted)


def find_head(encoded: EncodedDocument, mention: Mention) -> int:
    """Return the annotated head if the input has one, else the head in the predicted tree."""
    has_head = mention.head_stated or mention.document.words[mention.head].head is not None
    return mention.head if has_head else tree_head(encoded.document.words, mention.words)


def convert_to_phrase(encoded: EncodedDocument, mention: Mention) -> AlignablePhrase | None:
    """Return None for a clause, a verb or any other span that is not a noun phrase."""
    head, tree = find_head(encoded, mention), encoded.tree
    word = encoded.document.words[head]
    if word.empty:
        governor = tree.parent(head)
        return None if governor is None else _build_zero(governor, zero_role(word) or _SUBJECT)
    is_verb = word.upos in ("VERB", "AUX")
    if mention.form == "zero" or (mention.form == "clitic" and is_verb):  # anchored on its verb
        return _build_zero(head, _SUBJECT if mention.form == "zero" else _OBJECT)
    is_clause = any(i in mention.words for i in tree.children(head, "nsubj", "cop"))
    if mention.form in ("segment", "verbal") or (is_verb and is_clause):
        return None
    return build_phrase(encoded, mention.words, head)


def iter_candidates(encoded: EncodedDocument) -> Iterator[AlignablePhrase]:
    """Yield the predicted mentions, the other noun phrases of the tree, and the possible zeros."""
    tree, words = encoded.tree, encoded.document.words
    predicted = {m.words: m.head for m in encoded.document.mentions if not words[m.head].empty}
    yield from (build_phrase(encoded, span, head) for span, head in predicted.items())
    predicted_heads = set(predicted.values())
    for index, word in enumerate(words):
        if role := zero_role(word):
            yield _build_zero(word.head or 0, role)
        if not encoded.has_vector[index]:
            continue
        if encoded.language.drops_subjects and _lacks_subject(tree, index):
            yield _build_zero(index, _SUBJECT, is_predicted=False)
        if not _can_head_phrase(encoded, index):
            continue
        spans = [] if index in predicted_heads else [tuple(noun_phrase(tree, index))]
        if conjuncts := tree.children(index, "conj"):
            last = noun_phrase(tree, conjuncts[-1])[-1]
            spans.append(tuple(range(noun_phrase(tree, index)[0], last + 1)))
        for span in spans:
            if span and span not in predicted:
                yield build_phrase(encoded, span, index, is_predicted=False)
    yield from (_build_zero(governor, role) for governor, role in sorted(encoded.zeros))


def _can_head_phrase(encoded: EncodedDocument, index: int) -> bool:
    word, relation = encoded.document.words[index], encoded.tree.relation(index)
    if relation in _MULTIWORD_RELATIONS or word.upos in ("PUNCT", "ADP"):
        return False
    return (
        word.upos in _NOMINAL_TAGS
        or relation in _ARGUMENT_RELATIONS
        or bool(encoded.language.pronoun_class(word.form) and word.deprel != "det")
        or encoded.tree.has(index, "Poss=Yes")
    )


def _lacks_subject(tree: Tree, index: int) -> bool:
    if tree.relation(index) in ("aux", "cop") or tree.children(index, "nsubj", "csubj"):
        return False
    return any(tree.has(i, "VerbForm=Fin") for i in (index, *tree.children(index, "aux", "cop")))
