"""Upgrade the project files of earlier releases. The caller provides the transaction."""

from collections.abc import Callable
from sqlite3 import Connection

import msgspec

from antecede.workbench.storage.rows import (
    GOLD,
    START,
    TEXT,
    Changes,
    MentionRow,
    Row,
    apply_changes,
    compute_uncertainty,
    filter_rows,
    has_same_annotation,
)

_VERSION_2_STATEMENTS = """
ALTER TABLE annotators ADD COLUMN removed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tokens ADD COLUMN created TEXT;
ALTER TABLE tokens ADD COLUMN last_used TEXT;
ALTER TABLE documents ADD COLUMN suggest TEXT;
ALTER TABLE documents ADD COLUMN training_run INTEGER NOT NULL DEFAULT 0;
ALTER TABLE documents ADD COLUMN uncertainty REAL;
ALTER TABLE layers ADD COLUMN modified INTEGER NOT NULL DEFAULT 0;
ALTER TABLE layers ADD COLUMN excluded INTEGER NOT NULL DEFAULT 0;
CREATE TABLE assignments (
    document INTEGER NOT NULL REFERENCES documents,
    annotator TEXT NOT NULL,
    PRIMARY KEY (document, annotator)
);
CREATE TABLE training_runs (id INTEGER PRIMARY KEY, value TEXT NOT NULL)
"""


def _upgrade_to_version_2(connection: Connection) -> None:
    def read_items(document_id: int, layer: str) -> Changes:
        sql = "SELECT key, value FROM items WHERE document = ? AND layer = ?"
        items = connection.execute(sql, (document_id, layer))
        return {key: decoder.decode(value or "null") for key, value in items}

    decoder = msgspec.json.Decoder(Row | None)
    for statement in _VERSION_2_STATEMENTS.split(";"):
        connection.execute(statement)
    for (document_id,) in connection.execute("SELECT id FROM documents").fetchall():
        initial = apply_changes({}, read_items(document_id, START))
        uncertainty, mentions = compute_uncertainty(initial), filter_rows(MentionRow, initial)
        is_predicted = all(row.state == "suggested" for row in mentions.values())
        suggest = "all" if is_predicted and uncertainty is not None else None
        sql = "UPDATE documents SET suggest = ?, uncertainty = ? WHERE id = ?"
        connection.execute(sql, (suggest, uncertainty, document_id))
        sql = "SELECT layer FROM layers WHERE document = ? AND layer NOT IN (?, ?)"
        for (layer,) in connection.execute(sql, (document_id, TEXT, START)).fetchall():
            base = {} if layer == GOLD else initial
            rows = apply_changes(base, read_items(document_id, layer))
            sql = "UPDATE layers SET modified = ? WHERE document = ? AND layer = ?"
            connection.execute(sql, (not has_same_annotation(rows, base), document_id, layer))


MIGRATIONS: dict[int, Callable[[Connection], None]] = {2: _upgrade_to_version_2}
"""By the version that each function produces."""
