"""Decode a block's mentions, and compute their vectors and features for the later heads."""

from collections import defaultdict
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from antecede.document import Mention
from antecede.resolvers.neural.decoding.block import Block
from antecede.resolvers.neural.decoding.probabilities import sigmoid
from antecede.resolvers.neural.decoding.zeros import ZeroDecoder, get_mention_row
from antecede.resolvers.neural.inputs.features import build_mention_table, compute_trait_features
from antecede.resolvers.neural.inputs.sequence import Array
from antecede.resolvers.neural.inputs.spans import enumerate_spans, find_span_heads

_MIN_SPAN_ODDS = 0.03
SINGLETON_THRESHOLD = 0.5  # the probability above which a mention is kept even as a singleton
_NON_SUBTREE_PENALTY = 1.5  # subtracted from the logit of a span that is not connected in the tree
_MAX_EXTERNAL_ARCS = 2  # a span with more is not scored


class MentionSource(Enum):
    SPAN = auto()
    """Predicted by the network, or given in the input."""
    SPEAKER_LABEL = auto()
    """The name that introduces a turn. It always refers to that speaker."""
    COORDINATION = auto()
    """A coordination added from the tree. It is kept only if a plural anaphor refers to it."""
    ADVERB = auto()
    """A pronominal adverb, such as *damit*, which is a candidate whatever its span's score."""


@dataclass
class MentionBatch:
    """Parallel columns with one row for each mention, in text order."""

    mentions: list[Mention]
    probabilities: list[float]
    sources: list[MentionSource]
    table: Array
    vectors: Array


def decode_mentions(
    block: Block,
    labels: dict[tuple[int, int], str | None],
    zero_decoder: ZeroDecoder,
    adverb_positions: list[int],
) -> MentionBatch:
    """Find non-crossing mentions.

    `labels` maps the extent of each line label to its speaker, or to None for a field name, which
    is never a mention.
    """
    model, indices = block.model, block.sequence.indices
    first, last = enumerate_spans(block.sentence_bounds, model.config.max_span)
    arc_counts = _count_external_arcs(block.heads, model.config.max_span)[first, last - first]
    label_positions = indices.searchsorted(list(labels)).reshape(-1, 2)
    if block.prunes_by_tree:
        is_always_scored = np.zeros(len(indices), bool)
        is_always_scored[label_positions[:, 0]] = True
        kept = (arc_counts <= _MAX_EXTERNAL_ARCS) | is_always_scored[first]
        first, last, arc_counts = first[kept], last[kept], arc_counts[kept]
    (logits,) = model.run("spans", block.vectors, block.convention_ids, first, last)
    label_spans = set()
    for (start, end), speaker in zip(label_positions.tolist(), labels.values(), strict=True):
        logits[(first <= end) & (last >= start)] = -np.inf
        if speaker:
            logits[(first == start) & (last == end)] = np.inf
            label_spans.add((start, end))
    kept = logits > np.log(_MIN_SPAN_ODDS)
    first, last, logits = first[kept], last[kept], logits[kept]
    logits = logits - _NON_SUBTREE_PENALTY * (arc_counts[kept] > 1)
    head = find_span_heads(first, last, block.heads, block.sequence.forms)
    selector = _SpanSelector(model.config.mention_threshold)
    spans = selector.select_spans(
        np.stack([first, last, head], 1), sigmoid(logits), _find_shared_heads(block)
    )
    # The keys are rows of first, last and head position, and zero role.
    entries = {}
    for span, probability in spans.items():
        source = MentionSource.SPEAKER_LABEL if span[:2] in label_spans else MentionSource.SPAN
        entries[*span, 0] = probability, source
    for position in adverb_positions:
        probability = spans.get((position, position, position), model.config.mention_threshold)
        entries[position, position, position, 0] = probability, MentionSource.ADVERB
    for span in selector.select_coordinations(block, list(spans)):
        entries[*span, 0] = 1.0, MentionSource.COORDINATION
    for (position, role), probability in zero_decoder.decode_block(block).items():
        entries[position, position, position, role] = probability, MentionSource.SPAN
    order = sorted(entries, key=lambda row: (row[0], -row[1], -row[3]))
    rows = np.array(order, np.int64).reshape(-1, 4)
    mentions = [
        zero_decoder.create_mention(block.word_indices[head_position], role)
        if role
        else _create_mention(block, first_position, last_position, head_position)
        for first_position, last_position, head_position, role in order
    ]
    probabilities, sources = [entries[row][0] for row in order], [entries[row][1] for row in order]
    return MentionBatch(mentions, probabilities, sources, *_encode_mentions(block, rows))


def _create_mention(block: Block, first: int, last: int, head: int) -> Mention:
    words = tuple(block.word_indices[first : last + 1])
    if words[-1] - words[0] >= len(words):  # it also covers markup or empty nodes
        words = tuple(range(words[0], words[-1] + 1))
    return Mention(block.document, words, block.word_indices[head])


