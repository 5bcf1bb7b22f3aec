"""Write a proper name in the style that the user chose: as it last occurred, short or full."""

from collections import defaultdict

from antecede.document import Mention
from antecede.document.names import LEGAL_SUFFIXES, normalize_word
from antecede.rewriting.english.context import EnglishContext
from antecede.rewriting.english.full_names import FullNames
from antecede.rewriting.english.name import Name
from antecede.rewriting.english.noun_phrases import extract_phrase
from antecede.rewriting.english.proper_names import shorten_person_name


class NameStyler:
    def __init__(self, context: EnglishContext, full_names: FullNames) -> None:
        self._context, self._full_names = context, full_names
        self._bearers: dict[str, set[int | None]] = defaultdict(set)
        self._single_word_names: dict[int | None, set[str]] = defaultdict(set)
        for mention in context.document.mentions:
            head = mention.head
            if context.is_proper(head) and mention.entity is not None:
                parts = context.children(head, "flat", "compound")
                is_modified = parts or context.children(head, "det", "amod", "nummod", "nmod")
                if not is_modified and not context.is_modifier(head):
                    self._single_word_names[mention.entity].add(context.get_form(head))
                for index in (head, *context.children(head, "flat")) if parts else ():
                    self._bearers[context.get_form(index)].add(mention.entity)

    def lengthen(self, name: Name) -> Name:
        if not name.is_proper or name.is_coordination or not name.sources:
            return name
        full = self._full_names.find_name(name.sources[0])
        if not full or full.is_plural != name.is_plural or full.sources == name.sources:
            return name
        return full._replace(confidence=min(full.confidence, name.confidence))

    def shorten(self, name: Name) -> Name:
        """Return a surname, or a short form that the text uses, unless a namesake shares it."""
        if not name.is_proper or name.is_coordination or not name.sources:
            return name
        words = self._find_short_words(name.sources[0])
        if not words or self._bearers[self._context.get_form(words[-1])] - {name.sources[0].entity}:
            return name
        return name._replace(text=self._context.render_words(words))

    def _find_short_words(self, source: Mention) -> list[int]:
        context = self._context
        phrase = extract_phrase(context, source, source.head, {})
        if phrase is None or phrase.article or phrase.possessor is not None:
            return []
        if context.get_form(phrase.words[0]) == "the":  # "the Carolina Panthers", not "Panthers"
            return []
        used = self._single_word_names[source.entity]
        if attested := [index for index in phrase.words if context.get_form(index) in used]:
            return attested[-1:]
        if source.attributes.get("type") == "person":
            return shorten_person_name(context, phrase.words)
        if normalize_word(context.words[phrase.words[-1]]) in LEGAL_SUFFIXES:
            return list(context.trimmed(phrase.words[:-1]))
        return []
