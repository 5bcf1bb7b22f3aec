"""Score each mention's antecedent candidates, coarse to fine, and pass them to the clusterer."""

import numpy as np

from antecede.resolvers.neural.decoding.antecedent_index import AntecedentIndex
from antecede.resolvers.neural.decoding.clustering import Clusterer
from antecede.resolvers.neural.decoding.mentions import MentionBatch
from antecede.resolvers.neural.decoding.probabilities import softmax_with_null
from antecede.resolvers.neural.inputs.features import (
    compute_coarse_features,
    compute_fine_features,
    select_top_candidates,
)
from antecede.resolvers.neural.inputs.sequence import Array
from antecede.resolvers.neural.model import Model

_ANAPHOR_BATCH_SIZE = 128
_MAX_FINE_CANDIDATES = 16  # training keeps more, but at inference they change no score
_MASKED_LOGIT = -1e4
_MIN_PROBABILITY = 0.002


class IdentityDecoder:
    def __init__(self, model: Model, clusterer: Clusterer, index: AntecedentIndex) -> None:
        self._model, self._clusterer, self._index = model, clusterer, index

    def decode_batch(self, batch: MentionBatch) -> None:
        """Cluster the next mentions. Positions in `batch.table` are relative to the document."""
        if not batch.mentions:
            return
        self._index.add_mentions(batch.table, batch.vectors)
        start = len(self._clusterer.mentions)
        self._clusterer.add_mentions(batch)
        end = len(self._clusterer.mentions)
        if "links" not in self._model.config.layers or end == 1:
            for mention_index in range(start, end):
                self._clusterer.assign_cluster(mention_index, [], 1.0)
            return
        for first in range(start, end, _ANAPHOR_BATCH_SIZE):
            self._decode_range(first, min(first + _ANAPHOR_BATCH_SIZE, end))

    def _decode_range(self, start: int, end: int) -> None:
        index, clusterer = self._index, self._clusterer
        keys = [clusterer.get_retrieval_keys(mention_index) for mention_index in range(start, end)]
        table, vectors = index.find_candidates(start, end, [key for row in keys for key in row])
        antecedents, probabilities = self._score_candidates(table, vectors, end - start)
        scored_antecedents: list[list[tuple[float, int]]] = [[] for _ in keys]
        rows, columns = np.nonzero(probabilities[:, :-1] > _MIN_PROBABILITY)
        values = probabilities[rows, columns].tolist(), antecedents[rows, columns].tolist()
        for row, probability, antecedent in zip(rows.tolist(), *values, strict=True):
            scored_antecedents[row].append((probability, antecedent))
        for row, null_probability in enumerate(probabilities[:, -1].tolist()):
            mention_index = start + row
            cluster_id = clusterer.assign_cluster(
                mention_index, scored_antecedents[row], null_probability
            )
            if clusterer.is_retrievable(mention_index):
                index.register_keys(mention_index, cluster_id, keys[row])
            clusterer.release_hashes(mention_index)

    def _score_candidates(
        self, table: Array, vectors: Array, anaphor_count: int
    ) -> tuple[Array, Array]:
        """Return each anaphor's best candidates, and their probabilities with a null column.

        The anaphors are the last `anaphor_count` rows of `table` and `vectors`.
        """
        run_graph = self._model.run
        anaphor_table, anaphor_vectors = table[-anaphor_count:], vectors[-anaphor_count:]
        candidates = table["number"]
        features = compute_coarse_features(anaphor_table, table)
        (coarse_logits,) = run_graph("coarse", anaphor_vectors, vectors, features)
        coarse_logits[anaphor_table["number"][:, None] <= candidates] = _MASKED_LOGIT
        count = min(self._model.config.candidates, _MAX_FINE_CANDIDATES)
        kept = select_top_candidates(coarse_logits, count)
        features = compute_fine_features(anaphor_table, table.take(kept))
        (fine_logits,) = run_graph("fine", anaphor_vectors, vectors, kept, features)
        logits = np.take_along_axis(coarse_logits, kept, 1) + fine_logits
        return candidates[kept], softmax_with_null(logits)
