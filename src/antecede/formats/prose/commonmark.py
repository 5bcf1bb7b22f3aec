"""A CommonMark block parser that tells code from prose that is merely formatted like it.

CommonMark reads every indented paragraph, and everything after `~~~` or `<script>`, as code.
Text that was not written as Markdown uses all three in prose, so these rules check the content.
"""

import re
from functools import cache

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

MAX_NESTING = 40
_SAMPLE_LINES = 8
_SAMPLE_CHARACTERS = 400
_PLAIN_WORD = re.compile(
    r"""[(\["“‘'«„*_—–]{0,3} (?: [^\W\d_]+(?:['’—–-]+[^\W\d_]*)* | [$€£]?\d[\d.,:]*[%a-z]{0,2}
        | (?:[A-Za-z]\.){2,4} | [—–&-] ) [)\]"”’'»“*_.,;:!?…]{0,5}""",
    re.VERBOSE,
)
_SENTENCE_END = re.compile(r"""[\w)%][.!?…]+["”’'»)*_]{0,3}(?:\s|$)""")
_CODE_SYNTAX = re.compile(r"\A\s*(?:[#$%/<{]\D|--)|[{}]| [=+!]?= |\w\(\S*\)|\);")
_FENCE_LANGUAGE = re.compile(r"~{3,}\s*\{?\.?[a-z][^~]*")
_PROMPT = re.compile(r"(?:>>>|\$) [^\s\d]")
_RAW_HTML = re.compile(r"<(pre|script|style|textarea)(?=[\s>]|$)|<!--", re.IGNORECASE)


def is_prose(text: str) -> bool:
    """Return whether `text` consists of plain words and sentences rather than code."""
    text = text[:_SAMPLE_CHARACTERS]
    words = text.split()
    if not words or _CODE_SYNTAX.search(text):
        return False
    plain_share = sum(bool(_PLAIN_WORD.fullmatch(word[:30])) for word in words) / len(words)
    if _SENTENCE_END.search(text):
        return plain_share >= 0.75
    return len(words) >= 10 and plain_share >= 0.9


def _get_line(state: StateBlock, line: int) -> str:
    start = state.bMarks[line] + state.tShift[line]
    return state.src[start : min(state.eMarks[line], start + _SAMPLE_CHARACTERS)]


def _find_blank_line(state: StateBlock, start: int, end: int) -> int:
    return next((line for line in range(start, end) if state.isEmpty(line)), end)


def _starts_prose(state: StateBlock, start: int, end: int) -> bool:
    stop = _find_blank_line(state, start, min(end, start + _SAMPLE_LINES))
    return is_prose("\n".join(_get_line(state, line) for line in range(start, stop)))


def _push_leaf(state: StateBlock, token_type: str, start: int, end: int) -> bool:
    state.push(token_type, "", 0).map = [start, end]
    state.line = end
    return True


def _parse_indented(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if not state.is_code_block(start):
        return False
    if _starts_prose(state, start, end):
        return _parse_paragraph(state, start, end, silent)
    stop = start + 1
    while stop < end and (state.isEmpty(stop) or state.is_code_block(stop)):
        is_outdented = state.isEmpty(stop - 1) and state.sCount[stop] <= state.sCount[start]
        if is_outdented and _starts_prose(state, stop, end):
            break
        stop += 1
    return _push_leaf(state, "code_block", start, stop)


def _parse_paragraph(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """End a paragraph at a colon that introduces indented code without a blank line."""
    rules_block.paragraph(state, start, end, silent)
    if state.line - start > 1 and state.is_code_block(state.line - 1):
        line = state.line - 1
        while line > start and state.is_code_block(line):
            line -= 1
        introduces = state.src[state.bMarks[line] : state.eMarks[line]].rstrip().endswith(":")
        if introduces and not _starts_prose(state, line + 1, state.line):
            state.tokens[-3].map = [start, line + 1]
            _push_leaf(state, "code_block", line + 1, state.line)
    return True


def _parse_fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    line = _get_line(state, start)
    is_bare_tildes = line.startswith("~~~") and not _FENCE_LANGUAGE.fullmatch(line)
    if is_bare_tildes and not state.is_code_block(start):
        opens_code = not line.strip("~ \t") and start + 1 < end and not state.isEmpty(start + 1)
        if not opens_code or _starts_prose(state, start + 1, end):
            return silent or _push_leaf(state, "hr", start, start + 1)
        closing_offset = state.env.get("last_tildes") or state.src.rfind("~~~")
        state.env["last_tildes"] = closing_offset
        if closing_offset < state.eMarks[start]:
            return silent or _push_leaf(state, "hr", start, start + 1)
    return rules_block.fence(state, start, end, silent)


def _parse_prompt(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read a shell or Python session as code; CommonMark reads `>>>` as three quotations."""
    line = _get_line(state, start)
    if not _PROMPT.match(line) or is_prose(line.lstrip(">")):
        return False
    stop = start + 1
    while stop < end and not state.isEmpty(stop) and not is_prose(_get_line(state, stop)):
        stop += 1
    return silent or _push_leaf(state, "code_block", start, stop)


def _parse_raw_html(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read a closed comment or `<pre>`, `<script>`, `<style>` or `<textarea>` element as code."""
    line = _get_line(state, start)
    if not (match := _RAW_HTML.match(line)) or (match[1] and is_prose(line[match.end() + 1 :])):
        return False
    closing = f"</{match[1].lower()}>" if match[1] else "-->"
    if start < state.env.get(closing, 0):  # a failed search is not repeated, so time is linear
        return False
    for index in range(start, end):
        text = state.src[state.bMarks[index] : state.eMarks[index]]
        _, found, rest = text.lower().partition(closing)
        if found and not is_prose(rest):
            return silent or _push_leaf(state, "code_block", start, index + 1)
        state.env[closing] = index + 1
        if found:
            break
    return False


@cache
def _build_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING}).enable("table")
    parser.disable(["inline", "text_join", "reference"])
    interrupts = ["paragraph", "blockquote", "list"]
    ruler = parser.block.ruler
    ruler.at("code", _parse_indented)
    ruler.at("paragraph", _parse_paragraph)
    ruler.at("fence", _parse_fence, {"alt": interrupts})
    ruler.at("html_block", _parse_raw_html)
    ruler.before("blockquote", "prompt", _parse_prompt, {"alt": ["paragraph"]})
    return parser


def parse_tokens(text: str) -> list[Token]:
    """Return the block-level tokens of `text`, each with its range of lines in `map`."""
    return _build_parser().parse(text)
