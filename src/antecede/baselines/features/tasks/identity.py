"""The identity task: select an earlier mention, or none, as each mention's antecedent."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from antecede.baselines.features.context import FeatureContext, Phrase
from antecede.baselines.features.tasks.base import Annotation, Decision, Hypothesis, Task
from antecede.document import Entity, Mention
from antecede.resolvers.phrases.nouns import noun_phrase

_NON_MENTION_RELATIONS = ("flat", "fixed", "goeswith", "expl", "reparandum", "advmod", "discourse")
_ARGUMENT_RELATIONS = ("nsubj", "obj", "iobj", "obl", "nmod", "appos")


def _iter_noun_phrases(context: FeatureContext) -> Iterator[tuple[Sequence[int], int]]:
    tree = context.tree
    for index, word in enumerate(context.words):
        relation = tree.relation(index)
        if word.empty or relation in _NON_MENTION_RELATIONS:
            continue
        if relation == "compound":  # a name before a common noun, as in "the Paris office"
            is_mention_head = (
                word.upos == "PROPN" and context.get_word(tree.parent(index)).upos == "NOUN"
            )
        elif word.upos == "PRON":
            is_wh_word = tree.has(index, "PronType=Int") or tree.has(index, "PronType=Rel")
            is_mention_head = (
                not is_wh_word or context.forms[index] in context.language.pronouns["relative"]
            )
        elif word.upos in ("DET", "NUM"):
            is_mention_head = tree.has(index, "Poss=Yes") or relation in _ARGUMENT_RELATIONS
        else:
            is_mention_head = word.upos in ("NOUN", "PROPN")
        if is_mention_head:
            yield noun_phrase(tree, index), index


class IdentityTask(Task):
    name, steps = "identity", ("anaphor", "antecedent")

    def find_anaphors(self, context: FeatureContext) -> list[Phrase]:
        given = context.given_mentions
        spans = _iter_noun_phrases(context) if given is None else ((m.words, m.head) for m in given)
        ordered = sorted(spans, key=lambda span: (span[0][0], -span[0][-1]))
        phrases = [Phrase(context, *span, index) for index, span in enumerate(ordered)]
        indices = context.cache["indices_by_word"] = defaultdict(list)
        for phrase in phrases:
            for word in self._get_lookup_words(phrase):
                indices[word].append(phrase.index)
        return phrases

    def _get_lookup_words(self, phrase: Phrase) -> set[str]:
        return {phrase.lemma, *phrase.name} if self.limits.same_head else set()

    def list_candidates(self, hypothesis: Hypothesis) -> list[Phrase]:
        anaphor, limit = hypothesis[0], self.limits.same_head
        context, first = anaphor.text, max(anaphor.index - self.limits.mentions, 0)
        distant: set[int] = set()
        for word in self._get_lookup_words(anaphor):
            end = bisect_left(indices := context.cache["indices_by_word"][word], first)
            distant.update(indices[max(end - limit, 0) : end])
        nearest = context.anaphors[first : anaphor.index][::-1]
        return nearest + [
            context.anaphors[index] for index in sorted(distant, reverse=True)[:limit]
        ]

    def grade_last_step(self, hypothesis: Hypothesis) -> float:
        context = hypothesis[0].text
        if "entities" not in context.cache:
            by_words = {m.words: m for m in (context.key.mentions if context.key else ())}
            matches = (
                by_words.get(tuple(p.words)) or context.gold_by_head.get(p.head)
                for p in context.anaphors
            )
            context.cache["entities"] = [match and match.entity for match in matches]
            indexed = reversed(list(enumerate(context.cache["entities"])))
            context.cache["first_by_entity"] = {entity: index for index, entity in indexed}
        entities = context.cache["entities"]
        entity = entities[hypothesis[0].index]
        if len(hypothesis) == 1:
            return float(
                entity is not None
                and context.cache["first_by_entity"][entity] < hypothesis[0].index
            )
        return float(entity is not None and entity == entities[hypothesis[1].index])

    def build_annotation(
        self, context: FeatureContext, decisions: Iterable[Decision]
    ) -> Annotation:
        given = {mention.words: mention for mention in context.given_mentions or ()}
        mentions = [
            given.get(words := tuple(p.words)) or Mention(context.document, words, p.head)
            for p in context.anaphors
        ]
        entities = [Entity([mention]) for mention in mentions]
        for decision in decisions:
            anaphor_index, antecedent_index = (phrase.index for phrase in decision.hypothesis)
            mention = mentions[anaphor_index]
            mention.antecedent, mention.confidence = mentions[antecedent_index], decision.confidence
            mention.extra |= decision.extra
            entities[anaphor_index] = entities[antecedent_index]
            entities[anaphor_index].mentions.append(mention)
        return list(dict.fromkeys(entities)), []
