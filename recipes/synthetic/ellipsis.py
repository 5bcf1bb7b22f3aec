"""Generated verb phrase ellipsis. Real cases are few, so excerpts with gold trees get more."""

import random
from collections.abc import Iterable, Iterator, Sequence

from corpora.common.spacing import joined
from corpora.layers.ellipsis import add_ellipses, ellipsis_labels

from antecede.document import Document, Sentence, Word
from antecede.document.tree import Tree
from synthetic.ellipsis_edits import PERSONS, Edit, invented, repeated, subject_of, tokens_of

EXCERPTS, MOST_WORDS, MOST_PER_DOCUMENT = 2200, 80_000, 12
OTHER_KINDS = ("bridging", "split", "deixis", "sense", "connective", "expletive")


def _excerpt(source: Document, sentences: Sequence[Sentence], edit: Edit) -> Document:
    start, words = sentences[0].start, source.words
    tokens = tokens_of(words, range(start, edit.replaced.start)) + edit.tokens
    shift = len(tokens) - edit.replaced.stop
    added = range(edit.replaced.start - start, len(tokens))
    tokens += tokens_of(words, range(edit.replaced.stop, sentences[-1].end))
    ends = {s.end - start if s.end <= edit.replaced.start else s.end + shift for s in sentences}
    edges = [0, *sorted(ends | {i + 1 for i in added if tokens[i].form in (".", "?")})]
    text, spans = joined(
        [((t.form, t.glued and i not in edges, False) for i, t in enumerate(tokens))]
    )
    document = Document(text, f"ellipsis-{source.id}-{edit.replaced.start}", "en")
    document.metadata["judged"] = {kind: [] for kind in OTHER_KINDS}
    document.sentences = list(map(Sentence, edges[:-1], edges[1:], strict=True))
    document.words = [Word(token.form, *span) for token, span in zip(tokens, spans, strict=True)]
    antecedent = tuple(i - start for i in (edit.head, edit.phrase[0], edit.phrase[-1]))
    add_ellipses(document, ((i, antecedent) for i in added if tokens[i].anaphor))
    return document


def _excerpts(source: Document, rng: random.Random) -> Iterator[tuple[bool, Document]]:
    """Each with whether its repetition is real. Sentences that have a candidate are avoided."""
    tree, words = Tree(source.words), source.words
    types = {m.head: m.attributes.get("type", "") for m in source.mentions if m.entity is not None}
    subjects = {
        i: subject_of(tree, i, types)
        for i, word in enumerate(words)
        if tree.relation(i) == "nsubj"
        and (word.upos in ("NOUN", "PROPN") or word.form.lower() in ("i", "it", *PERSONS))
        and not any(words[j].lemma in ("no", "which", "what", "whose") for j in tree.children(i))
    }
    avoided = {label.anaphor for label in ellipsis_labels().get(source.id, [])}
    avoided |= {i for i, word in enumerate(words) if word.empty}
    for number, sentence in enumerate(source.sentences):
        around = source.sentences[max(0, number - rng.choice((0, 1, 1, 2))) : number + 1]
        around += source.sentences[number + 1 : number + 1 + (rng.random() < 0.3)]
        if around[-1].end - around[0].start > 55:
            around = [sentence]
        if not avoided.isdisjoint(range(around[0].start, around[-1].end)):
            continue
        near = {i: subjects[i] for i in range(sentence.start - 200, sentence.end) if i in subjects}
        real = list(repeated(tree, around[0].start, sentence))
        if edits := real or list(invented(tree, sentence, near, rng)):
            excerpt = _excerpt(source, around, rng.choice(edits))
            if 15 <= len(excerpt.words) <= 70 and len(excerpt.sentences) <= 4:
                yield bool(real), excerpt


def generate(train_documents: Iterable[Document]) -> Iterator[Document]:
    """Excerpts with an elided verb phrase. They have words, sentences and ellipsis links only."""
    rng = random.Random(0)
    found: list[tuple[bool, Document]] = []
    for source in train_documents:
        own = list(_excerpts(source, rng))
        rng.shuffle(own)
        found += sorted(own, key=lambda case: not case[0])[:MOST_PER_DOCUMENT]
    rng.shuffle(found)
    size = 0
    for _, excerpt in sorted(found, key=lambda case: not case[0])[:EXCERPTS]:
        size += len(excerpt.words)
        if size <= MOST_WORDS:
            yield excerpt


DERIVED = {"ellipsis": generate}
