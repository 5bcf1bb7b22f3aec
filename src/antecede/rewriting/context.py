"""What rewriting reads of a document in any language: trees, structure and capitalisation."""

import re
from bisect import bisect_right
from unicodedata import normalize

from antecede.document import Document, Mention, Sentence
from antecede.document.tree import Tree
from antecede.formats.prose.markdown import get_blocks
from antecede.rewriting.protected import ProtectedSpan, ProtectedSpans
from antecede.rewriting.quotations import find_quotations
from antecede.rewriting.result import Edit, EditKind

_LOWER_CASE_WORD = re.compile(r"[^\W\dA-Z_]+(?:[\s'’,-]|$)")  # not iPhone, or setup.py
_ALL_CAPS_WINDOW = 6  # words on each side


class RewriteContext(Tree):
    def __init__(self, document: Document) -> None:
        super().__init__(document.words)
        self.document, self.text = document, document.text
        self.blocks = get_blocks(document)
        self.protected = ProtectedSpans(self.text, self.blocks)
        self._quotations = find_quotations(document, self.blocks, self.protected)
        self._forms = [re.sub("[’ʼ´]", "'", word.form.lower()) for word in self.words]
        # Names and defined terms: words that have a capital where no convention demands one.
        self._capitalised = {
            word.form
            for index, word in enumerate(self.words)
            if word.form.istitle()
            and word.upos in ("ADJ", "PROPN", "NOUN")
            and (not self.is_sentence_initial(index) or self._is_quoted_term(index))
            and not self._is_in_heading(index)
        }

    def get_form(self, index: int) -> str:
        """Return the word in lower case with a straight apostrophe; "" outside the text."""
        return self._forms[index] if 0 <= index < len(self._forms) else ""

    def get_feature(self, index: int, feature: str) -> str | None:
        pairs = (pair.partition("=") for pair in (self.words[index].feats or "").split("|"))
        return next((value for name, _, value in pairs if name == feature), None)

    def find_neighbour(self, index: int, step: int) -> int | None:
        """Return the previous (`step` -1) or next (1) written word of the sentence."""
        sentence = self.get_sentence(index)
        onward = range(index + step, sentence.end if step > 0 else sentence.start - 1, step)
        return next((i for i in onward if not self.words[i].empty), None)

    def get_protected_span(self, index: int) -> ProtectedSpan | None:
        return self.protected.find_overlap(self.words[index].start, self.words[index].end)

    def get_sentence(self, index: int) -> Sentence:
        sentences = self.document.sentences
        count = bisect_right(sentences, index, key=lambda sentence: sentence.start)
        return sentences[count - 1] if count else Sentence(0, len(self.words))

    def get_paragraph_index(self, index: int) -> int:
        return bisect_right(self.blocks, self.words[index].start, key=lambda block: block.start) - 1

    def is_same_paragraph(self, index: int, other: int) -> bool:
        return self.get_paragraph_index(index) == self.get_paragraph_index(other)

    def find_quotation(self, start: int, end: int) -> int | None:
        """Return the index of the first quotation that overlaps the characters `start:end`."""
        index = bisect_right(self._quotations, start, key=lambda span: span[1])
        return index if index < len(self._quotations) and self._quotations[index][0] < end else None

    def is_editable(self, start: int, end: int) -> bool:
        """Whether the characters `start:end` are prose outside any quotation."""
        return self.find_quotation(start, end) is None and not self.protected.find_overlap(
            start, end
        )

    def is_sentence_initial(self, index: int) -> bool:
        """Whether the word is in a position where any word may be capitalised."""
        if (previous := self.find_neighbour(index, -1)) is None:
            return True
        before = self.words[previous]
        gap = self.text[before.end : self.words[index].start]
        if before.form == "-":  # a bullet, or a hyphen
            return bool(gap)
        return "\n" in gap or not (before.form[-1:].isalnum() or before.form in (",", "&"))

    def is_all_caps(self, index: int) -> bool:
        """Whether the words around `index` are all in upper case."""
        sentence = self.get_sentence(index)
        start = max(index - _ALL_CAPS_WINDOW, sentence.start)
        window = self.words[start : min(index + _ALL_CAPS_WINDOW, sentence.end)]
        return len(window) > 1 and " ".join(word.form for word in window).isupper()

    def normalize_case(self, index: int) -> str:
        """Return the word as it is written in the middle of an ordinary sentence."""
        word = self.words[index]
        form, is_proper = word.form, word.upos == "PROPN" or word.form == "I"
        if form.isupper() and self.is_all_caps(index):
            return form.title() if is_proper or form.title() in self._capitalised else form.lower()
        if is_proper or form[1:] != form[1:].lower() or not self.is_sentence_initial(index):
            return form
        is_proper_adjective = word.upos == "ADJ" and (word.lemma or "").istitle()
        parent = self.parent(index)
        starts_term = (  # "Licensed Products"
            self.relation(index) in ("amod", "compound")
            and parent is not None
            and self.words[parent].upos == "NOUN"
            and self.words[parent].form.istitle()
        )
        is_capitalised = is_proper_adjective or starts_term or form in self._capitalised
        return form if is_capitalised else form.lower()

    def build_edit(
        self,
        first: int,
        last: int,
        new: str,
        kind: EditKind,
        confidence: float,
        anaphor: Mention,
        sources: tuple[Mention, ...],
    ) -> Edit:
        """Replace the words from `first` to `last`, and adapt the case of `new` to them."""
        start, end = self.words[first].start, self.words[last].end
        if kind in ("sense", "ellipsis") and self.get_form(first) in ("n't", "nt", "'s", "'"):
            first, new = first - 1, self.text[self.words[first - 1].start : start] + new
            start = self.words[first].start  # so that the edit covers a whole written word
        old = self.text[start:end]
        if old.isupper() and self.is_all_caps(first):
            new = new if re.search("[`/<@]", new) else new.upper()
        elif (
            old[:1].isupper()
            and self.is_sentence_initial(first)
            and _LOWER_CASE_WORD.match(normalize("NFC", new))
        ):
            new = new[0].upper() + new[1:]
        return Edit(start, end, old, new, kind, round(confidence, 3), anaphor, sources)

    def _is_quoted_term(self, index: int) -> bool:
        return self.get_form(index - 1) in ('"', "“") and self.get_form(index + 1) in ('"', "”")

    def _is_in_heading(self, index: int) -> bool:
        kind = self.blocks[self.get_paragraph_index(index)].kind if self.blocks else None
        return kind in ("heading", "table_header")
