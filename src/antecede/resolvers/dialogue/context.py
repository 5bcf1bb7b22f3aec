"""Index a document's direct speech: which quoted spans are speech, and their reporting clauses."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import attrgetter

from antecede.document import Document, Mention, Span
from antecede.document.tree import Tree
from antecede.languages import Language
from antecede.resolvers.dialogue.lexicon import load_lexicon
from antecede.resolvers.dialogue.mentions import get_pronoun_class
from antecede.resolvers.dialogue.segmentation import QuotedSpan, find_quoted_spans

_MAX_TAG_WORDS = 40
_MAX_VERB_DISTANCE = 12  # words between a quotation and its reporting verb
_SPEECH_ENDING = re.compile(r"[.,!?…;:—–。！？-][_*'’\"”»]*\Z")
_PARTICIPANT_CLASSES = "i", "you", "we"
_SPEAKER_TYPES = "person", "animal", "organization", None


@dataclass(slots=True)
class Cue:
    """A reporting clause: *said Ana to Omar*."""

    verb: int
    subject: Mention | None
    recipient: Mention | None
    is_speech_verb: bool
    follows: bool


@dataclass(slots=True, eq=False)
class Speech:
    """One quoted span that is direct speech."""

    start: int
    end: int
    words: range
    first_paragraph: int
    last_paragraph: int
    parent: Speech | None
    cue: Cue | None = None
    mentions: list[Mention] = field(default_factory=list)
    """The referring mentions in it, other than those in nested speech."""


class DialogueContext:
    def __init__(self, document: Document, language: Language, paragraphs: list[Span]) -> None:
        self.document, self.language, self.words = document, language, document.words
        self.lexicon = load_lexicon(language)
        self.speeches: list[Speech] = []
        self.narration: list[Mention] = []
        """The referring mentions outside speech."""
        spans = find_quoted_spans(document.text, paragraphs, self.lexicon, language.code == "fr")
        if not spans:
            return
        self.tree = Tree(document.words)
        self.paragraph_words = [self._find_words(*span) for span in paragraphs]
        self._paragraph_starts = [start for start, _ in paragraphs]
        self._by_head: dict[int, Mention] = {}
        self._by_first_word: dict[int, Mention] = {}
        self._zero_subjects: dict[int | None, Mention] = {}
        referring = [m for m in document.mentions if m.entity is not None]
        for mention in referring:
            word = self.words[mention.head]
            if mention.form == "zero":
                self._zero_subjects.setdefault(word.head if word.empty else mention.head, mention)
            elif word.upos not in ("VERB", "AUX"):
                self._by_head[mention.head] = mention
                self._by_first_word.setdefault(mention.words[0], mention)
        self._depths = array("H", [0]) * len(self.words)
        for span in spans:
            for index in self._find_words(span.start, span.end):
                self._depths[index] = span.depth + 1
        self.speech_at: list[Speech | None] = [None] * len(self.words)
        """The innermost speech that contains each word."""
        for span in spans:
            self._add_speech(span)
        for mention in referring:
            speech = self.speech_at[mention.head]
            (speech.mentions if speech else self.narration).append(mention)

    def _find_words(self, start: int, end: int) -> range:
        return range(*(bisect_left(self.words, i, key=attrgetter("start")) for i in (start, end)))

    def get_paragraph(self, offset: int) -> int:
        return max(bisect_right(self._paragraph_starts, offset) - 1, 0)

    def get_pronoun_class(self, mention: Mention) -> str | None:
        return get_pronoun_class(mention, self.language)

    def _add_speech(self, span: QuotedSpan) -> None:
        words = self._find_words(span.start, span.end)
        if not words:
            return
        first, last = self.get_paragraph(span.start), self.get_paragraph(span.end - 1)
        speech = Speech(span.start, span.end, words, first, last, self.speech_at[words[0]])
        before = self._list_tag_words(words.start - 1, -1, span.depth, first)
        after = self._list_tag_words(words.stop, 1, span.depth, last)
        speech.cue = self._find_following_cue(speech, after)
        if not (speech.cue and speech.cue.is_speech_verb):
            speech.cue = self._find_preceding_cue(before) or speech.cue
        if span.is_dashed or self._is_speech(speech, before):
            if not speech.cue and not before and first and speech.parent is None:
                speech.cue = self._find_introducing_cue(first - 1)
            self.speeches.append(speech)
            self.speech_at[words.start : words.stop] = [speech] * len(words)

    def _list_tag_words(self, start: int, step: int, depth: int, paragraph: int) -> list[int]:
        """Return the words, other than punctuation, from `start` to the next sentence or quote."""
        indices: list[int] = []
        for index in range(start, start + step * _MAX_TAG_WORDS, step):
            if index not in self.paragraph_words[paragraph] or self._depths[index] != depth:
                break
            word = self.words[index]
            if word.form in (".", "!", "?", "…") and (indices or step < 0):
                break
            if not word.empty and any(map(str.isalnum, word.form)):
                indices.append(index)
        return indices

    def _is_speech(self, speech: Speech, before: list[int]) -> bool:
        """Tell direct speech from a title, a term or scare quotes."""
        text = self.document.text
        words = self.words[speech.words.start : speech.words.stop]
        is_clause = any(word.upos in ("VERB", "AUX") for word in words)
        ending = _SPEECH_ENDING.search(text, max(speech.end - 4, speech.start), speech.end)
        gap = text[self.words[before[0]].end : speech.start] if before else ":"
        is_set_off = any(character in gap for character in ",:;—–-")
        cue = speech.cue
        if cue and cue.is_speech_verb:
            if cue.follows and (ending or is_clause or not before) and is_set_off:
                return True
            if cue.follows and ending and words[0].form[:1].isupper() and ending[0][0] in "!?":
                return True
            if not cue.follows and (":" in gap or (cue.verb == before[0] and ending)):
                return True
        if is_set_off and ending:
            return is_clause or not before or ending[0][0] in "!?" or bool(cue and not cue.follows)
        if not before and text.startswith(("--", "—"), speech.end + 1):
            return True  # interrupted by narration
        if not is_clause:
            return False
        classes = {self.language.features_of(word.form).get("person") for word in words}
        is_sentence = words[0].form[:1].isupper() and (bool(ending) or is_set_off)
        has_subject = any((word.deprel or "").startswith("nsubj") for word in words)
        is_reported = bool(cue and cue.is_speech_verb) or not classes.isdisjoint(("per1", "per2"))
        return has_subject and (is_reported or (is_sentence and len(words) > 4))

    def is_speech_verb(self, index: int) -> bool:
        word = self.words[index]
        return word.upos not in ("NOUN", "ADJ", "PROPN") and self.lexicon.is_speech_verb(word.form)

    def _find_following_cue(self, speech: Speech, after: list[int]) -> Cue | None:
        if not after:
            return None
        first = self.words[after[0]]
        boundary = self.document.text[speech.end - 1 : first.start]
        continues_sentence = first.form[0].islower() or "," in boundary
        if first.upos == "CCONJ":
            return None
        if not continues_sentence and "." in boundary and "..." not in boundary:
            return None
        if first.form.islower() and self.lexicon.is_speech_verb(first.form):
            return self._build_cue(after[0], after, follows=True)
        for index in after[:_MAX_VERB_DISTANCE]:
            if self.is_speech_verb(index):
                return self._build_cue(index, after, follows=True)
            is_main_verb = self.words[index].upos == "VERB" and self.tree.relation(index) != "acl"
            if is_main_verb:
                is_tag = continues_sentence and first.upos not in ("SCONJ", "ADP")
                return self._build_cue(index, after, follows=True) if is_tag else None
        return None

    def _find_preceding_cue(self, before: list[int]) -> Cue | None:
        verb = next(filter(self.is_speech_verb, before), None)
        return None if verb is None else self._build_cue(verb, before[::-1], follows=False)

    def _find_introducing_cue(self, paragraph: int) -> Cue | None:
        """Return the cue of a paragraph that ends in `she said:`."""
        words = self.paragraph_words[paragraph]
        if not words or self.words[words[-1]].form[-1] not in ":,-—":
            return None
        return self._find_preceding_cue(self._list_tag_words(words[-1], -1, 0, paragraph))

    def _build_cue(self, verb: int, tag: list[int], follows: bool) -> Cue:
        candidates = self._iter_subject_candidates(verb, tag)
        subject = next((m for m in candidates if m and self._may_speak(m, verb)), None)
        objects = (self._by_head.get(i) for i in self.tree.children(verb, "obj", "iobj", "obl"))
        recipients = (
            mention
            for mention in objects
            if mention and mention is not subject and mention.head in tag
            if mention.attributes.get("type") == "person"
        )
        is_speech_verb = self.lexicon.is_speech_verb(self.words[verb].form)
        return Cue(verb, subject, next(recipients, None), is_speech_verb, follows)

    def _may_speak(self, mention: Mention, verb: int) -> bool:
        """The semantic type is unreliable, so it only rules out what is not the verb's subject."""
        word = self.words[mention.head]
        if self.get_pronoun_class(mention) in ("relative", "this", "there"):
            return False
        is_subject = word.head == verb and self.tree.relation(mention.head) == "nsubj"
        is_adjacent = mention.words[0] == verb + 1 and word.upos == "PROPN"
        return is_subject or is_adjacent or mention.attributes.get("type") in _SPEAKER_TYPES

    def _iter_subject_candidates(self, verb: int, tag: list[int]) -> Iterator[Mention | None]:
        """Yield from the most reliable to the least. Parsers often miss an inverted subject."""
        yield from (self._by_head.get(i) for i in self.tree.children(verb, "nsubj") if i in tag)
        yield self._zero_subjects.get(verb)
        position = tag.index(verb)
        if position == 0 and verb + 1 in tag:
            yield self._by_first_word.get(verb + 1)
            if self.words[verb + 1].upos == "ADP" and self.words[verb].deprel == "case":
                yield self._by_first_word.get(verb + 2)  # according to
        governor: int | None = verb
        for _ in range(3):  # "Ana turned and said", "Ana turned, saying"
            governor = None if governor is None else self.tree.parent(governor)
            if governor is not None and governor in tag:
                yield from map(self._by_head.get, self.tree.children(governor, "nsubj"))
                yield self._zero_subjects.get(governor)
        for index in (*reversed(tag[:position]), *tag[position + 1 : position + 4]):
            if self.tree.relation(index) in ("nsubj", "root", "obj") or abs(index - verb) == 1:
                yield self._by_head.get(index)

    def is_vocative(self, mention: Mention) -> bool:
        """Return whether the mention is a form of address, by its relation or its punctuation."""
        head = self.words[mention.head]
        if head.deprel == "vocative":
            return True
        is_name_or_title = head.upos == "PROPN" or head.form.lower() in self.lexicon.titles
        if not is_name_or_title or head.deprel in ("conj", "nsubj", "nmod:poss"):
            return False
        before, after = mention.words[0] - 1, mention.words[-1] + 1
        neighbours = [self.words[i] for i in (before, after) if 0 <= i < len(self.words)]
        return len(mention.words) < 6 and all(word.upos == "PUNCT" for word in neighbours)

    def is_participant_pronoun(self, mention: Mention) -> bool:
        return self.get_pronoun_class(mention) in _PARTICIPANT_CLASSES
