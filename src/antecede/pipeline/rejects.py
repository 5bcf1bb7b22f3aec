"""The reject log: each record that has no result, with the reason, in a file beside the output."""

import json
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from antecede.errors import AntecedeError, warn
from antecede.formats.atomic import write_bytes
from antecede.formats.json_values import encode_json

_SPOOL_MEMORY_BYTES = 1 << 20


def get_reject_path(output: Path, is_directory: bool) -> Path:
    """In a directory the log is a hidden file, so that it is not read as one of the results."""
    return output / ".rejected.jsonl" if is_directory else Path(f"{output}.rejected.jsonl")


class RejectLog:
    def __init__(self) -> None:
        self._spool = tempfile.SpooledTemporaryFile(_SPOOL_MEMORY_BYTES)  # noqa: SIM115
        self._entries: list[tuple[str, int, int]] = []  # file, line, offset in the spool

    def __len__(self) -> int:
        return len(self._entries)

    def close(self) -> None:
        self._spool.close()

    def add_record(self, error: AntecedeError) -> None:
        """Log the record of `error`. An error about a whole file has none, and is ignored."""
        if error.record is None:
            return
        self._entries.append((error.source or "", error.line or 0, self._spool.tell()))
        location = {"file": error.source, "line": error.line}
        entry = location | {"reason": error.reason, "record": error.record}
        try:
            line = encode_json(entry)
        except UnicodeError:  # undecodable bytes stay as escaped surrogates
            line = json.dumps(entry, default=str).encode()
        self._spool.write(line + b"\n")

    def save(self, path: Path, output_paths: Iterable[Path]) -> None:
        """Replace `path` with the records in input order, or delete it if there are none.

        Its permissions are no wider than those of `output_paths` and of the records' files.
        """
        if not self._entries:
            path.unlink(missing_ok=True)
            return
        mode = 0o666
        for other in {*output_paths, *(Path(file) for file, _, _ in self._entries)}:
            with suppress(OSError):
                mode &= other.stat().st_mode | 0o600
        write_bytes(self._read_sorted_lines(), path, mode)
        warn("the rejected records are in this file, each with its reason", path)

    def _read_sorted_lines(self) -> Iterator[bytes]:
        # Read-ahead interleaves the reader's errors with the task's, depending on the worker count.
        for _, _, offset in sorted(self._entries):
            self._spool.seek(offset)
            yield self._spool.readline()
