"""Replace pronouns, in any language, with words of the text that fit there as they are."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property, partial
from typing import Literal, NamedTuple
from unicodedata import normalize

from antecede.document import Mention
from antecede.languages import Language
from antecede.languages.substitution import Substitution
from antecede.rewriting.antecedent_paths import AntecedentPaths
from antecede.rewriting.context import RewriteContext
from antecede.rewriting.result import Edit
from antecede.rewriting.step_confidence import score_step
from antecede.rewriting.substitution.phrases import PhraseExtractor, VerbatimPhrase

_Role = Literal["subject", "object", "prepositional", "possessive"]
_GLUED = re.compile(r"[\w'’ʼ´/\\@#$%=‐‑-]")
_AFTER_OBJECT = "PUNCT", "VERB", "AUX", "ADP", "CCONJ", "SCONJ"
_MODIFIERS = "acl", "appos", "amod", "nummod", "det", "nmod", "flat", "compound", "fixed"
_WITHIN_CLAUSE = "nmod", "obl", "obj", "iobj", "xcomp", "conj", "det"
_MAX_TREE_DEPTH = 5


class _Slot(NamedTuple):
    """What a pronoun's position requires of its replacement; None where that is unknown."""

    word: int
    role: _Role
    case: str | None
    plural: bool | None
    gender: str | None


def _parse_genders(value: str) -> set[str]:
    return set(value.lower().replace("com", "masc,fem").split(","))


