"""Find the antecedent of a singular *they*, which is too rare in the corpora to be learned."""

from collections.abc import Sequence

from antecede.document import Mention
from antecede.resolvers.neural.decoding.constraints import Cluster, MentionFeatures

CONFIDENCE = 0.85
"""The uncalibrated probability of such a link."""
_MAX_NAME_DISTANCE = 20  # words
_MAX_ANAPHOR_POSITION = 150  # words; later in a text, some group is nearly always available
_COLLECTIVE_TYPES = "person", "organization", "place", "animal"
_SPEECH_PARTICIPANT_KINDS = "i", "you"


def find_singular_antecedent(
    anaphor_index: int,
    mentions: Sequence[Mention],
    features: Sequence[MentionFeatures],
    cluster_ids: Sequence[int],
    clusters: Sequence[Cluster],
) -> int | None:
    """Return the index of a recent subject that names a person, if it has no rival.

    A rival is any other earlier entity that *they* could denote, alone or as part of a group.
    """
    anaphor = features[anaphor_index]
    if anaphor.is_quoted or anaphor.extent[0] > _MAX_ANAPHOR_POSITION:
        return None
    candidates: list[int] = []
    for index in reversed(range(anaphor_index)):
        candidate, mention = features[index], mentions[index]
        is_plural = "Number=Plur" in (mention.document.words[mention.head].feats or "")
        if is_plural or candidate.is_coordination or candidate.is_quoted:
            return None
        is_collective = mention.attributes.get("type") in _COLLECTIVE_TYPES
        if is_collective and candidate.kind not in _SPEECH_PARTICIPANT_KINDS:
            candidates.append(index)
    if len({cluster_ids[index] for index in candidates}) != 1:
        return None
    name_indices = (
        index
        for index in candidates
        if features[index].kind == "one person"
        and features[index].subject_of is not None
        and anaphor.extent[0] - features[index].extent[1] <= _MAX_NAME_DISTANCE
        and clusters[cluster_ids[index]].is_compatible(anaphor)
    )
    return next(name_indices, None)
