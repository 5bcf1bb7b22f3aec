"""Antecedent candidates in a long text: the recent mentions, and older ones retrieved by key."""

from collections import OrderedDict

import numpy as np

from antecede.resolvers.neural.inputs.features import MENTION_DTYPE
from antecede.resolvers.neural.inputs.sequence import Array

_RECENT_MENTION_COUNT = 300
_MAX_CLUSTERS_PER_KEY = 3
_MAX_KEYS = 60_000  # about as many as a text of 200,000 words has

RetrievalKey = tuple[int, ...]
_Posting = tuple[int, bytes]  # a mention's index, and its row and vector


class AntecedentIndex:
    """Returns a bounded number of candidates for each mention, in bounded memory."""

    def __init__(self) -> None:
        # The latest batch, after the `_RECENT_MENTION_COUNT` mentions that precede it.
        self._first_index = 0
        self._table = np.zeros(0, MENTION_DTYPE)
        self._vectors = np.zeros((0, 0), np.float16)
        # key -> cluster id -> the cluster's latest mention with that key, least recent first
        self._postings: OrderedDict[RetrievalKey, dict[int, _Posting]] = OrderedDict()

    def add_mentions(self, table: Array, vectors: Array) -> None:
        vectors = vectors.astype(np.float16)
        if len(self._table):
            self._first_index += max(len(self._table) - _RECENT_MENTION_COUNT, 0)
            table = np.concatenate([self._table[-_RECENT_MENTION_COUNT:], table])
            vectors = np.concatenate([self._vectors[-_RECENT_MENTION_COUNT:], vectors])
        self._table, self._vectors = table, vectors
        table["number"] = np.arange(self._first_index, self._first_index + len(table))

    def get_recent(self, start: int, end: int) -> tuple[Array, Array]:
        """Return the table and vectors of a range in or shortly before the latest batch."""
        rows = slice(start - self._first_index, end - self._first_index)
        return self._table[rows], self._vectors[rows].astype(np.float32)

    def register_keys(self, mention_index: int, cluster_id: int, keys: list[RetrievalKey]) -> None:
        """Make a mention of the latest batch retrievable by `keys`, evicting the least recent."""
        if not keys:
            return
        row = mention_index - self._first_index
        posting = mention_index, self._table[row : row + 1].tobytes() + self._vectors[row].tobytes()
        for key in keys:
            postings = self._postings[key] = self._postings.pop(key, {})
            postings.pop(cluster_id, None)
            postings[cluster_id] = posting
            if len(postings) > _MAX_CLUSTERS_PER_KEY:
                del postings[next(iter(postings))]
        while len(self._postings) > _MAX_KEYS:
            self._postings.popitem(last=False)

    def find_candidates(
        self, start: int, end: int, keys: list[RetrievalKey]
    ) -> tuple[Array, Array]:
        """Return the table and vectors of the candidates for the mentions from `start` to `end`.

        They are in text order, and end with those mentions themselves.
        """
        oldest = max(start - _RECENT_MENTION_COUNT, 0)
        table, vectors = self.get_recent(oldest, end)
        retrieved = {
            index: data
            for key in (keys if oldest else ())
            for index, data in self._postings.get(key, {}).values()
            if index < oldest
        }
        if not retrieved:
            return table, vectors
        dtype = np.dtype([("row", MENTION_DTYPE), ("vector", np.float16, vectors.shape[1:])])
        older = np.frombuffer(b"".join(retrieved[index] for index in sorted(retrieved)), dtype)
        return np.concatenate([older["row"], table]), np.concatenate([older["vector"], vectors])
