"""Callables for Ray Data's `map_batches`. Each worker loads the model once, on its first batch."""

import dataclasses
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from antecede import rewriting
from antecede.api.resolving import make_options
from antecede.document import Document
from antecede.errors import AntecedeError
from antecede.formats import arrow_records, records
from antecede.formats.annotation_fields import get_arrow_types
from antecede.formats.source import Source
from antecede.languages.hints import add_language_hints
from antecede.pipeline.batches import emit_warnings, iter_batches, run_batch
from antecede.pipeline.tasks import ResolveTask, RewriteTask, Task

type _Success = tuple[Document, Any]
"""A row's document, and the task's value for it."""


class _BatchMapper(ABC):
    """Adds result columns, and `error`, which holds the reason where a row has no result."""

    def __init__(self, field: str, task: Task) -> None:
        self._source = Source(Path("row"), field=field, max_characters=task.options.max_characters)
        self._task = task
        self.__name__ = type(self).__name__

    @abstractmethod
    def _build_columns(self, rows: list[_Success | None], chat_type: Any) -> dict[str, Any]:
        """Return the result columns. `chat_type` is None unless the field holds chat messages."""

    def __call__(self, batch: Any) -> Any:
        """Return the batch as an Arrow table with the result columns appended."""
        table = _to_table(batch)
        if (root := records.find_root_field(table.column_names, self._source)) is None:
            raise AntecedeError(f"no column {self._source.field!r} among {table.column_names}")
        items = self._read_items(table.select([root]))
        documents = [item for item in items if isinstance(item, Document)]
        if self._task.detects_language:
            documents = list(add_language_hints(documents))
        batch_results = (run_batch(self._task, some) for some in iter_batches(documents))
        values = (value for results in emit_warnings(batch_results) for value in results)
        rows: list[_Success | None] = []
        errors = []
        for item in items:
            value = next(values) if isinstance(item, Document) else item
            errors.append(value.reason if isinstance(value, AntecedeError) else None)
            rows.append((item, value) if isinstance(item, Document) and not errors[-1] else None)
        columns = self._build_columns(rows, self._get_chat_type(table.schema.field(root)))
        for name, column in (columns | {"error": pa.array(errors, pa.string())}).items():
            table = table.append_column(records.find_unused_name(name, table.column_names), column)
        return table

    def _read_items(self, table: Any) -> list[Document | AntecedeError]:
        items: list[Document | AntecedeError] = []
        for batch in table.to_batches():
            for row_index in range(batch.num_rows):
                stored = arrow_records.read_record(batch, row_index)
                try:
                    items.append(arrow_records.read_document(stored, self._source, len(items) + 1))
                except AntecedeError as error:
                    items.append(error)
        return items

    def _get_chat_type(self, root: Any) -> Any:
        """From the schema alone, so that every batch gets the same columns."""
        arrow_type, field = root.type, str(self._source.field)
        for key in field.split(".")[1:] if field.startswith(f"{root.name}.") else []:
            is_member = pa.types.is_struct(arrow_type) and arrow_type.get_field_index(key) >= 0
            arrow_type = (
                arrow_type[key].type if is_member else getattr(arrow_type, "value_type", arrow_type)
            )
        is_list = pa.types.is_list(arrow_type) or pa.types.is_large_list(arrow_type)
        return arrow_type if is_list else None


class Resolve(_BatchMapper):
    """Adds the annotation fields of a record. The options are those of `antecede.load`."""

    def __init__(self, field: str = "text", model: str = "auto", **options: Any) -> None:
        super().__init__(field, ResolveTask(model, make_options(**options), "findings"))

    def _build_columns(self, rows: list[_Success | None], chat_type: Any) -> dict[str, Any]:
        columns = {}
        if chat_type is not None:  # the joined text, to which the spans refer
            columns["text"] = pa.array([row and row[0].text for row in rows], pa.string())
        for name, arrow_type in get_arrow_types().items():
            columns[name] = pa.array([row and row[1][name] for row in rows], arrow_type)
        return columns


class Rewrite(_BatchMapper):
    """Adds `rewritten` and, with a chunk budget, `chunks`. It takes the options of `rewrite`."""

    def __init__(self, field: str = "text", model: str = "auto", **options: Any) -> None:
        names = options.keys() & {item.name for item in dataclasses.fields(rewriting.RewriteConfig)}
        self._config = rewriting.RewriteConfig(**{name: options.pop(name) for name in names})
        resolver_options = make_options(**(rewriting.RESOLVER_OPTIONS | options))
        super().__init__(field, RewriteTask(model, resolver_options, self._config))

    def _build_columns(self, rows: list[_Success | None], chat_type: Any) -> dict[str, Any]:
        values = [row and records.build_rewritten_value(*row) for row in rows]
        if chat_type is None:
            columns = {"rewritten": pa.array(values, pa.string())}
        else:
            cells = [
                pa.nulls(1, chat_type)
                if row is None or value is None
                else _patch_chat(row[0], value)
                for row, value in zip(rows, values, strict=True)
            ]
            columns = {"rewritten": pa.concat_arrays([pa.nulls(0, chat_type), *cells])}
        if self._config.is_chunked:
            chunks_type = pa.list_(pa.struct(arrow_records.get_chunk_types()))
            columns["chunks"] = pa.array([row and row[1]["chunks"] for row in rows], chunks_type)
        return columns


def _patch_chat(document: Document, messages: list[Any]) -> Any:
    cell = arrow_records.get_text_cell(document)
    return arrow_records.patch_cell(cell, records.get_messages(document), messages)


def _to_table(batch: Any) -> Any:
    """Ray's NumPy and pandas batches round nullable integers, and drop time zones and maps."""
    if not isinstance(batch, pa.Table):
        for name in batch:
            if not _is_exact(np.asarray(batch[name])):
                raise AntecedeError(
                    f"Ray's conversion from Arrow may have altered the column {name!r}; "
                    'call map_batches with batch_format="pyarrow"'
                )
    return pa.table(batch)


def _is_exact(value: object) -> bool:
    """Whether a NumPy column, or one of its items, is of a kind that the conversion preserves."""
    if not isinstance(value, np.ndarray):
        return isinstance(value, str | bytes | bool | None)
    if value.ndim != 1:
        return False
    if value.dtype.kind == "O":
        return all(map(_is_exact, value))
    return value.dtype.kind in "biuU" or (value.dtype.kind == "f" and not np.isnan(value).any())
