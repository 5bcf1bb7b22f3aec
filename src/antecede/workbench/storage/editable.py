"""Load rows of a layer into a Document, and compute the row changes after it is edited."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import count

from antecede.document import Entity, Link, Mention, Quotation, Reading, tree_head
from antecede.workbench.storage.rows import (
    AnnotationRow,
    Changes,
    EntityRow,
    Interval,
    LinkRow,
    MentionRow,
    PositionedWord,
    QuotationRow,
    ReadingRow,
    Row,
    Rows,
    State,
    filter_rows,
    iter_references,
)
from antecede.workbench.storage.text import SharedText

Item = Mention | Link | Quotation


class EditableDocument:
    """The rows named by `keys`, or all rows, as a Document.

    Each mention and link has its row's key in `origin`, so that a validation issue names its row.
    The keys of new rows contain `key_prefix`, which the layer must not have used before.
    """

    def __init__(
        self,
        text: SharedText,
        rows: Rows,
        keys: Collection[str] | None = None,
        key_prefix: str = "0",
        node_indices: Mapping[str, int] | None = None,
    ) -> None:
        self.text, self.document = text, text.create_document()
        self.rows = {key: rows[key] for key in _sort_keys(rows if keys is None else keys)}
        self._key_suffixes = (f"{key_prefix}.{index}" for index in count())
        loaded, link_rows = filter_rows(MentionRow, self.rows), filter_rows(LinkRow, self.rows)
        referenced = {key for row in self.rows.values() for key in iter_references(row)}
        external_keys = _sort_keys(referenced - loaded.keys())
        self._external = filter_rows(MentionRow, {key: rows[key] for key in external_keys})
        """Mentions that are only referenced. They have no references and are not written back."""
        mention_rows = loaded | self._external
        quotation_rows = filter_rows(QuotationRow, self.rows)
        annotation_rows = mention_rows | link_rows | quotation_rows
        self.states = {key: row.state for key, row in annotation_rows.items()}
        self.nodes: dict[str, PositionedWord | None] = {
            key: row.node for key, row in mention_rows.items()
        }
        self.mentions = {
            key: self._load_mention(key, row, (node_indices or {}).get(key))
            for key, row in mention_rows.items()
        }
        self.links = {key: self._load_link(key, row) for key, row in link_rows.items()}
        entities: dict[str, Entity] = {}
        for key, row in mention_rows.items():
            if row.entity:
                if row.entity not in entities:
                    stored = rows.get(row.entity)
                    stored = stored if isinstance(stored, EntityRow) else EntityRow()
                    entities[row.entity] = Entity(
                        [], stored.label, stored.extra, known=stored.known
                    )
                entities[row.entity].mentions.append(self.mentions[key])
        for key, row in loaded.items():
            mention = self.mentions[key]
            mention.antecedent = self.mentions.get(row.antecedent or "")
            if reading := row.alternative:
                mention.alternative = Reading(
                    self._get_mentions(reading.antecedents),
                    reading.non_referring,
                    dict(reading.attributes),
                    reading.confidence,
                )
        self._entity_keys = {entity: key for key, entity in entities.items()}
        unclustered = (self.mentions[key] for key, row in mention_rows.items() if not row.entity)
        self.document.quotations = list(map(self._load_quotation, quotation_rows.values()))
        self.document.annotate(entities.values(), unclustered, self.links.values())

    def _get_mentions(self, keys: Iterable[str]) -> list[Mention]:
        return [self.mentions[key] for key in keys]

    def _load_mention(self, key: str, row: MentionRow, node_index: int | None) -> Mention:
        words = self.text.to_indices(row.at) if node_index is None else (node_index,)
        return Mention(
            self.document,
            words,
            self._find_head(row, words),
            row.form,
            self.text.to_indices(row.minimal) if row.minimal and node_index is None else None,
            row.non_referring,
            dict(row.attributes),
            confidence=row.confidence,
            extra=row.extra,
            head_stated=row.head_stated,
            origin=(key, 0),
        )

    def _find_head(self, row: MentionRow, words: tuple[int, ...]) -> int:
        if not words[1:]:
            return words[0]
        candidates = [index for index in self.text.to_indices([row.head]) if index in words]
        return tree_head(self.text.words, candidates or words)

    def _load_link(self, key: str, row: LinkRow) -> Link:
        ends = self.mentions[row.anaphor], self._get_mentions(row.antecedents)
        host = self.mentions.get(row.host or "")
        return Link(row.kind, *ends, list(row.labels), row.confidence, host, row.extra, (key, 0))

    def _load_quotation(self, row: QuotationRow) -> Quotation:
        speaker, addressee = (self.mentions.get(key or "") for key in (row.speaker, row.addressee))
        return Quotation(self.document, *row.span, speaker, addressee, row.confidence)

    def list_items(self) -> list[Item]:
        return [*self.document.mentions, *self.document.links, *self.document.quotations]

    def get_key(self, item: Item) -> str:
        """Return the row key of `item`. A new item is assigned one."""
        if isinstance(item, Quotation):
            return f"q{item.start}-{item.end}"
        if item.origin is None:
            item.origin = ("l" if isinstance(item, Link) else "m") + next(self._key_suffixes), 0
        return item.origin[0]

    def get_state(self, item: Item) -> State:
        return self.states.get(self.get_key(item), "done")

    def compute_changes(self) -> Changes:
        """Return the rows that differ from the loaded ones."""
        current = dict(self._iter_rows())
        loaded = (key for key, row in self.rows.items() if isinstance(row, AnnotationRow))
        modified = {key: row for key, row in current.items() if row != self.rows.get(key)}
        return {key: None for key in loaded if key not in current} | modified

    def _iter_rows(self) -> Iterator[tuple[str, Row]]:
        document = self.document
        for entity in document.entities:
            if entity not in self._entity_keys:
                key = self._entity_keys[entity] = f"e{next(self._key_suffixes)}"
                if entity.label or entity.extra or entity.known:
                    yield key, EntityRow(entity.label, entity.extra, entity.known)
        for mention in document.mentions:
            if (key := self.get_key(mention)) not in self._external:
                yield key, self._build_mention_row(key, mention)
        for link in document.links:
            yield self.get_key(link), self._build_link_row(link)
        for quotation in document.quotations:
            yield self.get_key(quotation), self._build_quotation_row(quotation)

    def _build_quotation_row(self, quotation: Quotation) -> QuotationRow:
        participants = quotation.speaker_mention, quotation.addressee_mention
        speaker, addressee = (self.get_key(item) if item else None for item in participants)
        state = self.get_state(quotation)
        return QuotationRow(quotation.span, speaker, addressee, quotation.confidence, state)

    def _build_link_row(self, link: Link) -> LinkRow:
        return LinkRow(
            link.kind,
            self.get_key(link.anaphor),
            list(map(self.get_key, link.antecedents)),
            link.relations,
            link.confidence,
            self.get_key(link.host) if link.host else None,
            link.extra,
            self.get_state(link),
        )

    def _build_reading_row(self, reading: Reading) -> ReadingRow:
        targets = list(map(self.get_key, reading.antecedents))
        return ReadingRow(targets, reading.non_referring, reading.attributes, reading.confidence)

    def _update_intervals(
        self, words: tuple[int, ...] | None, stored: list[Interval]
    ) -> list[Interval]:
        """Keep `stored` if it still selects `words`: it is exact again once a join is undone."""
        words = words or ()
        return stored if self.text.to_indices(stored) == words else self.text.to_intervals(words)

    def _build_mention_row(self, key: str, mention: Mention) -> MentionRow:
        stored, reading = self.rows.get(key), mention.alternative
        stored = stored if isinstance(stored, MentionRow) else MentionRow([], (0, 0))
        entity = None if mention.entity is None else self.document.entities[mention.entity]
        has_same_head = mention.head in self.text.to_indices([stored.head])
        return MentionRow(
            self._update_intervals(mention.words, stored.at),
            stored.head if has_same_head else self.text.positioned[mention.head].at,
            self._entity_keys[entity] if entity else None,
            mention.form,
            self._update_intervals(mention.minimal, stored.minimal),
            mention.non_referring,
            mention.attributes,
            self.get_key(mention.antecedent) if mention.antecedent else None,
            mention.confidence,
            self._build_reading_row(reading) if reading else None,
            mention.extra,
            mention.head_stated,
            self.get_state(mention),
            self.nodes.get(key),
        )


def _sort_keys(keys: Iterable[str]) -> list[str]:
    return sorted(keys, key=lambda key: (len(key), key))
