"""Semantic types, and the attributes that follow from the chains."""

from collections.abc import Collection
from itertools import pairwise

from antecede.document import Document, Entity, Mention, Scheme
from antecede.document.grammar import Grammar
from antecede.document.scheme import Conventions, TypeRule
from antecede.schemes import default_scheme
from antecede.schemes.conventions.appositions import anchors
from antecede.schemes.conventions.removal import drop
from antecede.schemes.mapping import translate_value


def choose_types(document: Document, grammar: Grammar, scheme: Scheme) -> None:
    """Relabel entities by the scheme's rules, and remove those of a type that it does not keep."""
    rules, kept = scheme.conventions.retype, scheme.conventions.types
    if not rules and kept is None:
        return
    doomed = []
    for entity in document.entities:
        label = entity.type
        if rule := next((r for r in rules if _fits(r, entity, label, grammar)), None):
            label = rule.label
            for mention in entity.mentions:
                mention.attributes["type"] = label
        if kept is None or label in kept:
            continue
        if not label or translate_value("type", label, default_scheme(), scheme) not in kept:
            doomed += entity.mentions
    drop(document, doomed)


def _fits(rule: TypeRule, entity: Entity, label: str | None, grammar: Grammar) -> bool:
    if rule.types and label not in rule.types:
        return False
    if rule.named is not None and rule.named != any(map(grammar.is_name, entity.mentions)):
        return False
    return not rule.heads or any(
        (grammar.words[i].lemma or grammar.words[i].form).lower() in rule.heads
        for mention in entity.mentions
        for i in (mention.head, *grammar.inside(mention, "flat"))
    )


def derive(document: Document, grammar: Grammar, scheme: Scheme) -> None:
    """Set the status and GUM's kind of link, if the scheme has them, from the new chains."""
    own = {
        attribute.shared_name or name: attribute for name, attribute in scheme.attributes.items()
    }
    status = own.get("status")
    as_it_is = (
        status == default_scheme().attributes["status"] and scheme.conventions == Conventions()
    )
    if status and not as_it_is:
        _derive_status(document, {status.means.get(value, value) for value in status.values})
    if "link" in own:
        _derive_links(document, grammar)


def _derive_status(document: Document, known: Collection[str]) -> None:
    """Give the finest path in the shared vocabulary that the scheme has a value for."""
    split = {link.anaphor for link in document.links if link.kind == "split"}
    deictic = {link.anaphor for link in document.links if link.kind == "deixis"}
    bridged = {link.anaphor for link in document.links if link.kind == "bridging"}
    for entity in document.entities:
        previous = None
        for mention in entity.mentions:
            stated, sentence = mention.attributes.get("status"), mention.sentence
            if previous is not None:
                fine = "given/active" if sentence - previous <= 1 else "given/inactive"
                plain = "given"
            elif mention in split:
                fine, plain = (
                    "given/aggregate",
                    "accessible" if "new/accessible" in known else "given",
                )
            elif mention in deictic:
                fine, plain = "given/active", "given"
            elif mention in bridged:
                fine, plain = "new/accessible/inferable", "accessible"
            elif stated == "accessible":
                fine, plain = "new/accessible/common", "accessible"
            else:
                fine = plain = "new"
            mention.attributes["status"], previous = fine if fine in known else plain, sentence
    for mention in document.mentions:
        if mention.non_referring:
            mention.attributes["status"] = "non_referring"  # lost where the scheme lacks it


def _derive_links(document: Document, grammar: Grammar) -> None:
    """Each mention has the kind of its link to the one before it."""
    appositives = anchors(document, grammar)

    def kind(previous: Mention, mention: Mention) -> str:
        if mention in appositives:
            return "appos"
        if grammar.relation(previous.head) == "expl":
            return "cata"
        if grammar.is_predicative(mention):
            return "pred"
        if grammar.is_clause(previous) and not grammar.is_clause(mention):
            return "disc"
        return "ana" if grammar.is_pronoun(mention) else "coref"

    for entity in document.entities:
        entity.mentions[0].attributes["link"] = "coref" if entity.mentions[1:] else "sgl"
        for previous, mention in pairwise(entity.mentions):
            mention.attributes["link"] = kind(previous, mention)


def drop_inapplicable(document: Document, scheme: Scheme) -> None:
    """Remove the attributes that the scheme allows only beside other values."""
    conditional = {name: own for name, own in scheme.attributes.items() if own.when}
    for mention in document.mentions if conditional else ():
        values = mention.attributes
        for name in [name for name in values if name in conditional]:
            if conditional[name].barred_by(values):
                del values[name]
