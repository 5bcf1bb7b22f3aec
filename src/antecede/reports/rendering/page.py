"""Render a report as one HTML page, with its texts and examples deduplicated and compressed."""

import gzip
import json
from base64 import b64encode
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from jinja2 import Environment, PackageLoader

from antecede.document import Document
from antecede.reports.rendering.sections import Section, SideBySideView
from antecede.reports.rendering.tables import Count, Example, format_cell


class _PagePayload:
    """Collects the data for the page's script while the template is rendered."""

    def __init__(self) -> None:
        self._document_ids: dict[Document, int] = {}
        self._example_ids: dict[Example, int] = {}
        self._example_lists: list[list[int]] = []
        self._files: dict[str, str] = {}

    def add_examples(self, examples: Sequence[Example]) -> int:
        """Store the list as delta-encoded ids, which compress well, and return its index."""
        ids = (self._example_ids.setdefault(e, len(self._example_ids)) for e in examples)
        self._example_lists.append([b - a for a, b in pairwise([0, *ids])])
        return len(self._example_lists) - 1

    def add_file(self, name: str, content: str) -> str:
        self._files[name] = content
        return name

    def _add_document(self, document: Document) -> int:
        return self._document_ids.setdefault(document, len(self._document_ids))

    def encode_data(self, views: list[SideBySideView]) -> str:
        """Return the payload as JSON, compressed with gzip and encoded as Base64."""
        data: dict[str, Any] = {
            "lists": self._example_lists,
            "files": self._files,
            "examples": [(self._add_document(e.document), *e[1:]) for e in self._example_ids],
            "parallels": [
                (self._add_document(view.document), view.row_offsets, [*view.columns.items()])
                for view in views
            ],
            "documents": [(document.id, document.text) for document in self._document_ids],
        }
        compressed = gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 5, mtime=0)
        return b64encode(compressed).decode()


def render_page(
    title: str, notes: list[str], sections: list[Section], views: list[SideBySideView]
) -> str:
    environment = Environment(
        loader=PackageLoader("antecede.reports.rendering"), autoescape=True, trim_blocks=True
    )
    environment.filters["format_cell"] = format_cell
    environment.tests["count"] = lambda cell: isinstance(cell, Count)
    page = environment.get_template("report.html").render(
        title=title, notes=notes, sections=sections, views=views, payload=_PagePayload()
    )
    return page.encode(errors="replace").decode()  # replaces lone surrogates
