"""Decode the dependency trees that the input lacks."""

import numpy as np

from antecede.document import ROOT, Document
from antecede.resolvers.neural.decoding.block import Block
from antecede.resolvers.neural.decoding.spanning_tree import MASKED_SCORE, find_best_tree
from antecede.resolvers.neural.inputs.depths import compute_depths
from antecede.resolvers.neural.inputs.sequence import Array


def build_sentence_grid(bounds: Array) -> tuple[Array, Array]:
    """Return word positions padded to [sentences, maximum length], and the padding mask."""
    grid = bounds[:-1, None] + np.arange(np.diff(bounds).max())
    mask = grid < bounds[1:, None]
    return np.where(mask, grid, 0), mask


def decode_trees(scores: Array, bounds: Array) -> Array:
    """Return each word's head from [sentences, dependents, heads], with roots on the diagonal."""
    grid, mask = build_sentence_grid(bounds)
    best = np.where(mask[:, None, :], scores, MASKED_SCORE).argmax(2)
    heads: Array = np.take_along_axis(grid, best, 1)[mask]
    root_counts = np.add.reduceat(heads == np.arange(len(heads)), bounds[:-1])
    is_connected = np.logical_and.reduceat(compute_depths(heads)[1], bounds[:-1])
    for sentence in np.flatnonzero((root_counts != 1) | ~is_connected):
        start, end = bounds[sentence : sentence + 2]
        heads[start:end] = start + find_best_tree(scores[sentence, : end - start, : end - start])
    return heads


def decode_dependencies(block: Block) -> None:
    """Set `block.heads`, and the head and relation of each word that has none."""
    indices, bounds = block.sequence.indices, block.sentence_bounds
    positions = np.arange(len(indices))
    input_heads = np.array([ROOT - 1 if word.head is None else word.head for word in block.words])
    is_parsed = np.logical_and.reduceat(input_heads >= ROOT, bounds[:-1]).repeat(np.diff(bounds))
    heads = indices.searchsorted(input_heads).clip(max=len(indices) - 1)
    block.heads = np.where(indices[heads] == input_heads, heads, positions)
    if is_parsed.all():
        return
    (scores,) = block.model.run("arcs", block.vectors, build_sentence_grid(bounds)[0])
    block.heads[~is_parsed] = decode_trees(scores, bounds)[~is_parsed]
    if "tree" not in block.model.config.layers:
        return
    labels = block.model.config.labels["deprel"]
    (logits,) = block.model.run("relations", block.vectors, block.heads)
    is_root = block.heads == positions
    if "root" in labels:
        logits[:, labels.index("root")] = np.where(is_root, np.inf, -np.inf)
    rows = zip(block.words, block.heads.tolist(), logits.argmax(1).tolist(), strict=True)
    for position, (word, head, best) in enumerate(rows):
        if word.head is None:
            word.head = ROOT if head == position else block.word_indices[head]
            word.deprel = labels[best]


def complete_trees(document: Document, decoration: set[int], is_predicted: bytes) -> None:
    """Give the predicted words of each sentence one root, and attach markup and emoji to it."""
    words = document.words
    for index in decoration:
        word = words[index]
        word.lemma, word.upos = word.form, "PUNCT" if word.form.isascii() else "SYM"
    for sentence in document.sentences:
        roots = [
            index
            for index in range(sentence.start, sentence.end)
            if words[index].head in (ROOT, None) and is_predicted[index]
        ]
        roots.sort(key=decoration.__contains__)
        for index in roots:
            word = words[index]
            label = {"PUNCT": "punct", "SYM": "discourse"}.get(word.upos or "", "parataxis")
            word.head, word.deprel = (ROOT, "root") if index == roots[0] else (roots[0], label)
