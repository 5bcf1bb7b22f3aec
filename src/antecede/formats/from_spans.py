"""Words and sentences for a text that has only character offsets, or that has none."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from antecede.document import Document, MultiwordToken, Sentence, Span, Word
from antecede.languages import load_language
from antecede.languages.detection import detect_language
from antecede.languages.tokenizer import tokenizer_for


def split_words(document: Document, edges: Iterable[int] = ()) -> None:
    """Tokenise the text, and cut any word that has one of the `edges` inside it."""
    tokens = tokenizer_for(load_language("en"))(document.text)
    document.words, document.multiword_tokens = tokens.words, tokens.multiword_tokens
    if (
        tokens.multiword_tokens
        and (document.language or detect_language(document.text, ["en"])) != "en"
    ):
        inner = {i for token in tokens.multiword_tokens for i in range(token.start + 1, token.end)}
        for token in tokens.multiword_tokens:  # German "im" is not "I'm"
            first = tokens.words[token.start]
            first.form, first.end = token.form, tokens.words[token.end - 1].end
        document.words = [word for i, word in enumerate(tokens.words) if i not in inner]
        document.multiword_tokens = []
    cut_words(document, edges)


def cut_words(document: Document, edges: Iterable[int]) -> None:
    """Cut the words of a document that has no trees or mentions yet."""
    cuts = sorted(set(edges))
    words: list[Word] = []
    moved = []  # the new index of each old word
    for word in document.words:
        moved.append(len(words))
        if inside := cuts[bisect_right(cuts, word.start) : bisect_left(cuts, word.end)]:
            spans = pairwise([word.start, *inside, word.end])
            words += [Word(document.text[start:end], start, end) for start, end in spans]
        else:
            words.append(word)
    moved.append(len(words))
    groups: list[MultiwordToken | Sentence] = [*document.multiword_tokens, *document.sentences]
    for group in groups:
        group.start, group.end = moved[group.start], moved[group.end]
    document.words = words


def words_in(document: Document, spans: Iterable[Span]) -> list[int]:
    """Return the written words that the spans touch."""
    words = document.words
    return [
        index
        for start, end in spans
        for index in range(
            bisect_right(words, start, key=lambda word: word.end),
            bisect_left(words, end, key=lambda word: word.start),
        )
        if not words[index].empty
    ]


def with_sentences(document: Document) -> Document:
    """Return the document or, for a format that needs sentences, a copy with guessed ones."""
    if document.sentences:
        return document
    document = replace(document)
    if not document.words:
        split_words(document)
    words, starts = document.words, [0]
    reach = [0] * len(words)  # no sentence ends inside a mention
    for mention in document.mentions:
        reach[mention.words[0]] = max(reach[mention.words[0]], mention.words[-1])
    covered = 0
    for index, (word, following) in enumerate(pairwise(words), 1):
        covered = max(covered, reach[index - 1])
        gap = document.text[word.end : following.start]
        stops = not word.form.strip(".!?") and gap and not following.form[:1].islower()
        if covered < index and (stops or "\n" in gap):
            starts.append(index)
    document.sentences = [Sentence(a, b) for a, b in pairwise([*starts, len(words)]) if a < b]
    return document
