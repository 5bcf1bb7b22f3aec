"""Conventions on coordinated noun phrases."""

from collections.abc import Iterator

from antecede.document import Document, Entity, Link, Mention
from antecede.document.editing import add_mentions
from antecede.document.grammar import Grammar, covers, phrases
from antecede.schemes.conventions.removal import drop, separate

_NOUNS = ("NOUN", "PROPN")


def _singles(document: Document, grammar: Grammar) -> dict[int, Mention]:
    """The noun phrases that are no coordination, by their heads."""
    return {
        m.head: m
        for m in phrases(document)
        if not (grammar.inside(m, "conj") or grammar.is_clause(m))
    }


def conjuncts(document: Document, grammar: Grammar) -> Iterator[list[Mention]]:
    """The mentions that each coordination joins."""
    single = _singles(document, grammar)
    for head, first in single.items():
        later = (i for i in grammar.children(head, "conj") if i > head and i in single)
        if others := [single[i] for i in later if not grammar.children(i, "cop", "nsubj")]:
            yield [first, *others]


def add_conjuncts(document: Document, grammar: Grammar) -> None:
    """Make an entity of each noun that is a mention only together with its fellow conjuncts."""
    known = set(_singles(document, grammar))
    wholes = list(filter(grammar.is_coordination, phrases(document)))
    added = []
    for whole in wholes:
        heads = [whole.head, *grammar.inside(whole, "conj")]
        if heads[1] < heads[0] or any(grammar.words[head].upos not in _NOUNS for head in heads):
            continue
        if grammar.children(whole.head, "nummod") and not grammar.children(heads[1], "nummod"):
            continue  # "five boys and girls" counts them together
        later = {i for i in grammar.children(whole.head) if i >= heads[1]}
        for head in (head for head in heads if head not in known):
            own = grammar.subtree(head, later.union(grammar.children(head, "cc", "case")))
            words = grammar.trimmed([index for index in own if covers(whole, index)])
            kind = {name: value for name, value in whole.attributes.items() if name == "type"}
            added.append(Entity([document.mention(words, head, attributes=kind)]))
            known.add(head)
    others = [mention for mention in document.mentions if mention.entity is None]
    document.annotate([*document.entities, *added], others, document.links)


def rearrange(document: Document, grammar: Grammar, how: str) -> None:
    parts = {own[0].head: own for own in conjuncts(document, grammar)}
    wholes = [m for m in phrases(document) if m.head in parts and grammar.is_coordination(m)]
    chains = {m: entity.mentions for entity in document.entities for m in entity.mentions}
    if how != "non-referring":
        drop(document, (m for m in wholes if how == "none" or len(chains.get(m, ())) < 2))
        return
    leaving = dict.fromkeys(whole for whole in wholes if whole in chains)
    # What pointed to the whole now has its parts as split antecedents.
    for whole in (whole for whole in leaving if chains[whole][0] is whole):
        anaphor = next((mention for mention in chains[whole] if mention not in leaving), None)
        targets = [part for part in parts[whole.head] if part.entity not in (None, whole.entity)]
        if anaphor and len(targets) > 1:
            document.links.append(Link("split", anaphor, targets, [], anaphor.confidence))
    separate(document, leaving, "coordination")
    known = {whole.head for whole in wholes}
    added = []
    for head, own in parts.items():
        if head not in known:
            words = range(own[0].words[0], max(part.words[-1] for part in own) + 1)
            added.append(document.mention(words, head, non_referring="coordination"))
    add_mentions(document, added)
