"""Turn the layers of GUM and GUMBridge into links, and `expl` into non-referring mentions."""

import re
from bisect import bisect_right
from collections import defaultdict

from antecede.document import Document, Link, Mention
from antecede.document.grammar import Grammar
from antecede.document.tree import Tree
from corpora.common.links import add_links
from corpora.common.words import aligned, written
from corpora.layers.gum_attributes import is_clausal

LEAST_SHARED = 0.9  # of the words of two versions of a text
NOMINAL = ("NOUN", "PROPN", "PRON", "DET", "NUM")


def _places(source: Document, document: Document) -> dict[int, int]:
    """Map the source's words to the document's; empty if they are not the same text."""
    own = written(document)
    forms = [[word.form.lower() for word in d.words if not word.empty] for d in (source, document)]
    return {index: own[other] for index, other in aligned(*forms, LEAST_SHARED).items()}


def add_bridging(document: Document, source: Document | None) -> None:
    """Replace GUM's bridging links by those of `source`, the same text in GUMBridge."""
    document.links = [link for link in document.links if link.kind != "bridging"]
    if not source or not (place := _places(source, document)):
        document.metadata.setdefault("judged", {})["bridging"] = []
        return
    same = {mention.words: mention for mention in document.mentions}
    headed = defaultdict(list)
    for mention in document.mentions:
        headed[mention.head].append(mention)

    def counterpart(mention: Mention) -> Mention:
        new = document.mention(place[index] for index in mention.words if index in place)
        near = min(headed[new.head], key=lambda m: len({*m.words} ^ {*new.words}), default=new)
        return same.setdefault(new.words, near)

    links = []
    for link in source.links:
        if link.kind == "bridging":
            anaphor, antecedent = counterpart(link.anaphor), counterpart(link.antecedents[0])
            # GUM takes a few of GUMBridge's pairs to corefer.
            if anaphor.entity is None or anaphor.entity != antecedent.entity:
                links.append(Link("bridging", anaphor, [antecedent], link.relations))
    add_links(document, links)


def add_deixis(document: Document, source: Document) -> None:
    """Add the `disc` edges of GUM's WebAnno file that lead from a noun phrase back to a clause."""
    tree, own = Grammar(document.words), written(document)
    edges = {(mention.words[0], mention.words[-1]): mention for mention in document.mentions}
    links = []
    for first, last, start, end, values in source.extra["webanno"]["identity"]:
        anaphor, antecedent = edges.get((own[first], own[last])), edges.get((own[start], own[end]))
        if values != ["disc"] or not anaphor or not antecedent:
            continue
        nominal = document.words[anaphor.head].upos in NOMINAL and not is_clausal(tree, anaphor)
        if nominal and is_clausal(tree, antecedent) and end < first:
            links.append(Link("deixis", anaphor, [antecedent]))
    add_links(document, links)


def add_connectives(document: Document) -> None:
    """Add the explicit PDTB relations. Their ids count the document's words from 1."""
    words, own, tree = document.words, written(document), Tree(document.words)

    def listed(ids: str) -> list[int]:
        runs = re.findall(r"(\d+)(?:-(\d+))?", ids)
        return [i for first, last in runs for i in own[int(first) - 1 : int(last or first)]]

    def sentence(index: int) -> int:
        return bisect_right(document.sentences, index, key=lambda s: s.start)

    def argument(indices: list[int], connective: int) -> Mention:
        worded = [i for i in indices if words[i].upos != "PUNCT"] or indices
        nearest = min(map(sentence, worded), key=lambda n: abs(n - sentence(connective)))
        inside = {i for i in worded if sentence(i) == nearest}
        # An argument may take in a stray "and" that hangs higher in the tree than its clause.
        tops = sorted(i for i in inside if words[i].head not in inside)
        head = max(tops, key=lambda top: len(inside.intersection(tree.subtree(top))))
        return document.mention(indices, head, form="segment")

    links: dict[tuple[int, ...], Link] = {}
    for word in words:
        found = re.search(r"(?:^|\|)PDTB=([^|]*)", word.misc or "")
        for relation in found[1].split(";") if found else ():
            if not relation.startswith("Explicit:"):
                continue
            _, sense, form, *ids = relation.split(":")
            marker, first, second = map(listed, ids)
            # A few relations give the connective's form and not its place.
            marker = marker or [i for i in second + first if words[i].form.lower() == form][:1]
            first, second = ([i for i in part if i not in marker] for part in (first, second))
            if not (marker and first and second):
                continue
            anaphor = document.mention(marker, form="segment")
            antecedent, host = argument(first, marker[0]), argument(second, marker[0])
            link = Link("connective", anaphor, [antecedent], host=host)
            link = links.setdefault(anaphor.words, link)
            if (path := sense.replace(".", "/")) not in link.relations:
                link.relations.append(path)
    add_links(document, list(links.values()))


def add_expletives(document: Document) -> None:
    alone = {m.head: m for m in document.mentions if len(m.words) == 1 and m.entity is not None}
    mentions = []
    for index, word in enumerate(document.words):
        if word.deprel == "expl" and word.lemma in ("it", "there"):
            if index in alone:
                alone[index].attributes["use"] = "expletive"
            else:
                mentions.append(document.mention([index], index, non_referring="expletive"))
    add_links(document, [], mentions)
