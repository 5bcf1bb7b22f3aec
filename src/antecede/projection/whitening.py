"""A shared, whitened vector space for the words of a text and its translation."""

import numpy as np

from antecede.projection.encoded_document import EncodedDocument
from antecede.projection.sentence_alignment import Bead, SentenceVectors
from antecede.resolvers.neural.inputs.sequence import Array

SOURCE, TARGET = 0, 1
_SAMPLE_SIZE = 3000  # words of each document for the covariance estimate
_SHRINKAGE_WORDS = 2.0  # in a short text, a direction spanned by so few words is not scaled down


def _normalize_rows(vectors: Array) -> Array:
    normalized: Array = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-6)
    return normalized


class WhitenedSpace:
    """Centres each document, which removes its language's offset, then whitens both together.

    Without whitening, a few directions for grammar and topic make all long sentences similar.
    """

    def __init__(self, source: EncodedDocument, target: EncodedDocument) -> None:
        self._documents = source, target
        self._means = [
            encoded.vectors.sum(0, np.float32) / np.float32(max(encoded.has_vector.sum(), 1))
            for encoded in self._documents
        ]
        strides = [len(encoded.vectors) // _SAMPLE_SIZE + 1 for encoded in self._documents]
        sample = np.concatenate(
            [self._center_vectors(side, slice(0, None, strides[side])) for side in (SOURCE, TARGET)]
        )
        size, width = sample.shape
        ridge = np.float32(1 / width + _SHRINKAGE_WORDS / size) * np.eye(width, dtype=np.float32)
        self._transform = np.linalg.inv(np.linalg.cholesky(sample.T @ sample / size + ridge)).T

    def _center_vectors(self, side: int, words: slice) -> Array:
        encoded = self._documents[side]
        centered = encoded.vectors[words].astype(np.float32) - self._means[side]
        return _normalize_rows(centered * encoded.has_vector[words][:, None])

    def _whiten_vectors(self, side: int, words: range) -> Array:
        centered = self._center_vectors(side, slice(words.start, words.stop))
        return _normalize_rows(centered @ self._transform)

    def compute_cosines(self, bead: Bead) -> Array:
        """Return [source words, target words]."""
        source_vectors = self._whiten_vectors(SOURCE, bead[SOURCE])
        cosines: Array = source_vectors @ self._whiten_vectors(TARGET, bead[TARGET]).T
        return cosines

    def build_sentence_vectors(self, side: int) -> SentenceVectors:
        encoded = self._documents[side]
        sums = [self._whiten_vectors(side, segment).sum(0) for segment in encoded.iter_segments()]
        counts = np.add.reduceat(encoded.has_vector.astype(int), encoded.segment_boundaries[:-1])
        return SentenceVectors(np.array(sums), counts)
