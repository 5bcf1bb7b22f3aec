"""Find paragraphs, and the spans that quotation marks or dialogue dashes delimit."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from antecede.document import Span
from antecede.resolvers.dialogue.lexicon import Lexicon

MAX_DEPTH = 4
_CLOSING_MARKS = {
    '"': '"”“', "“": '”"', "„": '“”"', "”": "”", "«": "»", "»": "«»", "「": "」", "『": "』",
    "'": "'’", "‘": "’'", "‚": "‘’'", "’": "’", "‹": "›", "›": "‹",
}  # fmt: skip
_ALWAYS_OPENING = "„「『"
_APOSTROPHES = "'’"
_SINGLE_MARKS = "'‘‚’"
_MARK = re.compile(r"""["“”„«»「」『』‹›‚]|(?<![^\W_])['‘’]|['‘’](?![^\W_])""")
_DOUBLE_MARK = re.compile('["“”„«»]')
_ELISION = re.compile(r"(?:em|cause|till?|tis|twas|twould|n|s|t|\d\ds?)\b", re.IGNORECASE)
_DASH = r"(?:[—–―]|--?)"
_OPENING_DASH = re.compile(r"(?:[—–―]|--|-(?=[ ¿¡]|[^\W\d_]))[ \xa0]*(?=[^\W\d_]|[¿¡….])")
_INNER_DASH = re.compile(rf"[—―]|(?<=\s){_DASH}|{_DASH}(?=[\s.,;:])")
_POSSIBLE_SPEECH = re.compile(rf"""["“”„«»「『‹›‚‘]|(?<!\w)['’]\w|^[ \t﻿]*{_DASH}""", re.MULTILINE)
_BLANK_LINE = re.compile(r"(?:\r\n?+|\n)(?:[ \t]*+(?:\r\n?+|\n))++")
_LINE_BREAK = re.compile(r"[\r\n]+")
_WRAPPED_LINE = re.compile(r"[\w,] ?\r?\n[a-zà-ÿа-я]")
_LINE_BREAK_BEFORE_SPEECH = re.compile(
    rf"""(?<=[.!?:…"”“»«’']) ?\r?\n(?=[ \t]|["“„«»‘']|{_DASH})"""
)
_CLAUSE_AFTER_SPEECH = re.compile(r"(?<=[,?!…])\s+(?=([^\s,.;:!?]+(?:\s+[^\s,.;:!?]+){0,2}))")
_DASHED_CLAUSE = re.compile(rf"\s{_DASH}\s?(\w+)")
_CLAUSE_END = re.compile(r"[,.;:!?]|\Z")
_WORD = re.compile(r"\w+")
_MAX_UNMARKED_PARAGRAPHS = 3
_MAX_UNCLOSED_LENGTH = 2000


@dataclass(slots=True)
class QuotedSpan:
    start: int
    end: int
    depth: int = 0
    is_dashed: bool = False


def may_contain_speech(text: str) -> bool:
    return _POSSIBLE_SPEECH.search(text) is not None


def split_paragraphs(text: str) -> list[Span]:
    """Split at line breaks or, in hard-wrapped text, at blank lines."""
    separator = _LINE_BREAK
    if _WRAPPED_LINE.search(text):
        has_blank_lines = _BLANK_LINE.search(text.strip())
        separator = _BLANK_LINE if has_blank_lines else _LINE_BREAK_BEFORE_SPEECH
    edges = [0, *(edge for match in separator.finditer(text) for edge in match.span()), len(text)]
    spans = (_strip_span(text, *span) for span in zip(edges[::2], edges[1::2], strict=True))
    return [(start, end) for start, end in spans if start < end]


def _strip_span(text: str, start: int, end: int, leading: str = "\ufeff") -> Span:
    while start < end and (text[start].isspace() or text[start] in leading):
        start += 1
    while start < end and text[end - 1].isspace():
        end -= 1
    return start, end


def find_quoted_spans(
    text: str, paragraphs: list[Span], lexicon: Lexicon, has_inline_tags: bool
) -> list[QuotedSpan]:
    """Return the spans in text order, outer before inner, without their marks.

    With `has_inline_tags`, a reporting clause may stand inside the marks, as in French.
    """
    scanner = _MarkScanner(text, paragraphs)
    dashed = _find_dash_paragraphs(text, paragraphs, lexicon)
    spans = []
    for index, (start, end) in enumerate(paragraphs):
        if index not in dashed:
            scanner.scan_paragraph(index)
            continue
        scanner.close_all(paragraphs[index - 1][1])
        if text[end - 1] == "»" and not text.count("«", start, end):
            end -= 1  # one pair of guillemets may enclose a whole exchange
        spans += _split_dash_paragraph(text, dashed[index], end, lexicon)
        scanner.scan_range(dashed[index], end)
        scanner.close_all(end)
    scanner.close_all(paragraphs[-1][1] if paragraphs else 0)
    for start, end in scanner.spans:
        if has_inline_tags:
            spans += (QuotedSpan(*part) for part in _remove_inline_tags(text, start, end, lexicon))
        elif _has_dashed_tag(text, start, end, lexicon):
            spans += _split_dash_paragraph(text, start, end, lexicon)
        else:
            spans.append(QuotedSpan(start, end))
    for span in spans:
        span.start, span.end = _strip_span(text, span.start, span.end)
    return _assign_depths([span for span in spans if _WORD.search(text, span.start, span.end)])


