"""Load a recipe's corpora, and derive the model configuration from them."""

from collections.abc import Collection, Iterable
from itertools import product
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace

from antecede import formats
from antecede.document import Document
from antecede.errors import AntecedeError, warn
from antecede.languages import Language, load_language
from antecede.languages.detection import language_code
from antecede.resolvers.neural.config import TAG_COLUMNS, ModelConfig
from antecede.training.examples import (
    Example,
    build_examples,
    collect_labels,
    detect_layers,
    get_column_targets,
)
from antecede.training.recipe import CorpusConfig, Recipe

_OPEN_LABEL_SETS = *TAG_COLUMNS, "deprel"
"""A run appends its new labels of these columns to those of `start_from`."""


def load_corpora(recipe: Recipe) -> list[list[Example]]:
    """The path of a corpus with `labelled_by` must be the result of `label_corpus`."""
    corpora = []
    documents: Iterable[Document]
    for corpus in recipe.corpus:
        if corpus.labelled_by:  # these are large, so only one shard is held at a time
            shards = sorted(Path(corpus.path).glob("[0-9]*.jsonl"))
            documents = (document for path in shards for document in formats.read(path, "json"))
            layers = set(ModelConfig.read(Path(corpus.labelled_by)).layers)
        else:
            documents = read_sample(corpus)
            layers = detect_layers(documents)
        corpora.append(build_corpus(documents, layers, corpus, recipe))
    return corpora


def read_sample(corpus: CorpusConfig) -> list[Document]:
    """Return the fraction `corpus.sample` of the documents, in their original order."""
    documents = formats.read(corpus.path)
    order = np.random.default_rng(0).permutation(len(documents))
    return [documents[index] for index in np.sort(order[: ceil(corpus.sample * len(order))])]


def build_corpus(
    documents: Iterable[Document], layers: Collection[str], corpus: CorpusConfig, recipe: Recipe
) -> list[Example]:
    """Convert `documents`, which are annotated with `layers`, to examples."""
    layers = set(layers).intersection(corpus.layers)
    max_words = corpus.longest_example or recipe.optimiser.longest_example
    examples = [
        example
        for document in documents
        for example in build_examples(
            document, get_language(document, recipe.language), layers, corpus.convention, max_words
        )
    ]
    if not layers or not examples:
        raise AntecedeError(
            "this corpus has none of the layers to learn; for raw text, set labelled_by",
            corpus.path,
        )
    return examples


def get_language(document: Document, default: str) -> Language:
    return load_language(language_code(document.language or default))


def _collect_language_labels(
    examples: list[Example], labels: dict[str, list[str]], initial: ModelConfig | None
) -> dict[str, dict[str, list[int]]]:
    """Return the tag label ids that each language may use, extending those of `initial`."""
    label_ids = {code: dict(ids) for code, ids in initial.own_labels.items()} if initial else {}
    for language, column in product(sorted({e.language for e in examples}), ("feats", "lemma")):
        seen = {
            t for e in examples if e.language == language for t in get_column_targets(e, column)
        }
        if ids := {index for index, label in enumerate(labels[column]) if label in seen}:
            columns = label_ids.setdefault(language, {})
            columns[column] = sorted(ids.union(columns.get(column, ())))
    return label_ids


def build_model_config(recipe: Recipe, corpora: list[list[Example]]) -> ModelConfig:
    examples = [example for corpus in corpora for example in corpus]
    conventions = [corpus.convention for corpus in recipe.corpus]
    layers = {layer for example in examples for layer in example.layers}
    labels = collect_labels(examples)
    languages = {example.language for example in examples}
    initial = ModelConfig.read(Path(recipe.start_from)) if recipe.start_from else None
    if initial:
        conventions = initial.conventions + conventions
        layers.update(initial.layers)
        languages.update(initial.languages)
        for name, initial_labels in initial.labels.items():
            if initial_labels == ["_"]:
                continue
            unknown = sorted({*labels[name]} - {*initial_labels, "_"})
            if name in _OPEN_LABEL_SETS:
                labels[name] = initial_labels + unknown
                continue
            if unknown:
                warn(
                    f"{initial.name} lacks these {name} labels, so they are not learned: {unknown}"
                )
            labels[name] = initial_labels
    fields: dict[str, Any] = {
        "name": recipe.name,
        "language": recipe.language,
        "other_languages": sorted(languages - {recipe.language}),
        "encoder": recipe.network.encoder,
        "window": recipe.network.window,
        "max_span": recipe.network.max_span,
        "candidates": recipe.network.candidates,
        "conventions": list(dict.fromkeys(conventions)),
        "layers": sorted(layers),
        "labels": labels,
        "own_labels": _collect_language_labels(examples, labels, initial)
        if len(languages) > 1
        else {},
    }
    if initial:  # its decoding settings and calibration carry over
        return replace(initial, graphs=[], **fields)
    return ModelConfig(format="antecede-model/1", bare_spaces=False, **fields)
