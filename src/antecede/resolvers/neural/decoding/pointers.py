"""Decode the head word of the antecedent of each marked anaphor and connective."""

import numpy as np

from antecede.resolvers.links import Pointer
from antecede.resolvers.neural.config import POINTED, ROLES
from antecede.resolvers.neural.decoding.block import Block
from antecede.resolvers.neural.decoding.probabilities import softmax_with_null
from antecede.resolvers.neural.inputs.sequence import Array
from antecede.resolvers.neural.inputs.word_features import (
    LEFT_CANDIDATE_COUNT,
    POSITION_FIELDS,
    WORD_DTYPE,
    build_word_table,
    compute_word_pair_features,
    list_candidate_words,
)
from antecede.resolvers.neural.model import Model

_MIN_CONFIDENCE = 0.12  # of a link other than a connective's
_TOP_CANDIDATE_COUNT = 3


class WordLinkDecoder:
    """Decodes a document's blocks in order, keeping the end of each as context for the next."""

    def __init__(self, model: Model, kinds: frozenset[str]) -> None:
        self.pointers: list[Pointer] = []
        self._model = model
        self._kinds = [kind for kind in POINTED if kind in kinds and kind in model.config.layers]
        self._context_table = np.zeros(0, WORD_DTYPE)
        self._context_vectors: list[Array] = []

    def decode_block(self, block: Block, marks: dict[str, Array]) -> None:
        """`marks` has each word's probability of each mark, or 0 if the word is unmarked."""
        if not self._kinds:
            return
        context_length = len(self._context_table)
        table, vectors = self._prepend_context(block)
        anaphors = [(kind, i) for kind in self._kinds for i in np.flatnonzero(marks[kind]).tolist()]
        queries = anaphors + [("host", i) for kind, i in anaphors if kind == "connective"]
        if not queries:
            return
        positions = np.array([position for _, position in queries])
        rows = positions + context_length
        candidates, mask = list_candidate_words(rows, len(table))
        if block.prunes_by_tree:
            mask &= _select_phrase_heads(table, [role for role, _ in queries], candidates)
        # Moving each row's unmasked candidates to its front lets the remaining columns be dropped.
        columns = np.argsort(~mask, 1, kind="stable")[:, : max(mask.sum(1).max(), 1)]
        query_rows = np.arange(len(rows))[:, None]
        candidates, mask = candidates[query_rows, columns], mask[query_rows, columns]
        logits, sense_logits = self._model.run(
            "pointers",
            vectors,
            np.stack([rows, block.heads[positions] + context_length], 1),
            np.array([ROLES.index(role) for role, _ in queries]),
            candidates,
            compute_word_pair_features(table.take(rows), table.take(candidates)),
        )
        probabilities = softmax_with_null(logits, mask)[:, :-1]
        best = np.argsort(-probabilities, 1)[:, :_TOP_CANDIDATE_COUNT]
        best_probabilities = probabilities[query_rows, best].tolist()
        best_indices = table["index"][candidates[query_rows, best]].tolist()
        ranked = {
            query: [
                (probability, index) for probability, index in zip(*row, strict=True) if probability
            ]
            for query, *row in zip(queries, best_probabilities, best_indices, strict=True)
        }
        indices, senses = block.sequence.indices, self._model.config.labels["connective"]
        for (kind, position), sense_id in zip(anaphors, sense_logits.argmax(1), strict=False):
            probability, antecedents = float(marks[kind][position]), ranked[kind, position]
            pointer = Pointer(kind, [int(indices[position])], probability, antecedents)
            if kind == "connective":
                pointer.words += indices[_find_continuation(block, marks, position)].tolist()
                pointer.hosts = ranked["host", position]
                pointer.relations = [] if senses[sense_id] == "_" else [senses[sense_id]]
            elif antecedents and probability * antecedents[0][0] < _MIN_CONFIDENCE:
                continue
            self.pointers.append(pointer)

    def _prepend_context(self, block: Block) -> tuple[Array, Array]:
        """Return the feature table and vectors of the context and `block`, and move the context."""
        table = build_word_table(block.sequence, block.sentence_bounds, block.heads)
        if len(self._context_table):
            previous_word = self._context_table[-1]
            for name in POSITION_FIELDS:
                table[name] += previous_word["position"] + 1
            table["sentence"] += previous_word["sentence"] + 1
        table = np.concatenate([self._context_table, table])
        vectors = np.concatenate([*self._context_vectors, block.vectors])
        self._context_table = table[-LEFT_CANDIDATE_COUNT:]
        self._context_vectors = [vectors[-LEFT_CANDIDATE_COUNT:]]
        return table, vectors


def _select_phrase_heads(table: Array, roles: list[str], candidates: Array) -> Array:
    """Mark the `candidates` that are a root or have dependents, or can be a sense's bare noun."""
    is_head = np.zeros(len(table), bool)
    parent_rows = table["parent"] - table["position"][0]
    is_head[parent_rows[parent_rows >= 0]] = True
    is_sense = np.array([role == "sense" for role in roles])[:, None]
    mask: Array = is_head[candidates] | (is_sense & (table["content"][candidates] > 0))
    return mask


def _find_continuation(block: Block, marks: dict[str, Array], first: int) -> list[int]:
    """Find the later words of a connective such as "as soon as" or "if ... then"."""
    bounds, positions = block.sentence_bounds, []
    for position in range(first + 1, bounds[bounds.searchsorted(first, "right")]):
        if marks["connective"][position]:
            break
        if marks["connective rest"][position]:
            positions.append(position)
    return positions
