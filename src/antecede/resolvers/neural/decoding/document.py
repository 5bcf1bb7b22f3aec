"""Decode one document: collect its encoded windows into blocks, and run each head's decoder."""

from bisect import bisect_left
from collections.abc import Iterator

import numpy as np

from antecede.document import Document
from antecede.document.editing import remove_unlikely_links
from antecede.languages import Language
from antecede.resolvers.assembly import Predictions, assemble, remove_singletons
from antecede.resolvers.empty_nodes import place_zeros
from antecede.resolvers.inputs import Prepared
from antecede.resolvers.neural.decoding.antecedent_index import AntecedentIndex
from antecede.resolvers.neural.decoding.associations import MentionLinkDecoder
from antecede.resolvers.neural.decoding.attributes import decode_attributes
from antecede.resolvers.neural.decoding.block import Block
from antecede.resolvers.neural.decoding.calibration import calibrate_document, invert_calibration
from antecede.resolvers.neural.decoding.clustering import Clusterer
from antecede.resolvers.neural.decoding.identity import IdentityDecoder
from antecede.resolvers.neural.decoding.marks import MarkDecoder
from antecede.resolvers.neural.decoding.mentions import decode_mentions, encode_gold_mentions
from antecede.resolvers.neural.decoding.pointers import WordLinkDecoder
from antecede.resolvers.neural.decoding.semantic_type import decode_semantic_types
from antecede.resolvers.neural.decoding.sentences import (
    FORCED_LOGIT,
    compute_start_priors,
    decode_sentence_bounds,
    split_turns,
)
from antecede.resolvers.neural.decoding.tags import decode_tags
from antecede.resolvers.neural.decoding.tree import complete_trees, decode_dependencies
from antecede.resolvers.neural.decoding.zeros import ZeroDecoder
from antecede.resolvers.neural.inputs.sequence import (
    Array,
    build_word_sequence,
    compute_quotation_ids,
)
from antecede.resolvers.neural.inputs.windows import guess_sentence_starts
from antecede.resolvers.neural.model import Model
from antecede.resolvers.options import Options
from antecede.resolvers.refinement import refine_document
from antecede.schemes.conventions import apply_scheme

_MIN_BLOCK_WORDS = 600
_POSITION_FIELDS = "first", "last", "head", "parent", "grandparent"
_KINDS_WITHOUT_ENTITIES = {"sense", "ellipsis", "connective"}


