"""Make training data by projection, from train parts only. The results are model-labelled.

- projected_ru-train.jsonl: corefpro's German chains, bridging and near-identity, on the Russian.
- projected_de-train.jsonl: what `fast` finds in ParCorFull's English, on the German.

The model of multilingual-base.toml aligns them, and resolves the pronouns that a
translation adds.
"""

import argparse
import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import antecede
from antecede import Document, Entity, Link, Mention, Projection
from antecede.api import resolving
from antecede.document.editing import bare_ends, remove_mentions
from antecede.languages import load_language
from antecede.projection.projector import Projector, pair_translations, project_annotation
from antecede.projection.word_alignment import WordAlignment, align_words

ENGLISH_WORDS = 25_000
KINDS = "bridging", "near-identity", "split", "deixis", "sense", "ellipsis", "connective"


def shortest(documents: list[Document], words: int) -> Iterator[Document]:
    """Many short texts teach more than a few long ones."""
    for document in sorted(documents, key=lambda document: len(document.words)):
        if words > 0:
            yield document
        words -= len(document.words)


def still_holds(link: Link) -> bool:
    """A translation often spells out what its source left to be understood, or reorders it."""
    anaphor, document = link.anaphor, link.anaphor.document
    tag = document.words[anaphor.head].upos
    if link.kind == "sense":
        return tag in ("PRON", "DET", "ADJ", "NUM")
    if link.kind == "ellipsis":
        return tag == "AUX"
    if link.kind == "connective":
        forms = [document.words[index].form for index in anaphor.words]
        listed = load_language(document.language).connectives.at(forms, 0)
        return listed is not None and len(listed.words) == len(forms)
    return all(mention.words[0] < anaphor.words[-1] for mention in link.antecedents)


def drop_doubtful_links(document: Document) -> None:
    ends = bare_ends(document)
    document.links = [link for link in document.links if still_holds(link)]
    remove_mentions(document, ends - bare_ends(document))


def add_singletons(document: Document, own: list[Mention]) -> None:
    """Add the model's own mentions where none arrived, so that they are no negatives."""
    ends, covering = bare_ends(document), defaultdict(list)
    for mention in document.mentions:
        for index in mention.words if mention not in ends else ():
            covering[index].append(mention)

    def clashes(ours: Mention, theirs: Mention) -> bool:
        a, b = set(ours.words), set(theirs.words)
        return ours.head == theirs.head or a == b or not (a <= b or b <= a)

    alone = [
        Entity([document.mention(mention.words, mention.head, form=mention.form)])
        for mention in own
        if not any(clashes(mention, other) for i in mention.words for other in covering[i])
    ]
    others = [mention for mention in document.mentions if mention.entity is None]
    document.annotate([*document.entities, *alone], others, document.links)


def judged(result: Projection, alignment: WordAlignment) -> dict[str, list[int]]:
    """A word is a negative for a kind only if it translates a word that is a negative."""

    def anaphors(document: Document, kind: str) -> list[Mention]:
        if kind == "expletive":
            mentions = document.mentions
            return [m for m in mentions if kind in (m.non_referring, m.attributes.get("use"))]
        return [link.anaphor for link in document.links if link.kind == kind]

    found = {}
    for kind in (*KINDS, "expletive"):
        marked = {i for mention in anaphors(result.source, kind) for i in mention.words}
        negatives = {j for i, j in alignment.source_to_target.items() if i not in marked}
        found[kind] = sorted(negatives | {m.head for m in anaphors(result.document, kind)})
    return found


def projected(
    projector: Projector, sources: list[Document], targets: list[Document], singletons: bool
) -> Iterator[Document]:
    for annotated, translation in pair_translations(sources, targets):
        source, target = projector.encode_pair(annotated, translation)
        own = [mention for mention in target.document.mentions if mention.entity is not None]
        alignment = align_words(source, target)
        result = project_annotation(annotated, source, target, alignment, complete=True)
        if not result.related:
            continue
        drop_doubtful_links(result.document)
        if singletons:
            add_singletons(result.document, own)
        result.document.metadata = {"labels": "model-labelled", "judged": judged(result, alignment)}
        yield result.document


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--english", default="fast", help="the model that resolves the English")
    parser.add_argument("--threads", type=int, default=1)
    arguments = parser.parse_args()
    work = Path(os.environ["ANTECEDE_WORK"])
    projector = resolving.projector(work / "multilingual-base" / "model", threads=arguments.threads)

    def translations(sources: str, targets: str) -> tuple[list[Document], dict[str, Document]]:
        ours, theirs = (
            antecede.read(work / "data" / f"{n}-train.jsonl") for n in (sources, targets)
        )
        by_id = {document.id: document for document in theirs}
        return [document for document in ours if document.id in by_id], by_id

    def make(name: str, sources: list[Document], by_id: dict[str, Document], fill: bool) -> None:
        documents = list(projected(projector, sources, [by_id[d.id] for d in sources], fill))
        antecede.write(documents, work / "data" / f"{name}-train.jsonl")
        sizes = (sum(len(getattr(d, n)) for d in documents) for n in ("words", "mentions", "links"))
        print(
            "{}: {} documents, {} words, {} mentions, {} links".format(name, len(documents), *sizes)
        )

    make("projected_ru", *translations("corefpro", "corefpro_ru"), fill=False)
    english, german = translations("parcorfull", "parcorfull_de")
    resolver = antecede.load(arguments.english, lang="en", threads=arguments.threads)
    make("projected_de", list(resolver.pipe(shortest(english, ENGLISH_WORDS))), german, fill=True)


if __name__ == "__main__":
    main()
