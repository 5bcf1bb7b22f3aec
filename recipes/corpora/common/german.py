"""What the German corpora share: contracted prepositions, groups, and heads without a tree."""

import re

from antecede.document import Document, Link, Mention
from corpora.common.links import keep
from corpora.common.words import trimmed

CONTRACTION = re.compile(
    r"[aiz]u?m|zur|vom|beim|[ai]ns|(auf|für|durch|um)s|(vor|hinter|über|unter)[mns]", re.IGNORECASE
)


def drop_prepositions(document: Document) -> Document:
    """Start a mention such as "im Haus" at the article within the contraction."""
    starts = {t.start for t in document.multiword_tokens if CONTRACTION.fullmatch(t.form)}
    for mention in document.mentions:
        if mention.form == "nominal" and mention.words[0] in starts and mention.words[1:]:
            mention.words = mention.words[1:]
            mention.head = max(mention.head, mention.words[0])
    chains = [entity.mentions for entity in document.entities]
    keep(document, chains, document.links)
    return document


def guessed_head(mention: Mention) -> int:
    """Guess the head: the first capitalised word after the first word, or else the first."""
    words = mention.document.words
    return next((i for i in mention.words[1:] if words[i].form.istitle()), mention.words[0])


def deixis(anaphor: Mention, segments: list[Mention]) -> Link:
    """Link to the last of the segments that start before the anaphor, whose head is guessed."""
    anaphor.head, anaphor.head_stated = guessed_head(anaphor), True
    document = anaphor.document
    last = [segment for segment in segments if segment.words[0] < anaphor.words[0]][-1]
    words = trimmed(document.words, last.words) or last.words
    return Link("deixis", anaphor, [document.mention(words, form="segment")])


def without_groups(source: Document) -> tuple[list[list[Mention]], list[Link]]:
    """The chains and links of a Potsdam MMAX2 project, with each broken group as a split link.

    Other mentions take in the punctuation that they skip.
    """
    groups = {m for m in source.mentions if m.extra["mmax2"]["level"] == "groups" and m.runs[1:]}
    chains = [[m for m in entity.mentions if m not in groups] for entity in source.entities]
    members = [mention for chain in chains for mention in chain]
    for mention in members:
        whole = tuple(range(mention.words[0], mention.words[-1] + 1))
        if not trimmed(source.words, {*whole} - {*mention.words}):
            mention.words = whole

    def parts(group: Mention) -> list[Mention]:
        found = []
        for first, last in group.runs:
            inside = [m for m in members if first <= m.words[0] and m.words[-1] <= last]
            if not inside:
                chains.append(inside := [source.mention(range(first, last + 1))])
            found.append(max(inside, key=lambda mention: len(mention.words)))
        return found

    links = [
        Link("split", chains[group.entity][0], parts(group))
        for group in source.mentions
        if group in groups and group.entity is not None and chains[group.entity]
    ]
    for link in source.links:
        ends = (parts(end) if end in groups else [end] for end in link.antecedents)
        link.antecedents = [mention for own in ends for mention in own]
    return chains, links + source.links
