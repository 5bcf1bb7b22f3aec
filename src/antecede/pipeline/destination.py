"""Where results go: standard output, one file, or a directory with one file per input."""

import os
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from antecede.errors import AntecedeError
from antecede.formats import registry
from antecede.formats.source import Source


class Destination:
    def __init__(
        self, output: str | None, sources: list[Source], has_input_directory: bool
    ) -> None:
        self.name = output or "-"
        """The path as the user typed it, with any trailing slash."""
        self.path = path = None if output is None or output == "-" else Path(output)
        self.is_directory = False
        if path is not None:
            is_new_directory = has_input_directory and not path.suffix and not path.exists()
            self.is_directory = (
                self.name.endswith(("/", os.sep)) or path.is_dir() or is_new_directory
            )
        self._sources = sources

    @property
    def suffix(self) -> str | None:
        """The file's suffix in lower case; empty for a directory, and None for standard output."""
        if self.path is None:
            return None
        return "" if self.is_directory else self.path.suffix.lower()

    @property
    def is_stream(self) -> bool:
        """Whether it is standard output, a pipe or a device, which has no files beside it."""
        path = self.path
        return path is None or (path.exists() and not path.is_file() and not path.is_dir())

    def choose_format(self, requested_format: str | None) -> str:
        if self.path is None:
            return requested_format or ("text" if sys.stdout.isatty() else "json")
        by_suffix = None if self.is_directory else registry.named_by(self.path.suffix)
        return requested_format or by_suffix or "json"

    def assign_paths(self, directory: Path, suffixes: list[str]) -> list[Path]:
        """Return an output path for each source."""
        pairs = list(zip(self._sources, suffixes, strict=True))
        name_counts = Counter(_normalize_name(source.id + suffix) for source, suffix in pairs)
        paths, source_by_name = [], dict[str, Source]()
        for source, suffix in pairs:
            is_ambiguous = name_counts[_normalize_name(source.id + suffix)] > 1
            name = source.id + (source.path.suffix if is_ambiguous else "") + suffix
            paths.append(path := directory / name)
            if (other := source_by_name.setdefault(_normalize_name(name), source)) is not source:
                raise AntecedeError(f"{other} and {source} would both be written to {path}")
        self.check_not_inputs(paths)
        return paths

    def check_not_inputs(self, paths: Iterable[Path]) -> None:
        input_ids = {_get_file_id(source.path) for source in self._sources} - {None}
        for path in paths:
            if _get_file_id(path) in input_ids:
                raise AntecedeError("this is an input too; write the result elsewhere", path)


def _normalize_name(name: str) -> str:
    """Windows and macOS ignore case in file names, and macOS Unicode normalization too."""
    if sys.platform in ("win32", "darwin"):
        return unicodedata.normalize("NFC", name).casefold()
    return name


def _get_file_id(path: Path) -> object:
    """Return what identifies a regular file under any spelling of its path, or None."""
    if not path.is_file():
        return None
    status = path.stat()
    return (status.st_dev, status.st_ino) if status.st_ino else path.resolve()
