"""The metadata that the LangChain and LlamaIndex integrations attach to a text."""

from collections.abc import Sequence
from typing import Any

_SEPARATORS = {"headings": " > ", "entities": "; "}


def build_metadata(flatten: bool, **lists: Sequence[str]) -> dict[str, Any]:
    """With `flatten`, join each list into a string: many vector stores take only scalars."""
    return {
        name: _SEPARATORS[name].join(values) if flatten else list(values)
        for name, values in lists.items()
    }
