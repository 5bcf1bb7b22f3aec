"""Classify the anaphors of a key, and the outcome of a response's decision on each."""

from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from antecede.document import Mention
from antecede.evaluation.comparison import Comparison
from antecede.reports.rendering import Example
from antecede.reports.study_document import StudyDocument

CORRECT, WRONG_ANTECEDENT, NO_ANTECEDENT, NOT_DETECTED, FALSE_ANAPHOR = OUTCOMES = (
    "right", "wrong antecedent", "no antecedent", "mention not found", "false anaphor",
)  # fmt: skip
PRONOUN_CLASSES = (
    "subject", "direct object", "in a prepositional phrase", "other position", "possessive",
    "reflexive", "reflexive possessive", "relative",
)  # fmt: skip
UNPARSED_PRONOUN = "third person, without a tree"
HEAD_CLASSES = "head match", "no head match", "pronoun"


class Decision(NamedTuple):
    """A response's decision on one anaphor. All mentions use the key's word indices."""

    anaphor: Mention
    outcome: str
    key_antecedent: Mention | None
    """The nearest antecedent in the key."""
    response_antecedent: Mention | None
    predicted_non_referring: bool = False


class AnaphorClassifier:
    def __init__(self, key: StudyDocument) -> None:
        self.key = key

    @cached_property
    def _first_head_by_form(self) -> dict[str, int]:
        heads = sorted(map(self.key.find_head, self.key.document.mentions), reverse=True)
        return {self.key.get_form(head): head for head in heads}

    def classify_head_match(self, mention: Mention) -> str:
        """Follow Wiseman et al.: does any earlier mention have the same head word?"""
        if self.key.classify_pronoun(mention):
            return "pronoun"
        head = self.key.find_head(mention)
        first_head = self._first_head_by_form.get(self.key.get_form(head), head)
        return "head match" if first_head < head else "no head match"

    def classify_pronoun_function(self, mention: Mention) -> str | None:
        """Follow Toldova et al., for third-person, reflexive and relative pronouns."""
        key = self.key
        kind, head = key.classify_pronoun(mention), key.find_head(mention)
        is_possessive = key.has(head, "Poss=Yes") or (key.words[head].deprel or "").endswith("poss")
        if kind == "reflexive":
            return "reflexive possessive" if is_possessive else "reflexive"
        if kind != "third":
            return kind if kind == "relative" else None
        if is_possessive or key.relation(head) == "det":
            return "possessive"
        if not key.relation(head):
            return UNPARSED_PRONOUN
        if key.children(head, "case"):
            return "in a prepositional phrase"
        by_relation = {"nsubj": "subject", "obj": "direct object"}.get(key.relation(head))
        return by_relation or ("subject" if key.has(head, "Case=Nom") else "other position")


def measure_sentence_distance(key: StudyDocument, decision: Decision) -> int:
    """Return the number of sentences from the anaphor to its nearest antecedent in the key."""
    mentions = decision.anaphor, decision.key_antecedent or decision.anaphor
    first, second = (key.get_sentence_index(key.find_head(mention)) for mention in mentions)
    return abs(first - second)


def build_decision_example(key: StudyDocument, decision: Decision) -> Example:
    anaphor, outcome, expected, predicted, _ = decision
    wrong = key.build_example(predicted).spans if predicted and outcome != CORRECT else ()
    return key.build_example(anaphor, [expected] if expected else [], outcome)._replace(wrong=wrong)


class AlignedResponse:
    """A response, mapped onto the key's words."""

    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        self._key_to_response = comparison.all_matched | comparison.matched
        self._response_to_key = {response: key for key, response in comparison.all_matched.items()}
        self._response_to_key |= {response: key for key, response in comparison.matched.items()}
        self._word_by_unit = {u: i for i, units in enumerate(comparison.units[0]) for u in units}

    def map_to_key_words(self, mention: Mention) -> Mention:
        """Reindex `mention`. An empty node that the key lacks maps to the following word."""
        document = self._comparison.key.document
        if mention.document is document:
            return mention
        aligned, last_index = self._comparison.response.placed[mention], len(document.words) - 1

        def get_word_index(unit: float) -> int:
            return self._word_by_unit.get(unit, self._word_by_unit.get(unit // 1 + 1, last_index))

        words = tuple(sorted(set(map(get_word_index, aligned.units))))
        head = get_word_index(aligned.head)
        return Mention(document, words, head, mention.form, head_stated=False)

    def _map_to_key_mention(self, mention: Mention) -> Mention:
        return self._response_to_key.get(mention) or self.map_to_key_words(mention)

    def list_decisions(self) -> list[Decision]:
        """As in RU-EVAL, any mention of the anaphor's key entity is a correct antecedent."""
        key, response = self._comparison.key, self._comparison.response
        key_antecedents = {b: a for entity in key.entities for a, b in pairwise(entity)}
        response_antecedents = {
            b: b.antecedent if b.antecedent and b.antecedent.entity == b.entity else a
            for entity in response.entities
            for a, b in pairwise(entity)
        }
        decisions = []
        for anaphor, expected in key_antecedents.items():
            match = self._key_to_response.get(anaphor)
            if not match:
                decisions.append(Decision(anaphor, NOT_DETECTED, expected, None))
            elif match in response_antecedents:
                predicted = self._map_to_key_mention(response_antecedents.pop(match))
                outcome = CORRECT if predicted.entity == anaphor.entity else WRONG_ANTECEDENT
                decisions.append(Decision(anaphor, outcome, expected, predicted))
            else:
                non_referring = bool(match.non_referring)
                decisions.append(Decision(anaphor, NO_ANTECEDENT, expected, None, non_referring))
        for pair in response_antecedents.items():
            anaphor, predicted = map(self._map_to_key_mention, pair)
            if anaphor.entity is None or anaphor.entity != predicted.entity:
                decisions.append(Decision(anaphor, FALSE_ANAPHOR, None, predicted))
        return sorted(decisions, key=lambda decision: decision.anaphor.words)
