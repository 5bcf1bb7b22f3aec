"""Symbolic features of mentions, and the hard constraints that they put on clusters."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from antecede.document import Mention
from antecede.document.names import MAX_ALIAS_DISTANCE
from antecede.languages import PRONOUNS, Language
from antecede.resolvers.empty_nodes import ZEROS
from antecede.resolvers.neural.decoding.mentions import MentionBatch, MentionSource

# A name admits singular *they*, unless its entity already has *he* or *she*.
_INCOMPATIBLE_KINDS = {
    "he": {"she", "they"},
    "she": {"he", "they"},
    "they": {"he", "she", "speaker"},
    "it": {"speaker"},
    "speaker": {"it", "they"},
}
_THIRD_PERSON_KINDS = "he", "she", "it", "they"
_POSSIBLY_PLURAL_KINDS = "they", "we", "third person", "reflexive", "relative", *ZEROS
_NO_NAMES: frozenset[str] = frozenset()
_NAME_PREFIX_LENGTH = 3  # names are compared by prefix, so that Kate matches Katharine


@dataclass(slots=True)
class MentionFeatures:
    probability: float
    source: MentionSource
    kind: str | None
    """The class of a pronoun or zero, "one person" for a person's name, or "speaker"."""
    speaker_id: int
    """The speaker that the mention is known to refer to, or 0."""
    turn_speaker_id: int
    """The speaker who utters the mention, or 0 if unknown."""
    is_quoted: bool
    name_prefixes: frozenset[str]
    """The prefixes of a person's names, without titles."""
    is_name: bool
    extent: tuple[int, int]
    sentence_index: int
    subject_of: int | None
    object_of: int | None
    """The index of the verb that governs a non-reflexive third-person object pronoun."""
    text_hash: int
    head_hash: int
    stem_hashes: tuple[int, ...]

    @property
    def is_coordination(self) -> bool:
        return self.source is MentionSource.COORDINATION


def extract_mention_features(
    batch: MentionBatch, language: Language, speaker_ids: dict[str, int]
) -> Iterator[MentionFeatures]:
    """`speaker_ids` maps each speaker's lower-case name to its id."""
    kinds = [None, *PRONOUNS, *ZEROS]
    columns = "pronoun", "speaker", "addressee", "quotation", "text", "word", "bag", "sentence"
    rows = zip(*(batch.table[name].tolist() for name in columns), strict=True)
    for mention, probability, source, row in zip(
        batch.mentions, batch.probabilities, batch.sources, rows, strict=True
    ):
        pronoun_class, speaker, addressee, quotation_id, text_hash, head_hash, bag, sentence = row
        kind = kinds[pronoun_class]
        head = mention.document.words[mention.head]
        is_name = not kind and head.upos == "PROPN"
        is_object = head.deprel in ("obj", "iobj") and "Reflex" not in (head.feats or "")
        speaker_id = 0 if quotation_id else {"i": speaker, "you": addressee}.get(kind or "", 0)
        name_prefixes = _extract_name_prefixes(mention) if is_name else _NO_NAMES
        # A label names its speaker even if that name is "I" or "You".
        may_name_speaker = speaker_ids and (not kind or source is MentionSource.SPEAKER_LABEL)
        if may_name_speaker and (named := speaker_ids.get(" ".join(mention.text.lower().split()))):
            kind, speaker_id, mention.attributes["type"] = "speaker", named, "person"
        elif name_prefixes:
            kind = "one person"
        elif kind in _THIRD_PERSON_KINDS and not language.natural_gender:
            kind = "third person"
        yield MentionFeatures(
            probability,
            source,
            kind,
            speaker_id,
            speaker,
            bool(quotation_id),
            name_prefixes,
            is_name,
            (mention.words[0], mention.words[-1]),
            sentence,
            head.head if head.deprel == "nsubj" else None,
            head.head if is_object and kind in (*_THIRD_PERSON_KINDS, "third person") else None,
            text_hash,
            head_hash,
            tuple(filter(None, bag[:3])),
        )


def _extract_name_prefixes(mention: Mention) -> frozenset[str]:
    words = [mention.document.words[index] for index in mention.words]
    if (
        mention.attributes.get("type") != "person"
        or "Number=Sing" not in (mention.document.words[mention.head].feats or "")
        or any(word.upos not in ("PROPN", "PART") for word in words)
    ):
        return _NO_NAMES
    names = (word.form for word in words if word.upos == "PROPN" and word.deprel != "nmod:desc")
    return frozenset(name[:_NAME_PREFIX_LENGTH].lower() for name in names if not name.endswith("."))


@dataclass(slots=True)
class Cluster:
    """An entity under construction, with the accumulated features of its mentions.

    Most clusters have one mention and an empty set takes 216 bytes, so sets are created on demand.
    """

    mention_indices: list[int] = field(default_factory=list)
    kinds: tuple[str | None, ...] = ()
    name_prefixes: frozenset[str] = _NO_NAMES
    subject_of: set[int] | None = None
    speaker_id: int = 0
    latest: MentionFeatures | None = None

    def add_mention(self, mention_index: int, features: MentionFeatures) -> None:
        self.mention_indices.append(mention_index)
        if features.kind not in self.kinds:
            self.kinds += (features.kind,)
        if features.subject_of is not None:
            self.subject_of = self.subject_of or set()
            self.subject_of.add(features.subject_of)
        if not features.name_prefixes <= self.name_prefixes:
            self.name_prefixes |= features.name_prefixes
        self.speaker_id, self.latest = features.speaker_id or self.speaker_id, features

    def is_compatible(self, features: MentionFeatures) -> bool:
        """Return whether a mention with `features` can join without violating a constraint."""
        if self.latest is None:
            return True
        if features.is_coordination:
            return False
        if features.speaker_id and self.speaker_id not in (0, features.speaker_id):
            return False
        is_own_turn = 0 < self.speaker_id == features.turn_speaker_id and not features.is_quoted
        if is_own_turn and features.kind in _THIRD_PERSON_KINDS:
            return False  # speakers do not call themselves "he" or "she"
        if self.latest.source is MentionSource.ADVERB and not self.mention_indices[1:]:
            return False
        if self.latest.is_coordination:
            return features.kind in _POSSIBLY_PLURAL_KINDS
        if self.subject_of and features.object_of in self.subject_of:
            return False  # "Ana thanked her"
        # An unrelated name must directly follow a known one: "Clemens, known as Mark Twain".
        known_names, new_names = self.name_prefixes, features.name_prefixes
        if new_names and known_names and known_names.isdisjoint(new_names):
            distance = features.extent[0] - self.latest.extent[1]
            is_adjacent = features.sentence_index == self.latest.sentence_index
            is_adjacent &= distance < MAX_ALIAS_DISTANCE
            if not (self.latest.name_prefixes and is_adjacent):
                return False
        incompatible_kinds = _INCOMPATIBLE_KINDS.get(features.kind or "")
        if incompatible_kinds is None or features.kind in self.kinds:
            return True
        return incompatible_kinds.isdisjoint(self.kinds)
