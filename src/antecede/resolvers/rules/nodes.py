"""The rules' own copy of a document's trees, which tree edits may change."""

from dataclasses import dataclass, field
from functools import lru_cache

from antecede.document import Document, Word
from antecede.languages import PRONOUNS, Language

LISTS = {
    "title": "titles",
    "company": "company_suffixes",
    "definite": "definite_articles",
    "indefinite": "indefinite_articles",
    "clitic": "clitics",
}
"""The values of `listed`, and the lists of a language pack that they stand for."""


@dataclass(slots=True, eq=False, repr=False)
class Node:
    index: int
    sentence: int
    text: str
    lower: str
    lemma: str
    upos: str
    xpos: str
    deprel: str
    relation: str
    feats: frozenset[str]
    pronoun: str = ""
    listed: str = ""
    mark: str = ""
    """A note that a tree edit leaves for later rules."""
    parent: Node | None = None
    children: list[Node] = field(default_factory=list)
    previous: Node | None = None
    next: Node | None = None

    @property
    def side(self) -> str:
        return "" if not self.parent else "left" if self.index < self.parent.index else "right"

    def child(self, *relations: str) -> Node | None:
        return next((child for child in self.children if child.relation in relations), None)

    def subtree(self) -> list[Node]:
        found = [self]
        for node in found:
            found += node.children
        return found

    def attach(self, parent: Node | None) -> None:
        """Move below `parent`. If that is below this node, it first takes this node's place."""
        if parent is self:
            return
        if parent and parent in self.subtree():
            parent.attach(self.parent)
        if self.parent:
            self.parent.children.remove(self)
        self.parent = parent
        if parent:
            parent.children = sorted([*parent.children, self], key=lambda node: node.index)


@lru_cache(maxsize=4096)
def parse_feats(feats: str) -> frozenset[str]:
    pairs = (pair.partition("=") for pair in feats.split("|"))
    return frozenset(f"{name}={one}" for name, _, values in pairs for one in values.split(","))


@lru_cache(maxsize=50_000)
def _in_pack(lower: str, language: Language) -> tuple[str, str]:
    bare = lower.rstrip(".")
    listed = next((name for name, own in LISTS.items() if bare in getattr(language, own)), "")
    return ("", *PRONOUNS)[language.pronoun_class(lower)], listed


def _node(index: int, sentence: int, word: Word, language: Language) -> Node:
    lower = word.form.lower()
    deprel = word.deprel or (word.deps or "").partition(":")[2]
    lemma = lower if word.lemma in (None, "", "_") else str(word.lemma).lower()
    tags = word.upos or "", word.xpos or "", deprel, deprel.partition(":")[0]
    feats = parse_feats(word.feats or "")
    return Node(index, sentence, word.form, lower, lemma, *tags, feats, *_in_pack(lower, language))


def read_nodes(document: Document, language: Language) -> list[Node]:
    """One for each word. An empty node has a parent, but is no child and no neighbour."""
    words = document.words
    starts = {sentence.start: number for number, sentence in enumerate(document.sentences)}
    nodes: list[Node] = []
    previous, sentence = None, 0
    for index, word in enumerate(words):
        if index in starts:
            previous, sentence = None, starts[index]
        nodes.append(node := _node(index, sentence, word, language))
        if not word.empty:
            node.previous = previous
            if previous:
                previous.next = node
            previous = node
    for node, word in zip(nodes, words, strict=True):
        if word.head is not None and 0 <= word.head < len(nodes):
            node.parent = nodes[word.head]
            if not word.empty:
                node.parent.children.append(node)
    rooted = {below for node in nodes if not node.parent for below in node.subtree()}
    for node in nodes:
        if node not in rooted and not words[node.index].empty:  # a cycle
            node.attach(None)
            rooted.update(node.subtree())
    return nodes
