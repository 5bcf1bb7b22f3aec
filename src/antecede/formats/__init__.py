"""Files to documents, and back. Each format is one module or package."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from antecede.document import Document
from antecede.errors import AntecedeError
from antecede.formats import registry
from antecede.formats.atomic import write_bytes
from antecede.formats.folders import find_sources, write_files
from antecede.formats.losses import reporting
from antecede.formats.registry import Format
from antecede.formats.source import Source

__all__ = ["Format", "Source", "find_sources", "read", "read_source", "render", "write"]


def read_source(source: Source, format: str | None = None) -> Iterator[Document]:
    for document in registry.reader(format or registry.detect(source))(source):
        document.bind_sentences()
        yield document


def read(path: str | os.PathLike[str], format: str | None = None, **options: Any) -> list[Document]:
    """Read a file or a folder. The options are `encoding`, `field` and the limits."""
    sources = find_sources(Path(path), format, corpus=True, **options)
    return [document for source in sources for document in read_source(source, format)]


def check_writable(format: str) -> None:
    if not any(registry.member(format, way) for way in ("write", "encode", "files")):
        raise AntecedeError(f"antecede reads the format {format}, but cannot write it")


def _watched(documents: Iterable[Document], format: str) -> Iterable[Document]:
    holds = registry.member(format, "HOLDS")
    return documents if holds is None else reporting(documents, format, holds)


def render(documents: Iterable[Document], format: str) -> Iterator[str]:
    """Yield the text of one file. A warning counts what the format cannot hold."""
    check_writable(format)
    if (writer := registry.member(format, "write")) is None:
        if registry.member(format, "encode"):
            raise AntecedeError(f"{format} is not text; name a file with -o")
        raise AntecedeError(f"{format} is several files; name a folder with -o")
    pieces: Iterator[str] = writer(_watched(documents, format))
    return pieces


def is_project(format: str, path: str | os.PathLike[str]) -> bool:
    """Whether this format, written to this path, makes a folder of files."""
    as_folder = (
        Path(path).is_dir() or not Path(path).suffix or os.fspath(path).endswith(("/", os.sep))
    )
    return bool(registry.member(format, "files")) and (
        as_folder or not registry.member(format, "write")
    )


def write(
    documents: Document | Iterable[Document],
    path: str | os.PathLike[str],
    format: str | None = None,
    inputs: Iterable[Path] = (),
) -> None:
    """Write whole or not at all, in the format that the suffix names unless one is given.

    For MMAX2 and brat the path is a folder, in which none of the `inputs` is overwritten.
    """
    documents = [documents] if isinstance(documents, Document) else documents
    if (format := format or registry.named_by(Path(path).suffix)) is None:
        raise AntecedeError("its suffix names no format; give one", path)
    if is_project(format, path):
        write_files(
            registry.member(format, "files")(_watched(documents, format)), Path(path), inputs
        )
        return
    encode = registry.member(format, "encode")
    pieces = encode(documents) if encode else map(str.encode, render(documents, format))
    write_bytes(pieces, Path(path))
