"""Cluster mentions from left to right by their antecedent probabilities."""

from collections import defaultdict

from antecede.document import Entity, Mention
from antecede.languages import Language
from antecede.resolvers.links import add_second_reading
from antecede.resolvers.neural.decoding import singular_they
from antecede.resolvers.neural.decoding.antecedent_index import RetrievalKey
from antecede.resolvers.neural.decoding.constraints import (
    Cluster,
    MentionFeatures,
    extract_mention_features,
)
from antecede.resolvers.neural.decoding.mentions import (
    SINGLETON_THRESHOLD,
    MentionBatch,
    MentionSource,
)
from antecede.resolvers.neural.decoding.name_prior import NamePrior

# The lower bound of the normalizer. If nearly all the probability is on incompatible clusters,
# the proportions of the remainder are unreliable.
_MIN_COMPATIBLE_MASS = 0.2
_MIN_SINGULAR_THEY_NULL_PROBABILITY = 0.7
# The network is overconfident about pronominal adverbs, which mostly refer to clauses.
_MIN_ADVERB_CONFIDENCE = 0.75


class Clusterer:
    def __init__(self, language: Language, speaker_ids: dict[str, int], threshold: float) -> None:
        self.mentions: list[Mention] = []
        self.cluster_ids: list[int] = []  # by mention index
        self._language, self._speaker_ids, self._threshold = language, speaker_ids, threshold
        self._features: list[MentionFeatures] = []
        self._clusters: list[Cluster] = []
        self._speaker_clusters: dict[int, int] = {}  # speaker id -> cluster id
        self._name_prior = NamePrior()

    def add_mentions(self, batch: MentionBatch) -> None:
        """Append mentions, each of which must then be passed to `assign_cluster` in order."""
        self._features += extract_mention_features(batch, self._language, self._speaker_ids)
        self.mentions += batch.mentions

    def get_retrieval_keys(self, mention_index: int) -> list[RetrievalKey]:
        """Return the keys under which a mention is indexed, and with which it queries the index."""
        features = self._features[mention_index]
        if features.is_name:
            return [(features.text_hash,), *((0, stem) for stem in features.stem_hashes)]
        if features.kind in ("i", "we"):
            return [(features.head_hash, features.speaker_id, 0)]
        return [] if features.kind else [(features.text_hash,), (features.head_hash,)]

    def is_retrievable(self, mention_index: int) -> bool:
        """Return whether to index the mention. A singleton with one content word is not indexed."""
        features = self._features[mention_index]
        return features.is_name or len(features.stem_hashes) > 1 or self._is_linked(mention_index)

    def release_hashes(self, mention_index: int) -> None:
        """Free the features that only assigning and indexing the mention need."""
        features = self._features[mention_index]
        features.text_hash, features.head_hash, features.stem_hashes = 0, 0, ()

    def is_accepted(self, mention_index: int) -> bool:
        """Return whether the mention is probable by itself, or linked to another."""
        features = self._features[mention_index]
        is_probable = features.probability > SINGLETON_THRESHOLD and not features.is_coordination
        return is_probable or self._is_linked(mention_index)

    def _is_linked(self, mention_index: int) -> bool:
        return len(self._clusters[self.cluster_ids[mention_index]].mention_indices) > 1

    def assign_cluster(
        self,
        mention_index: int,
        antecedent_probabilities: list[tuple[float, int]],
        null_probability: float,
    ) -> int:
        """Assign the mention to the cluster with the highest summed antecedent probability."""
        features, mention = self._features[mention_index], self.mentions[mention_index]
        clusters = self._clusters
        totals: dict[int, float] = defaultdict(float)
        best_antecedents: dict[int, int] = {}
        compatible_mass = 1.0
        for probability, antecedent in sorted(antecedent_probabilities, reverse=True):
            cluster_id = self.cluster_ids[antecedent]
            if clusters[cluster_id].is_compatible(features):
                totals[cluster_id] += probability
                best_antecedents.setdefault(cluster_id, antecedent)
            else:
                compatible_mass -= probability
        compatible_mass = max(compatible_mass, _MIN_COMPATIBLE_MASS)
        named_id, weight = self._name_prior.get_most_frequent_entity(mention, features)
        if weight and features.speaker_id in (0, clusters[named_id].speaker_id):
            for cluster_id in totals:
                totals[cluster_id] *= 1 - weight
            totals[named_id] += weight * compatible_mass
            best_antecedents.setdefault(named_id, clusters[named_id].mention_indices[-1])
            null_probability *= 1 - weight
        cluster_id = max(totals, key=totals.__getitem__, default=-1)
        confidence = totals[cluster_id] / compatible_mass
        if features.source is MentionSource.ADVERB and confidence < _MIN_ADVERB_CONFIDENCE:
            cluster_id = -1
        if features.speaker_id in self._speaker_clusters:
            cluster_id, confidence = self._speaker_clusters[features.speaker_id], 1.0
        if features.kind == "they" and null_probability > _MIN_SINGULAR_THEY_NULL_PROBABILITY:
            name_index = singular_they.find_singular_antecedent(
                mention_index, self.mentions, self._features, self.cluster_ids, clusters
            )
            if name_index is not None:
                cluster_id, confidence = self.cluster_ids[name_index], singular_they.CONFIDENCE
                totals, best_antecedents = {}, {cluster_id: name_index}
        if cluster_id >= 0 and confidence >= self._threshold:
            latest = clusters[cluster_id].mention_indices[-1]
            mention.antecedent = self.mentions[best_antecedents.get(cluster_id, latest)]
            if cluster_id in totals and len(totals) > 1 and not features.speaker_id:
                top_two = sorted(totals, key=totals.__getitem__, reverse=True)[:2]
                readings = [
                    (totals[i] / compatible_mass, self.mentions[best_antecedents[i]])
                    for i in top_two
                ]
                add_second_reading(mention, readings)
        else:
            cluster_id = len(clusters)
            confidence = null_probability / compatible_mass * min(features.probability, 1)
            clusters.append(Cluster())
        mention.confidence = round(min(confidence, 1.0), 3)
        self.cluster_ids.append(cluster_id)
        clusters[cluster_id].add_mention(mention_index, features)
        self._name_prior.add_mention(mention, features, cluster_id)
        if features.speaker_id:
            self._speaker_clusters[features.speaker_id] = cluster_id
        return cluster_id

    def build_entities(self) -> list[Entity]:
        return [
            Entity([self.mentions[index] for index in cluster.mention_indices])
            for cluster in self._clusters
            if self.is_accepted(cluster.mention_indices[0])
        ]

    def list_unlinked_coordinations(self) -> list[Mention]:
        return [
            self.mentions[index]
            for index, features in enumerate(self._features)
            if features.is_coordination and not self._is_linked(index)
        ]
