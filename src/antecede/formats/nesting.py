"""Walk a text with its mentions as properly nested brackets."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from antecede.document import Document, Mention


class Bracket(NamedTuple):
    mention: Mention
    opens: bool


def nested(
    document: Document, mentions: Iterable[Mention] | None = None
) -> Iterator[str | Bracket]:
    """A mention that has gaps, or that crosses another, comes in several pieces."""
    mentions = document.mentions if mentions is None else mentions
    parts = sorted(
        ((start, end, m) for m in mentions for start, end in m.spans if start < end),
        key=lambda part: (-part[0], part[1], -part[2].id),
    )
    stack: list[tuple[int, Mention]] = []
    done = 0
    for edge in sorted({edge for part in parts for edge in part[:2]}):
        yield document.text[done:edge]
        done = edge
        ending = next((depth for depth, (end, _) in enumerate(stack) if end == edge), len(stack))
        interrupted = [item for item in stack[ending:] if item[0] > edge]
        while len(stack) > ending:
            yield Bracket(stack.pop()[1], False)
        while parts and parts[-1][0] == edge:
            interrupted.append(parts.pop()[1:])
        for item in sorted(interrupted, key=lambda item: -item[0]):
            stack.append(item)
            yield Bracket(item[1], True)
    yield document.text[done:]
