"""Find the fullest proper name that the text has given an entity up to each mention."""

from typing import NamedTuple

from antecede.document import Mention
from antecede.document.names import LEGAL_SUFFIXES, is_acronym, normalize_word
from antecede.rewriting.antecedent_paths import AntecedentPaths
from antecede.rewriting.english.context import EnglishContext
from antecede.rewriting.english.name import Name
from antecede.rewriting.english.noun_phrases import extract_phrase, list_conjuncts


class NameExpansion(NamedTuple):
    """The words from `first` to `last` give way to `name`, or already are the full name."""

    first: int
    last: int
    name: Name | None


class FullNames:
    def __init__(self, context: EnglishContext, paths: AntecedentPaths, threshold: float) -> None:
        self._context = context
        self._name_words: dict[Mention, list[int]] = {}
        self._fullest: dict[Mention, tuple[Mention, float]] = {}
        for mention, antecedent, step_confidence in paths.steps:
            self._name_words[mention] = words = self._extract_name_words(mention)
            inherited = self._fullest.get(antecedent or mention)
            if inherited and (confidence := min(inherited[1], step_confidence)) >= threshold:
                self._fullest[mention] = inherited[0], confidence
            if words and not (mention in self._fullest and self._is_abbreviated(mention)):
                self._fullest[mention] = mention, 1.0

    def find_name(self, mention: Mention) -> Name | None:
        if (fullest := self._fullest.get(mention)) is None:
            return None
        context, (source, confidence) = self._context, fullest
        has_article = "the" in map(context.get_form, context.children(source.head, "det"))
        words = self._name_words[source]
        is_person = source.attributes.get("type") == "person" and words[0] >= source.head
        text = "the " * (has_article and not is_person) + context.render_words(words)
        return Name(text, context.is_plural(source.head), confidence, (source,), is_proper=True)

    def expand_mention(self, mention: Mention) -> NameExpansion | None:
        """Return how a short name or a definite noun is spelled out, if it can be."""
        context, head = self._context, mention.head
        if (name := self.find_name(mention)) is None or context.get_protected_span(head):
            return None
        name_words, (source,) = self._name_words[mention], name.sources
        if source is mention or (name_words and not self._is_shorter(mention, source)):
            return NameExpansion(name_words[0], name_words[-1], None)
        if context.relation(head) in ("vocative", "appos", "compound") or self._is_defined(head):
            return None
        if source.sentence == mention.sentence:
            return None
        if name_words:
            if not context.is_proper(head) or context.children(
                head, "nmod:desc", "compound", "amod"
            ):  # "Mr. Smith"
                return None
            if context.get_form(name_words[0] - 1) == context.get_form(self._name_words[source][0]):
                return None  # the mention is only part of the name that is written here
            has_article = bool(context.children(head, "det"))
            text = context.render_words(self._name_words[source]) if has_article else name.text
            return NameExpansion(name_words[0], name_words[-1], name._replace(text=text))
        words = [i for i in mention.words if context.words[i].xpos != "POS"]
        if words != [head - 1, head] or context.get_form(head - 1) not in ("the", "this"):
            return None
        if context.words[head].upos != "NOUN" or context.is_plural(head) != name.is_plural:
            return None
        if context.words[head].form[0].isupper():  # a defined term, such as "the Company"
            return None
        if list(map(context.get_form, self._name_words[source])) == [context.get_form(head)]:
            return None  # "the city" gains nothing from "the City"
        last = mention.words[-1]
        text = context.make_possessive(name.text, name.is_plural) if last > head else name.text
        return NameExpansion(head - 1, last, name._replace(text=text))

    def _extract_name_words(self, mention: Mention) -> list[int]:
        context = self._context
        may_be_name = context.is_proper(mention.head) or mention.head + 1 in mention.words
        if not may_be_name or context.lacks_article(mention.head):
            return []
        if list_conjuncts(context, mention)[1:]:
            return []
        phrase = extract_phrase(context, mention, mention.head, {})
        if phrase is None or not context.is_proper(head := phrase.head):
            return []
        # Determiners and descriptive modifiers are no part of the name.
        excluded = context.children(head, "nmod:poss", "det") + [
            index
            for index in context.children(head, "amod", "compound")
            if context.normalize_case(index).islower()
        ]
        excluded = [j for i in excluded for j in context.subtree(i) if j < head]
        return [index for index in phrase.words if index > max(excluded, default=-1)]

    def _is_shorter(self, mention: Mention, other: Mention) -> bool:
        return len(self._name_words[mention]) < len(self._name_words[other])

    def _is_abbreviated(self, mention: Mention) -> bool:
        """Whether the mention's name is part of the fullest name so far, or its acronym."""
        context, words = self._context, self._name_words[mention]
        full_words = self._name_words[self._fullest[mention][0]]
        forms, full_forms = ([*map(context.get_form, name)] for name in (words, full_words))
        if not set(forms) <= set(full_forms):
            initials = iter(form[:1] for form in full_forms)
            letters = forms[0].replace(".", "")
            is_short = len(words) == 1 and is_acronym(context.words[words[0]].form)
            return is_short and all(letter in initials for letter in letters)
        types = {m.attributes.get("type") for m in (mention, self._fullest[mention][0])}
        if types == {"person"}:  # "the Doctor" need not be "the Second Doctor"
            return not context.children(mention.head, "det")
        if forms[-1] == full_forms[-1]:
            return len(types) == 1
        # "Acme" is "Acme Corp" or "Acme of Ohio", but "Jumonville" is not "Jumonville Glen".
        following = context.words[full_words[len(forms)]] if len(forms) < len(full_forms) else None
        is_suffix = normalize_word(context.words[full_words[-1]]) in LEGAL_SUFFIXES
        return is_suffix or (following is not None and following.upos == "ADP")

    def _is_defined(self, head: int) -> bool:
        """Whether the sentence itself says who this is, as in "the mayor, Ana Silva"."""
        context, parent = self._context, self._context.parent(head)
        if context.is_predicate(head) or context.children(head, "appos"):
            return True
        return (
            parent is not None and context.relation(head) == "nsubj" and context.is_proper(parent)
        )
