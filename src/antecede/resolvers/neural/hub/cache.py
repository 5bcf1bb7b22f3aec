"""The user's cache of merged models. An entry is built under a temporary name, then renamed."""

import hashlib
import os
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from antecede.errors import AntecedeError, warn
from antecede.resolvers.neural.config import ModelConfig
from antecede.resolvers.neural.hub import adapters
from antecede.resolvers.neural.hub.download import format_megabytes, log_progress

_CHECKSUMS_FILE = "checksums.json"
_TEMPORARY_PREFIX = ".draft"
_ENTRY_PATTERN = re.compile(r"(\w[\w.-]*)-[0-9a-f]{16}")


def get_cache_directory() -> Path:
    from platformdirs import user_cache_path

    override = os.environ.get("ANTECEDE_CACHE")
    base = Path(os.path.expanduser(override)) if override else user_cache_path("antecede", False)
    return base.absolute() / "merged"


def get_entry_name(directory: Path) -> str:
    return re.sub(r"^\W|[^\w.-]", "_", ModelConfig.read(directory).name)[:60] or "model"


def get_entry_directory(directory: Path) -> Path:
    """Return the cache path of the compact model in `directory`, keyed by its content."""
    adapter_files = [directory / adapters.MANIFEST_FILE, directory / adapters.ADAPTERS_FILE]
    try:
        hashes = "".join(
            map(adapters.compute_sha256, adapter_files + adapters.list_graph_files(directory))
        )
    except OSError as error:
        raise AntecedeError(f"the model is damaged: {error.strerror}", error.filename) from None
    return (
        get_cache_directory()
        / f"{get_entry_name(directory)}-{hashlib.sha256(hashes.encode()).hexdigest()[:16]}"
    )


def list_entries() -> dict[Path, str]:
    """Map each cached directory to the name of its model."""
    matches = {
        path: _ENTRY_PATTERN.fullmatch(path.name)
        for path in sorted(get_cache_directory().glob("*"))
    }
    return {path: match[1] for path, match in matches.items() if match}


def _compute_crc32(path: Path) -> int:
    value = 0
    with path.open("rb") as stream:
        while block := stream.read(1 << 18):
            value = zlib.crc32(block, value)
    return value


def is_intact(cached: Path) -> bool:
    """Verify every checksum, since corrupt weights would load without an error."""
    try:
        checksums = msgspec.json.decode(
            (cached / _CHECKSUMS_FILE).read_bytes(), type=dict[str, int]
        )
        return bool(checksums) and all(
            _compute_crc32(cached / name) == checksums[name] for name in checksums
        )
    except OSError, msgspec.DecodeError:
        return False


@contextmanager
def _lock_cache() -> Iterator[Path]:
    """Hold the cache's lock, which is released if the process dies, and yield a temporary path."""
    from filelock import FileLock, Timeout

    lock = FileLock(get_cache_directory() / ".lock")
    try:
        get_cache_directory().mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(timeout=1)
        except Timeout:
            log_progress(f"waiting for another process that is changing {get_cache_directory()}")
            lock.acquire()
        try:
            _remove_temporary_directories()
            # The name is unique, since Windows cannot delete a leftover that is still open.
            yield get_cache_directory() / f"{_TEMPORARY_PREFIX}-{os.urandom(4).hex()}"
        finally:
            _remove_temporary_directories()
            lock.release()
    except OSError as error:
        raise _make_write_error(error.strerror or str(error)) from None


def _remove_temporary_directories() -> None:
    for path in get_cache_directory().glob(f"{_TEMPORARY_PREFIX}*"):
        shutil.rmtree(path, ignore_errors=True)


def _make_write_error(reason: str) -> AntecedeError:
    return AntecedeError(
        f"cannot write the cache of models: {reason}; ANTECEDE_CACHE can name another directory",
        get_cache_directory(),
    )


def _delete_entry(cached: Path, temporary_directory: Path) -> None:
    """Rename the entry first, so that no process can find it half deleted."""
    discarded = temporary_directory.with_name(f"{temporary_directory.name}-{cached.name}")
    try:
        cached.rename(discarded)
    except PermissionError as error:
        raise AntecedeError(
            f"cannot delete this cached model: {error.strerror}; "
            "on Windows, first close the programs that are using it",
            cached,
        ) from None
    shutil.rmtree(discarded, ignore_errors=True)


def ensure_merged(directory: Path, encoder: str | None = None) -> Path:
    """Return the merged model for the compact one in `directory`, building it on first use."""
    cached = get_entry_directory(directory)
    if is_intact(cached):
        return cached
    config, size = ModelConfig.read(directory), adapters.Manifest.read(directory).size
    with _lock_cache() as temporary_directory:
        if is_intact(cached):  # another process has built it meanwhile
            return cached
        if os.path.lexists(cached):
            warn("this cached model is damaged, and is built again", cached)
            _delete_entry(cached, temporary_directory)
        if (free_bytes := shutil.disk_usage(get_cache_directory()).free) < size:
            raise _make_write_error(
                f"it needs over {format_megabytes(size)}, "
                f"and {format_megabytes(free_bytes)} are free"
            )
        files = adapters.get_verified_encoder_files(directory, encoder or config.encoder)
        log_progress(f"merging {config.name} with its encoder, once, into {cached}")
        temporary_directory.mkdir()
        adapters.merge_adapters(directory, files, temporary_directory)
        paths = sorted(temporary_directory.glob("[!.]*"))  # macOS adds and changes hidden files
        checksums = {path.name: _compute_crc32(path) for path in paths}
        (temporary_directory / _CHECKSUMS_FILE).write_bytes(msgspec.json.encode(checksums))
        temporary_directory.rename(cached)
    return cached


def remove_entries(cached: list[Path]) -> None:
    """Delete these entries, and any temporary directory left by a killed process."""
    if get_cache_directory().is_dir():
        with _lock_cache() as temporary_directory:
            for path in filter(os.path.lexists, cached):
                _delete_entry(path, temporary_directory)
