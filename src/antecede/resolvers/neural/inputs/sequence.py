"""The network's input words, for both training and inference."""

import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from antecede.document import Document
from antecede.languages import Language

Array = NDArray[Any]

_TYPOGRAPHY_TABLE = str.maketrans("‘’ʼ´“”„«»\u00a0", '\'\'\'\'""""" ', "\u00ad")
_FORM_REPLACEMENTS = {"``": '"', "''": '"', "…": "...", "--": "—", "-LRB-": "(", "-RRB-": ")"}
_MAX_FORM_LENGTH = 40
_MAX_QUOTATION_WORDS = 150
_STEM_LENGTH = 5


@dataclass(slots=True)
class WordSequence:
    """Parallel columns with one position for each input word."""

    indices: Array
    """Each word's index in `document.words`."""
    forms: list[str]
    glued: Array
    """Whether no whitespace precedes the word. The type of whitespace is not an input."""
    keys: Array
    """[words, 4]: form hash, stem hash, pronoun class, and whether it is a content word."""
    speakers: Array
    """An id for each distinct name, or 0 if unknown."""
    addressees: Array

    def __len__(self) -> int:
        return len(self.forms)

    def __getitem__(self, extent: slice) -> WordSequence:
        return WordSequence(*(getattr(self, name)[extent] for name in self.__slots__))


def normalize_form(form: str) -> str:
    """Remove differences of typography."""
    if not form.isascii():
        form = unicodedata.normalize("NFC", form[: 4 * _MAX_FORM_LENGTH]).translate(
            _TYPOGRAPHY_TABLE
        )
        form = form.encode(errors="replace").decode()  # a lone surrogate
    return _FORM_REPLACEMENTS.get(form, form[:_MAX_FORM_LENGTH])


def hash_string(text: str) -> int:
    return crc32(text.encode(errors="replace")) >> 1 or 1


@lru_cache(100_000)
def _compute_word_keys(language: Language, form: str) -> tuple[int, int, int, bool]:
    form = form.lower()
    pronoun = language.pronoun_class(form)
    content = form not in language.function_words and any(map(str.isalnum, form))
    return (
        hash_string(form.replace(".", "")),
        hash_string(form.removesuffix("s")[:_STEM_LENGTH]),
        pronoun,
        content,
    )


def build_word_sequence(
    document: Document,
    language: Language,
    excluded: Collection[int] = (),
    addressees: list[str | None] | None = None,
) -> WordSequence:
    """Skip empty nodes and `excluded` indices. `addressees` override the sentences'."""
    words = document.words
    indices = [i for i, word in enumerate(words) if not word.empty and i not in excluded]
    glued = []
    previous_end = -1
    for index in indices:
        start = words[index].start
        gap = document.text[previous_end:start] if previous_end >= 0 else " "
        glued.append(not gap or (bool(excluded) and not any(c.isspace() for c in gap)))
        previous_end = words[index].end
    participants = np.zeros((2, len(words)), np.int32)
    speaker_ids: dict[str | None, int] = {None: 0}
    addressees = addressees or [sentence.addressee for sentence in document.sentences]
    for sentence, addressee in zip(document.sentences, addressees, strict=True):
        for row, name in enumerate((sentence.speaker, addressee)):
            participants[row, sentence.start : sentence.end] = speaker_ids.setdefault(
                name, len(speaker_ids)
            )
    forms = [normalize_form(words[index].form) for index in indices]
    keys = np.array([_compute_word_keys(language, form) for form in forms], np.int32).reshape(-1, 4)
    return WordSequence(
        np.array(indices, np.int64), forms, np.array(glued, bool), keys, *participants[:, indices]
    )


def compute_quotation_ids(sequence: WordSequence) -> Array:
    """Return the id of the quotation that contains each word, or 0 outside quotations."""
    quotation_ids = np.zeros(len(sequence), np.int32)
    glued = [*sequence.glued.tolist(), False]
    start, open_quote = 0, None
    for position, form in enumerate(sequence.forms):
        if form not in ('"', "'"):
            continue
        if position - start > _MAX_QUOTATION_WORDS:
            open_quote = None
        is_opening = glued[position + 1] and not glued[position]
        is_closing = glued[position] and not glued[position + 1]
        if form == open_quote:
            quotation_ids[start:position] = start + 1
            start, open_quote = position, form if is_opening else None
        elif open_quote is None and (is_opening or (form == '"' and not is_closing)):
            start, open_quote = position, form
    return quotation_ids
