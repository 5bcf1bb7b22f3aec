"""Join tokens into running text, and return each one's offsets.

There are three sets of rules for which tokens touch. They disagree on quotes, hyphens and
elisions, so moving a corpus from one to another changes its text.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from antecede.document import Span

QUOTES = {"``": '"', "''": '"', "`": "'"}
OPENING = {"de": "([„‚»", "fr": "([“‘", "nl": "([„“‘"}
CLOSING = {
    "de": r"[.,;:!?)\]“”‘«]|\.{2,}|['’]s",
    "fr": r"[.,)\]”…]|\.{2,}|-[^\W\d][\w'’-]*",
    "nl": r"[.,;:)\]”’…]|[!?]+|\.{2,}|-i+e",
}
ELIDING = ("fr", "it")


Piece = tuple[str, bool, bool]
"""A token, whether it touches the one before, and whether it touches the next."""


def joined(sentences: Iterable[Iterable[Piece]], *, lines: bool = False) -> tuple[str, list[Span]]:
    """With `lines`, a heading or a sentence with no closing mark ends its line."""
    text, spans, glued = "", [], True
    for pieces in sentences:
        for index, (token, closes, opens) in enumerate(pieces):
            if not glued and not closes:
                text += "\n" if lines and not index and text[-1].isalnum() else " "
            spans.append((len(text), len(text) + len(token)))
            text += token
            glued = opens
    return text, spans


def english_text(
    sentences: Iterable[Sequence[str]], *, lines: bool = False
) -> tuple[str, list[Span]]:
    """English, in which clitics and hyphens are tokens."""
    quoted = False

    def pieces(tokens: Sequence[str]) -> Iterator[Piece]:
        nonlocal quoted
        for token in tokens:
            quoted ^= token == '"'
            closes = re.fullmatch(r"(?i)[.,;:!?)\]”’%-]|n['’]t|['’](s|m|d|re|ve|ll)", token)
            opens = token in "([“‘$-" or (token == '"' and quoted)
            yield token, bool(closes) or (token == '"' and not quoted), opens

    return joined(map(pieces, sentences), lines=lines)


def running_text(sentences: Iterable[Sequence[str]], language: str) -> tuple[str, list[Span]]:
    """A whole text, with the language's own quotes and elisions."""
    opening = OPENING.get(language, "([„“‘«")
    closing = re.compile(CLOSING.get(language, r"[.,;:)\]”’»…]|[!?]+|\.{2,}"))
    quoted = dict.fromkeys("\"'", False)

    def pieces(tokens: Sequence[str]) -> Iterator[Piece]:
        for index, token in enumerate(tokens := [QUOTES.get(t, t) for t in tokens]):
            opens, closes = token in opening, bool(closing.fullmatch(token))
            if token in quoted:
                last = index + 1 == len(tokens) or closing.fullmatch(tokens[index + 1])
                opens = quoted[token] = not last and (not index or not quoted[token])
                closes = not opens
            elided = language in ELIDING and re.fullmatch(r"-?(?!po')\w+['’]", token)
            yield token, closes, opens or bool(elided)

    return joined(map(pieces, sentences), lines=True)


def typed(tokens: Sequence[str]) -> tuple[str, list[Span]]:
    """One sentence out of its context, from a corpus that splits numbers and compounds."""
    pieces, quoted = [], False
    if tokens.count('"') % 2:  # the other one is in another sentence
        at = tokens.index('"')
        quoted = at > 0 and (tokens[at - 1] in ",.!?" or at >= len(tokens) - 2)
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        quoted ^= token == '"'
        inner = re.fullmatch(
            r"\d+ [-:] \d+|\d+ , \d\d?|(\w|[a-zà-ž]+o) - [a-zà-ž]+|\w+ - li|\w+ / \w+",
            f"{before} {token} {after}",
        )
        closes = re.fullmatch(r"[.,;:!?…]+|[)\]”»]|-\w+", token) or (token == '"' and not quoted)
        opens = token in ("(", "[", "„", "“", "«") or (token == '"' and quoted)
        elided = re.fullmatch(r"\w+(?<!\bpo)['’]", token)
        pieces.append((token, bool(closes or inner), bool(inner or opens or elided)))
    return joined([pieces])
