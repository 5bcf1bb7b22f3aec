"""Conventions on which mentions may corefer."""

from itertools import pairwise

from antecede.document import Document, Mention, Scheme
from antecede.document.editing import cut_entities
from antecede.document.grammar import Grammar, referring
from antecede.document.scheme import Conventions
from antecede.schemes.conventions.removal import separate


def _used_as(mention: Mention, use: str) -> bool:
    return mention.attributes.get("use") == use


def mark_uses(document: Document, scheme: Scheme) -> None:
    """Make quantifiers and idioms non-referring, if the scheme counts them so."""
    for use in ("quantifier", "idiom") if "use" not in scheme.attributes else ():
        if use in scheme.non_referring:
            separate(document, (m for m in referring(document) if _used_as(m, use)), use)


def separate_predicatives(document: Document, grammar: Grammar, non_referring: bool) -> None:
    found = [m for m in referring(document) if grammar.is_predicative(m)]
    separate(document, filter(grammar.is_clause, found))
    phrases = [mention for mention in found if not grammar.is_clause(mention)]
    if non_referring:
        likely = (m for m in referring(document) if _used_as(m, "predicate"))
        phrases += [m for m in likely if grammar.relation(m.head) != "appos"]
    separate(document, phrases, "predicate" if non_referring else None)


def separate_cataphors(document: Document, grammar: Grammar, keep_nominal: bool) -> None:
    """Part a pronoun from the clause, or from any phrase, that spells it out later."""
    dummies = (
        mention
        for mention in referring(document)
        if grammar.relation(mention.head) == "expl" or _used_as(mention, "expletive")
    )
    separate(document, dummies, "expletive")
    clauses, cataphors = [], []
    for entity in document.entities:
        for before, mention in pairwise(entity.mentions):
            ahead = grammar.is_pronoun(before) and grammar.is_clause(mention)
            if ahead and before.sentence == mention.sentence:
                clauses.append(mention)
        cataphors += [] if keep_nominal else _cataphors(entity.mentions, grammar)
    separate(document, [*clauses, *cataphors])


def _cataphors(mentions: list[Mention], grammar: Grammar) -> list[Mention]:
    """The pronouns that open a chain, if its first full phrase is in the same sentence."""
    full = next((n for n, mention in enumerate(mentions) if not grammar.is_pronoun(mention)), 0)
    if mentions[0].sentence != mentions[full].sentence:
        return []
    speech = ("Person=1", "Person=2")
    return [m for m in mentions[:full] if not any(grammar.has(m.head, own) for own in speech)]


def cut_at_indefinites(document: Document, grammar: Grammar, wanted: Conventions) -> None:
    """Let indefinite or generic phrases be antecedents only."""
    starts = []
    for mention in referring(document):
        if grammar.is_definite(mention) or grammar.is_clause(mention):
            continue
        if not (wanted.generics if grammar.is_generic(mention) else wanted.indefinite_anaphors):
            starts.append(mention)
    cut_entities(document, starts)
