"""Train the neural rankers of Wiseman, Rush and Shieber (2016)."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import batched, groupby
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from antecede.baselines.experiments.config import StageConfig
from antecede.baselines.experiments.instances import Instance
from antecede.baselines.experiments.word_vectors import compute_word_vectors
from antecede.baselines.features.model_file import NeuralRankerConfig
from antecede.baselines.features.neural_ranker import (
    EMBEDDING_STD,
    VOCABULARY_SIZE,
    NeuralRanker,
    get_inputs,
    get_pair_indices,
    hash_word,
)
from antecede.errors import AntecedeError
from antecede.formats.source import Source

_BATCH_SIZE = 48  # anaphors
_MIN_SCORE = -1e4


def train_ranker(
    config: NeuralRankerConfig,
    stage: StageConfig,
    instances: Iterable[Instance],
    embeddings_path: Path | None,
) -> NeuralRanker:
    """Minimise, with Adagrad, the hinge loss between the best correct and incorrect antecedent."""
    torch.manual_seed(stage.seed)
    ranker, batches = NeuralRanker(config), []
    form_counts = Counter[str]()
    for context, group in groupby(instances, key=lambda instance: instance.hypotheses[0][0].text):
        form_counts.update(context.forms)
        for batch in batched(group, _BATCH_SIZE, strict=False):
            pairs = get_pair_indices([h for instance in batch for h in instance.hypotheses])
            labels = torch.tensor([label for instance in batch for label in instance.labels])
            batches.append((get_inputs(context), pairs, labels))
    if not batches:
        raise AntecedeError("the training corpus has no mention with an antecedent")
    if embeddings_path and embeddings_path.is_dir():
        forms = (form for form, _ in form_counts.most_common())
        _set_embeddings(ranker, compute_word_vectors(embeddings_path, forms, config.embedding))
    elif embeddings_path:
        _load_embeddings(ranker, Source(embeddings_path))
    ranker.initialize_as_matcher(batches[0][0][0])
    parameter_groups: list[dict[str, Any]] = [
        {"params": [ranker.words.weight], "lr": 0.05},
        {"params": [p for p in ranker.parameters() if p is not ranker.words.weight]},
    ]
    optimizer, rng = torch.optim.Adagrad(parameter_groups, 0.02), Random(stage.seed)
    for _ in range(stage.epochs):
        for (word_ids, sentences), pairs, labels in rng.sample(batches, len(batches)):
            start, end = int(pairs.min()), int(pairs.max()) + 1
            anaphors, antecedents = pairs - start
            encoded = ranker.encode_mentions(word_ids[start:end])
            scores = ranker(encoded, sentences[start:end], anaphors, antecedents)
            best = scores.new_full((2 * (end - start),), _MIN_SCORE)
            best = best.scatter_reduce(0, 2 * anaphors + labels, scores, "amax")
            negative, positive = best.view(-1, 2).T
            optimizer.zero_grad()
            ((1 + negative - positive).relu() * (positive > _MIN_SCORE)).sum().backward()
            with torch.sparse.check_sparse_tensor_invariants(False):  # type: ignore[no-untyped-call]
                optimizer.step()
    return ranker.eval()


def _set_embeddings(ranker: NeuralRanker, vectors: Mapping[str, NDArray[np.float32]]) -> None:
    """On a hash collision, the earlier word is kept."""
    by_row = {hash_word(form): vectors[form] for form in reversed(list(vectors))}
    tables = ranker.words.weight.data.view(-1, VOCABULARY_SIZE, ranker.config.embedding)
    tables[:, list(by_row)] = EMBEDDING_STD * torch.tensor(np.array(list(by_row.values())))


def _load_embeddings(ranker: NeuralRanker, source: Source) -> None:
    """Read word2vec's text format. On a hash collision, the earlier word is kept."""
    weight, loaded_rows = ranker.words.weight.data, set()
    for line_number, line in source.lines():
        form, *values = line.split() or [""]
        if len(values) > 1 and (row := hash_word(form.lower())) not in loaded_rows:
            loaded_rows.add(row)
            try:
                weight[row::VOCABULARY_SIZE] = torch.tensor(list(map(float, values)))
            except ValueError, RuntimeError:
                message = f"expected a word and {ranker.config.embedding} numbers"
                raise AntecedeError(message, source, line_number) from None
