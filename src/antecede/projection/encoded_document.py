"""A document with its parse and word vectors, both from one pass of the encoder."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from antecede.document import Document
from antecede.document.tree import Tree
from antecede.languages import Language
from antecede.resolvers.inputs import prepare
from antecede.resolvers.neural.decoding.document import DocumentDecoder
from antecede.resolvers.neural.inputs.sequence import Array, build_word_sequence
from antecede.resolvers.neural.inputs.windows import guess_sentence_starts
from antecede.resolvers.neural.model import Model
from antecede.resolvers.neural.parallel import ordered_map
from antecede.resolvers.options import Options

_MAX_SEGMENT_WORDS = 120


@dataclass
class EncodedDocument:
    document: Document
    """Tagged and parsed. If the input was tokenised, its word indices are unchanged."""
    language: Language
    vectors: Array
    """[words, hidden_size], float16; the rows of empty nodes and markup are zero."""
    zeros: set[tuple[int, int]] = field(default_factory=set)
    """The governor and role of each zero that the model predicts."""

    def __post_init__(self) -> None:
        self.tree = Tree(self.document.words)
        self.has_vector: Array = np.asarray(self.vectors.any(1))
        self.segment_boundaries = self._find_segment_boundaries()
        """The first word index of each segment (a sentence or part of one), then the word count."""

    def _find_segment_boundaries(self) -> list[int]:
        """Split at full stops too, because some formats store a paragraph as one sentence."""
        sequence = build_word_sequence(self.document, self.language)
        guessed = sequence.indices[guess_sentence_starts(sequence)].tolist()
        word_count = len(self.vectors)
        boundaries = sorted({0, *(s.start for s in self.document.sentences), *guessed, word_count})
        starts = (i for a, b in pairwise(boundaries) for i in range(a, b, _MAX_SEGMENT_WORDS))
        return [*starts, word_count]

    def iter_segments(self) -> Iterator[range]:
        return (range(start, end) for start, end in pairwise(self.segment_boundaries))


def encode_document(
    document: Document,
    model: Model,
    language: Language,
    options: Options,
    find_mentions: bool,
    on_progress: Callable[[float], None] | None = None,
) -> EncodedDocument:
    # `keep_zeros` adds no empty nodes, so word indices are stable. "ellipsis" requests the parse
    # without mention detection.
    kinds = frozenset({"identity", "non-referring"} if find_mentions else {"ellipsis"})
    options = replace(options, kinds=kinds, keep_zeros=True)
    decoder = DocumentDecoder(prepare(document, None, language), model, language, options)
    indices, word_count = decoder.sequence.indices, len(decoder.document.words)
    find_zeros = find_mentions and language.drops_subjects and "zeros" in model.config.layers
    vectors, zeros, offset = np.zeros((word_count, 1), np.float16), set(), 0
    windows = ordered_map(lambda w: model.encode_windows([w])[0], decoder.windows, options.threads)
    for hidden_states in windows:
        if not offset:
            vectors = np.zeros((word_count, hidden_states.shape[1]), np.float16)
        window_indices = indices[offset : offset + len(hidden_states)]
        offset += len(hidden_states)
        vectors[window_indices] = hidden_states
        if find_zeros:
            positives = np.argwhere(model.run("zeros", hidden_states)[0] > 0).tolist()
            zeros |= {(int(window_indices[row]), column + 1) for row, column in positives}
        decoder.add_window(hidden_states)
        if on_progress:
            on_progress(offset / len(indices))
    return EncodedDocument(decoder.build_document(), language, vectors, zeros)
