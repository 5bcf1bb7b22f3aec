"""Choose the words that stand for a mention's entity at a given position in the text."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial

from antecede.document import Link, Mention
from antecede.rewriting.antecedent_paths import AntecedentPaths, get_link_confidence
from antecede.rewriting.config import RewriteConfig
from antecede.rewriting.english.binding import is_bound, is_quantified
from antecede.rewriting.english.competitors import Competitors
from antecede.rewriting.english.context import EnglishContext
from antecede.rewriting.english.full_names import FullNames
from antecede.rewriting.english.link_evidence import is_supported_split_link
from antecede.rewriting.english.name import Name
from antecede.rewriting.english.name_styles import NameStyler
from antecede.rewriting.english.noun_phrases import (
    Phrase,
    can_restrict,
    extract_phrase,
    list_conjuncts,
)
from antecede.rewriting.english.participants import Participants
from antecede.rewriting.step_confidence import score_step

_MAX_POSSESSOR_DEPTH = 2  # "Ana's coach" holds a name; a longer chain of possessors is cut
_MAX_NAMESAKES = 6
_NAMESAKE_WINDOW = 60  # words
_MAX_WORDS = 14
_POSTMODIFIER_TAGS = "ADP", "VERB", "AUX", "PRON"


def _coordinate(texts: list[str], conjunction: str = "and") -> str:
    return f"{', '.join(texts[:-1])} {conjunction} {texts[-1]}" if texts[1:] else texts[0]


class Referents:
    """`target` is the index of the word that a name will replace."""

    def __init__(
        self, context: EnglishContext, config: RewriteConfig, nouns: Mapping[int, str]
    ) -> None:
        self.context, self.config, self._nouns = context, config, nouns
        document = context.document
        self.pronouns = {
            mention.head: mention
            for mention in document.mentions
            if len(mention.words) == 1 and context.is_personal(mention.head)
        }
        self.discourse_deictics = {link.anaphor for link in document.links if link.kind == "deixis"}
        self._splits = {
            link.anaphor: link
            for link in document.links
            if link.kind == "split" and link.antecedents and is_supported_split_link(context, link)
        }
        # The smallest mention of each head: a conjunct, not its coordination.
        self._by_head = {m.head: m for m in document.mentions if m.entity is not None}
        self._by_noun: dict[str, list[Mention]] = defaultdict(list)
        for head, mention in sorted(self._by_head.items()):
            if context.words[head].upos == "NOUN":
                self._by_noun[context.get_form(head)].append(mention)
        self._score_step = partial(score_step, context)
        self._paths = AntecedentPaths(document, self._is_source, self._score_step)
        self.full_names = FullNames(context, self._paths, config.threshold)
        self.competitors = Competitors(context)
        self.styler = NameStyler(context, self.full_names)
        self.participants = Participants(context) if config.speakers else None

    def get_entity(self, head: int) -> int | None:
        mention = self._by_head.get(head)
        return mention.entity if mention else None

    def find_name(self, mention: Mention, target: int, depth: int = 0) -> Name | None:
        """Return a proper name that passes the threshold, or else the nearest description."""
        if mention.entity is None and mention not in self._splits:
            return None
        context = self.context
        best: Name | None = None
        fallback = None
        for rank, (source, confidence) in enumerate(self._iter_sources(mention, depth)):
            head = source.head
            if confidence < self.config.threshold or is_quantified(context, head):
                break
            if not (rank or depth) and source is not mention and is_bound(context, mention, source):
                break
            if source is not mention and self._contains_target(source, target):
                continue
            if best and not context.is_same_paragraph(head, best.sources[0].head):
                break  # a description is often wrongly linked to a name this far away
            if context.lacks_article(head) or (best and not context.is_proper(head)):
                continue
            if (name := self._render_mention(source, confidence, target, depth)) is None:
                continue
            if name.is_proper:
                return name
            if context.is_predicate(head) or context.relation(head) == "vocative":
                fallback = fallback or name
            else:
                best = best or name
        return best or fallback

    def _is_source(self, mention: Mention) -> bool:
        is_pronoun = mention.head in self.pronouns and len(mention.words) == 1
        return not is_pronoun or mention in self._splits

    def _iter_sources(self, mention: Mention, depth: int) -> Iterator[tuple[Mention, float]]:
        if (depth and self._is_source(mention)) or mention in self._splits:
            yield mention, 1.0
        yield from list(self._paths.iter_sources(mention)) or self._find_cataphoric_source(mention)

    def _find_cataphoric_source(self, mention: Mention) -> list[tuple[Mention, float]]:
        """Return the subject that follows its pronoun, as in "When she left, Ana waved"."""
        if mention.entity is None or mention.antecedent:
            return []
        first, *later = self.context.document.entities[mention.entity].mentions[:2]
        return [
            (other, self._score_step(other, mention))
            for other in later
            if first is mention
            and other.sentence == mention.sentence
            and self.context.relation(other.head) == "nsubj"
        ]

    def _contains_target(self, source: Mention, target: int) -> bool:
        """Whether the name would contain the word that it replaces, as "its owner" does."""
        if not source.words[0] <= target <= source.words[-1]:
            return False
        phrases = self._extract_phrases(source)
        return not phrases or phrases[-1].words[-1] >= target or phrases[0].possessor == target

    def _extract_phrases(self, source: Mention) -> list[Phrase]:
        heads = list_conjuncts(self.context, source)
        phrases = [extract_phrase(self.context, source, head, self._nouns) for head in heads]
        return [phrase for phrase in phrases if phrase] if all(phrases) else []

    def _render_mention(
        self, source: Mention, confidence: float, target: int, depth: int
    ) -> Name | None:
        context = self.context
        if source in self._splits and not self._extract_phrases(source):
            return self._render_split(self._splits[source], confidence, target, depth)
        if source.form != "nominal" or source.non_referring in ("quantifier", "idiom"):
            return None
        heads = list_conjuncts(context, source)
        parts = [self._render_conjunct(source, head, target, depth, heads) for head in heads]
        names = [name for name in parts if name and name.text]
        if len(names) < len(parts):
            return None
        confidence = min(confidence, *(name.confidence for name in names))
        if len(names) == 1:
            return self._apply_style(names[0]._replace(confidence=confidence))
        conjunctions = set(map(context.get_form, context.children(heads[-1], "cc")))
        is_firm = "&" in conjunctions
        text = _coordinate([name.text for name in names], "&" if is_firm else "and")
        if not (is_firm or "and" in conjunctions) or len(text.split()) > _MAX_WORDS:
            return None
        is_proper = all(name.is_proper for name in names)
        return Name(text, not is_firm, confidence, (source,), is_proper, is_coordination=True)

    def _apply_style(self, name: Name) -> Name:
        if self.config.names == "nearest":
            return name
        return (self.styler.lengthen if self.config.names == "full" else self.styler.shorten)(name)

    def _render_conjunct(
        self, source: Mention, head: int, target: int, depth: int, heads: list[int]
    ) -> Name | None:
        context = self.context
        if heads[1:] and head in self.pronouns:  # "she and Omar"
            return self._render_pronoun(head, target, depth)
        if (phrase := extract_phrase(context, source, head, self._nouns)) is None:
            return None
        words, determiner, confidence = phrase.words, phrase.article, 1.0
        if phrase.restriction and self._has_namesake(source, phrase.head, target):
            if not can_restrict(context, phrase) or phrase.restriction[-1] >= target:
                return None
            words = [*words, *phrase.restriction]
        if (possessor := phrase.possessor) is not None:
            if head != heads[0] and self.get_entity(possessor) == self.get_entity(heads[0]):
                determiner = context.get_form(possessor)  # "Ana and her brother"
            else:
                determiner, confidence = self._render_possessor(possessor, target, depth)
        is_proper = context.is_proper(phrase.head)
        return Name(
            f"{determiner} {context.render_words(words, self._nouns)}".strip(),
            context.is_plural(phrase.head),
            confidence,
            (source,),
            is_proper,
            is_bare=not determiner and context.is_bare(phrase.head),
            has_postmodifier=not is_proper
            and any(context.words[i].upos in _POSTMODIFIER_TAGS for i in words if i > phrase.head),
        )

    def _render_possessor(self, index: int, target: int, depth: int) -> tuple[str, float]:
        """Return the determiner that replaces a possessive pronoun, with its confidence."""
        context, form = self.context, self.context.get_form(index)
        name = self._render_pronoun(index, target, depth)
        if name and not name.has_postmodifier:
            return context.make_possessive(name.text, name.is_plural), name.confidence
        is_same_voice = context.get_voice(index) == context.get_voice(target)
        return form if form in context.wording.participants and is_same_voice else "the", 1.0

    def _render_pronoun(self, index: int, target: int, depth: int) -> Name | None:
        if self.participants and (participant := self.participants.find_name(index)):
            return participant
        mention = self.pronouns.get(index)
        is_third_person = self.context.get_form(index) in self.context.wording.third_person
        if mention and is_third_person and depth < _MAX_POSSESSOR_DEPTH:
            return self.find_name(mention, target, depth + 1)
        return None

    def _render_split(self, link: Link, confidence: float, target: int, depth: int) -> Name | None:
        confidence = min(confidence, get_link_confidence(link))
        if confidence < self.config.threshold or depth >= _MAX_POSSESSOR_DEPTH:
            return None
        members = sorted(link.antecedents, key=lambda member: member.head)
        if len(members) < 2 or any(member.words[-1] >= target for member in members):
            return None
        names = [name for member in members if (name := self.find_name(member, target, depth + 1))]
        texts = list(dict.fromkeys(name.text for name in names))
        if len(texts) < len(members) or len(_coordinate(texts).split()) > _MAX_WORDS:
            return None
        return Name(
            _coordinate(texts),
            True,
            min(confidence, *(name.confidence for name in names)),
            tuple(source for name in names for source in name.sources),
            all(name.is_proper for name in names),
            is_coordination=True,
        )

    def _has_namesake(self, source: Mention, head: int, target: int) -> bool:
        """Whether another entity was recently called by the same noun."""
        mentions = self._by_noun.get(self.context.get_form(head), [])
        end = bisect_left(mentions, target, key=lambda mention: mention.head)
        return any(
            other.entity != source.entity
            and other.head != head
            and other.head > min(head, target) - _NAMESAKE_WINDOW
            for other in mentions[max(end - _MAX_NAMESAKES, 0) : end]
        )
