"""The document: a text and all that is known about it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import msgspec

from antecede.document.annotation import Entity, Link, Mention, Origin
from antecede.document.blocks import Block
from antecede.document.quotations import Quotation, retarget_quotations
from antecede.document.tables import TableName, build_dataframe
from antecede.document.words import MultiwordToken, Sentence, Word, tree_head

if TYPE_CHECKING:
    import pandas as pd


def _text_order(mention: Mention) -> tuple[int, int, int]:
    # Outer before inner, so that a walk through the list opens brackets in nesting order.
    return mention.words[0], -mention.words[-1], -len(mention.words)


@dataclass(slots=True, eq=False, repr=False)
class Document:
    """A text, untouched, with its words, sentences, mentions, entities and links."""

    text: str
    id: str = "text"
    language: str | None = None
    metadata: dict[str, Any] = field(default_factory=dict)
    words: list[Word] = field(default_factory=list)
    multiword_tokens: list[MultiwordToken] = field(default_factory=list)
    sentences: list[Sentence] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    entities: list[Entity] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    extra: dict[str, Any] = field(default_factory=dict)
    """What a reader did not understand, as JSON values under the name of its format."""
    blocks: list[Block] = field(default_factory=list)
    """The layout, where the reader knows it. Plain text has none; see `get_blocks`."""
    quotations: list[Quotation] = field(default_factory=list)
    """Direct speech in text order. A nested quotation follows the one that contains it."""
    is_searched_for_quotations: bool = False
    """Whether an empty `quotations` means that the text has none. JSON then keeps the field."""
    language_hint: str | None = None
    """The prevailing language of its file or batch, which detection expects. It is not stored."""

    origin: Origin | None = None
    """Where it was read, if it is one record of a file. It is not stored."""
    sentence_origins: list[Origin] = field(default_factory=list)
    """Where each sentence was read, if its format has trees. It is not stored."""

    if not TYPE_CHECKING:  # mypy would accept any attribute name on a class with __setattr__

        def __setattr__(self, name, value):
            object.__setattr__(self, name, value)
            if name == "sentences":
                self.bind_sentences()

    def bind_sentences(self) -> None:
        """Enable `Sentence.text` on sentences that were appended to `sentences`."""
        for sentence in self.sentences:
            sentence.bind_document(self)

    @classmethod
    def from_words(
        cls,
        sentences: Iterable[Sequence[str]],
        *,
        speakers: Sequence[str | None] | None = None,
        id: str = "text",
    ) -> Document:
        """Build a document from sentences of words, with one speaker for each sentence."""
        sentences = list(sentences)
        if any(isinstance(forms, str) for forms in sentences):
            raise TypeError("give each sentence as a list of words: [['Ana', 'left', '.']]")
        if speakers is not None and len(speakers) != len(sentences):
            raise ValueError(f"{len(speakers)} speakers for {len(sentences)} sentences")
        document = cls(" ".join(form for forms in sentences for form in forms), id)
        offset = 0
        for number, forms in enumerate(sentences):
            start = len(document.words)
            for form in forms:
                document.words.append(Word(form, offset, offset + len(form)))
                offset += len(form) + 1
            if forms:
                speaker = speakers[number] if speakers else None
                document.sentences.append(Sentence(start, len(document.words), speaker=speaker))
        document.bind_sentences()
        return document

    def mention(self, words: Iterable[int], head: int | None = None, **fields: Any) -> Mention:
        """Make a mention of these words, for `annotate`.

        The head defaults to the last word of the minimal span, or else to the tree's head.
        """
        indices = tuple(sorted(set(words)))
        if head is None and fields.get("minimal"):
            head = tree_head(self.words, fields["minimal"][::-1])
        if head is None:
            head, fields["head_stated"] = tree_head(self.words, indices), False
        if all(self.words[i].empty for i in indices):
            fields.setdefault("form", "zero")
        return Mention(self, indices, head, **fields)

    def annotate(
        self,
        entities: Iterable[Entity],
        others: Iterable[Mention] = (),
        links: Iterable[Link] = (),
    ) -> None:
        """Replace the annotation, and put it in text order. `others` belong to no entity."""
        self.entities = [entity for entity in entities if entity.mentions]
        if self.quotations:
            clustered = {mention for entity in self.entities for mention in entity.mentions}
            self.quotations = retarget_quotations(self, clustered)
        self.mentions = list(others)
        for mention in self.mentions:
            mention.entity = None
        for entity in self.entities:
            entity.mentions.sort(key=_text_order)
        self.entities.sort(key=lambda entity: _text_order(entity.mentions[0]))
        for number, entity in enumerate(self.entities):
            entity.id = number
            for mention in entity.mentions:
                mention.entity = number
            self.mentions += entity.mentions
        self.mentions.sort(key=_text_order)
        for number, mention in enumerate(self.mentions):
            mention.id = number
        self.links = sorted(links, key=lambda link: link.anaphor.id)
        self.bind_sentences()

    def to_dict(self) -> dict[str, Any]:
        """Return the document as the JSON value that `antecede resolve --to json` writes."""
        from antecede.formats.json import to_record

        value: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(to_record(self)))
        return value

    def to_dataframe(self, table: TableName = "entities") -> pd.DataFrame:
        """Return a pandas DataFrame with a row for each entity, mention, link or quotation."""
        return build_dataframe(self, table)

    def __repr__(self) -> str:
        return (
            f"Document({self.id!r}, {len(self.words)} words, {len(self.mentions)} mentions, "
            f"{len(self.entities)} entities, {len(self.links)} links)"
        )

    def _repr_html_(self) -> str:
        # Jupyter looks this method up on the object, hence the upward import.
        from antecede.viewer import render_notebook_frame

        return render_notebook_frame(self)
