"""Find the quoted spans of a text, which rewriting leaves verbatim."""

import re
from collections.abc import Iterator, Sequence

from antecede.document import Block, Document, Span
from antecede.rewriting.protected import ProtectedSpans

_CLOSING_MARKS = {'"': '"”', "“": '”"', "„": '“”"', "«": "»", "»": "«»", "”": "”"}
_DOUBLE_MARK = re.compile('["“”„«»]|&(?:quot|[lr]dquo);')
_ENTITIES = {"&quot;": '"', "&ldquo;": "“", "&rdquo;": "”"}
_SINGLE_QUOTED = re.compile(
    r"""(?<!\w)[‘‚'](?!(?:em|cause|til|n|s)\b)(?=[^\W\d])
        (?:[^‘’']|(?<=\w)[’'](?=\w)){1,1000}+ [’‘']
        (?: (?<=s[’']) (?:[^‘’']|(?<=\w)[’'](?=\w)){1,300}+ (?<=[.,!?])[’'] )?  # past a possessive
    """,
    re.VERBOSE,
)
_PARAGRAPH_END = re.compile(r"[.!?:][ \t]*[\r\n]")
_MAX_UNCLOSED_LENGTH = 3000


def find_quotations(
    document: Document, blocks: Sequence[Block], protected: ProtectedSpans
) -> list[Span]:
    """Return disjoint spans in text order: annotated quotations, block quotes and quoted text."""
    text = document.text
    spans = [(quotation.start, quotation.end) for quotation in document.quotations]
    for block in blocks:
        if block.kind == "quote" and not block.speaker:  # a quoted reply is a turn of its sender
            spans.append((block.start, block.end))
            continue
        spans += _iter_double_quoted(text, block, protected)
        spans += (
            match.span()
            for match in _SINGLE_QUOTED.finditer(text, block.start, block.end)
            if not protected.find_overlap(match.start(), match.start() + 1)
        )
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            start, previous_end = merged.pop()
            end = max(end, previous_end)
        merged.append((start, end))
    return merged


def _iter_double_quoted(text: str, block: Block, protected: ProtectedSpans) -> Iterator[Span]:
    stack: list[tuple[int, str]] = []
    previous_end = block.start
    for match in _DOUBLE_MARK.finditer(text, block.start, block.end):
        (start, end), mark = match.span(), _ENTITIES.get(match[0], match[0])
        span = protected.find_overlap(start, end)
        if span and (span.start, span.end) != (start, end):
            continue
        before, after = text[start - 1] if start else " ", text[end : end + 1]
        looks_opening = (before.isspace() or before in "([—") and after.isalnum()
        if stack and mark in _CLOSING_MARKS[stack[-1][1]] and not looks_opening:
            yield stack.pop()[0], end
        elif mark in "“„«" or after.isalpha() or not (before.isalnum() or before in ".,!?"):
            stack.append((start, mark))
        elif before in ".,!?":  # the quotation began in an earlier block; 5" is no quotation
            yield previous_end, end
        previous_end = end
    for start, _ in stack:  # each paragraph of a long quotation opens, and only the last closes
        limit = min(start + _MAX_UNCLOSED_LENGTH, block.end)
        paragraph_end = _PARAGRAPH_END.search(text, start, limit)
        yield start, paragraph_end.end() if paragraph_end else limit
