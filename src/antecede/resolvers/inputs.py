"""Turn whatever a resolver is given into a fresh document with words and no annotation."""

from bisect import bisect_left
from collections.abc import Sequence
from copy import copy, deepcopy
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from antecede.document import Block, Document, Mention, Sentence
from antecede.formats.from_spans import words_in
from antecede.formats.prose.markdown import has_markdown_blocks, parse_blocks
from antecede.languages import Language
from antecede.languages.tokenizer import tokenizer_for
from antecede.resolvers.turns import Turn, find_block_turns, guess_addressees

Input = str | Document | Sequence[tuple[str, str]] | Sequence[list[str]]
"""A text, a document, a list of `(speaker, text)` tuples, or sentences as lists of words."""
_LINK_ENDS = "segment", "verbal"


@dataclass
class Prepared:
    """Unless `has_sentences`, the document's sentences are whole turns, still to be split."""

    document: Document
    has_sentences: bool
    addressees: list[str | None] = field(default_factory=list)
    decoration: set[int] = field(default_factory=set)
    labels: dict[tuple[int, int], str | None] = field(default_factory=dict)
    """The speaker that each `Name:` label names, by its first and last word; None for a field."""
    given: list[Mention] = field(default_factory=list)
    """The input's mentions, with nothing kept of them but their words and heads."""
    unterminated_words: list[int] = field(default_factory=list)
    """The last word of each block that ends without punctuation, such as a heading."""


def as_document(given: Input) -> tuple[Document, list[Turn] | None]:
    if isinstance(given, Document):
        return given, None
    if isinstance(given, str):
        return Document(given), None
    items: list[Any] = list(given) if isinstance(given, list | tuple) else [None]
    if all(isinstance(item, list) for item in items):
        return Document.from_words(items), None
    if all(isinstance(item, tuple) and len(item) == 2 for item in items):
        starts = accumulate((len(text) + 1 for _, text in items), initial=0)
        turns = [Turn(start, speaker) for start, (speaker, _) in zip(starts, items, strict=False)]
        return Document("\n".join(text for _, text in items)), turns
    raise TypeError(
        "expected a text, a Document, a list of (speaker, text) tuples or a list of sentences "
        "that are lists of words; for many texts, use antecede.load().pipe(texts)"
    )


def prepare(source: Document, turns: list[Turn] | None, language: Language) -> Prepared:
    document = Document(source.text, source.id, language.code, dict(source.metadata))
    document.extra = deepcopy(source.extra)
    document.blocks = [copy(block) for block in source.blocks]
    prepared = Prepared(document, has_sentences=bool(source.sentences))
    blocks = document.blocks
    if not blocks and not source.words and has_markdown_blocks(document.text):
        blocks = parse_blocks(document.text)
    if source.words:
        from antecede.formats.conllu import forget_annotation  # plain text does not need it

        document.words = [copy(word) for word in source.words]
        document.multiword_tokens = [copy(token) for token in source.multiword_tokens]
        document.sentences = [copy(sentence) for sentence in source.sentences]
        # A connective, a clause or an auxiliary that only a link points at is no entity's mention.
        given = (m for m in source.mentions if m.entity is not None or m.form not in _LINK_ENDS)
        distinct = {mention.words: mention for mention in given}.values()
        prepared.given = [
            Mention(document, m.words, m.head, m.form, m.minimal, head_stated=m.head_stated)
            for m in distinct
        ]
        forget_annotation(document)
    else:
        tokens = tokenizer_for(language)(document.text)
        document.words, document.multiword_tokens = tokens.words, tokens.multiword_tokens
        prepared.decoration = tokens.decoration | _find_non_prose_words(document, blocks)
        prepared.unterminated_words = _find_unterminated_words(prepared, blocks)
    if not prepared.has_sentences:
        _divide(
            prepared, find_block_turns(document.text, blocks, language) if turns is None else turns
        )
    prepared.addressees = guess_addressees(document.sentences)
    return prepared


def _find_non_prose_words(document: Document, blocks: list[Block]) -> set[int]:
    """Return the words of code and of table rules, and those around the name in a mail header."""
    indices: set[int] = set()
    for block in blocks:
        if block.kind in ("code", "separator") or (block.kind == "metadata" and block.speaker_span):
            indices.update(words_in(document, [(block.start, block.end)]))
            indices.difference_update(words_in(document, list(filter(None, [block.speaker_span]))))
        elif block.kind == "table_header":
            rule_start = document.text.rfind("\n", block.start, block.end)
            indices.update(words_in(document, [(rule_start, block.end)] if rule_start > 0 else []))
    return indices


def _find_unterminated_words(prepared: Prepared, blocks: list[Block]) -> list[int]:
    document, indices = prepared.document, []
    for block in blocks:
        words = reversed(words_in(document, [(block.start, block.end)]))
        last = next((index for index in words if index not in prepared.decoration), None)
        if last is not None and document.words[last].form[-1].isalnum():
            indices.append(last)
    return indices


def _divide(prepared: Prepared, turns: list[Turn]) -> None:
    document = prepared.document
    turns = [Turn(0, None), *turns]
    starts = [bisect_left(document.words, turn.start, key=lambda w: w.start) for turn in turns]
    for turn, start, end in zip(turns, starts, [*starts[1:], len(document.words)], strict=True):
        if start < end:
            document.sentences.append(
                Sentence(start, end, speaker=turn.speaker, addressee=turn.addressee)
            )
        name = words_in(document, [turn.label]) if turn.label else []
        if name := [i for i in name if i not in prepared.decoration]:
            prepared.labels[name[0], name[-1]] = turn.speaker
