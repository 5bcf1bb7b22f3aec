"""Read the CorefUD corpora that mark zeros: Spanish AnCora and Czech Faust."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import antecede
from antecede.document import ROOT, Document, Entity, Link, Mention, Sentence
from antecede.document.editing import remove_mentions
from antecede.document.tree import Tree
from corpora.common.excerpts import excerpt
from corpora.common.zeros import Zero, add_zeros, is_finite, mark_clitics


def _subject_zero(tree: Tree, index: int) -> Zero | None:
    """The place of an empty node that is the dropped subject of a clause with none written."""
    word = tree.words[index]
    role = (word.deps or "").split("|")[0].partition(":")[2]
    if word.lemma not in (None, "#PersPron") or role not in ("nsubj", "nsubj:pass"):
        return None
    if (governor := word.head) is None or governor == ROOT or tree.words[governor].empty:
        return None
    if tree.relation(governor) in ("aux", "cop"):
        governor = tree.words[governor].head
    verbs = [governor, *tree.children(governor, "aux", "cop")]
    if word.lemma and not any(is_finite(tree, verb) for verb in verbs):
        return None
    return governor, "nsubj"


def normalize_document(
    source: Document, sentences: list[Sentence], id: str, language: str, *, retype: bool = False
) -> Document:
    """These sentences of a CorefUD document, with subject zeros as its only empty nodes."""
    tree = Tree(source.words)
    document, moved = excerpt(source, sentences, id, language, retype=retype)
    entities: dict[int | None, Entity] = defaultdict(lambda: Entity([]))
    made: dict[Mention, Mention | Zero] = {}
    for old in source.mentions:
        if not sentences[0].start <= old.head < sentences[-1].end:
            continue
        zero = _subject_zero(tree, old.head) if source.words[old.head].empty else None
        if zero:
            made[old] = moved[zero[0]], zero[1]
        elif words := [moved[index] for index in old.words if index in moved]:
            made[old] = mention = document.mention(words, moved.get(old.head))
            entities[old.entity].mentions.append(mention)
    document.annotate(entities.values())
    add_zeros(document, [(z, entities[m.entity]) for m, z in made.items() if isinstance(z, tuple)])
    for link in source.links:
        own = [entities[mention.entity].mentions for mention in (link.anaphor, *link.antecedents)]
        if all(own):
            anaphor = own[0][0] if link.kind == "split" else made.get(link.anaphor)
            anaphor = anaphor if isinstance(anaphor, Mention) else own[0][0]
            before = [[m for m in ms if m.id < anaphor.id][-1:] or ms for ms in own[1:]]
            document.links.append(Link(link.kind, anaphor, [ms[0] for ms in before]))
    document.annotate(document.entities, (), document.links)
    mark_clitics(document)
    return document


def mark_judged_zeros(document: Document) -> None:
    """PDT-C omits zeros that are in no chain, so other subjectless clauses are not annotated.

    It has no singletons either, so those that normalization left behind are removed.
    """
    singletons = [e.mentions[0] for e in document.entities if len(e.mentions) == 1]
    remove_mentions(document, {mention for mention in singletons if mention.form != "zero"})
    tree = Tree(document.words)
    governors = {word.head for word in document.words if word.empty}
    judged = [
        index
        for index, word in enumerate(document.words)
        if index in governors
        or tree.children(index, "nsubj", "csubj")
        or tree.relation(index) in ("aux", "cop")
        or not (word.empty or is_finite(tree, index) or tree.children(index, "aux", "cop"))
    ]
    document.metadata["judged"] = {"zeros": judged}


def ancora(root: Path) -> Iterator[Document]:
    """Gold trees, entities, split antecedents, and zero subjects moved to their clause's head."""
    for source in antecede.read(root / "es-ancora-corefud-dev/es_ancora-corefud-dev.conllu"):
        yield normalize_document(source, source.sentences, source.id, "es")


def faust(root: Path) -> Iterator[Document]:
    """One document for each segment, with natural spacing.

    Only the dropped subjects of finite clauses stay as zeros; other empty nodes leave their chains.
    """
    for source in antecede.read(root / "cs-pdtc-faust/cs_pdtc-ud-train-ft.conllu"):
        for sentence in source.sentences:
            document = normalize_document(source, [sentence], str(sentence.id), "cs", retype=True)
            mark_judged_zeros(document)
            yield document


READERS = {"ancora": ancora, "faust": faust}
