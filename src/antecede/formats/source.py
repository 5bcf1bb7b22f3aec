"""An input file, with the options that say how to read it."""

import codecs
import io
import os
import re
import shutil
import sys
import tempfile
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import IO, Any, BinaryIO, TextIO

from antecede.document import Origin
from antecede.errors import AntecedeError

MAX_CHARACTERS = 20_000_000
MAX_DEPTH = 200
STDIN = Path("-")
_PIPE_IN_MEMORY = 1 << 24
_BYTE_ORDER_MARKS = codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE


def check_length(length: int, limit: int, source: object, line: int | None = None) -> None:
    if length > limit:
        raise AntecedeError(
            f"the document is longer than {limit:,} characters; raise --max-characters",
            source,
            line,
        )


def is_undecodable(text: str) -> bool:
    """Whether text that was decoded with `surrogateescape` has a byte that did not decode."""
    return not text.isascii() and re.search("[\udc80-\udcff]", text) is not None


class _Cursor(io.RawIOBase):
    """Reads a shared file from a position of its own."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._position = file, 0

    def readable(self) -> bool:
        return True

    seekable = readable

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._file.seek(self._position)
        self._position = self._file.seek(offset, whence)
        return self._position

    def readinto(self, buffer: Any) -> int:
        self._file.seek(self._position)
        data = self._file.read(len(buffer))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)


@dataclass
class Source:
    path: Path
    encoding: str = "utf-8"
    field: str | None = None
    """The column or key that holds a record's text."""
    annotation: bool = True
    """Whether mentions and links are wanted; a reader may skip them when they are not."""
    max_characters: int = MAX_CHARACTERS
    max_depth: int = MAX_DEPTH
    name: str | None = None
    """The document's id where the file gives none; by default, the file's stem."""
    root: Path | None = None
    """The folder that a project's files must stay inside; by default, this file's own."""
    layer: str | None = None
    """Whose annotation to read from a project of the workbench."""
    on_fault: Callable[[AntecedeError], None] | None = None
    """Hears of each bad record while the rest are read. Without it, the first one is raised."""

    def __str__(self) -> str:
        return "<stdin>" if self.path == STDIN else str(self.path)

    @property
    def id(self) -> str:
        name = self.name or ("stdin" if self.path == STDIN else self.path.stem)
        return name.encode(errors="replace").decode()  # a file's name need not be Unicode

    @cached_property
    def _piped(self) -> IO[bytes]:
        # A pipe can be read once only, and detecting its format is a first reading.
        copy = tempfile.SpooledTemporaryFile(_PIPE_IN_MEMORY)  # noqa: SIM115 (it lives with this)
        with nullcontext(sys.stdin.buffer) if self.path == STDIN else self.path.open("rb") as pipe:
            shutil.copyfileobj(pipe, copy)
        weakref.finalize(self, copy.close)
        return copy

    def open_bytes(self) -> BinaryIO:
        regular = self.path != STDIN and self.path.is_file()
        return self.path.open("rb") if regular else io.BufferedReader(_Cursor(self._piped))

    @contextmanager
    def open(self, errors: str = "strict") -> Iterator[TextIO]:
        """Open as text, without a byte-order mark and with line ends untranslated."""
        encoding = "utf-8-sig" if self.encoding.lower() in ("utf-8", "utf8") else self.encoding
        try:
            with self.open_bytes() as raw:
                try:
                    stream = io.TextIOWrapper(raw, encoding, errors, newline="")
                except LookupError:
                    raise AntecedeError(f"unknown --encoding {encoding!r}", self) from None
                yield stream
        except UnicodeError:
            raise self.undecodable(self._find_undecodable_line(encoding)) from None
        except OSError as error:
            raise AntecedeError(error.strerror or str(error), self) from None

    def _find_undecodable_line(self, encoding: str) -> int | None:
        with suppress(UnicodeError), self.open_bytes() as raw:
            lines = io.TextIOWrapper(raw, encoding, "surrogateescape", newline="")
            return next((n for n, line in enumerate(lines, 1) if is_undecodable(line)), None)
        return None

    def has_byte_order_mark(self) -> bool:
        with self.open_bytes() as stream:
            return stream.read(4).startswith(_BYTE_ORDER_MARKS)

    def undecodable(self, line: int | None = None) -> AntecedeError:
        advice = "name its encoding with --encoding (such as cp1252 or utf-16)"
        return AntecedeError(f"this is not {self.encoding} text; {advice}", self, line)

    def lines(self, errors: str = "strict") -> Iterator[tuple[int, str]]:
        """Yield each line's number, and the line without its end."""
        with self.open(errors) as stream:
            for number, line in enumerate(stream, 1):
                yield number, line.rstrip("\r\n")

    def at(self, line: int) -> Origin:
        return str(self), line

    def text(self) -> str:
        with self.open() as stream:
            return stream.read()

    def beside(self, name: str | Path) -> Source:
        """Return another file of the same project, by a path that this one gives."""
        if self.path == STDIN:
            raise AntecedeError("this format is several files, and cannot come from a pipe", self)
        root, path = self.root or self.path.parent, self.path.parent / name
        if "\0" in str(name) or not path.resolve().is_relative_to(root.resolve()):
            raise AntecedeError(
                f"it points to {name}, outside the project's folder; if that file belongs to the "
                "project, give the folder that holds both as the input",
                self,
            )
        return replace(self, path=Path(os.path.normpath(path)), root=root)

    def check_length(self, length: int, line: int | None = None) -> None:
        check_length(length, self.max_characters, self, line)

    @contextmanager
    def record(self, content: object = None) -> Iterator[None]:
        """Read one record, whose faults do not spoil the others."""
        try:
            yield
        except AntecedeError as error:
            if self.on_fault is None:
                raise
            error.record = content
            self.on_fault(error)
