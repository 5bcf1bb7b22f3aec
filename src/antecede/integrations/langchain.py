"""A LangChain document transformer."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import Any

from antecede.api.resolving import rewrite
from antecede.document import Document
from antecede.errors import require_extra
from antecede.integrations.chunk_metadata import build_metadata

require_extra("langchain", "the LangChain integration", "langchain_core")

from langchain_core import documents as langchain  # noqa: E402


class AntecedeTransformer(langchain.BaseDocumentTransformer):
    """Rewrites each document and, given a chunk budget, splits it into self-contained chunks.

    `model` and `options` are those of `antecede.rewrite`, such as `chunk_words=200`.
    """

    def __init__(self, model: str = "auto", *, flatten_metadata: bool = True, **options: Any):
        rewrite("", model, **options)  # validates the options before the first document
        self.model, self.flatten_metadata, self.options = model, flatten_metadata, options

    def transform_documents(
        self, documents: Sequence[langchain.Document], **kwargs: Any
    ) -> list[langchain.Document]:
        return [
            transformed
            for index, document in enumerate(documents)
            for transformed in self._transform_document(document, index)
        ]

    def _transform_document(
        self, document: langchain.Document, index: int
    ) -> Iterator[langchain.Document]:
        source = Document(document.page_content, document.id or f"documents[{index}]")
        result = rewrite(source, self.model, **self.options)
        if not (self.options.get("chunk_words") or self.options.get("chunk_tokens")):
            names = dict.fromkeys(filter(None, (e.proper_name for e in result.document.entities)))
            metadata = build_metadata(self.flatten_metadata, entities=list(names))
            metadata = deepcopy(document.metadata) | metadata
            yield langchain.Document(result.text, id=document.id, metadata=metadata)
        for chunk_index, chunk in enumerate(result.chunks):
            metadata = deepcopy(document.metadata) | build_metadata(
                self.flatten_metadata, headings=chunk.headings, entities=chunk.entities
            )
            metadata |= {"start_index": chunk.start, "end_index": chunk.end}
            chunk_id = document.id and f"{document.id}-{chunk_index}"
            yield langchain.Document(chunk.text, id=chunk_id, metadata=metadata)
