"""The document model, which every other part reads or writes."""

from antecede.document.annotation import (
    Entity,
    KnownEntity,
    Link,
    LinkKind,
    Mention,
    MentionForm,
    Origin,
    Reading,
)
from antecede.document.blocks import Block, BlockKind
from antecede.document.document import Document
from antecede.document.quotations import Quotation
from antecede.document.scheme import Attribute, Scheme
from antecede.document.words import ROOT, MultiwordToken, Sentence, Span, Word, tree_head

__all__ = [
    "ROOT",
    "Attribute",
    "Block",
    "BlockKind",
    "Document",
    "Entity",
    "KnownEntity",
    "Link",
    "LinkKind",
    "Mention",
    "MentionForm",
    "MultiwordToken",
    "Origin",
    "Quotation",
    "Reading",
    "Scheme",
    "Sentence",
    "Span",
    "Word",
    "tree_head",
]
