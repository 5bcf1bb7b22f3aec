"""Give each part of a message body its author: the sender, or the author of a quoted message."""

import re
from collections.abc import Iterator
from email.utils import getaddresses
from itertools import groupby
from typing import NamedTuple

from antecede.document import Span
from antecede.formats.prose.builder import DocumentBuilder
from antecede.formats.prose.markdown import parse_blocks

_QUOTE_PREFIX = re.compile(r"(?: ?>)+ ?")
_LINE_END = re.compile(r"\r\n?|\n")
_HEADER_LINE = re.compile(r"\*?(From|Sent|Date|To|Cc|Subject|Reply-To):\*?\s*(.*)", re.IGNORECASE)
_HEADER_SEPARATOR = re.compile(
    r"[-_ ]*(?:(?:original|(?:begin )?forwarded) message:?)?[-_ ]*", re.IGNORECASE
)
_WROTE = r"(?:wrote|writes|said|schrieb|a écrit|escribió|ha scritto|schreef)"
_ATTRIBUTION = re.compile(rf"\b{_WROTE}\b[^:]{{0,120}}:$")
_ATTRIBUTION_START = re.compile(r"(?:On|Am|Le|El|Il|Op) .*\d")
_ADDRESS = re.compile(r"[<\[(]\s*(?:mailto:)?([^\s<>\[\]()]+@[^\s<>\[\]()]+)\s*[>\])]")
_UP_TO_DATE = re.compile(
    r".*\d(?:\s?[AP]\.?M\.?)?(?: \(?(?:UTC|GMT|[A-Z]{1,2}[SE]T)\)?)?[,: ]+", re.I
)
_MAX_ATTRIBUTION_CHARACTERS = 300


class _Participants(NamedTuple):
    speaker: str | None = None
    addressee: str | None = None


def add_message(builder: DocumentBuilder, headers: dict[str, str], body: str) -> None:
    """Append the subject as a heading, the other `headers`, and the blocks of `body`."""
    if subject := headers.get("Subject"):
        builder.add_block("heading", subject, level=1)
    participants = {0: _add_headers(builder, headers, "")}
    for depth, group in groupby(map(_strip_quote_prefix, _LINE_END.split(body)), lambda x: x[0]):
        prefix = "> " * depth
        outer = participants.get(depth - 1, _Participants())
        participants.setdefault(depth, _Participants(None, outer.speaker))
        for quoted_headers, lines in _split_at_headers([text for _, text in group]):
            if quoted_headers:  # a message quoted without `>`, as Outlook does
                participants[depth] = _add_headers(builder, quoted_headers, prefix)
                participants.pop(depth + 1, None)
            attribution = _pop_attribution(lines)
            _add_text(builder, "\n".join(lines), prefix, participants[depth])
            if attribution:
                author = _find_author(attribution)
                participants[depth + 1] = _Participants(author, participants[depth].speaker)
                span = _find_span(attribution, author)
                builder.add_block(
                    "metadata", attribution, prefix, speaker=author, speaker_span=span
                )


def _strip_quote_prefix(line: str) -> tuple[int, str]:
    prefix = _QUOTE_PREFIX.match(line)
    return (prefix[0].count(">"), line[prefix.end() :]) if prefix else (0, line)


def _split_at_headers(lines: list[str]) -> Iterator[tuple[dict[str, str], list[str]]]:
    """Yield runs of lines, each with the quoted header block that precedes it."""
    headers: dict[str, str] = {}
    start = index = 0
    while index < len(lines):
        found: dict[str, str] = {}
        end = index
        while end < len(lines) and (match := _HEADER_LINE.match(lines[end].strip())):
            if match[1].title() in found or (not found and match[1].lower() != "from"):
                break
            found[match[1].title()], end = match[2], end + 1
        if len(found) >= 3 or ("To" in found and "@" in found["From"]):
            before = lines[start:index]
            while before and len(before[-1]) < 100 and _HEADER_SEPARATOR.fullmatch(before[-1]):
                before.pop()
            yield headers, before
            headers, start = found, end
        index = max(end, index + 1)
    yield headers, lines[start:]


def _list_names(addresses: str) -> list[str]:
    """Return the display name, or else the address, of each mailbox in a header's value."""
    names = []
    for item in addresses[:10_000].split(";"):
        item = _ADDRESS.sub(r"<\1>", item)
        if item.count("@") > 1:
            names += [name or address for name, address in getaddresses([item], strict=False)]
        else:
            names.append(item.partition("<")[0].strip(" \"'") or item.strip(" <>"))
    return [" ".join(reversed(name.split(", ", 1))) for name in names if name.strip(": ")]


def _find_span(text: str, name: str | None) -> Span | None:
    start = text.find(name) if name else -1
    return (start, start + len(name or "")) if start >= 0 else None


def _add_headers(builder: DocumentBuilder, headers: dict[str, str], prefix: str) -> _Participants:
    names = {key: _list_names(headers.get(key, "")) for key in ("From", "To")}
    for key, value in headers.items():
        if key == "Subject" and builder.blocks and builder.blocks[-1].kind == "heading":
            continue
        speaker = names[key][0] if len(names.get(key, ())) == 1 else None
        if speaker and speaker not in value:  # "Silva, Ana"
            value = " ".join([speaker, *(match[0] for match in _ADDRESS.finditer(value))])
        span = _find_span(value, speaker)
        builder.add_block("metadata", value, f"{prefix}{key}: ", speaker=speaker, speaker_span=span)
    return _Participants(*(", ".join(names[key]) or None for key in ("From", "To")))


def _pop_attribution(lines: list[str]) -> str | None:
    """Remove a final `On Monday, Ana wrote:`, which may wrap, from `lines` and return it."""
    while lines and not lines[-1].strip():
        lines.pop()
    wraps = len(lines) > 1 and _ATTRIBUTION_START.match(lines[-2])
    count = 2 if wraps and not _ATTRIBUTION_START.match(lines[-1]) else 1
    text = " ".join(" ".join(lines[-count:]).split())
    if len(text) > _MAX_ATTRIBUTION_CHARACTERS or not _ATTRIBUTION.search(text):
        return None
    if not (_ATTRIBUTION_START.match(text) or "@" in text or len(text.split()) <= 4):
        return None
    del lines[-count:]
    return text


def _find_author(attribution: str) -> str | None:
    address = _ADDRESS.search(attribution)
    before, after = re.split(rf"\b{_WROTE}\b", _ADDRESS.sub("", attribution), maxsplit=1)
    name = after if "schr" in attribution and after.strip(" :") else before
    if date := _UP_TO_DATE.match(name):
        name = name[date.end() :]
    elif name.startswith("On "):
        name = name.rpartition(", ")[2]
    return name.strip(" ,:\"'*") or (address[1] if address else None)


def _add_text(builder: DocumentBuilder, text: str, prefix: str, people: _Participants) -> None:
    for block in parse_blocks(text):
        builder.add_block(
            "quote" if prefix and block.kind == "paragraph" else block.kind,
            text[block.start : block.end].replace("\n", f"\n{prefix}"),
            prefix,
            is_markdown=True,
            level=block.level,
            **people._asdict(),
        )
