"""The user's list of known entities, from Python values or a JSON, JSON Lines or CSV file."""

import csv
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec

from antecede.document import KnownEntity
from antecede.errors import AntecedeError
from antecede.formats.json_values import decode, json_values
from antecede.formats.source import Source

KnownEntities = str | PathLike[str] | Iterable[KnownEntity | Mapping[str, Any]]
ALIAS_SEPARATOR = "|"


def load_known_entities(value: KnownEntities | None) -> tuple[KnownEntity, ...]:
    """Validate a path, or an iterable of `KnownEntity` objects or of dicts with their fields."""
    if isinstance(value, str | PathLike):
        source = Source(Path(value))
        is_table = source.path.suffix.lower() in (".csv", ".tsv")
        records = _iter_table_records(source) if is_table else _iter_json_records(source)
        return tuple(_convert_record(record, source, line) for line, record in records)
    return tuple(
        _convert_record(record, f"known_entities[{index}]")
        for index, record in enumerate(value or ())
    )


def _iter_json_records(source: Source) -> Iterator[tuple[int, object]]:
    for line, text in json_values(source):
        yield line, decode(text, dict[str, Any], source, line)


def _iter_table_records(source: Source) -> Iterator[tuple[int, object]]:
    with source.open() as stream:
        delimiter = max(",;\t", key=stream.readline().count)
    with source.open() as stream:
        reader = csv.DictReader(stream, delimiter=delimiter, strict=True)
        try:
            for row in reader:
                if None in row:
                    raise csv.Error("more cells than columns; quote a name that has a comma")
                if record := {key.strip().lower(): cell for key, cell in row.items() if cell}:
                    yield reader.line_num, record
        except csv.Error as error:
            raise AntecedeError(str(error), source, reader.line_num) from None


def _convert_record(record: object, source: object, line: int | None = None) -> KnownEntity:
    if isinstance(record, KnownEntity):
        record = msgspec.structs.asdict(record)
    if isinstance(record, Mapping):
        # A missing value is None in JSON, and NaN in the records of a DataFrame.
        record = {
            key: value
            for key, value in record.items()
            if value is not None and not isinstance(value, float)
        }
        if isinstance(record.get("aliases"), str):
            record["aliases"] = record["aliases"].split(ALIAS_SEPARATOR)
        if isinstance(record.get("id"), int):
            record["id"] = str(record["id"])
    try:
        entity = msgspec.convert(record, KnownEntity)
    except msgspec.ValidationError as error:
        message = f"{error}; a known entity has a name, and optionally aliases, type and id"
        raise AntecedeError(message, source, line) from None
    if not entity.name.strip():
        raise AntecedeError("a known entity's name is empty", source, line)
    aliases = tuple(filter(None, map(str.strip, entity.aliases)))
    return msgspec.structs.replace(entity, name=entity.name.strip(), aliases=aliases)
