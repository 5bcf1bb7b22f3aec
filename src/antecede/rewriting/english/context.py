"""What rewriting reads of an English document: its grammar and its speakers."""

import re
from collections.abc import Iterable, Mapping

from antecede.document import Document, Mention
from antecede.languages import Wording
from antecede.languages.inflection import Inflection
from antecede.rewriting.context import RewriteContext

_MARKUP = re.compile(r"[*_`]+|~~|\[|\]")
_APOSTROPHE = re.compile(r"(?<=\w)['’](?=\w)")


class EnglishContext(RewriteContext):
    def __init__(self, document: Document, wording: Wording, inflection: Inflection) -> None:
        super().__init__(document)
        self.wording, self.inflection = wording, inflection
        marks = _APOSTROPHE.findall(self.text)
        curly = 2 * marks.count("’") > len(marks) if marks else "“" in self.text
        self.apostrophe = "’" if curly else "'"
        self._names_with_article = {
            self.get_form(index)
            for index in range(len(self.words))
            if self.is_proper(index) and "the" in map(self.get_form, self.children(index, "det"))
        }
        # "Provider" in "Provider shall ..." is a defined term, even if it only opens sentences.
        self._capitalised |= {
            self.words[mention.head].form
            for mention in document.mentions
            if self._is_role_name(mention)
        }

    def get_lemma(self, index: int) -> str:
        inside = 0 <= index < len(self.words)
        return (inside and (self.words[index].lemma or "").lower()) or self.get_form(index)

    def is_plural(self, index: int) -> bool:
        is_unmarked = self.get_form(index) in ("police", "cattle", "clergy")
        return is_unmarked or self.has(index, "Number=Plur") or self.has(index, "Number=Ptan")

    def is_personal(self, index: int) -> bool:
        word, form = self.words[index], self.get_form(index)
        if word.upos != "PRON":  # a tagger may not know "hers"
            return word.form in self.wording.third_person
        wording = self.wording
        return (
            form in wording.third_person
            or form in wording.participants
            or self.has(index, "Reflex=Yes")
        )

    def is_predicate(self, index: int) -> bool:
        copular = self.children(index, "cop") and not any(
            self.words[i].upos == "ADP" for i in self.children(index, "case")
        )
        return bool(copular) or self.relation(index) == "xcomp"

    def find_finite_verb(self, predicate: int) -> int:
        """Return the word of a clause that shows its tense."""
        return min([predicate, *self.children(predicate, "aux", "cop")])

    def find_verb(self, noun: int) -> int | None:
        """Return the finite verb that has `noun` as its subject."""
        parent = self.parent(noun)
        return (
            self.find_finite_verb(parent)
            if parent is not None and self.relation(noun) == "nsubj"
            else None
        )

    def is_in_markup(self, index: int) -> bool:
        """Whether a word is in code or markup that no reader takes as part of the prose."""
        protected_span = self.get_protected_span(index)
        return protected_span is not None and protected_span.kind != "literal"

    def get_voice(self, index: int) -> tuple[str | None, int | None]:
        """Return the speaker and the quotation's index. Within one voice, "I" is one person."""
        word = self.words[index]
        return self.get_sentence(index).speaker, self.find_quotation(word.start, word.end)

    def is_proper(self, index: int) -> bool:
        return self.words[index].upos == "PROPN"

    def is_possessive(self, index: int) -> bool:
        if self.get_form(index) != "her":
            return self.get_form(index) in self.wording.possessives
        return self.words[index].deprel == "nmod:poss" or self.words[index].xpos == "PRP$"

    def is_bare(self, head: int) -> bool:
        """Whether `head` is a common noun with no determiner or possessor."""
        determiners = map(self.get_form, self.children(head, "det", "nmod:poss"))
        is_determined = any(form != "all" for form in determiners)
        return not (is_determined or self.is_proper(head) or self.get_protected_span(head))

    def is_modifier(self, index: int) -> bool:
        return self.relation(index) in ("compound", "amod") or self.get_form(index + 1) == "-"

    def lacks_article(self, head: int) -> bool:
        """Whether a name needs an article that it lacks as a modifier: "BBC" in "BBC staff"."""
        needs_article = self.is_plural(head) or self.get_form(head) in self._names_with_article
        return needs_article and self.is_proper(head) and self.is_modifier(head)

    def is_quantifier(self, index: int) -> bool:
        is_a_few = self.get_form(index) == "few" and self.get_form(index - 1) in ("a", "the")
        return self.get_form(index) in self.wording.quantifiers and not is_a_few

    def is_label(self, index: int) -> bool:
        """Whether the word is in a heading, a table's header or a speaker's label."""
        sentence = self.get_sentence(index)
        is_speaker = bool(sentence.speaker) and self.get_form(sentence.end - 1) == ":"
        return is_speaker or self._is_in_heading(index)

    def _is_role_name(self, mention: Mention) -> bool:
        head = mention.head
        return (
            self.words[head].upos == "NOUN"
            and self.words[head].form.istitle()
            and self.relation(head) == "nsubj"
            and not self.is_plural(head)
            and self.is_bare(head)
            and (
                mention.attributes.get("type") in ("person", "organization")
                or self.get_form(head + 1) in ("shall", "agrees", "hereby")
            )
        )

    def render_words(self, indices: Iterable[int], changed: Mapping[int, str] | None = None) -> str:
        """Return the words on one line, without markup; `changed` overrides single words."""
        parts: list[str] = []
        offset, spaced = -1, False
        for index in indices:
            word, protected_span = self.words[index], self.get_protected_span(index)
            if word.empty or word.end <= offset:
                continue
            start, end, form = word.start, word.end, (changed or {}).get(index)
            if protected_span:
                start, end = protected_span.start, protected_span.end
                form = self.text[start:end] if protected_span.kind == "literal" else ""
                spaced |= self.text[start] == "&"
            elif form is None:
                quoting = word.form == ">" and "\n" in self.text[max(offset, 0) : start]
                form = "" if quoting or _MARKUP.fullmatch(word.form) else self.normalize_case(index)
            spaced |= start > offset and (
                offset < 0 or bool(re.search(r"\s", self.text[offset:start]))
            )
            if form:
                parts += [" " * spaced, form]
                spaced = False
            offset = end
        text = " ".join("".join(parts).split())
        if text.count('"') % 2 or text.count("“") != text.count("”"):
            return re.sub('["“”]', "", text)
        return text

    def make_possessive(self, name: str, plural: bool) -> str:
        if re.search("['’]s$", name, re.IGNORECASE):  # McDonald's
            return name
        return name + self.apostrophe + ("" if plural and name[-1] in "sS" else "s")
