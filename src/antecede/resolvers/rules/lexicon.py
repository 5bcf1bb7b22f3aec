"""The tables: rows of a key, a value and a count, in one tab-separated file for each table."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal, get_args

from antecede.errors import AntecedeError
from antecede.formats.source import Source
from antecede.schemes import nearest

TableName = Literal[
    "names", "heads", "modifiers", "governors", "suffixes", "genders", "atomic", "idioms", "isa",
    "antonyms", "metonyms", "genitives",
]  # fmt: skip
TABLES: tuple[TableName, ...] = get_args(TableName)
Table = dict[str, dict[str, int]]
Lexicon = dict[TableName, Table]


def load_lexicon(
    folders: Iterable[str], entries: Mapping[TableName, Mapping[str, list[str]]]
) -> Lexicon:
    """A key has the values of the first folder that lists it. `entries` outweigh those."""
    lexicon: Lexicon = {name: {} for name in TABLES}
    for path in (path for folder in folders for path in sorted(Path(folder).glob("*.tsv"))):
        if path.stem not in TABLES:
            hint = nearest(path.stem, list(TABLES)) or f"; the tables are: {', '.join(TABLES)}"
            raise AntecedeError(f"there is no table {path.stem!r}{hint}", path)
        lexicon[path.stem] = _read(path) | lexicon[path.stem]
    for name, table in entries.items():
        for key, values in table.items():
            old = lexicon[name].get(key.lower(), {})
            lexicon[name][key.lower()] = old | dict.fromkeys(values, 1 + sum(old.values()))
    return lexicon


def _read(path: Path) -> Table:
    table: Table = {}
    for number, line in enumerate(Source(path).text().split("\n"), 1):
        if not line.strip() or line.startswith("# "):
            continue
        key, *rest = line.rstrip("\r").split("\t")
        count = rest[1] if rest[1:] else "1"
        if len(rest) not in (1, 2) or not count.isdecimal() or len(count) > 12 or not int(count):
            raise AntecedeError("expected a key, a value and a count, between tabs", path, number)
        table.setdefault(key.lower(), {})[rest[0]] = int(count)
    return table


def table_text(table: Table) -> str:
    rows = ((key, value, n) for key, values in table.items() for value, n in values.items())
    return "".join(f"{key}\t{value}\t{count}\n" for key, value, count in sorted(rows))
