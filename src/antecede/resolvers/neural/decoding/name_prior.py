"""A prior for long texts: a name tends to refer to the entity that it has most often named."""

from collections import Counter, defaultdict

from antecede.document import Mention
from antecede.resolvers.neural.decoding.constraints import MentionFeatures
from antecede.resolvers.neural.inputs.sequence import hash_string, normalize_form

_PSEUDO_COUNT = 3  # the repetitions of a name at which the prior has the weight of the network
_MAX_NAME_WORDS = 4


class NamePrior:
    def __init__(self) -> None:
        # the hash of a name -> cluster id -> number of mentions
        self._counts: dict[int, Counter[int]] = defaultdict(Counter)

    def add_mention(self, mention: Mention, features: MentionFeatures, cluster_id: int) -> None:
        if _is_name(mention, features) or self._get_counts(mention, features):
            for name_hash in {features.text_hash, *_hash_name_parts(mention)}:
                self._counts[name_hash][cluster_id] += 1

    def get_most_frequent_entity(
        self, mention: Mention, features: MentionFeatures
    ) -> tuple[int, float]:
        """Return the cluster that this name has most often referred to, and a weight in [0, 1)."""
        if not (counts := self._get_counts(mention, features)):
            return -1, 0.0
        ((cluster_id, count),) = counts.most_common(1)
        return cluster_id, (count - 1) / (counts.total() - 1 + _PSEUDO_COUNT)

    def _get_counts(self, mention: Mention, features: MentionFeatures) -> Counter[int] | None:
        # Case is tested instead of the tag, which is often wrong for a name in upper case.
        if features.is_coordination or mention.document.words[mention.head].form.islower():
            return None
        if features.is_name and _hash_name_parts(mention):
            words = (mention.document.words[index] for index in mention.words)
            if sum(word.form[:1].isupper() for word in words) == 1:  # "poor Elinor"
                return self._counts.get(features.head_hash)
        return self._counts.get(features.text_hash)


def _hash_name_parts(mention: Mention) -> list[int]:
    """Hash each part of a person's name, since Emilia Galotti may be called by either alone."""
    if mention.attributes.get("type") != "person" or len(mention.words) > _MAX_NAME_WORDS:
        return []
    words = [mention.document.words[index] for index in mention.words]
    if any(word.deprel in ("cc", "nmod", "nmod:poss") for word in words):
        return []
    names = (word for word in words if word.upos == "PROPN" and word.deprel != "nmod:desc")
    return [hash_string(normalize_form(word.form).lower()) for word in names]


def _is_name(mention: Mention, features: MentionFeatures) -> bool:
    """Also accept a name whose head is a title tagged as a common noun, as in "Graf Appiani"."""
    if features.is_name or len(mention.words) > _MAX_NAME_WORDS:
        return features.is_name
    last = mention.document.words[mention.words[-1]]
    return last.upos == "PROPN" and last.head == mention.head and last.deprel in ("flat", "appos")
