"""Turn a resolver's output into a scheme's convention, by rules over Universal Dependencies."""

from msgspec.structs import replace

from antecede.document import Document, Scheme
from antecede.document.editing import mend_antecedents, remove_dangling_endpoints
from antecede.document.grammar import Grammar
from antecede.schemes import default_scheme
from antecede.schemes.conventions import (
    appositions,
    chains,
    clauses,
    coordination,
    gaps,
    labels,
    spans,
)
from antecede.schemes.mapping import map_labels


def apply_scheme(document: Document, scheme: Scheme, singletons: bool = True) -> None:
    """Change a resolved document, in place, from the default convention to the scheme's."""
    scheme = replace(scheme, singletons=scheme.singletons and singletons)
    anaphors = {link.anaphor for link in document.links}
    document.links = [link for link in document.links if link.kind in scheme.relations]
    remove_dangling_endpoints(document, anaphors)
    _reshape(document, Grammar(document.words), scheme)
    map_labels(document, scheme, default_scheme())
    remove_dangling_endpoints(document, anaphors)
    mend_antecedents(document)
    labels.drop_inapplicable(document, scheme)


def _reshape(document: Document, grammar: Grammar, scheme: Scheme) -> None:
    # What leaves a chain goes first, so that the chain is not cut at a predicative or a modifier.
    wanted = scheme.conventions
    labels.choose_types(document, grammar, scheme)
    chains.mark_uses(document, scheme)
    if wanted.cataphora != "all":
        chains.separate_cataphors(document, grammar, wanted.cataphora == "nominal")
    if wanted.compound_modifiers != "all":
        spans.drop_modifiers(document, grammar, wanted.compound_modifiers == "names")
    if not wanted.date_parts:
        spans.drop_date_parts(document, grammar)
    if not wanted.adverbs:
        spans.drop_adverbs(document, grammar)
    if wanted.appositions != "corefer":
        appositions.rearrange(document, grammar, wanted.appositions)
    if wanted.predicatives != "corefer":
        chains.separate_predicatives(document, grammar, wanted.predicatives == "non-referring")
    if wanted.clauses != "whole":
        clauses.rearrange(document, grammar, scheme)
    if wanted.shared_words or wanted.coordinations in ("non-referring", "none"):
        coordination.add_conjuncts(document, grammar)
    if wanted.shared_words and scheme.discontinuous:
        gaps.share_words(document, grammar)
    if wanted.coordinations != "all":
        coordination.rearrange(document, grammar, wanted.coordinations)
    if wanted.nested != "all":
        spans.drop_nested(document, wanted.nested == "other-entities")
    if not (wanted.generics and wanted.indefinite_anaphors):
        chains.cut_at_indefinites(document, grammar, wanted)
    if not wanted.possessive_markers:
        spans.drop_possessive_markers(document, grammar)
    if not scheme.discontinuous:
        spans.close_gaps(document)
    spans.drop_twins(document)
    labels.derive(document, grammar, scheme)
