-- Version 2. A change needs a new version, and a function in migrations.py.
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
-- A removed annotator's layers stay stored, and return if the name is added again.
CREATE TABLE annotators (name TEXT PRIMARY KEY, removed INTEGER NOT NULL DEFAULT 0);
CREATE TABLE tokens (digest TEXT PRIMARY KEY, layer TEXT NOT NULL, created TEXT, last_used TEXT);
-- "suggest" is all or markables if a model made the layer "(start)", and otherwise NULL.
-- "training_run" is the run whose model made it, or 0 for the base model.
CREATE TABLE documents (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    source TEXT NOT NULL,
    words INTEGER NOT NULL,
    header TEXT NOT NULL,
    suggest TEXT,
    training_run INTEGER NOT NULL DEFAULT 0,
    uncertainty REAL
);
-- "modified" says whether the layer's annotation differs from the one that it started with.
CREATE TABLE layers (
    document INTEGER NOT NULL REFERENCES documents,
    layer TEXT NOT NULL,
    revision INTEGER NOT NULL,
    confirmed INTEGER NOT NULL,
    suggested INTEGER NOT NULL,
    finished INTEGER NOT NULL,
    modified INTEGER NOT NULL DEFAULT 0,
    excluded INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (document, layer)
);
-- An annotator's items override those of the layer "(start)"; a NULL value deletes one of those.
CREATE TABLE items (
    document INTEGER NOT NULL REFERENCES documents,
    layer TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT,
    PRIMARY KEY (document, layer, key)
) WITHOUT ROWID;
-- "standing" is done, undone, dropped (no longer reachable by undo or redo) or step (undo, redo).
CREATE TABLE history (
    document INTEGER NOT NULL REFERENCES documents,
    layer TEXT NOT NULL,
    revision INTEGER NOT NULL,
    time TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    request TEXT NOT NULL,
    operation TEXT NOT NULL,
    before TEXT NOT NULL,
    after TEXT NOT NULL,
    standing TEXT NOT NULL,
    PRIMARY KEY (document, layer, revision)
);
CREATE INDEX standings ON history (document, layer, standing, revision);
-- A document without assignments is open to all annotators.
CREATE TABLE assignments (
    document INTEGER NOT NULL REFERENCES documents,
    annotator TEXT NOT NULL,
    PRIMARY KEY (document, annotator)
);
CREATE TABLE training_runs (id INTEGER PRIMARY KEY, value TEXT NOT NULL);