class PronounSubstituter:
    def __init__(self, context: RewriteContext, language: Language) -> None:
        self.context, self.language = context, language
        self.rules = language.substitution or Substitution()
        self._extractor = PhraseExtractor(context, language)
        self._extract_phrases = cache(self._extractor.extract)
        words = context.words
        self._paths = AntecedentPaths(
            context.document,
            lambda mention: words[mention.head].upos in ("NOUN", "PROPN"),
            partial(score_step, context),
        )
        self._arguments: dict[tuple[int | None, int | None], list[Mention]] = defaultdict(list)
        for mention in context.document.mentions:
            self._arguments[words[mention.head].head, mention.entity].append(mention)
            if context.children(mention.head, "cop"):
                self._arguments[mention.head, mention.entity].append(mention)

    def iter_edits(self, threshold: float) -> Iterator[Edit]:
        document = self.context.document
        events = {link.anaphor for link in document.links if link.kind == "deixis"}
        for mention in document.mentions:
            if mention.entity is None or mention.form != "nominal" or mention in events:
                continue
            if mention.non_referring or "use" in mention.attributes:
                continue
            if (slot := self._analyze_slot(mention)) and (
                edit := self._build_edit(mention, slot, threshold)
            ):
                yield edit

    def _analyze_slot(self, mention: Mention) -> _Slot | None:
        context, index = self.context, mention.head
        word, parent = context.words[index], context.parent(index)
        if parent is None or any(
            context.words[i].upos != "ADP" for i in mention.words if i != index
        ):
            return None
        if not self._is_free_pronoun(index) or (role := self._find_role(index, parent)) is None:
            return None
        if self._is_bound(mention, role):
            return None
        if self._has_polite_form(index) and self._has_addressee:  # German "Sie" in a letter
            return None
        features = self.language.features_of(normalize("NFC", word.form))
        number, gender = features.get("number"), features.get("gender")
        if role == "possessive":  # its tags may be those of the thing that is owned
            return _Slot(index, role, None, number == "plur" if number else None, gender)
        verb = min([parent, *context.children(parent, "aux", "cop")], key=self._is_not_finite)
        if not number:
            number = (context.get_feature(index, "Number") or "").lower()
            agreed = (context.get_feature(verb, "Number") or "").lower()
            if not number or (role == "subject" and agreed != number):
                return None
        if not gender and number == "sing" and self.language.pronouns["he"]:
            gender = (context.get_feature(index, "Gender") or "").lower() or None
        return _Slot(index, role, context.get_feature(index, "Case"), number == "plur", gender)

    def _has_polite_form(self, index: int) -> bool:
        is_capitalised = self.context.words[index].form.istitle()
        return is_capitalised and self.context.get_form(index) in self.rules.polite_forms

    @cached_property
    def _has_addressee(self) -> bool:
        """Whether the text has a salutation, a vocative or a polite form inside a sentence."""
        context = self.context
        salutations = [salutation.split() for salutation in self.rules.salutations]
        for index, word in enumerate(context.words):
            if context.find_quotation(word.start, word.end) is not None:
                continue
            if context.relation(index) == "vocative":
                return True
            if not context.is_sentence_initial(index):
                if self._has_polite_form(index):
                    return True
            elif any(
                words == [context.get_form(index + i) for i in range(len(words))]
                for words in salutations
            ):
                return True
        return False

    def _is_not_finite(self, index: int) -> bool:
        return not self.context.has(index, "VerbForm=Fin")

    def _is_free_pronoun(self, index: int) -> bool:
        """Whether it is a third-person pronoun that is a separate written word."""
        context, word = self.context, self.context.words[index]
        if word.upos not in ("PRON", "DET") or index in self._extractor.tokens:
            return False
        if context.get_feature(index, "Person") in ("1", "2") or context.has(index, "Reflex=Yes"):
            return False
        if word.form != word.form.lower() and not (
            word.form.istitle() and context.is_sentence_initial(index)
        ):
            return False  # a polite "you", or part of a title
        text, start, end = context.text, word.start, word.end
        edges = text[max(start - 1, 0) : start] + text[end : end + 1]
        return not _GLUED.search(edges) and not context.children(index, *_MODIFIERS)

    def _find_role(self, index: int, parent: int) -> _Role | None:
        context, rules, words = self.context, self.rules, self.context.words
        form, relation = normalize("NFC", context.get_form(index)), context.relation(index)
        before, after = context.find_neighbour(index, -1), context.find_neighbour(index, 1)
        tag_before, tag_after = (None if i is None else words[i].upos for i in (before, after))
        if relation in ("det", "nmod") and parent == after:
            simple = tag_after == "NOUN" and tag_before not in ("DET", "NOUN", "ADJ")
            return "possessive" if form in rules.possessives and simple else None
        if marks := context.children(index, "case"):
            doubled = relation == "obj" and any(
                words[i].upos == "PRON" and context.get_form(i) in self.language.clitics
                for i in context.children(parent)
            )
            free = marks == [before] and not doubled and tag_after not in ("NOUN", "ADJ", "PROPN")
            return "prepositional" if free and form in rules.after_prepositions else None
        if relation == "nsubj" and form in rules.subjects and tag_before != "ADP":
            verb = min([parent, *context.children(parent, "aux", "cop")])
            early = index < verb or not rules.subject_first
            return "subject" if early and not context.children(parent, "csubj") else None
        if relation in ("obj", "iobj") or words[index].deprel == "obl:arg":
            # A pronoun may stand before the subject, an adverb or the other object; a noun may not.
            late = all(i < index for i in context.children(parent, "nsubj"))
            if form in rules.objects and late and tag_after in _AFTER_OBJECT:
                return None if context.is_sentence_initial(index) else "object"
        return None

    def _is_bound(self, mention: Mention, role: _Role) -> bool:
        """Whether its own clause names the entity too, as in "Paul, il dort" or "chez lui"."""
        context, index = self.context, mention.head
        for _ in range(_MAX_TREE_DEPTH):
            if (parent := context.parent(index)) is None:
                break
            if any(m is not mention for m in self._arguments.get((parent, mention.entity), ())):
                return True
            if role == "subject" or context.children(parent, "nsubj"):
                break
            if context.relation(index := parent) not in _WITHIN_CLAUSE:
                break
        return False

    def _build_edit(self, mention: Mention, slot: _Slot, threshold: float) -> Edit | None:
        """Take the nearest mention that fits, or a name in the same paragraph as that."""
        context, index = self.context, slot.word
        best: Edit | None = None
        for source, confidence in self._paths.iter_sources(mention):
            if confidence < threshold:
                break
            if best and context.get_paragraph_index(source.head) != context.get_paragraph_index(
                best.sources[0].head
            ):
                break
            if source.words[-1] >= index - 2 and source.sentence == mention.sentence:
                return None
            for phrase in self._extract_phrases(source):
                if (best and not phrase.proper) or not (text := self._fit_phrase(phrase, slot)):
                    continue
                best = context.build_edit(
                    index, index, text, "pronoun", confidence, mention, (source,)
                )
                if phrase.proper:
                    return best
        return best

    def _fit_phrase(self, phrase: VerbatimPhrase, slot: _Slot) -> str | None:
        rules, index = self.rules, slot.word
        if not self._agrees(phrase, slot) or not (text := self._make_definite(phrase, slot)):
            return None
        if slot.role == "possessive":
            text = rules.in_genitive(text) if phrase.plain and not phrase.plural else None
        before, after = self._get_adjacent_words(index, -1), self._get_adjacent_words(index, 1)
        if not text or (text.endswith(".") and after.startswith(".")):
            return None
        return None if rules.is_clash(before, text, after) else text

    def _get_adjacent_words(self, index: int, step: int) -> str:
        """Return the two words before (`step` -1) or after (1) the word at `index`."""
        near = self.context.find_neighbour(index, step)
        far = None if near is None else self.context.find_neighbour(near, step)
        return " ".join(self.context.get_form(i) for i in (near, far)[::step] if i is not None)

    def _agrees(self, phrase: VerbatimPhrase, slot: _Slot) -> bool:
        context, rules = self.context, self.rules
        if slot.plural is not None and phrase.plural != slot.plural:
            return False
        if phrase.joined and context.relation(slot.word) == "nmod":  # "one of them"
            return False
        if phrase.plain and rules.plain_names:
            return True
        if (
            phrase.gender
            and slot.gender
            and not _parse_genders(phrase.gender) & _parse_genders(slot.gender)
        ):
            return False
        if not rules.cases:
            return not (phrase.proper and rules.genitive and phrase.text.endswith(("s", "'", "’")))
        if phrase.case is None or phrase.case != slot.case:
            return False
        if slot.role == "subject":
            return not phrase.preposition
        # A locative's ending may depend on its preposition.
        marks = " ".join(map(context.get_form, context.children(slot.word, "case")))
        return phrase.case != "Loc" or phrase.preposition == marks

    def _make_definite(self, phrase: VerbatimPhrase, slot: _Slot) -> str | None:
        language, rules = self.language, self.rules
        if phrase.article in language.indefinite_articles:
            return rules.made_definite(phrase.text, slot.gender)
        if phrase.proper:
            return phrase.text
        if rules.definite_ending:
            definite = bool(re.search(f"(?:{rules.definite_ending})$", phrase.noun))
        else:
            definite = bool(phrase.article or not language.definite_articles)
        return phrase.text if definite and rules.descriptions else None
