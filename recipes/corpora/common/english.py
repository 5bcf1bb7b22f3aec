"""Give the English corpora natural text, our tokenizer's words, and trees where they lack them."""

import dataclasses
import os
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import antecede
from antecede.document import Document, Entity, Link, Mention, Span
from antecede.document.tree import Tree
from antecede.document.words import tree_head
from antecede.formats.from_spans import words_in
from corpora.common.retokenising import mention_edges, tokenised
from corpora.common.spacing import QUOTES, english_text

BEFORE_NOT = {"can": "ca", "will": "wo"}


def get_parser_directory() -> Path:
    """The model of parser.toml, whose data permits commercial use, or else $ANTECEDE_PARSER."""
    if "ANTECEDE_PARSER" in os.environ:
        return Path(os.environ["ANTECEDE_PARSER"])
    return Path(os.environ["ANTECEDE_WORK"], "parser", "model")


def conllu_files(paths: Iterable[Path]) -> Iterator[Document]:
    for path in sorted(paths):
        for document in antecede.read(path):
            document.id = path.name.removesuffix(".conllu").removesuffix(".xml")
            yield document


def from_spans(
    id: str, text: str, chains: Iterable[list[tuple[Span, str | None]]], starts: Iterable[int] = ()
) -> Document:
    """Build a document from chains of typed spans, and the offsets of its sentences."""
    chains = list(chains)
    edges = (i for chain in chains for span, _ in chain for i in span)
    document = tokenised(id, "en", text, list(starts), edges)
    document.annotate(
        Entity(
            [
                document.mention(words, attributes={"type": kind} if kind else {})
                for span, kind in chain
                if (words := words_in(document, [span]))
            ]
        )
        for chain in chains
    )
    return document


def carry(source: Document, document: Document, place: Callable[[Mention], list[int]]) -> None:
    """Give the document the source's entities and links, with each mention at its new words."""
    moved = {m: document.mention(place(m), attributes=m.attributes) for m in source.mentions}
    document.annotate(
        (Entity([moved[mention] for mention in entity.mentions]) for entity in source.entities),
        links=(
            Link(
                link.kind, moved[link.anaphor], [*map(moved.get, link.antecedents)], link.relations
            )
            for link in source.links
        ),
    )


def strip_mentions(document: Document) -> Document:
    """Return a copy without mentions, entities or links, which keeps its words and metadata."""
    return dataclasses.replace(document, mentions=[], entities=[], links=[])


def add_trees(document: Document) -> None:
    """Parse the document's own words, and set its mentions' heads from the trees."""
    bare = strip_mentions(document)
    parser = str(get_parser_directory())
    document.words = antecede.resolve(bare, parser, lang="en", gold_mentions=True, threads=1).words
    for mention in document.mentions:
        mention.head = tree_head(document.words, mention.words)


def _bare(
    source: Document, id: str, forms: list[str], starts: Iterable[int], *, lines: bool = False
) -> tuple[Document, list[Span]]:
    """The source's text with no annotation, and where each of its words went."""
    edges = sorted({0, *starts, len(forms)})
    text, spans = english_text((forms[a:b] for a, b in pairwise(edges)), lines=lines)
    offsets = [spans[start][0] for start in edges[:-1]]
    return tokenised(id, "en", text, offsets, mention_edges(source, spans)), spans


def natural(source: Document, id: str) -> Document:
    """Move a tokenised document's entities, attributes and links onto natural text."""
    forms = [word.form for word in source.words]
    document, spans = _bare(source, id, forms, (sentence.start for sentence in source.sentences))
    carry(source, document, lambda mention: words_in(document, (spans[i] for i in mention.words)))
    return document


def parsed(source: Document, id: str, starts: Iterable[int]) -> Document:
    """Move an MMAX2 project's annotation onto natural text, and parse it."""
    forms = [QUOTES.get(word.form, word.form) for word in source.words]
    forms = [BEFORE_NOT.get(a, a) if b == "n't" else a for a, b in pairwise([*forms, ""])]
    document, spans = _bare(source, id, forms, starts, lines=True)
    add_trees(document)
    tree = Tree(document.words)
    for mention in source.mentions:
        mention.document, mention.antecedent, mention.alternative = document, None, None
        mention.words, minimal = (
            tuple(sorted({*words_in(document, (spans[i] for i in old))}))
            for old in (mention.words, mention.minimal or ())
        )
        mention.minimal, mention.extra = tuple(tree.trimmed(minimal)) or None, {}
        mention.head = tree_head(document.words, minimal[::-1] or tree.trimmed(mention.words))
        mention.head_stated = True
    others = [mention for mention in source.mentions if mention.entity is None]
    links = [Link(link.kind, link.anaphor, link.antecedents) for link in source.links]
    document.annotate([Entity(entity.mentions) for entity in source.entities], others, links)
    document.metadata["judged"] = {"sense": [], "ellipsis": [], "connective": []}
    return document


def clauses(tree: Tree, segments: Iterable[Mention], anaphor: Mention) -> list[Mention]:
    """The segments that hold a clause before the anaphor, each headed by its last main one."""
    found = []
    for segment in segments:
        heads = [
            i
            for i in segment.words
            if tree.words[i].upos == "VERB"
            or {*tree.children(i, "cop", "nsubj")} & {*segment.words}
        ]
        if heads := [i for i in heads if i < anaphor.words[0] and tree.relation(i) != "amod"]:
            start = max(s.start for s in anaphor.document.sentences if s.start <= heads[-1])
            head = tree_head(tree.words, [i for i in heads if i >= start])
            found.append(
                anaphor.document.mention(tree.trimmed(segment.words), head, form="segment")
            )
    return found
