"""Conventions on which stretches of words are mentions."""

from antecede.document import Document, Mention
from antecede.document.editing import add_mentions, bare_ends
from antecede.document.grammar import Grammar, referring
from antecede.schemes.conventions.removal import drop


def drop_modifiers(document: Document, grammar: Grammar, keep_names: bool) -> None:
    """Remove the modifiers in compounds: *stock market* in *stock market volatility*."""
    modifiers = (m for m in referring(document) if grammar.relation(m.head) == "compound")
    drop(document, [m for m in modifiers if not (keep_names and grammar.is_name(m))])


def drop_date_parts(document: Document, grammar: Grammar) -> None:
    """Remove a number that is an unmarked part of a time: *1635* in *March 1635*."""
    times = [m for m in referring(document) if m.attributes.get("type") == "time"]
    heads = {mention.head for mention in times}
    parts = (m for m in times if grammar.tag(m) == "NUM" and grammar.parent(m.head) in heads)
    drop(document, (m for m in parts if not grammar.children(m.head, "case", "cc")))


def drop_adverbs(document: Document, grammar: Grammar) -> None:
    drop(document, (m for m in referring(document) if grammar.tag(m) == "ADV"))


def drop_nested(document: Document, own_only: bool) -> None:
    """Remove each mention that lies inside another, or only inside one of its own entity."""
    groups = [e.mentions for e in document.entities] if own_only else [[*referring(document)]]
    nested = []
    for mentions in groups:
        reach = -1
        for mention in mentions:
            if mention.words[-1] <= reach:
                nested.append(mention)
            reach = max(reach, mention.words[-1])
    drop(document, nested)


def drop_possessive_markers(document: Document, grammar: Grammar) -> None:
    for mention in referring(document):
        last = mention.words[-1]
        marker = grammar.relation(last) == "case" and grammar.words[last].upos == "PART"
        if marker and mention.head < last:
            mention.words = mention.words[:-1]
            mention.minimal = tuple(i for i in mention.minimal or () if i != last) or None
    add_mentions(document)


def close_gaps(document: Document) -> None:
    for mention in document.mentions:
        if len(mention.runs) > 1:
            mention.words = tuple(range(mention.words[0], mention.words[-1] + 1))


def drop_twins(document: Document) -> None:
    """Of the mentions that the changes have left with the same words, keep one."""
    ends = bare_ends(document)

    def weight(mention: Mention) -> int:
        return 0 if mention.entity is None else len(document.entities[mention.entity].mentions)

    kept: dict[tuple[int, ...], Mention] = {}
    twins = []
    for mention in document.mentions:
        if mention not in ends and (twin := kept.setdefault(mention.words, mention)) is not mention:
            kept[mention.words], lost = sorted((twin, mention), key=weight, reverse=True)
            twins.append(lost)
    drop(document, twins)
