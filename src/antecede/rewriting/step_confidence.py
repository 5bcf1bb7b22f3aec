"""Estimate how likely the step from a mention to its antecedent is to be correct."""

from antecede.document import Mention
from antecede.rewriting.context import RewriteContext

# Exponents of the resolver's confidence. On development data, a step from "it" or "they", or into
# another paragraph, is correct less often than other steps of the same confidence.
_PRONOUN_EXPONENTS = {"it": 3, "its": 2, "they": 2, "them": 2, "their": 2}
_CROSS_PARAGRAPH_EXPONENT = 2
_SOLE_CANDIDATE_CONFIDENCE = 0.9
_COMPETITOR_WINDOW = 40  # words before the pronoun


def score_step(context: RewriteContext, mention: Mention, antecedent: Mention) -> float:
    if mention.confidence is None:  # manual annotation
        return 0.5 if mention.alternative else 1.0
    exponent = _PRONOUN_EXPONENTS.get(context.get_form(mention.head), 1)
    if not context.is_same_paragraph(mention.head, antecedent.head):
        exponent *= _CROSS_PARAGRAPH_EXPONENT
    confidence = mention.confidence**exponent
    if confidence < _SOLE_CANDIDATE_CONFIDENCE and (
        _is_sole_possessor(context, mention, antecedent)
        or _is_sole_person(context, mention, antecedent)
    ):
        return _SOLE_CANDIDATE_CONFIDENCE
    return confidence


def _is_sole_person(context: RewriteContext, pronoun: Mention, antecedent: Mention) -> bool:
    """Whether it is like "Kim called. They are late", with no recent plural or other name."""
    index, words = pronoun.head, context.words
    if context.get_form(index) not in ("they", "them", "their"):
        return False
    if words[antecedent.head].upos != "PROPN" or antecedent.attributes.get("type") != "person":
        return False
    window = range(max(index - _COMPETITOR_WINDOW, 0), index)
    return antecedent.head in window and not any(
        (words[i].upos in ("NOUN", "PROPN", "PRON") and context.has(i, "Number=Plur"))
        or (words[i].deprel == "conj" and words[i].upos in ("NOUN", "PROPN"))
        or (words[i].upos == "PROPN" and i not in antecedent.words)
        for i in window
    )


def _is_sole_possessor(context: RewriteContext, pronoun: Mention, antecedent: Mention) -> bool:
    """Whether it is like "Noor lost her keys", with no other recent noun or pronoun.

    The resolver's doubt is then about an unfamiliar name's gender, not about a rival antecedent.
    """
    index, subject = pronoun.head, antecedent.head
    possessed = context.parent(index)
    if possessed is None or context.get_form(index) not in ("his", "her"):
        return False
    if context.relation(subject) != "nsubj" or context.parent(subject) != context.parent(possessed):
        return False
    return context.words[index].deprel == "nmod:poss" and not any(
        context.words[i].upos in ("NOUN", "PROPN", "PRON") and i not in antecedent.words
        for i in range(max(index - _COMPETITOR_WINDOW, 0), index)
    )
