"""Select the words of a text that are evidence of its language: no names, numbers or code."""

import re
from itertools import groupby
from typing import NamedTuple
from unicodedata import normalize

_SAMPLE_LENGTH = 600  # characters from each of the start, the middle and the end
_LONG_TITLE_WORDS = 9
_MAX_NAME_WORDS = 3
_MAX_NAME_IDEOGRAPHS = 4
_LATIN_RANGES = "\x00-\u036f\u1e00-\u1eff"
_NON_LATIN_LETTER = re.compile(rf"[^\W\d_{_LATIN_RANGES}]")
# These two take milliseconds to compile, so they are compiled on first use.
_UNSPACED_SCRIPT = "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3001-\u9fff]"
_CJK_GRAMMAR = "[\u3001\u3002\u3041-\u309f]|[\u4e00-\u9fff]\\w*[A-Za-z]"
_NOT_PROSE = re.compile(r"[/@_=\\\d]|\w\.\w")
_WORD = re.compile(r"[^\W\d_]+(?:['·-][^\W\d_]+)*")
_NAME_PARTICLE = re.compile(
    "v[ao]n|de[lnr]?|dell[aeo]|d[aiou]|d[ao]s|l[aeo]s?|[ae]l|bin|binti|ibn|ben|te[nr]|[eiy]"
    "|op|aan|uit|het|t|vom|zu[mr]?|a[fpv]|ul|nic?|dal|dalla|degli|dei"
)


class Evidence(NamedTuple):
    words: list[str]
    """All words in the text's main script."""
    common_words: list[str]
    """Those that are not part of a name."""
    is_latin: bool = True
    is_cased: bool = True
    """False if capitalisation does not mark names, so that `common_words` may include some."""


def extract_evidence(text: str) -> Evidence:
    chunks = normalize("NFKC", _sample_text(text)).replace("’", "'").split()
    latin_words: list[str] = []
    non_latin_runs: list[list[str]] = []
    starts_in_latin = False
    for is_non_latin, run in groupby(chunks, key=_has_non_latin_letter):
        if is_non_latin:
            non_latin_runs.append(list(run))
        else:
            prose = (chunk for chunk in run if not _NOT_PROSE.search(chunk))
            latin_words += _WORD.findall(" ".join(prose))
            starts_in_latin |= bool(latin_words) and not non_latin_runs
    joined = " ".join(latin_words)
    is_list = 4 * text.count(",") >= len(latin_words)
    is_title_case = len(latin_words) >= _LONG_TITLE_WORDS and joined.istitle() and not is_list
    is_cased = not (joined.islower() or joined.isupper() or is_title_case)
    common_words = _remove_names(latin_words) if is_cased else joined.lower().split()
    if non_latin_runs:
        latin_count = starts_in_latin + sum(map(str.islower, latin_words))
        if not latin_count or 2 * sum(map(_count_common_words, non_latin_runs)) >= latin_count:
            words = [chunk.lower() for run in non_latin_runs for chunk in run]
            return Evidence(words, words, is_latin=False)
    return Evidence(latin_words if is_cased else common_words, common_words, is_cased=is_cased)


def _sample_text(text: str) -> str:
    if len(text) > 3 * _SAMPLE_LENGTH:
        text = text.strip()
    if len(text) <= 3 * _SAMPLE_LENGTH:
        return text
    starts = 0, (len(text) - _SAMPLE_LENGTH) // 2, len(text) - _SAMPLE_LENGTH
    return " ".join(text[start : start + _SAMPLE_LENGTH] for start in starts)


def _has_non_latin_letter(chunk: str) -> bool:
    letters = [] if chunk.isascii() else _NON_LATIN_LETTER.findall(chunk)
    # A single Greek letter is a symbol, and a single letter among punctuation an emoticon.
    return len(letters) > 1 or (
        bool(letters) and not "\u0370" <= letters[0] <= "\u03ff" and chunk[0].isalnum()
    )


def _remove_names(words: list[str]) -> list[str]:
    """Remove the words with a capital, and the particles between two of them: van der, de la."""
    runs = [list(run) for _, run in groupby(words, key=str.islower)]
    return [
        word
        for index, run in enumerate(runs)
        if run[0].islower()
        and not (0 < index < len(runs) - 1 and all(map(_NAME_PARTICLE.fullmatch, run)))
        for word in run
    ]


def _count_common_words(run: list[str]) -> float:
    """Estimate how many words of a run in a non-Latin script are not part of a name."""
    joined = "".join(run)
    if character_count := len(re.findall(_UNSPACED_SCRIPT, joined)):
        is_name = character_count <= _MAX_NAME_IDEOGRAPHS and not re.search(_CJK_GRAMMAR, joined)
        return 0 if is_name else character_count / 2
    if joined.lower() == joined.upper():
        return 0 if len(run) <= _MAX_NAME_WORDS else len(run)
    return sum(not chunk.istitle() for chunk in run)
