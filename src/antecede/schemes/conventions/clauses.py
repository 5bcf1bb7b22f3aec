"""Conventions on clauses that a noun phrase points back to: *It closed. That upset us*."""

from itertools import pairwise

from antecede.document import Document, Link, Mention, Scheme
from antecede.document.editing import add_mentions, mend_antecedents
from antecede.document.grammar import Grammar, referring
from antecede.schemes.conventions.removal import drop


def rearrange(document: Document, grammar: Grammar, scheme: Scheme) -> None:
    clauses = [mention for mention in referring(document) if grammar.is_clause(mention)]
    if scheme.conventions.clauses == "head":
        for clause in clauses:
            clause.head = next(iter(grammar.inside(clause, "cop")), clause.head)
            clause.words, clause.minimal = (clause.head,), None
            clause.form = "verbal" if "verbal" in scheme.forms else clause.form
        add_mentions(document)
    elif scheme.conventions.clauses == "segment":
        _make_segments(document, set(clauses))
    else:
        drop(document, clauses)


def _make_segments(document: Document, clauses: set[Mention]) -> None:
    """Take clauses out of their entities, and link the noun phrase that follows each to it."""
    linked = {link.anaphor for link in document.links if link.kind == "deixis"}
    for entity in document.entities:
        for clause, anaphor in pairwise(entity.mentions):
            if clause in clauses and anaphor not in clauses and anaphor not in linked:
                document.links.append(Link("deixis", anaphor, [clause], [], anaphor.confidence))
        entity.mentions = [mention for mention in entity.mentions if mention not in clauses]
    for clause in clauses:
        clause.form, clause.attributes = "segment", {}
        clause.antecedent = clause.confidence = clause.alternative = None
    add_mentions(document, sorted(clauses, key=lambda clause: clause.id))
    mend_antecedents(document)
