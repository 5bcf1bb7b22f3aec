"""Find the inputs in a folder, and write the files of a project into one."""

import os
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import filterfalse
from pathlib import Path
from typing import Any

from antecede.errors import AntecedeError, warn
from antecede.formats import registry
from antecede.formats.source import STDIN, Source

_MMAX2_PARTS = ".xml", ".xsl", ".dtd", ".header"
PROJECT_FILE = "antecede.sqlite"
"""What makes a folder a project of the workbench."""
# Hidden files, the workbench's database, and what Windows, Office and macOS leave in a directory.
_IGNORED_NAME = re.compile(
    rf"\.|{re.escape(PROJECT_FILE)}|~\$|(?:Thumbs\.db|desktop\.ini|__MACOSX)\Z"
)


def find_sources(
    path: Path, format: str | None = None, corpus: bool = False, **options: Any
) -> list[Source]:
    """Return a file, or the files below a folder, less hidden ones and the parts of projects.

    Where a `corpus` has annotated files, its other files, such as a README, are passed over.
    A project of the workbench is read as a corpus, and `PROJECT@NAME` is one of its layers.
    """
    project, layer = split_layer(path)
    if project.is_dir() and (layer is not None or (corpus and format in (None, "workbench"))):
        project /= PROJECT_FILE
    if project != path and project.is_file():
        return [Source(project, layer=layer, **options)]
    if path == STDIN or not path.is_dir():
        return [Source(path, **options)]
    names = sorted(_list_files(path, options.get("on_fault")), key=lambda name: name.parts)
    parts = _parts(names) if format not in ("text", "csv", "records") else set()
    sources = [
        Source(path / name, name=name.with_suffix("").as_posix(), root=path, **options)
        for name in names
        if name not in parts
    ]
    if not sources:
        raise AntecedeError("this folder has no files", path)
    if corpus and (wanted := [source for source in sources if _is_wanted(source, format)]):
        if passed := len(sources) - len(wanted):
            first = next(s for s, w in zip(sources, [*wanted, None], strict=False) if s is not w)
            what = f"are not {format}" if format else "hold no annotation that we read"
            warn(f"passed over {passed} files that {what}, such as {first.path.name}", path)
        return wanted
    return sources


def _list_files(root: Path, on_error: Callable[[AntecedeError], None] | None) -> Iterator[Path]:
    """Yield the relative paths of the visible files. Symbolic links to directories are followed."""

    def report_unreadable(error: OSError) -> None:
        located_error = AntecedeError(f"cannot list: {error.strerror}", error.filename)
        if on_error is None:
            raise located_error
        on_error(located_error)

    visited = set()
    for directory, subdirectories, files in os.walk(root, True, report_unreadable, True):
        if (real_path := os.path.realpath(directory)) in visited:
            warn(f"not read again: it is the same directory as {real_path}", directory)
            subdirectories.clear()
            continue
        visited.add(real_path)
        subdirectories[:] = sorted(filterfalse(_IGNORED_NAME.match, subdirectories))
        for name in filterfalse(_IGNORED_NAME.match, files):
            yield Path(directory, name).relative_to(root)


def split_layer(path: Path) -> tuple[Path, str | None]:
    """Take `PROJECT@NAME` apart, unless a file has that name."""
    project, mark, layer = path.name.rpartition("@")
    return (path.parent / project, layer) if mark and not path.exists() else (path, None)


def _parts(names: list[Path]) -> set[Path]:
    """The files that are read through another: brat's and ACE's texts, and most of MMAX2's."""
    texts = {name.with_suffix(".txt") for name in names if name.suffix == ".ann"}
    elsewhere = {name.name for name in texts.difference(names)}
    parts = texts | {name.with_name("annotation.conf") for name in texts}
    parts |= {name for name in names if name.name in elsewhere}
    parts |= {n.with_name(n.name[:-8] + ".sgm") for n in names if n.name.endswith(".apf.xml")}
    if any(name.suffix == ".mmax" for name in names):
        projects = {name.parent for name in names if name.suffix == ".mmax"}
        parts |= {
            name
            for name in names
            if name.suffix in _MMAX2_PARTS
            and (name.name.endswith("_words.xml") or not projects.isdisjoint(name.parents))
        }
    return parts


def _is_wanted(source: Source, format: str | None) -> bool:
    found = registry.named_by(source.path.suffix)
    with suppress(AntecedeError):
        found = registry.detect(source)
        if found == "brat" and not re.search(r"(?m)\A\s*\Z|^T\d+\s", source.text()):
            return False  # other formats end in .ann too
    return found == format if format else bool(found and registry.lookup(found).annotated)


def write_files(
    files: Iterable[tuple[str, str]], folder: Path, inputs: Iterable[Path] = ()
) -> None:
    """Write all the files aside first, so that a fault leaves the folder as it was."""
    protected = {path.resolve() for path in inputs}
    try:
        folder.resolve().parent.mkdir(parents=True, exist_ok=True)
        inside = folder if folder.is_dir() else folder.resolve().parent
        with tempfile.TemporaryDirectory(dir=inside, prefix=".antecede-") as scratch:
            names = []
            for name, text in files:
                draft = Path(scratch) / name
                if not draft.resolve().is_relative_to(Path(scratch).resolve()):
                    raise AntecedeError(f"the name {name} leads out of the folder", folder)
                if (folder / name).resolve() in protected:
                    raise AntecedeError("this is an input too; write elsewhere", folder / name)
                draft.parent.mkdir(parents=True, exist_ok=True)
                draft.write_bytes(text.encode())
                names.append(name)
            for name in names:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                os.replace(Path(scratch) / name, folder / name)
    except OSError as error:
        raise AntecedeError(f"cannot write: {error.strerror}", folder) from None
