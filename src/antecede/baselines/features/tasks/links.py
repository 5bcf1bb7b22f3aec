"""The tasks that produce links: sense anaphora, verb phrase ellipsis and connectives."""

from collections.abc import Iterable, Sequence

from antecede.baselines.features.context import FeatureContext, Phrase
from antecede.baselines.features.tasks.base import Hypothesis, LinkTask
from antecede.document import Link, Mention
from antecede.resolvers.links import Phrases, Pointer
from antecede.resolvers.phrases.sense import listed_class
from antecede.resolvers.phrases.verbs import verb_phrase

_AUXILIARY_RELATIONS = ("aux", "cop")
_MAX_LOOKAHEAD_WORDS = 80  # how far after a connective the head of an argument may be


def _build_word_phrases(
    context: FeatureContext, heads: Iterable[int], previous: Phrase | None = None
) -> list[Phrase]:
    overt = (i for i in heads if not context.words[i].empty)
    return [Phrase(context, (i,), i, index, previous) for index, i in enumerate(overt)]


def _build_link_from_pointer(context: FeatureContext, pointer: Pointer) -> Link | None:
    if "phrases" not in context.cache:
        context.cache["phrases"] = Phrases(
            context.document, context.tree, context.given_mentions or ()
        )
    phrases: Phrases = context.cache["phrases"]
    return phrases.link(pointer)


def _is_predicate(context: FeatureContext, index: int) -> bool:
    if context.words[index].upos in ("VERB", "AUX"):
        return context.tree.relation(index) not in _AUXILIARY_RELATIONS
    return bool(context.tree.children(index, "cop"))


class SenseTask(LinkTask):
    """As in Recasens et al.: numerals and closed-class words, except determiners and markers."""

    name, steps = "sense", ("anaphor", "antecedent")

    def find_anaphors(self, context: FeatureContext) -> list[Phrase]:
        tree = context.tree
        heads = (
            i
            for i, word in enumerate(context.words)
            if word.upos == "NUM" or listed_class(tree, i)
            if tree.relation(i) not in ("det", "mark") and not tree.has(i, "PronType=Rel")
        )
        return _build_word_phrases(context, heads)

    def list_candidates(self, hypothesis: Hypothesis) -> list[Phrase]:
        context = hypothesis[0].text
        earlier = context.get_preceding_indices(hypothesis[0].head, self.limits.sentences)
        return _build_word_phrases(
            context, (i for i in earlier if context.words[i].upos in ("NOUN", "PROPN"))
        )

    def build_link(self, hypothesis: Hypothesis) -> Link | None:
        anaphor, noun = hypothesis
        return _build_link_from_pointer(
            anaphor.text, Pointer("sense", [anaphor.head], 1, [(1, noun.head)])
        )


class EllipsisTask(LinkTask):
    """The three steps of Liu et al. The head of an antecedent is its main verb or predicate."""

    name, steps = "ellipsis", ("target", "head", "boundary")

    def find_anaphors(self, context: FeatureContext) -> list[Phrase]:
        heads = (
            i
            for i, (word, lemma) in enumerate(zip(context.words, context.lemmas, strict=True))
            if word.upos == "AUX"
            or lemma in ("be", "do", "have")
            or self._is_stranded_to(context, i)
        )
        return _build_word_phrases(context, heads)

    def _is_stranded_to(self, context: FeatureContext, index: int) -> bool:
        return context.forms[index] == "to" and context.tree.relation(index) not in ("mark", "case")

    def list_candidates(self, hypothesis: Hypothesis) -> list[Phrase]:
        target, context = hypothesis[0], hypothesis[0].text
        if len(hypothesis) == 1:
            earlier = context.get_preceding_indices(target.head, self.limits.sentences)
            return _build_word_phrases(context, (i for i in earlier if _is_predicate(context, i)))
        head = hypothesis[1].head
        default_span = verb_phrase(context.tree, head, target.head)
        ends = {head, default_span[-1]}
        for child in context.tree.children(head):
            last = context.tree.trimmed(context.tree.subtree(child))[-1]
            if head < last < target.head and context.words[last].upos != "PUNCT":
                ends.add(last)
        spans = (range(default_span[0], end + 1) for end in sorted(ends, reverse=True))
        return [Phrase(context, span, head, hypothesis[1].index) for span in spans]

    def grade_last_step(self, hypothesis: Hypothesis) -> float:
        """Grade a boundary by its word-level F1 against the gold antecedent."""
        link = self.get_gold_link(hypothesis[0])
        if len(hypothesis) < 3 or link is None:
            return super().grade_last_step(hypothesis)
        predicted, gold = set(hypothesis[2].words), {i for m in link.antecedents for i in m.words}
        return 2 * len(predicted & gold) / (len(predicted) + len(gold))

    def build_link(self, hypothesis: Hypothesis) -> Link:
        target, phrase = (
            Mention(p.text.document, tuple(p.words), p.head, "verbal") for p in hypothesis[::2]
        )
        return Link("ellipsis", target, [phrase])


class ConnectiveTask(LinkTask):
    """Detect a connective from the lexicon, then select the heads of Arg2 (host) and Arg1."""

    name, steps = "connective", ("connective", "host", "antecedent")

    def get_anaphor_id(self, words: Sequence[int], head: int) -> object:
        return tuple(words)

    def find_anaphors(self, context: FeatureContext) -> list[Phrase]:
        connectives: list[Phrase] = []
        senses = context.cache["senses"] = {}
        for sentence in context.document.sentences:
            forms, consumed = context.forms[sentence.start : sentence.end], set[int]()
            for start in range(len(forms)):
                if start not in consumed and (
                    match := context.language.connectives.at(forms, start)
                ):
                    consumed.update(match.words)
                    words = [sentence.start + i for i in match.words]
                    connectives.append(Phrase(context, words, words[0], len(connectives)))
                    senses[words[0]] = list(match.senses[:1])
        return connectives

    def list_candidates(self, hypothesis: Hypothesis) -> list[Phrase]:
        connective, context, host = (
            hypothesis[0],
            hypothesis[0].text,
            hypothesis[1] if hypothesis[1:] else None,
        )
        end = min(
            context.document.sentences[connective.sentence].end,
            connective.head + _MAX_LOOKAHEAD_WORDS,
        )
        window = (
            *context.get_preceding_indices(connective.head, self.limits.sentences if host else 0),
            *range(connective.head, end),
        )
        governors = {connective.parent, host and host.parent}
        heads = (
            i
            for i in window
            if _is_predicate(context, i) or i in governors or context.tree.parent(i) is None
            if i not in connective.words and not (host and i == host.head)
        )
        return _build_word_phrases(
            context, sorted(heads, key=lambda i: abs(i - connective.head)), host
        )

    def build_link(self, hypothesis: Hypothesis) -> Link | None:
        connective, host, first = hypothesis
        ends = [(1.0, first.head)], [(1.0, host.head)]
        senses = connective.text.cache["senses"][connective.head]
        return _build_link_from_pointer(
            connective.text, Pointer("connective", list(connective.words), 1, *ends, senses)
        )
