"""The page renderer: documents as self-contained HTML, in a file or a notebook."""

from collections.abc import Iterable
from html import escape

from antecede.document import Document
from antecede.formats import render


def to_html(documents: Document | Iterable[Document]) -> str:
    """Return one self-contained page."""
    return "".join(render([documents] if isinstance(documents, Document) else documents, "html"))


def render_notebook_frame(document: Document) -> str:
    """Return an iframe, which isolates the styles of the page from those of the notebook."""
    height = min(320 + len(document.text) // 2, 640)
    return (
        f'<iframe sandbox="allow-scripts" srcdoc="{escape(to_html(document))}" '
        f'style="width:100%;height:{height}px;border:1px solid #8884"></iframe>'
    )
