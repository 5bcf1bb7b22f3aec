"""Assemble a document from extracted blocks. Its text is Markdown, so structure shows in it."""

from collections.abc import Sequence
from typing import Any

from antecede.document import Block, BlockKind, Document
from antecede.errors import AntecedeError
from antecede.formats.source import Source

BYTES_PER_CHARACTER = 10
"""A file, and any compressed part of it, may hold this many bytes for each allowed character."""
_MIN_BYTE_LIMIT = 1 << 20
_LINE_KINDS = {"list_item": "list_item", "table_row": "table", "table_header": "table"}


def get_byte_limit(source: Source) -> int:
    return max(source.max_characters * BYTES_PER_CHARACTER, _MIN_BYTE_LIMIT)


def check_byte_count(
    byte_count: int, source: Source, subject: str, line: int | None = None
) -> None:
    if byte_count > (limit := get_byte_limit(source)):
        message = f"{subject} is larger than {limit:,} bytes; raise --max-characters"
        raise AntecedeError(message, source, line)


def read_limited_bytes(source: Source) -> bytes:
    chunks, byte_count = [], 0
    with source.open_bytes() as stream:
        while chunk := stream.read(1 << 20):
            check_byte_count(byte_count := byte_count + len(chunk), source, "the file")
            chunks.append(chunk)
    return b"".join(chunks)


class DocumentBuilder:
    def __init__(self, source: Source, line: int | None = None) -> None:
        self.blocks: list[Block] = []
        self._source, self._line = source, line
        self._parts: list[str] = []
        self._length = 0

    def add_block(
        self, kind: BlockKind, text: str, prefix: str = "", is_markdown: bool = False, **fields: Any
    ) -> None:
        """Append `prefix` and `text`. `page_breaks` and `speaker_span` are offsets into `text`.

        A heading gets its `#` marks and code its fences, unless `text` already `is_markdown`.
        """
        if kind == "heading" and not is_markdown:
            prefix = "#" * fields["level"] + " "
        elif kind == "code" and not is_markdown:
            fence = "````" if "```" in text else "```"
            prefix, text = f"{fence}\n", f"{text}\n{fence}"
        if self.blocks:
            previous = self.blocks[-1].kind
            is_same_group = _LINE_KINDS.get(previous, "") == _LINE_KINDS.get(kind)
            is_next_line = (
                is_same_group and kind != "table_header"
            ) or kind == previous == "metadata"
            self._append_text("\n" if is_next_line else "\n\n")
        start = self._length
        self._append_text(prefix + text)
        for name in "page_breaks", "speaker_span":
            if fields.get(name):
                fields[name] = tuple(start + len(prefix) + offset for offset in fields[name])
        self.blocks.append(Block(kind, start, self._length, **fields))

    def add_table(self, rows: Sequence[Sequence[str]], **fields: Any) -> None:
        """Append a table whose first row is its header."""
        for index, cells in enumerate(rows):
            text = "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
            if index:
                self.add_block("table_row", text, **fields)
            else:
                self.add_block("table_header", f"{text}\n|{' --- |' * len(cells)}", **fields)

    def _append_text(self, text: str) -> None:
        self._length += len(text)
        self._source.check_length(self._length, self._line)
        self._parts.append(text)

    def build_document(self, document_id: str, metadata: dict[str, Any]) -> Document:
        text = "".join(self._parts) + "\n" * bool(self._parts)
        metadata = {name: value for name, value in metadata.items() if value}
        return Document(text, document_id, metadata=metadata, blocks=self.blocks)
