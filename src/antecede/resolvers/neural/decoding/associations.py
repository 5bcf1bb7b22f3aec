"""Decode bridging, near-identity and split links from first mentions to earlier entities."""

from collections import defaultdict

import numpy as np

from antecede.document import Link, LinkKind, Mention
from antecede.resolvers.links import add_second_reading
from antecede.resolvers.neural.config import ASSOCIATED
from antecede.resolvers.neural.decoding.antecedent_index import AntecedentIndex
from antecede.resolvers.neural.decoding.clustering import Clusterer
from antecede.resolvers.neural.decoding.probabilities import sigmoid, softmax_with_null
from antecede.resolvers.neural.inputs.features import compute_fine_features
from antecede.resolvers.neural.inputs.sequence import Array
from antecede.resolvers.neural.model import Model

CANDIDATE_COUNT = 64  # the preceding mentions that are scored for each anaphor
MIN_ANAPHOR_LOGIT = -3.0  # the anaphoricity logit below which no candidate is scored
LINK_THRESHOLDS = {"bridging": 0.24, "near-identity": 0.3, "split": 0.25}
_LABEL_THRESHOLD = 0.4  # for a bridging relation other than the best
_EXTRA_ANTECEDENT_RATIO = 0.8  # of the second split antecedent's probability, for a third or later
_MAX_RANKED_CANDIDATES = 16


def list_candidate_mentions(rows: Array) -> tuple[Array, Array]:
    """Return the rows that precede each of `rows` as [anaphors, candidates], and a mask."""
    candidates = rows[:, None] - np.arange(1, CANDIDATE_COUNT + 1)
    return candidates.clip(min=0), candidates >= 0


class MentionLinkDecoder:
    def __init__(
        self, model: Model, kinds: frozenset[str], clusterer: Clusterer, index: AntecedentIndex
    ) -> None:
        self.links: list[Link] = []
        self._model, self._clusterer, self._index = model, clusterer, index
        self._kinds = [kind for kind in ASSOCIATED if kind in kinds and kind in model.config.layers]

    def decode_latest(self, count: int) -> None:
        """Decode the links of the last `count` mentions, which must be clustered already."""
        if not count or not self._kinds:
            return
        mentions, run_graph = self._clusterer.mentions, self._model.run
        indices = np.arange(max(len(mentions) - count - CANDIDATE_COUNT, 0), len(mentions))
        table, vectors = self._index.get_recent(int(indices[0]), len(mentions))
        is_accepted = np.array([self._clusterer.is_accepted(index) for index in indices.tolist()])
        types = np.array([mentions[index].attributes.get("type", "") for index in indices.tolist()])
        is_first = np.array([mention.antecedent is None for mention in mentions[-count:]])
        first_rows = np.flatnonzero(is_first & is_accepted[-count:]) + len(indices) - count
        first_rows = first_rows[first_rows > 0]  # the document's first mention has no candidates
        for kind in self._kinds if len(first_rows) else ():
            prefix = kind.replace("-", "_")
            (anaphor_logits,) = run_graph(f"{prefix}_anaphors", vectors[first_rows])
            kept = anaphor_logits > MIN_ANAPHOR_LOGIT
            if not kept.any():
                continue
            rows = first_rows[kept]
            candidates, mask = (x[:, : rows[-1]] for x in list_candidate_mentions(rows))
            features = compute_fine_features(table.take(rows), table.take(candidates))
            (logits,) = run_graph(
                f"{prefix}_antecedents", vectors[rows], vectors, candidates, features
            )
            mask &= is_accepted[candidates]
            if kind == "split":  # a group has the semantic type of its members
                mask &= types[candidates] == types[rows, None]
            probabilities = softmax_with_null(logits + anaphor_logits[kept, None], mask)[:, :-1]
            for row in np.flatnonzero(probabilities.sum(1) > LINK_THRESHOLDS[kind]):
                ranked = self._rank_clusters(indices[candidates[row]], probabilities[row])
                self._add_link(kind, int(indices[rows[row]]), ranked)

    def _rank_clusters(self, candidates: Array, probabilities: Array) -> list[tuple[float, int]]:
        """Return each cluster's summed probability and best mention index, best first."""
        totals: dict[int, float] = defaultdict(float)
        best_mentions: dict[int, int] = {}
        count = min(np.count_nonzero(probabilities), _MAX_RANKED_CANDIDATES)
        for column in np.argsort(-probabilities)[:count].tolist():
            cluster_id = self._clusterer.cluster_ids[candidates[column]]
            totals[cluster_id] += float(probabilities[column])
            best_mentions.setdefault(cluster_id, int(candidates[column]))
        return sorted(((totals[i], best_mentions[i]) for i in best_mentions), reverse=True)

    def _add_link(
        self, kind: LinkKind, anaphor_index: int, ranked: list[tuple[float, int]]
    ) -> None:
        mentions = self._clusterer.mentions
        anaphor = mentions[anaphor_index]
        candidates = [(probability, mentions[index]) for probability, index in ranked]
        if kind != "split":
            probability, index = ranked[0]
            relations = self._decode_relations(anaphor_index, index) if kind == "bridging" else []
            link = Link(kind, anaphor, [mentions[index]], relations, round(probability, 3))
            self.links.append(link)
            add_second_reading(anaphor, candidates)
            return
        members = _select_split_antecedents(candidates)
        total = sum(probability for probability, _ in members)
        if len(members) > 1 and total >= LINK_THRESHOLDS[kind]:
            antecedents = sorted((mention for _, mention in members), key=lambda m: m.words)
            self.links.append(Link(kind, anaphor, antecedents, [], round(total, 3)))

    def _decode_relations(self, anaphor_index: int, antecedent_index: int) -> list[str]:
        vectors = [self._index.get_recent(i, i + 1)[1] for i in (anaphor_index, antecedent_index)]
        probabilities = sigmoid(self._model.run("bridging_labels", *vectors)[0][0])
        labels = self._model.config.labels["bridging"]
        label_ids = np.argsort(-probabilities)[: max(1, (probabilities > _LABEL_THRESHOLD).sum())]
        return [labels[label_id] for label_id in label_ids if labels[label_id] != "_"]


def _select_split_antecedents(
    candidates: list[tuple[float, Mention]],
) -> list[tuple[float, Mention]]:
    """Select the best two non-overlapping `candidates`, and any that are nearly as probable."""
    selected: list[tuple[float, Mention]] = []
    for probability, mention in candidates:
        if len(selected) > 1 and probability < _EXTRA_ANTECEDENT_RATIO * selected[1][0]:
            break
        if all(set(mention.words).isdisjoint(other.words) for _, other in selected):
            selected.append((probability, mention))
    return selected
