"""The results so far, on disk, from which a killed job resumes.

Each line is `KEY CHECKSUM BODY`. The key is a digest of the task and the input document, and the
checksum detects a truncated line. Errors are not journaled, so failed documents are retried.
"""

import os
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from hashlib import blake2b
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock, Timeout

import antecede
from antecede.document import Document
from antecede.errors import AntecedeError
from antecede.formats.atomic import get_hidden_sibling, remove_drafts
from antecede.formats.json import from_record, to_record
from antecede.formats.json_records import DocumentRecord
from antecede.formats.json_values import decode, encode_json
from antecede.pipeline.batches import Batch, FatalError
from antecede.pipeline.tasks import Task, TaskResult, Value

type ExecuteFunction = Callable[[Iterator[Batch]], Iterator[list[TaskResult]]]

_BYTES, _DICTIONARY, _DOCUMENT = b"B", b"J", b"D"


class Journal:
    def __init__(self, stream: BinaryIO, task: Task) -> None:
        self._stream, self._task = stream, task
        model = Path(task.model)
        model_files = sorted(model.iterdir()) if model.is_dir() else [model] * model.is_file()
        version = antecede.__version__, [path.stat().st_mtime_ns for path in model_files]
        self._task_digest = blake2b(task.fingerprint + encode_json(version), digest_size=16)
        self._offsets = self._build_index()

    def _build_index(self) -> dict[bytes, int]:
        """Map each key to its line's offset, and truncate the file at the first invalid line."""
        offsets, offset = {}, 0
        for line in self._stream:
            key, body = line.partition(b" ")[0], line.split(b" ", 2)[-1][:-1]
            if line != b"".join(_format_line(key, body)):
                break
            offsets[key] = offset
            offset += len(line)
        self._stream.truncate(offset)
        return offsets

    def resume_results(
        self, execute: ExecuteFunction, batches: Iterator[Batch]
    ) -> Iterator[list[TaskResult]]:
        """Yield each batch's results. `execute` receives only the documents not in the journal."""
        pending_keys: deque[list[bytes | None]] = deque()

        def select_missing(batch: Batch) -> Batch:
            pending_keys.append(keys := list(map(self._compute_key, batch)))
            return [d for d, key in zip(batch, keys, strict=True) if key not in self._offsets]

        missing_batches = map(select_missing, batches)
        for missing in missing_batches:
            if not missing:  # no workers start while the journal has every result
                yield self._merge_results(pending_keys.popleft(), iter([]))
                continue
            for results in execute(chain([missing], missing_batches)):
                yield self._merge_results(pending_keys.popleft(), iter(results))

    def _compute_key(self, document: Document) -> bytes | None:
        if not self._task.is_expensive(document):
            return None
        digest = self._task_digest.copy()
        digest.update(encode_json([to_record(document), document.language_hint]))
        return digest.hexdigest().encode()

    def _merge_results(
        self, keys: list[bytes | None], new_results: Iterator[TaskResult]
    ) -> list[TaskResult]:
        results: list[TaskResult] = []
        for key in keys:
            if key in self._offsets:
                self._stream.seek(self._offsets[key])
                results.append(_decode_value(self._stream.readline().split(b" ", 2)[2][:-1]))
                continue
            results.append(result := next(new_results))
            if key and not isinstance(result, AntecedeError):
                self._stream.seek(0, os.SEEK_END)
                self._stream.writelines(_format_line(key, *_encode_value(result)))
        self._stream.flush()
        return results


def _format_line(key: bytes, *body: bytes) -> list[bytes]:
    """Return the line in parts, since joining them would copy the whole result of a long text."""
    checksum = zlib.crc32(key)
    for part in body:
        checksum = zlib.crc32(part, checksum)
    return [b"%b %08x " % (key, checksum), *body, b"\n"]


def _encode_value(value: Value) -> tuple[bytes, bytes]:
    if isinstance(value, bytes):
        return _BYTES, value  # one JSON line; HTML is not journaled as bytes
    if isinstance(value, Document):
        return _DOCUMENT, encode_json(to_record(value))
    return _DICTIONARY, encode_json(value)


def _decode_value(body: bytes) -> Value:
    tag, content = body[:1], body[1:]
    if tag == _DOCUMENT:
        return from_record(decode(content, DocumentRecord))
    return content if tag == _BYTES else decode(content, dict[str, Any])


@contextmanager
def open_journal(output: Path, task: Task) -> Iterator[Journal]:
    """Lock `output` and open its hidden journal, which is deleted if the block succeeds."""
    journal_path, lock_path = (get_hidden_sibling(output, name) for name in ("journal", "lock"))
    lock = FileLock(lock_path, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise FatalError("another job is writing this", output) from None
    except OSError as error:
        raise FatalError(f"cannot write: {error.strerror}", output) from None
    succeeded = False
    try:
        remove_drafts(output)
        journal_path.touch(0o600)
        with journal_path.open("r+b") as stream:
            yield Journal(stream, task)
        succeeded = True
    finally:
        if journal_path.exists() and (succeeded or not journal_path.stat().st_size):
            journal_path.unlink()
        lock.release()
        # Windows cannot delete an open file: neither before the release, nor if another job has it.
        with suppress(OSError):
            lock_path.unlink()
