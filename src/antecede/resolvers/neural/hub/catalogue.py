"""The models that a user has: finding, getting, listing and removing them."""

import re
from pathlib import Path
from typing import Literal, NamedTuple

from antecede.errors import AntecedeError
from antecede.resolvers.neural.config import (
    CARD_FILE,
    TOKENIZER_FILE,
    ModelConfig,
    find_shipped_model,
    list_shipped_models,
)
from antecede.resolvers.neural.hub import adapters, cache, download, pretrained

State = Literal["ready", "not merged", "damaged", "other adapters"]


class ModelInfo(NamedTuple):
    name: str
    languages: list[str]
    licence: str | None
    state: State
    size: int
    """Bytes on disk, in the package and the cache."""


def _is_model(directory: Path) -> bool:
    return (directory / TOKENIZER_FILE).is_file() or adapters.is_compact(directory)


def _make_unknown_model_error(model: str | Path) -> AntecedeError:
    return AntecedeError(
        f"there is no model {str(model)!r}; name {', '.join(sorted(list_shipped_models()))} "
        "or a directory that `antecede train` exported"
    )


def get_model(model: str | Path, encoder: str | Path | None = None) -> Path:
    """Return the directory of the loadable model, first merging it with its encoder if need be."""
    if not _is_model(directory := find_shipped_model(model) or Path(model)):
        raise _make_unknown_model_error(model)
    if encoder is not None and not Path(encoder).is_dir():
        raise AntecedeError("the encoder's directory does not exist", encoder)
    if not adapters.is_compact(directory):
        return directory
    return cache.ensure_merged(
        directory, None if encoder is None else str(Path(encoder).absolute())
    )


def _sum_file_sizes(*directories: Path) -> int:
    return sum(path.stat().st_size for f in directories for path in f.glob("*") if path.is_file())


def _describe_model(name: str, state: State, directory: Path, *cached: Path) -> ModelInfo:
    card = directory / CARD_FILE
    text = card.read_text("utf-8", "replace") if card.is_file() else ""
    licence = re.search(r"^- Licence: (?!not stated)(.+)", text, re.MULTILINE)
    languages = [] if state == "damaged" and not cached else ModelConfig.read(directory).languages
    size = _sum_file_sizes(directory, *cached)
    return ModelInfo(name, languages, licence[1] if licence else None, state, size)


def list_models() -> list[ModelInfo]:
    """The shipped models, and then whatever else is in the cache."""
    models, unlisted = [], cache.list_entries()
    for name, directory in sorted(list_shipped_models().items()):
        if not adapters.is_compact(directory):
            models.append(_describe_model(name, "ready", directory))
        elif unlisted.pop(cached := cache.get_entry_directory(directory), None):
            state: State = "ready" if cache.is_intact(cached) else "damaged"
            models.append(_describe_model(name, state, directory, cached))
        else:
            models.append(_describe_model(name, "not merged", directory))
    for cached, name in unlisted.items():
        models.append(
            _describe_model(
                name, "other adapters" if cache.is_intact(cached) else "damaged", cached
            )
        )
    return models


class Removed(NamedTuple):
    size: int
    """Bytes freed."""
    downloads: list[Path]
    """The directories of its encoder in the hub client's cache, which other programs may share."""


def remove_model(model: str | Path) -> Removed:
    """Delete from the cache every merged model of this name, or that of this directory."""
    # Unlike `find_shipped_model`, this accepts a model whose distribution has been uninstalled.
    shipped = list_shipped_models().get(model) if isinstance(model, str) else None
    directory, entries = shipped or Path(model), cache.list_entries()
    selected = {cached for cached, name in entries.items() if name == model}
    if adapters.is_compact(directory):
        selected |= {cache.get_entry_directory(directory)} & entries.keys()
    elif not selected and not _is_model(directory):
        raise _make_unknown_model_error(model)
    if adapters.is_compact(directory):
        encoders = {
            (ModelConfig.read(directory).encoder, adapters.Manifest.read(directory).revision)
        }
    else:
        encoders = {
            (ModelConfig.read(path).encoder, None) for path in selected if cache.is_intact(path)
        }
    files = [
        download.find_downloaded_file(encoder, pretrained.WEIGHTS_FILE, revision)
        for encoder, revision in encoders
    ]
    removed = Removed(_sum_file_sizes(*selected), sorted(path.parents[2] for path in files if path))
    cache.remove_entries(sorted(selected))
    return removed
