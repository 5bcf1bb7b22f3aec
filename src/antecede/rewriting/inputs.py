"""Prepare documents for rewriting: resolve those with no annotation, and parse the others."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby, tee
from typing import Any

from antecede.document import Document, Mention, tree_head
from antecede.errors import LanguageError
from antecede.formats.prose.markdown import get_blocks
from antecede.languages import Language
from antecede.languages.detection import (
    find_language,
)
from antecede.rewriting.protected import ProtectedSpans

KINDS = "identity", "non-referring", "split", "deixis", "sense", "ellipsis"
RESOLVER_OPTIONS: dict[str, Any] = {"kinds": KINDS, "link_threshold": 0}
"""What rewriting needs of a resolver. Every link is kept, since rewriting has its own threshold."""


def is_annotated(document: Document) -> bool:
    words = (word for word in document.words if not word.empty)
    return bool(document.mentions) and all(word.upos and word.head is not None for word in words)


def find_rewriting_language(document: Document, lang: str | None = None) -> Language:
    """Return the document's language pack; raise `LanguageError` if it has no rewriting rules."""
    language = find_language(lang or document.language, document.text, document.language_hint)
    if language.substitution or (language.wording and language.inflection):
        return language
    raise LanguageError(
        f"antecede cannot rewrite {language.name}; to read this as English, pass --lang en",
        document.id,
    )


def mask_code(document: Document) -> Document:
    """Return a copy with spaces for code and front matter, so that no chain enters them."""
    if document.words:
        return document
    text, parts, offset = document.text, [], 0
    for start, end, _ in ProtectedSpans(text, get_blocks(document)).list_hidden():
        parts += [text[offset:start], re.sub(r"[^\r\n]", " ", text[start:end])]
        offset = end
    return replace(document, text="".join(parts) + text[offset:])


def ensure_annotated(
    documents: Iterable[Document], pipe: Callable[[Iterable[Document]], Iterator[Document]]
) -> Iterator[Document]:
    for annotated, group in groupby(documents, key=lambda document: bool(document.mentions)):
        if not annotated:
            originals, inputs = tee(group)
            for resolved in pipe(map(mask_code, inputs)):
                original = next(originals)
                resolved.text, resolved.blocks = original.text, original.blocks
                yield resolved
            continue
        for document in group:
            yield (
                document
                if is_annotated(document)
                else _transfer_annotation(document, next(pipe([document])))
            )


def _transfer_annotation(document: Document, parsed: Document) -> Document:
    """Copy the annotation of `document` to `parsed`, which has the same words."""
    copies: dict[Mention, Mention] = {}
    for old in document.mentions:
        head = old.head if old.head_stated else tree_head(parsed.words, old.words)
        copies[old] = replace(old, document=parsed, head=head)
    for new in copies.values():
        new.antecedent = new.antecedent and copies.get(new.antecedent)
    parsed.annotate(
        [
            replace(entity, mentions=[copies[mention] for mention in entity.mentions])
            for entity in document.entities
        ],
        [copies[mention] for mention in document.mentions if mention.entity is None],
        [
            replace(
                link,
                anaphor=copies[link.anaphor],
                antecedents=[*map(copies.__getitem__, link.antecedents)],
            )
            for link in document.links
            if link.kind in KINDS
        ],
    )
    return parsed
