"""File names for documents, whatever their ids."""

import re
from collections.abc import Iterable, Iterator
from unicodedata import normalize

from antecede.document import Document

_RESERVED = re.compile(r"(?i)(?:con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³])(?:\.|$)")


def safe_name(id: str) -> str:
    name = re.sub(r"[^\w.~-]+", "_", id).encode()[:150].decode(errors="ignore").strip(".")
    return f"_{name}" if not name or name[0] == "-" or _RESERVED.match(name) else name


def fold_name(name: str) -> str:
    """Windows and macOS ignore case in file names, and macOS also Unicode normalisation."""
    return normalize("NFD", name).casefold()


def named(documents: Iterable[Document]) -> Iterator[tuple[str, Document]]:
    """Give each document a name of its own, also on file systems that ignore case."""
    used: dict[str, int] = {}
    for document in documents:
        name = stem = safe_name(document.id)
        while fold_name(name) in used:
            used[fold_name(stem)] += 1
            name = f"{stem}-{used[fold_name(stem)]}"
        used[fold_name(name)] = 1
        yield name, document
