"""Manage the cache of merged models."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from antecede.resolvers.neural.hub.catalogue import ModelInfo, Removed


def list_models() -> list[ModelInfo]:
    """Describe the shipped models, and whatever else is in the cache."""
    from antecede.resolvers.neural.hub import catalogue

    return catalogue.list_models()


def get_model(model: str | Path, encoder: str | Path | None = None) -> Path:
    """Make a model ready for offline use, and return its folder.

    Adapters are merged with their encoder, which comes from its hub or from the folder `encoder`.
    """
    from antecede.resolvers.neural.hub import catalogue

    return catalogue.get_model(model, encoder)


def remove_model(model: str | Path) -> Removed:
    """Delete a merged model from the cache."""
    from antecede.resolvers.neural.hub import catalogue

    return catalogue.remove_model(model)
