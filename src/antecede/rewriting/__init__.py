"""Make text self-contained by replacing anaphors with their antecedents."""

from typing import TYPE_CHECKING

from antecede.lazy import import_attribute

if TYPE_CHECKING:
    from antecede.rewriting.chunking.length import load_length_function
    from antecede.rewriting.config import (
        EDIT_KINDS,
        THRESHOLD,
        NameStyle,
        Repetition,
        RewriteConfig,
    )
    from antecede.rewriting.inputs import (
        KINDS,
        RESOLVER_OPTIONS,
        ensure_annotated,
        find_rewriting_language,
        is_annotated,
        mask_code,
    )
    from antecede.rewriting.result import Chunk, Edit, Rewritten
    from antecede.rewriting.rewriter import rewrite

__all__ = [
    "EDIT_KINDS",
    "KINDS",
    "RESOLVER_OPTIONS",
    "THRESHOLD",
    "Chunk",
    "Edit",
    "NameStyle",
    "Repetition",
    "RewriteConfig",
    "Rewritten",
    "ensure_annotated",
    "find_rewriting_language",
    "is_annotated",
    "load_length_function",
    "mask_code",
    "rewrite",
]
_EXPORTS = {
    "chunking.length": ("load_length_function",),
    "config": ("EDIT_KINDS", "THRESHOLD", "NameStyle", "Repetition", "RewriteConfig"),
    "inputs": (
        "KINDS",
        "RESOLVER_OPTIONS",
        "ensure_annotated",
        "find_rewriting_language",
        "is_annotated",
        "mask_code",
    ),
    "result": ("Chunk", "Edit", "Rewritten"),
    "rewriter": ("rewrite",),
}

if not TYPE_CHECKING:  # a type checker would otherwise accept every name

    def __getattr__(name: str) -> object:
        return import_attribute(__name__, _EXPORTS, name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
