"""The SQLite file of a project: version check, migration, queries and transactions."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

import msgspec

from antecede.errors import AntecedeError
from antecede.formats.atomic import replacing
from antecede.workbench.storage.migrations import MIGRATIONS

APPLICATION_ID = int.from_bytes(b"Antc")
VERSION = max(MIGRATIONS)


class StorageError(AntecedeError):
    """The file is damaged, locked, or on a full disk."""


def build_uri(path: PurePath, writable: bool) -> str:
    """Quote the separators too: SQLite rejects the host that `as_uri` gives a UNC path."""
    return f"file:{quote(os.fsencode(path), safe='')}?mode={'rw' if writable else 'ro'}"


def choose_journal_mode(path: PurePath) -> str:
    """A write-ahead log needs shared memory, which a network share does not provide."""
    drive = path.drive.upper()
    is_unc = drive.startswith("\\\\") and not drive.endswith(":")
    return "DELETE" if is_unc else "WAL"


def _connect(uri: str) -> sqlite3.Connection:
    return sqlite3.connect(uri, timeout=30, isolation_level=None, check_same_thread=False, uri=True)


class Database:
    """A thread-safe connection. Opened read-only, a file of an older version stays unchanged."""

    def __init__(self, path: Path, writable: bool = False) -> None:
        self.path, self._writable, self._lock = path, writable, threading.RLock()
        with self._guard_connection():
            if writable and not path.exists():
                _create_file(path)
            self._connection = _connect(build_uri(path.resolve(), writable))
        try:
            if self._read_version() < VERSION:
                self._migrate_schema()
            if writable:
                self.query(f"PRAGMA journal_mode = {choose_journal_mode(path.resolve())}")
                self.query("PRAGMA synchronous = FULL")  # fsync each edit before responding
                self.query("PRAGMA fullfsync = ON")  # on macOS, fsync stops at the drive's cache
        except AntecedeError:
            self._connection.close()
            raise

    def _read_version(self) -> int:
        if self.query_value("PRAGMA application_id") != APPLICATION_ID:
            raise AntecedeError("this is not a project of antecede's workbench", self.path)
        version: int = self.query_value("PRAGMA user_version")
        if version > VERSION:
            raise AntecedeError(
                f"the project has format version {version}, and this release supports "
                f"version {VERSION}; upgrade antecede",
                self.path,
            )
        return version

    def _migrate_schema(self) -> None:
        if not self._writable:
            with self._guard_connection(), closing(self._connection) as original:
                self._connection = _connect("")  # a temporary file, deleted on close
                original.backup(self._connection)
        with self.begin_transaction():
            for version in range(max(self._read_version(), 1) + 1, VERSION + 1):
                MIGRATIONS[version](self._connection)
            self.query(f"PRAGMA user_version = {VERSION}")

    @contextmanager
    def _guard_connection(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except sqlite3.Error as error:
            raise StorageError(f"cannot use the project: {error}", self.path) from None
        except msgspec.DecodeError as error:
            raise StorageError(f"the project is damaged: {error}", self.path) from None

    def query(self, sql: str, *values: object) -> list[Any]:
        with self._guard_connection():
            return self._connection.execute(sql, values).fetchall()

    def query_value(self, sql: str, *values: object) -> Any:
        return next((row[0] for row in self.query(sql, *values)), None)

    def decode_json[T](self, text: str, expected_type: type[T]) -> T:
        with self._guard_connection():
            return msgspec.json.decode(text, type=expected_type)

    def get_setting[T](self, name: str, expected_type: type[T]) -> T | None:
        value = self.query_value("SELECT value FROM settings WHERE name = ?", name)
        return None if value in (None, "null") else self.decode_json(value, expected_type)

    def set_setting(self, name: str, value: object) -> None:
        self.query("REPLACE INTO settings VALUES (?, ?)", name, encode_json(value))

    @contextmanager
    def begin_transaction(self, writing: bool = True) -> Iterator[None]:
        """Other threads wait for the block. A nested call joins the outer transaction."""
        with self._guard_connection():
            if self._connection.in_transaction:
                yield
                return
            with self._connection:
                self.query("BEGIN IMMEDIATE" if writing else "BEGIN")
                yield

    def write_backup(self, destination: Path) -> None:
        """Write a consistent copy as a single file, on a connection that blocks no edit."""
        with closing(Database(self.path)) as reader:
            reader.query("VACUUM INTO ?", build_uri(destination, True) + "c")

    def close(self) -> None:
        """Remove the write-ahead log, so that one file remains and opens on read-only media."""
        with self._lock:
            if self._writable:
                with suppress(StorageError):  # another process has it open
                    self.query("PRAGMA busy_timeout = 0")
                    self.query("PRAGMA journal_mode = DELETE")
            self._connection.close()


def encode_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _create_file(path: Path) -> None:
    schema = Path(__file__).with_name("schema.sql").read_text("utf-8")
    pragmas = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {VERSION};"
    with replacing(path) as temporary_path, closing(sqlite3.connect(temporary_path)) as connection:
        connection.executescript(f"BEGIN; {pragmas} {schema} COMMIT;")
