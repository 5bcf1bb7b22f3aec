"""Render a document's text as HTML, with an element around each selectable mention.

A span that is only an antecedent or argument of a link may cross other mentions, so it is marked
by an empty element at each boundary instead.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from html import escape

from markupsafe import Markup

from antecede.document import Document, Mention
from antecede.formats.chains import link_ends
from antecede.formats.nesting import nested

_MIN_BLOCK_CHARACTERS = 4000  # after these, the next line break starts a lazily rendered block
_BLANK_LINES = re.compile(r"(?<=\n)(?:[ \t\r]*\n)+")
_COLLAPSED_LINES = r'<span class="gap">\g<0></span>'  # blank lines need no height for arrows


def render_text(document: Document, hues: dict[int, int]) -> Markup:
    """`hues` maps the id of each non-singleton entity to its CSS hue."""
    return Markup("".join(_iter_fragments(document, hues)))


def _iter_fragments(document: Document, hues: dict[int, int]) -> Iterator[str]:
    targets = link_ends(document.links) - {link.anaphor for link in document.links}
    link_only = {m for m in targets if m.entity is None and not (m.non_referring or m.alternative)}
    markers: dict[int, str] = defaultdict(str)
    for mention in filter(link_only.__contains__, document.mentions):
        for boundary in (boundary for span in mention.spans for boundary in span):
            markers[boundary] += f'<i data-edge="{mention.id}"></i>'
    boundaries = sorted(markers, reverse=True)
    depth = offset = block_start = 0
    for item in nested(document, (m for m in document.mentions if m not in link_only)):
        if not isinstance(item, str):
            depth += 1 if item.opens else -1
            yield _render_start_tag(item.mention, hues) if item.opens else "</span>"
            continue
        end = offset + len(item)
        while offset < end:
            while boundaries and boundaries[-1] <= offset:
                yield markers[boundaries.pop()]
            stop = min(boundaries[-1], end) if boundaries else end
            chunk, offset = document.text[offset:stop], stop
            if offset - block_start > _MIN_BLOCK_CHARACTERS and not depth and "\n" in chunk:
                before, _, chunk = chunk.rpartition("\n")
                yield f"{escape(before)}\n</p><p>"
                block_start = offset
            yield escape(chunk) if depth else _BLANK_LINES.sub(_COLLAPSED_LINES, escape(chunk))
    yield from (markers[boundary] for boundary in reversed(boundaries))


def _render_start_tag(mention: Mention, hues: dict[int, int]) -> str:
    if mention.entity is None:
        attributes = 'class="m idle"' if mention.non_referring else 'class="m bare"'
    elif mention.entity in hues:
        attributes = f'class="m chain" style="--h:{hues[mention.entity]}"'
    else:
        attributes = 'class="m once"'
    return f'<span {attributes} data-m="{mention.id}">'
