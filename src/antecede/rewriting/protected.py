"""Find the spans of a text that are not prose: code, markup, URLs and identifiers."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from antecede.document import Block
from antecede.rewriting.inline_markup import find_inline_spans

_INLINE_MARKER = re.compile(r"[`<&]|\]\(")
# The inline parser is quadratic on unclosed markup, so a longer block is parsed in windows.
_PARSER_WINDOW = re.compile(r".{1,4000}(?:\Z|(?<=\n))|.{1,4000}(?<=\s)|.{1,4000}", re.DOTALL)
_BLOCK_ELEMENTS = "pre", "script", "style", "textarea"
# "The <script> tag" names an element, and does not open one.
_ELEMENT_START = re.compile(
    r"<(pre|script|style|textarea|code|kbd|samp|tt|var)(?=[\s>])(?!>`|> (?:tag|element|block)s?\b)"
    r"|<!--|<!\[CDATA\[",
    re.IGNORECASE,
)
# Literals that CommonMark does not define. Every repetition that can fail is bounded.
_LITERAL = re.compile(
    r"""
      (?<![\w+.-])(?:[a-z][\w+.-]{0,20}://|www\.|mailto:)[^\s<>"”]*[^\s<>"”.,;:!?)\]'’*_]
    | \{\{[^{}]{1,200}\}\} | \{%[^{}]{1,200}%\} | \$?\{\w{1,50}\} | \$[a-z_]\w*+
    | (?<!\w)[\w.]{0,80}\w\((?!s\))[^()\n]{0,200}\)  # a call
    | (?<![\w.~/\\@-]) (?:[a-z]:(?=\\))?
      (?=[\w.~+-]{0,80}(?:[/\\@]|\w[_=]|\w\.(?-i:[a-z\d]))\.?\w)
      [\w.~/\\@=+-]*[\w/]  # a path, an address or an identifier
    """,
    re.IGNORECASE | re.VERBOSE,
)
_DISPLAY_MATH = re.compile(r"\$\$[^$]{1,2000}\$\$")
_REFERENCE_LABEL = re.compile(r"\]\[[^][\n]{0,200}\]")


class ProtectedSpan(NamedTuple):
    """A `literal`, such as inline code or a URL, can be part of a name, and is copied whole."""

    start: int
    end: int
    kind: Literal["block", "header", "literal", "markup"]


class ProtectedSpans:
    def __init__(self, text: str, blocks: Sequence[Block]) -> None:
        self._text = text
        self._spans: list[ProtectedSpan] = []
        candidates = [*_iter_element_spans(text), *_iter_block_spans(text, blocks)]
        for span in sorted(candidates, key=lambda span: (span.start, -span.end)):
            end = self._spans[-1].end if self._spans else 0
            if span.start >= end or (span.kind == "block" and span.end > end):
                self._spans.append(span._replace(start=max(span.start, end)))

    def list_hidden(self) -> list[ProtectedSpan]:
        """Return what would mislead a resolver: code blocks, and tags that have attributes."""
        text = self._text
        return [
            span
            for span in self._spans
            if span.kind == "block"
            or (span.kind == "markup" and re.match("<[^=]*=", text[span.start : span.end]))
        ]

    def find_overlap(self, start: int, end: int) -> ProtectedSpan | None:
        """Return the first protected span that shares a character with `start:end`."""
        index = bisect_right(self._spans, start, key=lambda span: span.end)
        if index < len(self._spans) and self._spans[index].start < end:
            return self._spans[index]
        return None


def _iter_block_spans(text: str, blocks: Sequence[Block]) -> Iterator[ProtectedSpan]:
    for block in blocks:
        if block.kind in ("code", "metadata"):
            # The resolver must see a mail's sender, which "I" refers to.
            yield ProtectedSpan(block.start, block.end, "header" if block.speaker_span else "block")
            continue
        for window in _PARSER_WINDOW.finditer(text, block.start, block.end):
            if _INLINE_MARKER.search(window[0]):
                for start, end, kind in find_inline_spans(window[0]):
                    yield ProtectedSpan(window.start() + start, window.start() + end, kind)
        for match in _LITERAL.finditer(text, block.start, block.end):
            yield ProtectedSpan(*match.span(), "literal")
        for match in _DISPLAY_MATH.finditer(text, block.start, block.end):
            yield ProtectedSpan(*match.span(), "block")
        for match in _REFERENCE_LABEL.finditer(text, block.start, block.end):
            yield ProtectedSpan(*match.span(), "markup")


def _iter_element_spans(text: str) -> Iterator[ProtectedSpan]:
    """Yield the closed HTML elements whose content is code. They may cross blank lines."""
    unclosed: set[str] = set()
    offset = 0
    while match := _ELEMENT_START.search(text, offset):
        tag, offset = (match[1] or "").lower(), match.end()
        closing = rf"(?i)</{tag}\s*>" if tag else "-->" if match[0] == "<!--" else r"\]\]>"
        if closing not in unclosed and (closed := re.compile(closing).search(text, offset)):
            offset = closed.end()
            is_block = not tag or tag in _BLOCK_ELEMENTS
            yield ProtectedSpan(match.start(), offset, "block" if is_block else "literal")
        else:
            unclosed.add(closing)