def _find_shared_heads(block: Block) -> set[int]:
    """Find the words that head both a phrase and a coordination, apposition or clause."""
    pairs = zip(block.words, block.heads.tolist(), strict=True)
    return {head for word, head in pairs if word.deprel in ("conj", "appos", "cop", "nsubj")}


def _count_external_arcs(heads: Array, max_span: int) -> Array:
    """Return the number of words whose head is outside each span, as [first word, length - 1]."""
    first, offsets = np.arange(len(heads))[:, None], np.arange(min(max_span, len(heads)))
    positions = first + offsets
    parents = heads.take(positions, mode="clip")
    # An arc is internal to all spans from `first` that are long enough to contain both its ends.
    min_offsets = np.maximum(parents - first, offsets)
    fits = (parents >= first) & (parents != positions) & (min_offsets < len(offsets))
    cells = (first * len(offsets) + min_offsets)[fits]
    internal_counts = np.bincount(cells, minlength=fits.size).reshape(fits.shape).cumsum(1)
    counts: Array = offsets + 1 - internal_counts
    return counts


_Span = tuple[int, int, int]  # the positions of the first, last and head word


class _SpanSelector:
    """Selects spans greedily, so that no two cross or coincide."""

    def __init__(self, threshold: float) -> None:
        self._threshold = threshold
        self._covering_spans: dict[int, list[tuple[int, int]]] = defaultdict(list)

    def _try_add(self, first: int, last: int) -> bool:
        overlapping = self._covering_spans[first] + self._covering_spans[last]
        if (first, last) in overlapping or any(
            a < first <= b < last or first < a <= last < b for a, b in overlapping
        ):
            return False
        for position in range(first, last + 1):
            self._covering_spans[position].append((first, last))
        return True

    def select_spans(
        self, spans: Array, probabilities: Array, shared_heads: set[int]
    ) -> dict[_Span, float]:
        """Give each head's best span the summed probability of all the spans with that head.

        Only `shared_heads` may have further spans, which must be probable by themselves.
        """
        head_totals = np.bincount(spans[:, 2], probabilities).tolist()
        order = np.argsort(-probabilities, kind="stable")
        selected = {}
        for (first, last, head), probability in zip(
            spans[order].tolist(), probabilities[order].tolist(), strict=True
        ):
            may_share = probability > SINGLETON_THRESHOLD and head in shared_heads
            total = head_totals[head] or (probability if may_share else 0)
            if total > self._threshold and self._try_add(first, last):
                selected[first, last, head] = total
                head_totals[head] = 0
        return selected

    def select_coordinations(self, block: Block, spans: list[_Span]) -> list[_Span]:
        """Add spans such as "Ana and Omar", which corpora annotate only as antecedents."""
        extents = {head: (first, last) for first, last, head in spans}
        last_conjuncts = {
            int(block.heads[head]): extents[head]
            for head in sorted(extents)
            if block.words[head].deprel == "conj"
        }
        return [
            (extents[head][0], last, head)
            for head, (first, last) in last_conjuncts.items()
            if head in extents
            and extents[head][1] < first
            and self._try_add(extents[head][0], last)
        ]


def encode_gold_mentions(block: Block, mentions: list[Mention]) -> MentionBatch:
    """Encode the input's mentions. An empty node that is not a zero uses the next word's vector."""
    indices = block.sequence.indices
    rows = np.array([get_mention_row(mention) for mention in mentions], np.int64).reshape(-1, 4)
    rows[:, :3] = indices.searchsorted(rows[:, :3]).clip(max=len(indices) - 1)
    headless = [row for row, m in enumerate(mentions) if not m.head_stated and m.form != "zero"]
    first, last = rows[headless, :2].T
    rows[headless, 2] = find_span_heads(first, last, block.heads, block.sequence.forms)
    for mention, head in zip(mentions, indices[rows[:, 2]].tolist(), strict=True):
        if not mention.head_stated and mention.form != "zero" and head in mention.words:
            mention.head, mention.head_stated = head, True
    rows[:, 3] *= "zeros" in block.model.config.layers
    probabilities, sources = [1.0] * len(mentions), [MentionSource.SPAN] * len(mentions)
    return MentionBatch(mentions, probabilities, sources, *_encode_mentions(block, rows))


def _encode_mentions(block: Block, rows: Array) -> tuple[Array, Array]:
    """Return the feature table and vectors for `rows` of first, last, head and zero role."""
    first, last, head, zero_roles = rows.T
    table = build_mention_table(
        block.sequence,
        block.quotation_ids,
        block.sentence_bounds,
        block.heads,
        (first, last, head),
        zero_roles,
    )
    if not len(rows):
        return table, np.empty(0)
    inputs = block.convention_ids, np.ascontiguousarray(rows[:, :3]), compute_trait_features(table)
    return table, block.model.run("mentions", block.vectors, *inputs)[0]
