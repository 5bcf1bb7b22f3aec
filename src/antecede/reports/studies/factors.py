"""Look up grouping factors in a CSV file, document metadata, languages or directory names."""

import os
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from antecede.errors import AntecedeError, warn
from antecede.formats.source import Source
from antecede.formats.spreadsheet import read_table, unguarded
from antecede.formats.wording import shortened
from antecede.languages import language_codes
from antecede.languages.detection import language_code
from antecede.reports.corpus_reader import DirectoriesByDocument
from antecede.schemes import nearest

UNKNOWN = "unknown"
FactorValues = list[str | None]
"""One value for each document."""


class FactorTable:
    """Built before any model runs, so that an unknown factor name fails early."""

    def __init__(self, directories: DirectoriesByDocument, csv_path: Path | None) -> None:
        self._documents = list(directories)
        depth = max(map(len, directories.values()), default=0)
        levels: list[FactorValues] = [
            [path[i] if i < len(path) else None for path in directories.values()]
            for i in range(depth)
        ]
        self._directory_levels = [level for level in levels if len(set(level)) > 1]
        self._explicit: dict[str, FactorValues] = {}
        for index, document in enumerate(self._documents):
            for name, value in document.metadata.items():
                self._set_value(name, index, value)
        self.csv_factor_names = self._read_csv(csv_path) if csv_path else []
        self.notes: list[str] = []

    def _set_value(self, name: str, document_index: int, value: object) -> None:
        if isinstance(value, str | int | float) and str(value).strip():
            if (name := name.strip().lower()) not in self._explicit:
                self._explicit[name] = [None] * len(self._documents)
            self._explicit[name][document_index] = " ".join(str(value).split())

    def _read_csv(self, path: Path) -> list[str]:
        """Return the factor names. The first column has document ids, file names or globs."""
        table = read_table(Source(path), lambda row: len(row) > 1)
        header, *rows = [[unguarded(cell).strip() for cell in row] for _, row in table] or [[]]
        if len(header) < 2:
            raise AntecedeError("give a header, and a row for each document: id,genre", path)
        by_id = {row[0]: row for row in rows}
        by_id = {PurePosixPath(os.path.splitext(id)[0]).name: r for id, r in by_id.items()} | by_id
        glob_rows, unmatched_count = [row for row in rows if set("*?[") & set(row[0])], 0
        for index, document in enumerate(self._documents):
            names = document.id, document.id.rpartition("/")[2]
            matches = (r for r in glob_rows if any(fnmatchcase(name, r[0]) for name in names))
            row = by_id.get(names[0]) or next(matches, None) or by_id.get(names[1], [])
            unmatched_count += not row
            for name, value in zip(header[1:], row[1:], strict=False):
                self._set_value(name, index, value)
        if unmatched_count == len(self._documents) > 0:
            example = self._documents[0].id
            raise AntecedeError(f"its first column names no document, such as {example!r}", path)
        return [name for name in header[1:] if name]

    def get_languages(self) -> FactorValues:
        """Return each document's language according to the CSV, metadata or directory names."""
        unknown: FactorValues = [None] * len(self._documents)
        from_directories = next(filter(_is_language_level, self._directory_levels), unknown)
        return self._explicit.get("language") or from_directories

    def select_factors(self, names: Sequence[str]) -> dict[str, FactorValues]:
        """Unless it is explicit, `language` gets an empty list, for detection to fill later."""
        factors: dict[str, FactorValues] = {}
        unused_levels = [level for level in self._directory_levels if not _is_language_level(level)]
        for name in names:
            level_match = re.fullmatch(r"folder([1-9]?)", name)
            if name in self._explicit or name == "language":
                factors[name] = self._explicit.get(name, [])
            elif name in ("document", "id"):
                factors[name] = [document.id for document in self._documents]
            elif level_match and int(level_match[1] or 1) <= len(self._directory_levels):
                factors[name] = self._directory_levels[int(level_match[1] or 1) - 1]
            elif unused_levels and not level_match and not nearest(name, self._list_names()):
                factors[name] = unused_levels.pop(0)
                values = shortened(", ".join(sorted({v or UNKNOWN for v in factors[name]})))
                warn(note := f"no document states its {name}, so folders stand for it: {values}")
                self.notes.append(f"N{note[1:]}.")
            else:
                raise AntecedeError(
                    f"no document has a {name!r}{nearest(name, self._list_names())}; name a CSV "
                    f"with --groups, or group by: {', '.join(self._list_names()[:30])}"
                )
            if missing_count := factors[name].count(None):
                warn(f"documents without a {name} are in the group {UNKNOWN!r}: {missing_count}")
        return factors

    def _list_names(self) -> list[str]:
        levels = (f"folder{index + 1}" for index in range(len(self._directory_levels)))
        return list(dict.fromkeys(["language", "document", *levels, *self._explicit]))


def _is_language_level(level: FactorValues) -> bool:
    return {language_code(name or "") for name in set(level)} <= set(language_codes())
