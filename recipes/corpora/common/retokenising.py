"""Put a corpus on natural text and on our tokenizer's words, with all of its annotation."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import pairwise

from antecede.document import Document, Entity, Link, Mention, Sentence, Span
from antecede.formats.from_spans import cut_words, words_in
from antecede.languages import load_language
from antecede.languages.tokenizer import tokenizer_for
from corpora.common.spacing import running_text, typed


def tokenise(document: Document, edges: Iterable[int] = ()) -> None:
    """Find the words, and cut those with an edge inside, unless they share their characters."""
    tokens = tokenizer_for(load_language(document.language or "en"))(document.text)
    document.words, document.multiword_tokens = tokens.words, tokens.multiword_tokens
    shared = (a for a, b in pairwise(tokens.words) if b.start < a.end)
    cut_words(document, {*edges} - {i for w in shared for i in range(w.start + 1, w.end)})


def tokenised(
    id: str, language: str, text: str, starts: Sequence[int], edges: Iterable[int] = ()
) -> Document:
    """A document with our tokenizer's words, whose sentences start at these offsets."""
    document = Document(text, id, language)
    tokenise(document, [*starts, *edges])
    firsts = [bisect_left(document.words, start, key=lambda word: word.start) for start in starts]
    document.sentences = [Sentence(a, b) for a, b in pairwise([*firsts, len(document.words)])]
    return document


def mention_edges(source: Document, spans: Sequence[Span]) -> list[int]:
    """Where the mentions start and end in a text that has the source's words at `spans`."""
    return [i for m in source.mentions for a, b in m.runs for i in (spans[a][0], spans[b][1])]


def retokenised(
    id: str, language: str, sentences: Iterable[Sequence[str]]
) -> tuple[Document, list[list[int]]]:
    """Put tokens on running text and our tokenizer's words. Also return each token's words."""
    text, spans, starts = "", [], []
    for sentence, own in map(typed, sentences):
        text += " " if text else ""
        starts.append(offset := len(text))
        spans += [(offset + start, offset + end) for start, end in own]
        text += sentence
    document = tokenised(id, language, text, starts)
    return document, [words_in(document, [span]) for span in spans]


def retyped(source: Document, id: str, language: str) -> Document:
    """Move a tokenised document onto natural text."""
    tokens = {token.start: token for token in source.multiword_tokens}
    inner = {i for token in tokens.values() for i in range(token.start + 1, token.end)}
    sentences = [
        [
            tokens[i].form if i in tokens else source.words[i].form
            for i in range(sentence.start, sentence.end)
            if i not in inner
        ]
        for sentence in source.sentences
    ]
    text, own = running_text(sentences, language)
    spans: list[Span] = []
    following = iter(own)
    for index in range(len(source.words)):
        spans.append(spans[-1] if index in inner else next(following))
    return moved(source, Document(text, id, language), spans)


def respaced(source: Document, id: str, language: str) -> Document:
    """Move a document whose text has a sentence on each line, and spaces between its tokens."""
    lines = [own for line in source.text.split("\n") if (own := line.split())]
    text, spans = running_text(lines, language)
    place: dict[int, int] = {}
    for token, (start, end) in zip(re.finditer(r"\S+", source.text), spans, strict=True):
        place |= {token.start() + i: min(start + i, end) for i in range(len(token[0]) + 1)}
    first = (words_in(source, [line.span()]) for line in re.finditer(r".+", source.text))
    source.sentences = [Sentence(own[0], own[-1] + 1) for own in first if own]
    spans = [(place[word.start], place[word.end]) for word in source.words]
    return moved(source, Document(text, id, language), spans)


def moved(source: Document, document: Document, spans: Sequence[Span]) -> Document:
    """Annotate a bare text like the source, whose words stand at `spans` in it.

    Mentions of entities that come to have the same words become one, in the first one's entity.
    """
    edges = mention_edges(source, spans)
    tokenise(document, [*edges, *(spans[sentence.start][0] for sentence in source.sentences)])
    place = [words_in(document, [span]) for span in spans]
    for token in source.multiword_tokens:
        if len(whole := place[token.start]) == token.end - token.start:
            place[token.start : token.end] = [[index] for index in whole]
    inner = {i for token in document.multiword_tokens for i in range(token.start + 1, token.end)}
    starts = {place[s.start][0]: s.speaker for s in source.sentences if place[s.start]}
    breaks = sorted({0, *starts, len(document.words)}) if starts else []
    document.sentences = [Sentence(a, b, speaker=starts.get(a)) for a, b in pairwise(breaks)]

    def head(index: int) -> int:
        own = [i for i in place[index] if i not in inner and document.words[i].form[0].isalnum()]
        return (own or place[index])[-1]

    new: dict[Mention, Mention] = {}
    known: dict[tuple[int, ...], Mention] = {}
    entities = [Entity([]) for _ in source.entities]
    for old in source.mentions:
        if not (words := [i for index in old.words for i in place[index]]):
            continue
        stated = head(old.head) if old.head_stated and place[old.head] else None
        mention = document.mention(words, stated, form=old.form, non_referring=old.non_referring)
        if len(mention.words) == 1 and mention.words[0] in inner and old.form == "nominal":
            mention.form = "clitic"
        new[old] = mention if old.entity is None else known.setdefault(mention.words, mention)
        if old.entity is not None and new[old] is mention:
            entities[old.entity].mentions.append(mention)
    links = [
        Link(
            link.kind,
            new[link.anaphor],
            list(dict.fromkeys(new[end] for end in link.antecedents)),
            link.relations,
            host=link.host and new[link.host],
        )
        for link in source.links
    ]
    document.annotate(entities, [m for old, m in new.items() if old.entity is None], links)
    if judged := source.metadata.get("judged"):
        document.metadata["judged"] = {
            kind: sorted({head(i) for i in own if place[i]}) for kind, own in judged.items()
        }
    return document
