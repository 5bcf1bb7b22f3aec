"""Locate CommonMark inline elements. The parser reports no offsets, so its rules are wrapped."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline

    InlineRule = Callable[[StateInline, bool], bool]

InlineSpan = tuple[int, int, Literal["literal", "markup"]]


def find_inline_spans(source: str) -> list[InlineSpan]:
    """Return code spans and autolinks as literals; tags, entities and link targets as markup."""
    spans: list[InlineSpan] = []
    parser = _build_parser()
    parser.inline.parse(source, parser, {"spans": spans}, [])
    return spans


@cache
def _build_parser() -> MarkdownIt:
    from markdown_it import MarkdownIt, rules_inline

    parser = MarkdownIt("zero", {"html": True})
    rules = {
        "backticks": rules_inline.backtick,
        "autolink": rules_inline.autolink,
        "html_inline": rules_inline.html_inline,
        "entity": rules_inline.entity,
        "link": rules_inline.link,
    }
    for name, rule in rules.items():
        parser.inline.ruler.at(name, _wrap_rule(name, rule))
    return parser.enable([*rules, "escape"])


def _wrap_rule(name: str, rule: InlineRule) -> InlineRule:
    def record_span(state: StateInline, silent: bool) -> bool:
        start, token_count = state.pos, len(state.tokens)
        if not rule(state, silent):
            return False
        end = state.pos
        # An unmatched backtick is consumed as text, without a token.
        if not silent and len(state.tokens) > token_count and state.src[start:end] != "&amp;":
            if name == "link":  # its label is prose
                start = state.md.helpers.parseLinkLabel(state, start, False)
            kind = "literal" if name in ("backticks", "autolink") else "markup"
            state.env["spans"].append((start, end, kind))
        return True

    return record_span
