"""A project's documents and layers, and the edit history of each layer."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple
from unicodedata import normalize

from antecede.document import Document, Scheme
from antecede.errors import AntecedeError
from antecede.workbench.storage.database import Database, encode_json
from antecede.workbench.storage.importing import to_rows
from antecede.workbench.storage.rows import (
    GOLD,
    START,
    TEXT,
    AnnotationRow,
    Changes,
    Header,
    Row,
    Rows,
    SentenceRow,
    apply_changes,
    compute_uncertainty,
    diff_rows,
    get_status,
    has_same_annotation,
    iter_references,
)
from antecede.workbench.storage.text import SharedText

_CACHE_SIZE = 64
_WHERE_LAYER = "WHERE document = ? AND layer = ?"


class ConflictError(AntecedeError):
    """An edit was based on a revision that is no longer the latest."""


class NotFoundError(AntecedeError):
    """A request names a document, annotator or link that the project does not have."""


class Layer(NamedTuple):
    """A snapshot of one layer of one document."""

    document_id: int
    name: str
    revision: int
    rows: Rows
    text_revision: int
    text: SharedText


class Progress(NamedTuple):
    revision: int
    confirmed: int
    suggested: int
    finished: bool
    modified: bool = False
    excluded: bool = False

    @property
    def is_active(self) -> bool:
        """An empty layer does not count, nor one whose edits were all undone."""
        return bool(self.confirmed and (self.modified or self.finished) and not self.excluded)


class HistoryEntry(NamedTuple):
    revision: int
    request_id: str
    before: Changes
    after: Changes


class Store(Database):
    def __init__(self, path: Path, writable: bool = False) -> None:
        super().__init__(path, writable)
        self._cache: dict[tuple[int, str], Layer] = {}
        self._scheme: Scheme | None = None

    def get_scheme(self) -> Scheme | None:
        """Return None until the first document is imported, unless a scheme was requested."""
        self._scheme = self._scheme or self.get_setting("scheme", Scheme)
        return self._scheme

    def set_scheme(self, scheme: Scheme) -> None:
        self.set_setting("scheme", scheme)
        self._scheme = scheme

    def list_annotators(self) -> list[str]:
        sql = "SELECT name FROM annotators WHERE NOT removed ORDER BY rowid"
        return [name for (name,) in self.query(sql)]

    def list_documents(self) -> list[tuple[int, str, int]]:
        """Return the id, name and word count of each document."""
        return self.query("SELECT id, name, words FROM documents ORDER BY id")

    def find_source(self, name: str) -> tuple[str, str] | None:
        """Return the source path and the text of the document called `name`."""
        # macOS may return a file name in another Unicode normal form than it was imported in.
        sql = "SELECT source, header FROM documents WHERE name IN (?, ?, ?)"
        rows = self.query(sql, name, normalize("NFC", name), normalize("NFD", name))
        return (rows[0][0], self.decode_json(rows[0][1], Header).text) if rows else None

    def get_progress(self, document_id: int | None = None) -> dict[tuple[int, str], Progress]:
        """Return the counts by document id and layer, for initial layers and edited ones."""
        sql = f"SELECT document, layer, {', '.join(Progress._fields)} FROM layers"
        if document_id is not None:
            sql += f" WHERE document = {document_id:d}"
        return {(row[0], row[1]): Progress(*row[2:]) for row in self.query(sql)}

    def list_active_annotators(self, document_id: int | None = None) -> dict[int, list[str]]:
        """Return, by document id, the annotators whose layers count for agreement and gold."""
        progress, annotators = self.get_progress(document_id), self.list_annotators()
        active = {key for key, counts in progress.items() if counts.is_active}
        return {
            document: [name for name in annotators if (document, name) in active]
            for document, layer in sorted(progress)
            if layer == START
        }

    def add_document(
        self,
        document: Document,
        source: str,
        suggested: bool = False,
        blank: bool = False,
        suggest: str | None = None,
        training_run: int = 0,
    ) -> None:
        """`suggest` and `training_run` are described in schema.sql."""
        header, text_rows, initial_rows = to_rows(document, suggested)
        initial_rows = {} if blank else initial_rows
        values = document.id, source, len(header.words), encode_json(header), suggest, training_run
        with self.begin_transaction():
            sql = "INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) RETURNING id"
            document_id = self.query_value(sql, *values, compute_uncertainty(initial_rows))
            for name, rows in (TEXT, text_rows), (START, initial_rows):
                self._write_changes(document_id, name, 0, dict(rows), rows)

    def replace_initial_layer(
        self, document_id: int, initial_rows: Rows, layers: Mapping[str, Rows], training_run: int
    ) -> None:
        """Store new suggestions. `layers` must have the new rows of each edited annotator layer."""
        with self.begin_transaction():
            revision = 1 + max(item.revision for item in self.get_progress(document_id).values())
            for name, rows in {START: initial_rows, **layers}.items():
                base = {} if name == START else initial_rows
                self.query(f"DELETE FROM items {_WHERE_LAYER}", document_id, name)
                self._write_changes(document_id, name, revision, diff_rows(base, rows), rows)
            sql = "UPDATE documents SET training_run = ?, uncertainty = ? WHERE id = ?"
            self.query(sql, training_run, compute_uncertainty(initial_rows), document_id)

    def get_revision(self, document_id: int, name: str) -> int:
        """An annotator's unedited layer has the revision of the initial layer."""
        fallback = name if name in (GOLD, TEXT) else START
        sql = "SELECT max(revision) FROM layers WHERE document = ? AND layer IN (?, ?)"
        return self.query_value(sql, document_id, name, fallback) or 0

    def load_initial_rows(self, document_id: int, name: str) -> Rows:
        """Return the rows that the layer `name` has before any edit."""
        return {} if name in (GOLD, START, TEXT) else self.load_layer(document_id, START).rows

    def _read_items(self, document_id: int, name: str) -> Changes:
        items = self.query(f"SELECT key, value FROM items {_WHERE_LAYER}", document_id, name)
        array = f"[{','.join(value or 'null' for _, value in items)}]"
        rows = self.decode_json(array, list[Row | None])
        return {key: row for (key, _), row in zip(items, rows, strict=True)}

    def _cache_layer(self, layer: Layer) -> Layer:
        self._cache.pop((layer.document_id, layer.name), None)
        self._cache[layer.document_id, layer.name] = layer
        if len(self._cache) > _CACHE_SIZE:
            del self._cache[next(iter(self._cache))]
        return layer

    def load_layer(self, document_id: int, name: str) -> Layer:
        with self.begin_transaction(writing=False):
            text_layer = self._load_text(document_id)
            revision = self.get_revision(document_id, name)
            cached = self._cache.get((document_id, name))
            if cached and cached.revision == revision:
                rows = cached.rows
            else:
                initial_rows = self.load_initial_rows(document_id, name)
                rows = apply_changes(initial_rows, self._read_items(document_id, name))
            return self._cache_layer(text_layer._replace(name=name, revision=revision, rows=rows))

    def _load_text(self, document_id: int) -> Layer:
        revision = self.get_revision(document_id, TEXT)
        layer = self._cache.get((document_id, TEXT))
        if not layer or layer.revision != revision:
            records = self.query("SELECT name, header FROM documents WHERE id = ?", document_id)
            if not records:
                raise NotFoundError(f"there is no document {document_id} in this project")
            rows = apply_changes({}, self._read_items(document_id, TEXT))
            text = SharedText(records[0][0], self.decode_json(records[0][1], Header), rows)
            layer = Layer(document_id, TEXT, revision, rows, revision, text)
        return self._cache_layer(layer)

    def _write_changes(
        self, document_id: int, name: str, revision: int, changes: Changes, rows: Rows
    ) -> None:
        for key, row in changes.items():
            value = row and encode_json(row)
            self.query("REPLACE INTO items VALUES (?, ?, ?, ?)", document_id, name, key, value)
        states = Counter(r.state for r in rows.values() if isinstance(r, AnnotationRow))
        counts = states["open"] + states["done"], states["suggested"], get_status(rows).finished
        modified = not has_same_annotation(rows, self.load_initial_rows(document_id, name))
        excluded = self.query_value(
            f"SELECT excluded FROM layers {_WHERE_LAYER}", document_id, name
        )
        sql = "REPLACE INTO layers VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
        self.query(sql, document_id, name, revision, *counts, modified, bool(excluded))

    def find_history_entry(
        self, layer: Layer, which: Literal["undo", "redo", "latest"]
    ) -> HistoryEntry | None:
        """Return the next entry to undo, the next to redo, or the latest."""
        clause = {
            "undo": "AND standing = 'done' ORDER BY revision DESC",
            "redo": "AND standing = 'undone' ORDER BY revision",
            "latest": "ORDER BY revision DESC",
        }[which]
        sql = (
            f"SELECT revision, request, before, after FROM history {_WHERE_LAYER} {clause} LIMIT 1"
        )
        for revision, request_id, *sides in self.query(sql, layer.document_id, layer.name):
            before, after = (self.decode_json(side, Changes) for side in sides)
            return HistoryEntry(revision, request_id, before, after)
        return None

    def list_history_changes(self, layer: Layer) -> list[Changes]:
        """Return both sides of each entry that undo or redo can still reach."""
        sql = f"SELECT before, after FROM history {_WHERE_LAYER} AND standing IN ('done', 'undone')"
        entries = self.query(sql, layer.document_id, layer.name)
        return [self.decode_json(side, Changes) for entry in entries for side in entry]

    def drop_history(self, layer: Layer) -> None:
        sql = f"UPDATE history SET standing = 'dropped' {_WHERE_LAYER} AND standing != 'step'"
        self.query(sql, layer.document_id, layer.name)

    def get_history_state(self, layer: Layer) -> dict[str, bool]:
        """Return whether `undo` and `redo` are available."""
        sql = f"SELECT 1 FROM history {_WHERE_LAYER} AND standing = ? LIMIT 1"
        return {
            direction: bool(self.query_value(sql, layer.document_id, layer.name, standing))
            for direction, standing in [("undo", "done"), ("redo", "undone")]
        }

    def commit_changes(
        self,
        base: Layer,
        changes: Changes,
        request_id: str,
        operation: Any,
        reverted: HistoryEntry | None = None,
    ) -> Layer:
        """Store an edit of `base` in one transaction; `reverted` is the entry undone or redone."""
        layer_id, text = (base.document_id, base.name), base.text
        before = {key: base.rows.get(key) or text.rows.get(key) for key in changes}
        text_changes: Changes = {
            key: row for key, row in changes.items() if isinstance(row or before[key], SentenceRow)
        }
        layer_changes = {key: row for key, row in changes.items() if key not in text_changes}
        rows = apply_changes(base.rows, layer_changes)
        layer = base._replace(revision=base.revision + 1, rows=rows)
        referring = rows.values() if None in layer_changes.values() else layer_changes.values()
        if not all(key in rows for row in referring for key in iter_references(row)):
            raise AntecedeError("the edit would leave a link to a deleted mention")
        if text_changes:
            text = SharedText(text.name, text.header, apply_changes(text.rows, text_changes))
            layer = layer._replace(text_revision=base.text_revision + 1, text=text)
        with self.begin_transaction():
            if self.get_revision(*layer_id) != base.revision or (
                text_changes and self.get_revision(base.document_id, TEXT) != base.text_revision
            ):
                raise ConflictError("this document has been changed elsewhere")
            self._write_changes(*layer_id, layer.revision, layer_changes, rows)
            if text_changes:
                text_id = base.document_id, TEXT
                self._write_changes(*text_id, layer.text_revision, text_changes, text.rows)
            if reverted:
                toggle = "standing = CASE standing WHEN 'done' THEN 'undone' ELSE 'done' END"
                sql = f"UPDATE history SET {toggle} {_WHERE_LAYER} AND revision = ?"
                self.query(sql, *layer_id, reverted.revision)
            else:
                sql = f"UPDATE history SET standing = 'dropped' {_WHERE_LAYER} AND standing = ?"
                self.query(sql, *layer_id, "undone")
            encoded = map(encode_json, (operation, before, changes))
            values = request_id, *encoded, "step" if reverted else "done"
            sql = "INSERT INTO history VALUES (?, ?, ?, CURRENT_TIMESTAMP, ?, ?, ?, ?, ?)"
            self.query(sql, *layer_id, layer.revision, *values)
        with self._lock:
            if text_changes:
                revision = layer.text_revision
                self._cache_layer(layer._replace(name=TEXT, revision=revision, rows=text.rows))
            return self._cache_layer(layer)
