"""A web page's main text: its headings, paragraphs and list items, with blank lines between."""

import warnings
from collections.abc import Iterator

from antecede.document import Block, BlockKind, Document
from antecede.errors import AntecedeError, require_extra
from antecede.formats.source import Source

_BLOCKS = ("head", "p", "item", "quote", "row", "code")
_KINDS: dict[str, BlockKind] = {
    "head": "heading", "item": "list_item", "quote": "quote", "row": "table_row", "code": "code",
}  # fmt: skip


def read(source: Source) -> Iterator[Document]:
    require_extra("web", "reading a web page", "trafilatura")
    with warnings.catch_warnings():  # trafilatura imports urllib3's proxy support, unused here
        warnings.filterwarnings("ignore", "SOCKS support")
        from trafilatura import bare_extraction

    page = source.text()
    source.check_length(len(page))
    found = bare_extraction(page, include_comments=False, with_metadata=True)
    if found is None or isinstance(found, dict):
        raise AntecedeError("this page has no main text", source)
    texts, headings, blocks = [], [], []
    offset = 0
    for block in found.body.iter(*_BLOCKS):
        if any(parent.tag in _BLOCKS for parent in block.iterancestors()):
            continue
        for inner in block.iterdescendants("cell", "lb", "list", *_BLOCKS):
            inner.text, inner.tail = f" {inner.text or ''}", f" {inner.tail or ''}"
        if text := " ".join("".join(block.itertext()).split()):
            kind, level = _KINDS.get(block.tag, "paragraph"), None
            if block.tag == "head":
                level = int(rank) if (rank := block.get("rend", "")[1:]).isdecimal() else 1
                headings.append([offset, offset + len(text)])
            blocks.append(Block(kind, offset, offset + len(text), level))
            texts.append(text)
            offset += len(text) + 2
    metadata = {name: getattr(found, name) for name in ("title", "author", "date", "url")}
    metadata["headings"] = headings
    metadata = {name: value for name, value in metadata.items() if value}
    yield Document("\n\n".join(texts), source.id, None, metadata, blocks=blocks)