def _has_dashed_tag(text: str, start: int, end: int, lexicon: Lexicon) -> bool:
    """Return whether the marks enclose a reporting clause: `«Иди, — сказала она, — скорее»`."""
    if text[start - 1] != "«":
        return False
    clauses = _DASHED_CLAUSE.finditer(text, start, end)
    return any(lexicon.is_speech_verb(clause[1]) for clause in clauses)


def _assign_depths(spans: list[QuotedSpan]) -> list[QuotedSpan]:
    """Sort `spans` and set their depths. A span that crosses another is left out."""
    nested: list[QuotedSpan] = []
    stack: list[QuotedSpan] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        while stack and stack[-1].end <= span.start:
            stack.pop()
        if not stack or span.end <= stack[-1].end:
            span.depth = len(stack)
            stack.append(span)
            nested.append(span)
    return nested


class _MarkScanner:
    """Pairs quotation marks with a stack, which persists while a quotation is continued."""

    def __init__(self, text: str, paragraphs: list[Span]) -> None:
        self.spans: list[Span] = []
        self._text, self._paragraphs = text, paragraphs
        self._stack: list[tuple[str, int]] = []

    def scan_paragraph(self, index: int) -> None:
        start, end = self._paragraphs[index]
        if self._stack:
            mark, previous_end = self._stack[0][0], self._paragraphs[index - 1][1]
            self.close_all(previous_end, keep_count=1)
            if self._text[start] == mark or (mark, self._text[start]) == ("«", "»"):
                start += 1
            elif mark in _SINGLE_MARKS or not self._is_closed_later(index):
                self.close_all(previous_end)
        self.scan_range(start, end)

    def _is_closed_later(self, index: int) -> bool:
        last = min(index + _MAX_UNMARKED_PARAGRAPHS, len(self._paragraphs)) - 1
        start, end = self._paragraphs[index][0], self._paragraphs[last][1]
        match = _DOUBLE_MARK.search(self._text, start, end)
        return match is not None and self._closes(self._stack[0][0], match.start())

    def close_all(self, end: int, keep_count: int = 0) -> None:
        """End the open quotations at `end`. An unpaired single mark is taken for an apostrophe."""
        unclosed = self._stack[keep_count:]
        self.spans += ((start, end) for mark, start in unclosed if mark not in _SINGLE_MARKS)
        del self._stack[keep_count:]

    def scan_range(self, start: int, end: int) -> None:
        stack = self._stack
        offsets = [match.start() for match in _MARK.finditer(self._text, start, end)]
        for index, offset in enumerate(offsets):
            levels = reversed(range(len(stack)))
            level = next((i for i in levels if self._closes(stack[i][0], offset)), None)
            if level is not None:
                if not self._is_apostrophe(offset, offsets[index + 1 : index + 6]):
                    self.spans.append((stack[level][1], offset))
                    del stack[level:]
            elif self._opens(offset):
                mark = self._text[offset]
                if stack and stack[-1][0] == mark:
                    if mark in _SINGLE_MARKS or offset - stack[-1][1] > _MAX_UNCLOSED_LENGTH:
                        stack.pop()  # the earlier mark was never closed
                    elif self._text.endswith((". ", "! ", "? "), 0, offset):
                        continue  # a continuation mark whose paragraph break was lost
                if len(stack) < MAX_DEPTH:
                    stack.append((mark, offset + 1))

    def _get_neighbours(self, offset: int) -> tuple[str, str]:
        return self._text[offset - 1] if offset else " ", self._text[offset + 1 : offset + 2] or " "

    def _opens(self, offset: int) -> bool:
        mark, (before, after) = self._text[offset], self._get_neighbours(offset)
        if mark not in _CLOSING_MARKS:
            return False
        if mark in _ALWAYS_OPENING or mark in "«‹":
            return True
        if before.isalnum() or (before in ".!?" and not after.isalpha()):
            return False
        if mark in _SINGLE_MARKS:
            return not after.isspace() and not _ELISION.match(self._text, offset + 1)
        return not after.isspace() or (mark in '"“' and before.isspace())

    def _closes(self, opening_mark: str, offset: int) -> bool:
        mark, (before, after) = self._text[offset], self._get_neighbours(offset)
        if mark not in _CLOSING_MARKS[opening_mark]:
            return False
        if opening_mark in "«‹「『":
            return True
        if before.isspace() or before in "([":
            return mark not in _SINGLE_MARKS and (after.isspace() or after in ",.;:)")
        return not (after.isalnum() and (mark in _SINGLE_MARKS or before in "—-"))

    def _is_apostrophe(self, offset: int, later_offsets: list[int]) -> bool:
        """Tell the mark in `the boys' room` from a closing one, by a later unpaired mark."""
        text = self._text
        if text[offset] not in _APOSTROPHES or not text[offset - 1].isalpha():
            return False
        for later in later_offsets:
            if self._opens(later) or text[later] not in _APOSTROPHES:
                return False
            if text[later - 1] in ",.!?;—-":
                return True
        return False