class DocumentDecoder:
    """Pass the encoding of each of `windows` to `add_window`, then call `build_document`."""

    def __init__(
        self, prepared: Prepared, model: Model, language: Language, options: Options
    ) -> None:
        self.prepared, self.model, self.language, self.options = prepared, model, language, options
        document = self.document = prepared.document
        self.sequence = build_word_sequence(
            document, language, prepared.decoration, prepared.addressees
        )
        self.decoded_word_count = 0
        self._start_priors = compute_start_priors(prepared, self.sequence)
        # Window boundaries ignore line breaks, so that rewrapping a text does not change them.
        is_forced = np.abs(self._start_priors) == FORCED_LOGIT
        self._guessed_starts = np.where(
            is_forced, self._start_priors > 0, guess_sentence_starts(self.sequence)
        )
        self.windows = model.windower(
            self.sequence, self._guessed_starts, unterminated_words=prepared.unterminated_words
        )
        self._quotation_ids = compute_quotation_ids(self.sequence)
        self._is_unparsed = bytes(word.head is None and not word.empty for word in document.words)
        self._label_extents = list(prepared.labels)
        self._pending_vectors: list[Array] = []
        self._sentence_starts: list[int] = []  # indices into `document.words`
        self._threshold = options.get_threshold(model.config.threshold)
        threshold = invert_calibration(self._threshold, model.config.calibration.get("identity"))
        self._clusterer = Clusterer(language, self._map_speaker_ids(), threshold)
        index = AntecedentIndex()
        self._identity_decoder = IdentityDecoder(model, self._clusterer, index)
        self._mention_link_decoder = MentionLinkDecoder(
            model, options.kinds, self._clusterer, index
        )
        self._mark_decoder = MarkDecoder(model, language)
        self._word_link_decoder = WordLinkDecoder(model, options.kinds)
        predict_zeros = "zeros" in model.config.layers and language.drops_subjects
        self._zero_decoder = ZeroDecoder(document, predict_zeros, options.keep_zeros)
        convention = options.scheme and options.scheme.conventions.learned
        conventions = model.config.conventions
        self._convention_id = conventions.index(convention) if convention in conventions else 0

    def _map_speaker_ids(self) -> dict[str, int]:
        sentences, indices = self.document.sentences, self.sequence.indices
        return {
            sentence.speaker.lower(): int(self.sequence.speakers[position])
            for sentence, position in zip(
                sentences, indices.searchsorted([s.start for s in sentences]), strict=True
            )
            if sentence.speaker and position < len(indices) and indices[position] < sentence.end
        }

    def add_window(self, vectors: Array) -> None:
        """Add the next window's word vectors, and decode a block if enough words are pending."""
        for _ in self.add_window_in_stages(vectors):
            pass

    def add_window_in_stages(self, vectors: Array) -> Iterator[None]:
        """Do the work of `add_window`, pausing after each head so that documents can interleave."""
        self._pending_vectors.append(vectors)
        pending_count = sum(map(len, self._pending_vectors))
        is_last = self.decoded_word_count + pending_count == len(self.sequence)
        if not is_last and pending_count < _MIN_BLOCK_WORDS:
            return
        vectors = np.concatenate(self._pending_vectors)
        extent = slice(self.decoded_word_count, self.decoded_word_count + pending_count)
        if "sentences" in self.model.config.layers:
            (logits,) = self.model.run("starts", vectors)
        else:
            logits = np.where(self._guessed_starts[extent], 1.0, -1.0)
        bounds = decode_sentence_bounds(logits + self._start_priors[extent])
        bounds = bounds if is_last else bounds[:-1]  # the last sentence may be incomplete
        self._pending_vectors = [vectors[bounds[-1] :]]
        yield
        yield from self._decode_block(vectors[: bounds[-1]], bounds, is_last)

    def _decode_block(self, vectors: Array, bounds: Array, is_last: bool) -> Iterator[None]:
        options = self.options
        extent = slice(self.decoded_word_count, self.decoded_word_count + len(vectors))
        block = Block(
            self.model,
            self.document,
            self.sequence[extent],
            vectors,
            bounds,
            self._quotation_ids[extent],
            self._convention_id,
        )
        decode_tags(block)
        yield
        decode_dependencies(block)
        yield
        adverb_positions: list[int] = []
        if not options.parse_only:
            marks, adverb_positions = self._mark_decoder.decode_block(block)
            self._word_link_decoder.decode_block(block, marks)
            yield
        needs_entities = not (options.parse_only or options.kinds <= _KINDS_WITHOUT_ENTITIES)
        if options.gold_mentions or needs_entities:
            yield from self._decode_entities(block, is_last, adverb_positions)
        self._sentence_starts += block.sequence.indices[bounds[:-1]].tolist()
        self.decoded_word_count += len(vectors)

    def _decode_entities(
        self, block: Block, is_last: bool, adverb_positions: list[int]
    ) -> Iterator[None]:
        indices = block.sequence.indices
        end = len(self.document.words) if is_last else int(indices[-1]) + 1
        if self.options.gold_mentions:
            mentions = self.prepared.given
            stop = bisect_left(mentions, end, key=lambda mention: mention.words[0])
            batch = encode_gold_mentions(block, mentions[len(self._clusterer.mentions) : stop])
        else:
            start, stop = (bisect_left(self._label_extents, (i,)) for i in (indices[0], end))
            labels = {key: self.prepared.labels[key] for key in self._label_extents[start:stop]}
            batch = decode_mentions(block, labels, self._zero_decoder, adverb_positions)
        yield
        decode_semantic_types(self.model, batch)
        decode_attributes(self.model, batch)
        yield
        for name in _POSITION_FIELDS:
            batch.table[name] += self.decoded_word_count
        batch.table["sentence"] += len(self._sentence_starts)
        self._identity_decoder.decode_batch(batch)
        yield
        self._mention_link_decoder.decode_latest(len(batch.mentions))

    def build_document(self) -> Document:
        document, prepared, config = self.document, self.prepared, self.model.config
        if not prepared.has_sentences:
            document.sentences = split_turns(prepared, self._sentence_starts)
        if "tree" in config.layers:
            complete_trees(document, prepared.decoration, self._is_unparsed)
        predictions = Predictions(
            self._clusterer.build_entities(),
            self._clusterer.list_unlinked_coordinations()
            if "non-referring" in config.layers
            else [],
            self._mark_decoder.uses,
            self._mention_link_decoder.links,
            self._word_link_decoder.pointers,
        )
        # Releasing these before assembly lowers the peak memory.
        del self._clusterer, self._identity_decoder, self._mention_link_decoder
        del self.sequence, self._start_priors, self._guessed_starts, self._quotation_ids
        assemble(document, predictions, self.language, self.options)
        calibrate_document(document, config.calibration)
        refine_document(
            document, self.language, self.options, self._threshold, self.model.group_weights
        )
        remove_unlikely_links(document, self.options.link_threshold)
        if not self.options.singletons:
            remove_singletons(document)
        if self._zero_decoder.roles:
            place_zeros(document, self._zero_decoder.roles)
        if scheme := self.options.scheme:
            apply_scheme(document, scheme, self.options.singletons)
        return document
