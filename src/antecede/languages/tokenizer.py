"""Split a text into words by the rules of a language pack, in linear time."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

from antecede.document import MultiwordToken, Word
from antecede.languages.token_rules import APOSTROPHES, Divider, any_of, any_pattern, folded

if TYPE_CHECKING:
    from antecede.languages import Language

_APOSTROPHE = f"[{APOSTROPHES}]"
_EMOJI = "[\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff]"
_CHUNK = re.compile(r"[^\s\x00-\x1f\x7f\u200b\ufeff]+")
_BLOCK_MARKUP = re.compile(r"(?:#{1,6}|>+|[-*+•]|[-=_*]{3,}|```\w*)")
_ORDINAL = re.compile(r"\d{1,4}|[IVX]{1,6}")
_CACHED_CHUNKS = 100_000

_Piece = tuple[str, int, str, list[str]]  # form, offset in its chunk, role, words


@dataclass(slots=True)
class Tokens:
    words: list[Word] = field(default_factory=list)
    multiword_tokens: list[MultiwordToken] = field(default_factory=list)
    decoration: set[int] = field(default_factory=set)
    """The words that are markup or emoji."""


@cache
def _all_marks() -> str:
    """The combining marks of the scripts in common use, the soft hyphen and the two joiners."""
    marks = (c for c in map(chr, range(0x300, 0x3100)) if unicodedata.category(c)[0] == "M")
    return "".join(marks) + "\u00ad\u200c\u200d"


class Tokenizer:
    def __init__(self, language: Language) -> None:
        rules = self._rules = language.tokens
        letters = rf"(?:[^\W_]|(?-i:[{_all_marks()}]))++"
        joint = f"[{APOSTROPHES}_{'‐‑-' if rules.compounds else ''}]"
        dotted = "(?!)" if rules.stops_apart else ""
        # Each repetition that can fail later is bounded, so that no chunk takes quadratic time.
        self._token = re.compile(
            rf"""
              (?P<listed> {any_pattern(rules.patterns)} )
            | (?P<decoration> \]\([^()]{{1,2000}}\) | \*+ | _+ | `+ | ~~
                | </?[a-z][a-z\d]{{0,9}}/?> | ^\[\d{{1,2}}(?:;\d{{1,3}})*m(?!\])  # HTML; colours
                | {_EMOJI}(?:{_EMOJI}|[\ufe0f\u200d])* )
            | (?:https?://|www\.)[^<>"”]*[^<>"”.,;:!?)\]'’*_`]
            | \w[\w.+-]{{0,63}}@[\w-]+(?:\.[\w-]+)*
            | [^\W_][\w-]{{0,63}}(?:\.[\w-]{{1,63}}){{0,4}}
                \.(?:com|org|net|edu|gov|io|html?|pdf|docx?|xlsx?|txt|csv|jpe?g|png|py)\b
            | {any_of(rules.whole)}(?!\w)
            | {any_of(rules.abbreviations)}\.(?!\.\.)
            | (?=(?-i:[A-Z])){any_of(rules.capitalised_abbreviations)}\.(?!\.)
            | {dotted} (?: (?:[^\W\d_]\.){{2,8}}(?!\w) | [^\W\d_](?:\.[^\W\d_]){{1,7}}(?!\w)
                | (?-i:[A-HJ-Z])\.$ )
            | ^[^\W\d_]{{1,4}}-$ | \d/\d(?![\d/])
            | \d{{1,4}}/\d{{1,2}}/\d{{2,4}} | (?:\d{{3}}-){{1,2}}\d{{4}}(?!\d)
            | \d{{1,9}}(?:[.,:]\d{{1,9}}){{0,4}}(?={any_of(rules.units)}\b)
            | \d++(?:[.,:]\d++)+ | (?<![\w.])\.\d+ | {_APOSTROPHE}\d\ds?\b
            | (?-i:[A-Z]{{1,3}}&[A-Z]{{1,3}})(?!\w) | (?<!\w)[@\#][^\W\d]\w*
            | (?P<word> (?:{any_of(rules.prefixes)}-(?=\w))?
                {letters}(?:{joint}{letters})* )
            | ^{any_of(rules.clitics)}(?!\w)
            | [:;]-?[()DP]$ | [.!?]+ | -+ | =+ | .
            """,
            re.IGNORECASE | re.VERBOSE,
        )
        self._divide = Divider(rules)
        self._chunks: dict[str, list[_Piece]] = {}

    def __call__(self, text: str) -> Tokens:
        tokens = Tokens()
        words = tokens.words
        bracket = None
        for match in _CHUNK.finditer(text):
            chunk, offset = match.group(), match.start()
            if _BLOCK_MARKUP.fullmatch(chunk) and _starts_line(text, tokens, offset):
                pieces = [(chunk, 0, "decoration", [chunk])]
            else:
                pieces = self._split(chunk)
                if len(words) > 1 and words[-1].form == "." and self._keeps_stop(tokens, pieces):
                    stop = words.pop()
                    words[-1].form, words[-1].end = words[-1].form + ".", stop.end
            for form, start, role, parts in pieces:
                if role == "decoration":
                    tokens.decoration.add(len(words))
                    if form[0] == "]" and bracket is not None:
                        tokens.decoration.add(bracket)
                elif form == "[":
                    bracket = len(words)
                if len(parts) > 1 and not self._stays_whole(form, words):
                    _add_multiword_token(tokens, form, offset + start, parts)
                else:
                    words.append(Word(form, offset + start, offset + start + len(form)))
        return tokens

    def _keeps_stop(self, tokens: Tokens, following: list[_Piece]) -> bool:
        """Whether the full stop just read belongs to the word before it, given what follows."""
        rules, (word, stop), after = self._rules, tokens.words[-2:], following[0][0]
        if word.end != stop.start:
            return False
        if after[0].isdigit() and word.form.lower() in rules.number_abbreviations:
            return True
        if not (rules.ordinals and _ORDINAL.fullmatch(word.form)):
            return False
        before = tokens.words[-3].form.lower() if len(tokens.words) > 2 else ""
        return (
            after[0].islower()
            or after.lower() in rules.after_ordinals
            or (before in rules.before_ordinals and len(word.form) < 4)
        )

    def _stays_whole(self, form: str, words: list[Word]) -> bool:
        cues = self._rules.unfused_after.get(folded(form))
        return cues is not None and (not words or folded(words[-1].form) in cues)

    def _split(self, chunk: str) -> list[_Piece]:
        if (known := self._chunks.get(chunk)) is not None:
            return known
        pieces: list[_Piece] = []
        for match in self._token.finditer(chunk):
            if form := match.group():
                role = match.lastgroup or "other"
                parts = self._divide(form) if role in ("word", "listed") else [form]
                pieces.append((form, match.start(), role, parts))
        if len(self._chunks) >= _CACHED_CHUNKS:
            self._chunks.clear()
        if len(chunk) < 50:
            self._chunks[chunk] = pieces
        return pieces


def _starts_line(text: str, tokens: Tokens, offset: int) -> bool:
    last = len(tokens.words) - 1
    if last < 0 or "\n" in text[tokens.words[last].end : offset]:
        return True
    return last in tokens.decoration and tokens.words[last].form[0] == ">"


def _add_multiword_token(tokens: Tokens, form: str, start: int, parts: list[str]) -> None:
    """Words that spell the token get their own characters; otherwise each gets all of them."""
    count, spelt = len(tokens.words), "".join(parts) == form
    tokens.multiword_tokens.append(MultiwordToken(count, count + len(parts), form))
    for part in parts:
        end = start + len(part if spelt else form)
        tokens.words.append(Word(part, start, end))
        start = end if spelt else start


@cache
def tokenizer_for(language: Language) -> Tokenizer:
    return Tokenizer(language)
