"""Reduce a mention to a phrase that can be copied verbatim, using only UD labels."""

import re
from typing import NamedTuple

from antecede.document import Mention
from antecede.languages import Language
from antecede.rewriting.context import RewriteContext

_MAX_WORDS = 7
_NOMINAL = "NOUN", "PROPN"
_OUTSIDE = "ADP", "ADV", "PART", "CCONJ", "SCONJ", "PUNCT"  # some conventions start a span with one
_INSIDE = *_NOMINAL, "ADJ", "ADP", "DET", "NUM", "X", "CCONJ", "PUNCT"
_WRITTEN = re.compile(r"""(?:[^\n*_`<>[\](){}:;!?|/\\]|\n(?![ \t\r]*\n))+""")
_QUOTES = re.compile('["“”„«»]')
_NOT_PLAIN = "nmod", "flat", "compound", "amod", "det"  # without a preposition, maybe a genitive


class VerbatimPhrase(NamedTuple):
    text: str
    noun: str
    case: str | None
    plural: bool
    gender: str | None
    proper: bool
    plain: bool
    """Whether it is a bare name, with no article, title or ending that could show a case."""
    joined: bool
    article: str
    preposition: str


class PhraseExtractor:
    def __init__(self, context: RewriteContext, language: Language) -> None:
        self.context, self.language = context, language
        self._articles = language.definite_articles | language.indefinite_articles
        self._capital_nouns = bool(language.substitution and language.substitution.capital_nouns)
        self.tokens = {
            index: token
            for token in context.document.multiword_tokens
            for index in range(token.start, token.end)
        }

    def extract(self, mention: Mention) -> list[VerbatimPhrase]:
        """Return the mention's phrase, and then the name in apposition within it."""
        context, head = self.context, mention.head
        if context.children(head, "cop") or context.relation(head) in ("vocative", "xcomp"):
            return []
        words = self._trim_mention(mention)
        found = [self._build_phrase(words, head, head)]
        for name in context.children(head, "appos", "flat"):
            if context.words[head].upos == "NOUN" and self._is_name([name]) and name in words:
                name_words = words[words.index(name) :]
                found.append(
                    self._build_phrase(name_words, name, head)
                    if self._is_name(name_words)
                    else None
                )
                break
        return [copy for copy in found if copy]

    def _trim_mention(self, mention: Mention) -> list[int]:
        """Return the words without a leading preposition, up to a clause, comma or bracket."""
        context, head = self.context, mention.head
        clauses = set(context.children(head, "acl", "advcl", "parataxis"))
        listing = bool(self._list_conjuncts(head, mention.words))
        words: list[int] = []
        for index in mention.words:
            word = context.words[index]
            if word.empty or (index < head and not words and word.upos in _OUTSIDE):
                continue
            if index > head and word.form in ",(–—" and not listing:
                break
            words.append(index)
        cut = [i for clause in clauses if clause > head for i in context.subtree(clause)]
        end = min((i for i in cut if i > head), default=len(context.words))
        words = [i for i in words if i < end]
        while words and words[-1] > head and context.words[words[-1]].form in ".,:;!?":
            words.pop()
        return words

    def _list_conjuncts(self, head: int, words: tuple[int, ...] | list[int]) -> list[int]:
        return [i for i in self.context.children(head, "conj") if i in words]

    def _is_name(self, words: list[int]) -> bool:
        return all(self.context.words[i].upos == "PROPN" for i in words)

    def _build_phrase(self, words: list[int], head: int, role_index: int) -> VerbatimPhrase | None:
        """`role_index` is the word that has the phrase's role in its sentence."""
        context = self.context
        if head not in words or not self._is_self_contained(words, head):
            return None
        parts = self._list_conjuncts(head, words)
        links = [i for part in parts for i in context.children(part, "cc", "punct")]
        bare = self._is_name([i for i in words if i not in links])
        if (parts and not bare) or (text := self._render_text(words)) is None:
            return None
        # An ending may be on the last word of a name alone.
        case = context.get_feature(head, "Case") or context.get_feature(words[-1], "Case")
        if any(context.get_feature(part, "Case") != case for part in parts):
            return None
        marks = [context.get_form(i) for i in context.children(role_index, "case")]
        titled = any(context.get_form(i).rstrip(".") in self.language.titles for i in words)
        decline_name = case == "Gen" or (not marks and context.relation(role_index) in _NOT_PLAIN)
        first = context.get_form(words[0])
        return VerbatimPhrase(
            text,
            context.get_form(head),
            case,
            plural=bool(parts) or context.get_feature(head, "Number") in ("Plur", "Ptan"),
            gender=None if parts else context.get_feature(head, "Gender"),
            proper=self._is_name([head]) or (titled and self._is_name(words[-1:])),
            plain=bare and not titled and not decline_name,
            joined=bool(parts),
            article=first if first in self._articles and words[0] < head else "",
            preposition=" ".join(marks),
        )

    def _is_self_contained(self, words: list[int], head: int) -> bool:
        """Whether they are a short noun phrase that has no numeral or pronoun."""
        context, tags = self.context, [self.context.words[i].upos for i in words]
        if len(words) > _MAX_WORDS or context.words[head].upos not in _NOMINAL:
            return False
        if any(tag not in _INSIDE for tag in tags) or tags[-1] in ("ADP", "DET", "CCONJ"):
            return False
        if any(tag == "NUM" and index < head for index, tag in zip(words, tags, strict=True)):
            return False
        return all(
            context.get_form(index) in self._articles
            or (tag != "DET" and not self.language.pronoun_class(context.get_form(index)))
            for index, tag in zip(words, tags, strict=True)
        )

    def _render_text(self, indices: list[int]) -> str | None:
        context, (first, last) = self.context, (indices[0], indices[-1])
        words = context.words
        if sum(not word.empty for word in words[first : last + 1]) != len(indices):
            return None
        if last in self.tokens and self.tokens[last].end > last + 1:
            return None
        start, end = words[first].start, words[last].end
        text, opening = context.text[start:end], context.text[start : words[first].end]
        if context.protected.find_overlap(start, end) or not _WRITTEN.fullmatch(text):
            return None
        if len(_QUOTES.findall(text)) % 2 or (text.isupper() and context.is_all_caps(first)):
            return None
        rest, token = text[len(opening) :], self.tokens.get(first)
        is_article = context.get_form(first) in self._articles and words[first].upos != "PROPN"
        if token and token.start < first:  # the article of "della"
            return " ".join((context.get_form(first) + rest).split()) if is_article else None
        if is_article and context.is_sentence_initial(first):
            opening = opening.lower()
        elif context.normalize_case(first) != words[first].form:
            keeps = self._capital_nouns and words[first].upos == "NOUN"
            opening = opening if keeps else opening.lower()
        return " ".join((opening + rest).split())
