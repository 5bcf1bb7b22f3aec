"""Sense anaphora in GUM and EWT: a headless phrase such as "a new one", and the noun it lacks."""

import re
from collections import defaultdict
from fnmatch import fnmatchcase
from functools import cache

from antecede.document import Document, Mention
from antecede.document.tree import Tree
from antecede.resolvers.phrases.sense import sense_class
from corpora.common.files import label_rows, manifest
from corpora.common.senses import add_senses, is_candidate, is_noun
from corpora.common.words import written


@cache
def _labels() -> dict[str, dict[int, int | None]]:
    """For each document, the noun of each word that was read; None where it is no anaphor."""
    labels: dict[str, dict[int, int | None]] = defaultdict(dict)
    for id, word, noun in label_rows("sense"):
        labels[id][int(word) - 1] = None if noun == "-" else int(noun) - 1
    return labels


@cache
def _held_out() -> list[str]:
    tables = manifest()
    return [id for name in ("gum", "ewt") for part in ("dev", "test") for id in tables[name][part]]


def _gold(document: Document, tree: Tree) -> dict[int, int]:
    """GUMBridge's headless `comparison-sense` anaphors, where they lead to a noun."""
    nouns: dict[int, int] = {}

    def noun_of(antecedent: Mention, anaphor: int) -> int | None:
        same = [] if antecedent.entity is None else document.entities[antecedent.entity].mentions
        near = sorted(same, key=lambda m: (m.head > anaphor, abs(m.head - anaphor)))
        heads = (nouns.get(mention.head, mention.head) for mention in (antecedent, *near))
        return next((head for head in heads if head != anaphor and is_noun(tree, head)), None)

    for link in document.links:
        head = link.anaphor.head
        headless = "comparison-sense" in link.relations and is_candidate(tree, head)
        if headless and (noun := noun_of(link.antecedents[0], head)) is not None:
            nouns[head] = noun
    return nouns


def _never_anaphoric(tree: Tree, index: int) -> bool:
    """A candidate that needs no reading: "some of them", "each other", a year or a reference."""
    word = tree.words[index]
    if word.form[:1].isdigit() and (
        re.fullmatch(r"[12]\d{3}|.*[:/-].*", word.form) or tree.relation(index) == "dep"
    ):
        return True
    wholes = (
        i
        for i in tree.children(index, "nmod", "obl")
        if tree.subtree(i)[0] == index + 1 and tree.words[index + 1].lemma == "of"
    )
    kind = sense_class(tree, index)
    partitive = any(
        kind in ("indefinite", "measure")
        or (kind in ("one", "numeral") and tree.has(whole, "Number=Plur"))
        for whole in wholes
    )
    return (partitive and word.form.lower() != "ones") or bool(tree.children(index, "fixed"))


def label_senses(document: Document) -> None:
    """Give a GUM or EWT document its sense links: GUMBridge's and, for training, our labels."""
    tree = Tree(document.words)
    nouns = _gold(document, tree)
    candidates = {index for index in range(len(document.words)) if is_candidate(tree, index)}
    bridging = [link for link in document.links if link.kind == "bridging"]
    # Such as a bare "this", or a word that our view of the tree does not take for headless.
    doubtful = {
        link.anaphor.head
        for link in bridging
        if link.anaphor.head in candidates
        or ("comparison-sense" in link.relations and not is_noun(tree, link.anaphor.head))
    }
    if any(fnmatchcase(document.id, pattern) for pattern in _held_out()):
        add_senses(document, nouns, doubtful if bridging else range(len(document.words)))
        return
    own = written(document)
    read = {own[word]: noun for word, noun in _labels().get(document.id, {}).items()}
    labelled = {word: own[noun] for word, noun in read.items() if noun is not None}
    unclear = {index for index in candidates if not _never_anaphoric(tree, index)}
    add_senses(document, labelled | nouns, (unclear | doubtful) - read.keys())
