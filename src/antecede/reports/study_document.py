"""A document with its language and, where available, its trees, as the reports query it."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import accumulate

from antecede.document import Document, Mention, Sentence, Span, Word, tree_head
from antecede.document.grammar import Grammar
from antecede.languages import PRONOUNS
from antecede.languages.detection import find_language
from antecede.languages.token_rules import folded
from antecede.reports.rendering import Example

_PRONOUN_TYPES = {
    "i": "first or second", "you": "first or second", "we": "first or second",
    "this": "demonstrative", "these": "demonstrative", "there": "adverb",
    "reflexive": "reflexive", "relative": "relative",
}  # fmt: skip


def is_parsed(words: Iterable[Word]) -> bool:
    return any(word.upos and word.head is not None for word in words)


class StudyDocument(Grammar):
    """If `parsed` is given, it has the same words as `document` and supplies tags and trees."""

    def __init__(self, document: Document, code: str, parsed: Document | None = None) -> None:
        super().__init__((parsed or document).words)
        self.document, self.language = document, find_language(code)
        self.is_tagged = any(word.upos for word in self.words)
        self.sentences = document.sentences or (parsed or document).sentences
        self.sentences = self.sentences or [Sentence(0, len(self.words))][: len(self.words)]
        self._has_external_parse = parsed is not None
        self._sentence_starts = [sentence.start for sentence in self.sentences]
        self._example_cache: dict[Mention, Example] = {}

    @cached_property
    def overt_offsets(self) -> list[int]:
        """The number of overt words before each word, followed by their total."""
        return list(accumulate((not word.empty for word in self.words), initial=0))

    @property
    def word_count(self) -> int:
        """The number of words, excluding empty nodes."""
        return self.overt_offsets[-1]

    @cached_property
    def chains(self) -> list[list[Mention]]:
        return [entity.mentions for entity in self.document.entities if entity.mentions[1:]]

    def get_sentence_index(self, word_index: int) -> int:
        return max(bisect_right(self._sentence_starts, word_index) - 1, 0)

    def get_form(self, index: int) -> str:
        return folded(self.words[index].form)

    def get_lemma(self, index: int) -> str:
        lemma = self.words[index].lemma
        return folded(lemma) if lemma and lemma != "_" else self.get_form(index)

    def is_function_word(self, index: int) -> bool:
        form, language = self.get_form(index), self.language
        in_lexicon = form in language.function_words or language.pronoun_class(form)
        return bool(in_lexicon) or not any(map(str.isalnum, form))

    def find_head(self, mention: Mention) -> int:
        """Without a tree, the head is the last word of the first run of content words."""
        if mention.head_stated or not mention.words[1:]:
            return mention.head
        if self.words[mention.head].head is not None:
            if self._has_external_parse:
                return tree_head(self.words, mention.words)
            return mention.head
        content = {index for index in mention.words if not self.is_function_word(index)}
        return min((i for i in content if i + 1 not in content), default=mention.words[-1])

    def assign_head(self, mention: Mention) -> Mention:
        """Return `mention`, or a copy with the head from `find_head`, for `Grammar`'s methods."""
        head = self.find_head(mention)
        return mention if head == mention.head else replace(mention, head=head)

    def classify_pronoun(self, mention: Mention) -> str | None:
        """Return zero, first or second, third, reflexive, relative, demonstrative or adverb."""
        word = self.words[self.find_head(mention)]
        if word.empty or mention.form == "zero":
            return "zero"
        if word.upos not in ("PRON", "DET", "ADV", None):
            return None
        class_id = self.language.pronoun_class(word.form)
        lexicon_type = _PRONOUN_TYPES.get(PRONOUNS[class_id - 1], "third") if class_id else None
        if word.upos == "ADV":
            return "adverb" if lexicon_type else None
        features = dict(pair.partition("=")[::2] for pair in (word.feats or "").split("|"))
        types = features.get("PronType", "").split(",")
        if features.get("Reflex") == "Yes":
            return "reflexive"
        if "Prs" in types and "Person" in features:
            return "third" if features["Person"] == "3" else "first or second"
        if "Dem" in types and lexicon_type != "relative":
            return "demonstrative"
        if "Rel" in types:
            return "relative"
        return lexicon_type or ("third" if "Prs" in types else None)

    def get_span(self, first: int, last: int) -> Span:
        """Return the character span of the words from `first` to `last`, inclusive."""
        words = self.document.words
        return words[first].start, words[last].end

    def build_example(
        self, mention: Mention, related: Iterable[Mention] = (), note: str = ""
    ) -> Example:
        if mention not in self._example_cache:
            self._example_cache[mention] = Example(self.document, tuple(mention.spans))
        example = self._example_cache[mention]
        related_spans = tuple(span for m in related for span in self.build_example(m).spans)
        if related_spans or note:
            return Example(self.document, example.spans, related_spans, (), note)
        return example

    def build_document_example(self, note: str = "") -> Example:
        """Return an example that stands for the whole document, and shows its start."""
        return Example(self.document, ((0, 0),), note=note)