def _find_dash_paragraphs(text: str, paragraphs: list[Span], lexicon: Lexicon) -> dict[int, int]:
    """Return the offset after the dash in each paragraph of dialogue, by paragraph index.

    A list has dashes too, so a run of such paragraphs needs a reporting clause. A question or an
    exclamation is enough after a long dash, and so is dialogue earlier in the text.
    """
    runs: list[dict[int, int]] = []
    for index, (start, end) in enumerate(paragraphs):
        match = _OPENING_DASH.match(text, start, end)
        if match and not text[match.end()].islower():
            if not runs or index - 1 not in runs[-1]:
                runs.append({})
            runs[-1][index] = match.end()
    dialogue_dashes = set()
    for run in runs:
        for index, offset in run.items():
            start, end = paragraphs[index]
            is_exchange = len(run) > 1 and text[start] != "-" and text[end - 1] in "?!"
            parts = _split_dash_paragraph(text, offset, end, lexicon)
            tag_words = _WORD.findall(text, parts[0].end, end)[:4] if parts else []
            if is_exchange or any(map(lexicon.is_speech_verb, tag_words)):
                dialogue_dashes.add(text[start])
    return {
        index: offset
        for run in runs
        for index, offset in run.items()
        if text[paragraphs[index][0]] in dialogue_dashes
    }


def _split_dash_paragraph(text: str, start: int, end: int, lexicon: Lexicon) -> list[QuotedSpan]:
    """Return the spoken parts of a paragraph in which further dashes set off the narration."""
    parts: list[Span] = []
    speech_start: int | None = start
    for dash in _INNER_DASH.finditer(text, start, end):
        before = text[max(dash.start() - 3, start) : dash.start()]
        following = text[dash.end() : min(dash.end() + 60, end)]
        if speech_start is None:
            if before.rstrip()[-1:] in ".,:;!?…" or not before[-1:].isspace():
                speech_start = _strip_span(text, dash.end(), end, ".,:;")[0]
        elif (
            before.rstrip()[-1:] in ",.!?…"
            or (before[-1:].isspace() and following[:1].isalpha())
            or any(map(lexicon.is_speech_verb, _WORD.findall(following)[:2]))
        ):
            parts.append((speech_start, dash.start()))
            speech_start = None
    if speech_start is not None:
        parts += [(speech_start, end)] if parts else _remove_inline_tags(text, start, end, lexicon)
    return [QuotedSpan(*part, is_dashed=True) for part in parts]


def _remove_inline_tags(text: str, start: int, end: int, lexicon: Lexicon) -> list[Span]:
    """Split around the first reporting clause that only commas set off: `Oui, dit-il, je pars.`"""
    for clause in _CLAUSE_AFTER_SPEECH.finditer(text, start, end):
        words = _WORD.findall(clause[1])
        is_verb = list(map(lexicon.is_speech_verb, words))
        is_inverted = any(is_verb[:1]) or (any(is_verb[1:2]) and len(words[0]) == 1)  # s'écria
        is_final = any(is_verb[1:]) and text[clause.end(1) : clause.end(1) + 1] in ".,:"
        if words and ((is_inverted and words[0].islower()) or is_final or is_verb[1:2] == [True]):
            if not is_inverted and not _is_third_person_subject(words[0]):
                continue
            tag_end = _find_tag_end(text, clause.end(), end)
            return [(start, clause.start()), (tag_end, end)]
    return [(start, end)]


def _is_third_person_subject(form: str) -> bool:
    return form in ("he", "she") or (form.istitle() and len(form) > 3)


def _find_tag_end(text: str, start: int, end: int) -> int:
    """Return the offset after the clause at `start`. The full stop of a title does not end it."""
    stops: Iterator[re.Match[str]] = _CLAUSE_END.finditer(text, start, end)
    return next(
        (stop.end() for stop in stops if not text.endswith((" M", " Mr", " Mrs"), 0, stop.start())),
        end,
    )
