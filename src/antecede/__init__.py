"""Find what the expressions in a text point back to."""

from typing import TYPE_CHECKING

from antecede.lazy import import_attribute

if TYPE_CHECKING:
    from antecede.api.corpora import agree, load_scheme, score, validate
    from antecede.api.models import get_model, list_models, remove_model
    from antecede.api.resolving import load, project, resolve, rewrite
    from antecede.api.studies import error_analysis, stats
    from antecede.api.training import finetune
    from antecede.document import (
        Block,
        Document,
        Entity,
        KnownEntity,
        Link,
        Mention,
        Quotation,
        Sentence,
        Word,
    )
    from antecede.errors import AntecedeError, AntecedeWarning, LanguageError
    from antecede.formats import read, write
    from antecede.projection import Omission, Projection
    from antecede.rewriting import Chunk, Edit, Rewritten
    from antecede.viewer import to_html

__version__ = "0.3.0"
__all__ = [
    "AntecedeError",
    "AntecedeWarning",
    "Block",
    "Chunk",
    "Document",
    "Edit",
    "Entity",
    "KnownEntity",
    "LanguageError",
    "Link",
    "Mention",
    "Omission",
    "Projection",
    "Quotation",
    "Rewritten",
    "Sentence",
    "Word",
    "agree",
    "error_analysis",
    "finetune",
    "get_model",
    "list_models",
    "load",
    "load_scheme",
    "project",
    "read",
    "remove_model",
    "resolve",
    "rewrite",
    "score",
    "stats",
    "to_html",
    "validate",
    "write",
]
_EXPORTS = {
    "api.corpora": ("agree", "load_scheme", "score", "validate"),
    "api.models": ("get_model", "list_models", "remove_model"),
    "api.resolving": ("load", "project", "resolve", "rewrite"),
    "api.studies": ("error_analysis", "stats"),
    "api.training": ("finetune",),
    "document": (
        "Block",
        "Document",
        "Entity",
        "KnownEntity",
        "Link",
        "Mention",
        "Quotation",
        "Sentence",
        "Word",
    ),
    "errors": ("AntecedeError", "AntecedeWarning", "LanguageError"),
    "formats": ("read", "write"),
    "projection": ("Omission", "Projection"),
    "rewriting": ("Chunk", "Edit", "Rewritten"),
    "viewer": ("to_html",),
}

if not TYPE_CHECKING:  # a type checker would otherwise accept every name

    def __getattr__(name: str) -> object:
        return import_attribute(__name__, _EXPORTS, name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
