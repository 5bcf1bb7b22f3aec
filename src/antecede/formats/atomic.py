"""Write files atomically."""

import errno
import glob
import os
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from antecede.errors import AntecedeError

_RENAME_RETRY_DELAYS = 0.02, 0.1, 0.5, 1.0, 0.0
_MAX_NAME_BYTES = 200  # file systems allow 255, and a prefix and a suffix are added


def get_hidden_sibling(path: Path, suffix: str) -> Path:
    """Return `.NAME.SUFFIX` in the directory of `path`."""
    name = os.fsencode(path.name)[:_MAX_NAME_BYTES].decode(errors="ignore")
    return path.with_name(f".{name}.{suffix}")


@contextmanager
def replacing(path: Path, mode: int | None = None) -> Iterator[Path]:
    """Yield a temporary path, which replaces `path` if the block succeeds.

    The file keeps the permissions of the one that it replaces, unless `mode` is given.
    """
    if path.exists() and not path.is_file() and not path.is_dir():
        yield path  # a device or a pipe
        return
    target = path.resolve()
    temporary_path = get_hidden_sibling(target, f"{os.urandom(4).hex()}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # Windows could not delete a temporary file that had been made read-only.
        if target.is_file() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        try:
            if mode is not None:
                temporary_path.touch(mode)
            elif target.is_file():
                temporary_path.touch(0o600)
                shutil.copymode(target, temporary_path)
            yield temporary_path
            _rename_file(temporary_path, target)
        finally:
            temporary_path.unlink(missing_ok=True)
    except OSError as error:
        raise AntecedeError(f"cannot write: {error.strerror}", path) from None


def _rename_file(source: Path, target: Path) -> None:
    """On Windows this fails while either file is open, if only briefly in a virus scanner."""
    if sys.platform != "win32":
        return os.replace(source, target)
    for delay in _RENAME_RETRY_DELAYS:
        with suppress(PermissionError):
            return os.replace(source, target)
        time.sleep(delay)
    raise PermissionError(errno.EACCES, "the file is open in another program; close it")


def write_bytes(chunks: Iterable[bytes], path: Path, mode: int | None = None) -> None:
    with replacing(path, mode) as temporary_path, temporary_path.open("wb") as stream:
        stream.writelines(chunks)


def remove_drafts(path: Path) -> None:
    """Delete what a killed process was writing. No other process may be writing `path`."""
    prefix = get_hidden_sibling(path.resolve(), "")
    for temporary_path in prefix.parent.glob(f"{glob.escape(prefix.name)}{'?' * 8}.part"):
        temporary_path.unlink()
