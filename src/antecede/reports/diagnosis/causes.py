"""Heuristics for the likely causes of an incorrect decision, after Toldova et al. (2016)."""

from collections import defaultdict

from antecede.document import Mention
from antecede.reports.diagnosis.anaphors import Decision, measure_sentence_distance
from antecede.reports.study_document import StudyDocument

CAUSES = (
    "agreement", "binding", "embedded noun phrase", "distant antecedent", "non-referring",
    "none of these",
)  # fmt: skip
_MAX_LOCAL_SENTENCE_DISTANCE = 2
_AGREEMENT_FEATURES = "Number", "Gender"
_AGREEMENT_VALUES = {"sing", "plur", "masc", "fem", "neut"}


class CauseClassifier:
    def __init__(self, key: StudyDocument) -> None:
        self._key = key
        self._mentions_by_word: dict[int, list[Mention]] = defaultdict(list)
        for chain in key.chains:
            for mention in chain:
                for index in mention.words:
                    self._mentions_by_word[index].append(mention)

    def list_causes(self, decision: Decision) -> list[str]:
        anaphor, _, expected, predicted, predicted_non_referring = decision
        conditions = (
            any(m and self._violates_agreement(anaphor, m) for m in (predicted, expected)),
            self._violates_binding(decision),
            predicted and self._nests_with_key_antecedent(anaphor, predicted),
            measure_sentence_distance(self._key, decision) > _MAX_LOCAL_SENTENCE_DISTANCE,
            predicted_non_referring
            or (predicted and any(map(self._is_non_referring, (anaphor, predicted)))),
        )
        causes = [cause for cause, applies in zip(CAUSES, conditions, strict=False) if applies]
        return causes or [CAUSES[-1]]

    def _get_agreement_features(self, mention: Mention) -> dict[str, str]:
        key = self._key
        head = key.find_head(mention)
        pairs = (pair.partition("=") for pair in (key.words[head].feats or "").split("|"))
        features = {k.lower(): value.lower() for k, _, value in pairs if k in _AGREEMENT_FEATURES}
        if key.has(head, "Poss=Yes") and key.language.code != "en":
            features = {}  # a possessive may agree with the possessed noun
        if key.classify_pronoun(mention):
            features = key.language.features_of(key.words[head].form) | features
        elif key.inside(key.assign_head(mention), "conj"):
            features = {"number": "plur"}
        features = mention.attributes | features
        names = map(str.lower, _AGREEMENT_FEATURES)
        return {name: features[name] for name in names if features.get(name) in _AGREEMENT_VALUES}

    def _violates_agreement(self, anaphor: Mention, antecedent: Mention) -> bool:
        if not {*map(self._key.classify_pronoun, (anaphor, antecedent))} & {"third", "reflexive"}:
            return False
        first, second = map(self._get_agreement_features, (anaphor, antecedent))
        return any(first[name] != second[name] for name in first.keys() & second)

    def _is_local_subject(self, pronoun: Mention, candidate: Mention | None) -> bool:
        """Whether `candidate` is the subject of the predicate that governs `pronoun`."""
        key = self._key
        verb = key.parent(key.find_head(pronoun))
        if not candidate or verb is None:
            return False
        return key.find_head(candidate) in key.children(verb, "nsubj")

    def _violates_binding(self, decision: Decision) -> bool:
        """Whether a reflexive is not bound by its local subject, or an object pronoun is."""
        key, anaphor = self._key, decision.anaphor
        kind = key.classify_pronoun(anaphor)
        is_bound = self._is_local_subject(anaphor, decision.response_antecedent)
        if kind == "reflexive":
            return bool(decision.key_antecedent) and not is_bound
        is_object = key.relation(key.find_head(anaphor)) in ("obj", "iobj", "obl")
        return kind == "third" and is_bound and is_object

    def _nests_with_key_antecedent(self, anaphor: Mention, predicted: Mention) -> bool:
        """Whether `predicted` contains, or is inside, another mention of the anaphor's entity."""
        words = set(predicted.words)
        return anaphor.entity is not None and any(
            mention.entity == anaphor.entity
            and mention is not anaphor
            and (words.issubset(mention.words) or words.issuperset(mention.words))
            for mention in {m for index in words for m in self._mentions_by_word[index]}
        )

    def _is_non_referring(self, mention: Mention) -> bool:
        """Whether the key marks `mention` as non-referring, by label or by dependency relation."""
        if mention.entity is not None:
            return "use" in mention.attributes
        is_expletive = self._key.relation(self._key.find_head(mention)) == "expl"
        return bool(mention.non_referring) or is_expletive
