"""Chat `messages` arrays as one text, in which each message's author is the speaker."""

from collections import deque
from collections.abc import Iterator
from copy import deepcopy
from typing import Any, NamedTuple

from antecede.document import Block
from antecede.formats.prose.markdown import parse_blocks

_ROLE_AND_CONTENT_KEYS = ("role", "content"), ("from", "value")  # OpenAI's, ShareGPT's
_MACHINE_ROLES = "tool", "function", "function_call", "observation"
_SEPARATOR = "\n\n"


class _Segment(NamedTuple):
    """A string of a message, which is `container[key]` and starts at `start` in the joined text."""

    container: dict[str, Any]
    key: str
    speaker: str
    start: int


def _find_keys(message: object) -> tuple[str, str] | None:
    if isinstance(message, dict):
        for role_key, content_key in _ROLE_AND_CONTENT_KEYS:
            has_content = content_key in message or "tool_calls" in message
            if has_content and isinstance(message.get(role_key), str):
                return role_key, content_key
    return None


def is_chat(value: object) -> bool:
    return isinstance(value, list) and all(map(_find_keys, value))


def _iter_segments(messages: list[dict[str, Any]]) -> Iterator[_Segment]:
    """Yield the text of each message, or each of its text parts. Tool output is not text."""
    start = 0
    for message in messages:
        role_key, content_key = _find_keys(message) or _ROLE_AND_CONTENT_KEYS[0]
        if (role := message[role_key]) in _MACHINE_ROLES:
            continue
        name, content = message.get("name"), message.get(content_key)
        speaker = name if name and isinstance(name, str) else role
        locations = [(message, content_key)]
        if isinstance(content, list):
            locations = [(part, "text") for part in content if isinstance(part, dict)]
        for container, key in locations:
            if isinstance(text := container.get(key), str) and text:
                yield _Segment(container, key, speaker, start)
                start += len(text) + len(_SEPARATOR)


def join_messages(messages: list[dict[str, Any]]) -> tuple[str, list[Block]]:
    texts, blocks = [], []
    for container, key, speaker, start in _iter_segments(messages):
        texts.append(text := container[key])
        for block in _parse_message(text):
            block.start, block.end, block.speaker = block.start + start, block.end + start, speaker
            blocks.append(block)
    return _SEPARATOR.join(texts), blocks


def _parse_message(text: str) -> list[Block]:
    """Messages are Markdown. Each is parsed alone, so that an unclosed fence ends with it."""
    if "\n" in text or "\r" in text or not text[0].isalpha():
        return parse_blocks(text)
    return [Block("paragraph", 0, len(text.rstrip()))]


def apply_edits(messages: list[dict[str, Any]], edits: list[dict[str, Any]]) -> list[Any]:
    """Return a copy of `messages` with `edits`, whose offsets are into the joined text."""
    messages, pending_edits = deepcopy(messages), deque(edits)
    for container, key, _, start in list(_iter_segments(messages)):
        text, parts, position = container[key], [], 0
        while pending_edits and pending_edits[0]["start"] < start + len(text):
            edit = pending_edits.popleft()
            if start <= edit["start"] and edit["end"] <= start + len(text):
                parts += [text[position : edit["start"] - start], edit["new"]]
                position = edit["end"] - start
        container[key] = "".join(parts) + text[position:]
    return messages
