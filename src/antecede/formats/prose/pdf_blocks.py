"""Group the ordered lines of a PDF into headings, paragraphs, list items, tables and code."""

import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from antecede.document import BlockKind
from antecede.formats.prose.builder import DocumentBuilder
from antecede.formats.prose.pdf_layout import Font, Line, find_dominant_font

_BULLET = re.compile(r"[•◦▪▫■□●○‣⁃∙·➢✓\ue000-\uf8ff]\s*|[-–*]\s+")
_ITEM_NUMBER = re.compile(r"\(?(?:\d{1,3}|[a-z]|[ivx]{1,4})[.)]\s+")
_SECTION_NUMBER = re.compile(r"(?:\d{1,2}|[A-Z](?=\.\d))((?:\.\d{1,2})*)\.?(?=\s|$)")
_SENTENCE_END = re.compile(r"""[.!?:]["”’)\]]{0,2}\d{0,2}$""")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_COMPOUND_PREFIXES = frozenset(["well", "self", "third", "long", "short", "high", "low", "so"])
_SPACING_ACCENT = re.compile(r"([¨´ˆ˜ˇ˚])([^\W\d_])")  # TeX draws an accent before its letter
_COMBINING_ACCENTS = dict(zip("¨´ˆ˜ˇ˚", "\u0308\u0301\u0302\u0303\u030c\u030a", strict=True))
_CONTENTS_ENTRY = re.compile(r"… ?\d+$")
_CELL_GAP_EMS = 1.2
_MAX_HEADING_WORDS = 20
_MAX_INTERRUPTING_BLOCKS = 8


@dataclass(slots=True)
class _LineGroup:
    kind: BlockKind
    lines: list[Line]


def add_lines(builder: DocumentBuilder, lines: list[Line]) -> None:
    if not lines:
        return
    body_font = find_dominant_font(fragment for line in lines for fragment in line.fragments)
    groups = _group_lines(lines, body_font)
    vocabulary = {
        word.lower()
        for previous, line in pairwise([lines[0], *lines])
        for word in _WORD.findall(line.text)[
            previous.text.endswith("-") : -1 if line.text.endswith("-") else None
        ]
    }
    list_indents: list[float] = []
    heading_ranks: list[tuple[float, int]] = []  # of the open sections
    for group in groups:
        first = group.lines[0]
        if group.kind != "list_item" or first.starts_column:
            list_indents = []
        if group.kind == "table_row":
            builder.add_table(_build_table_rows(group.lines), page=first.page)
            continue
        text, page_breaks = _join_lines(group, vocabulary)
        level, prefix = None, ""
        if group.kind == "heading":
            rank = _rank_heading(group)
            heading_ranks = [*(outer for outer in heading_ranks if outer < rank), rank]
            level = min(len(heading_ranks), 6)
        elif group.kind == "list_item":
            list_indents = [*(x for x in list_indents if x < first.left - 6), first.left]
            level, prefix = len(list_indents), "  " * (len(list_indents) - 1)
            if bullet := _BULLET.match(text):
                text, prefix = text[bullet.end() :], f"{prefix}- "
                page_breaks = [offset - bullet.end() for offset in page_breaks]
        builder.add_block(
            group.kind, text, prefix, level=level, page=first.page, page_breaks=tuple(page_breaks)
        )


def _rank_heading(group: _LineGroup) -> tuple[float, int]:
    number = _SECTION_NUMBER.match(group.lines[0].text)
    return -group.lines[0].font.size, number[1].count(".") if number else 0


def _list_cell_indices(line: Line) -> list[int]:
    """Return the index of the first fragment of each cell. A list marker is not a cell."""
    gaps = [b.left - a.right for a, b in pairwise(line.fragments)]
    has_equal_gaps = len(gaps) > 2 and max(gaps) < 1.2 * min(gaps)
    is_justified = has_equal_gaps and line.right > line.column_right - 2
    if is_justified and any(fragment.text.islower() for fragment in line.fragments):
        return [0]
    if _CONTENTS_ENTRY.search(line.text):
        return [0]
    return [0] + [
        index
        for index, (a, b) in enumerate(pairwise(line.fragments), 1)
        if b.left - a.right > _CELL_GAP_EMS * line.font.size
        and not (index == 1 and len(line.fragments) == 2 and _is_marker(a.text))
    ]


def _is_marker(text: str) -> bool:
    is_number = "." in text and _SECTION_NUMBER.fullmatch(text)
    return bool(is_number or _BULLET.fullmatch(f"{text} ") or _ITEM_NUMBER.fullmatch(f"{text} "))


def _count_table_lines(lines: list[Line], start: int) -> int:
    """Count the lines of the table that starts at index `start`; 0 if none does."""
    first = lines[start]
    if len(cells := _list_cell_indices(first)) < 2 or first.font.is_monospace:
        return 0
    end, row_count = start + 1, 1
    while end < len(lines) and not (line := lines[end]).starts_column:
        gap = (line.y - lines[end - 1].y) / line.font.size
        has_cells = len(_list_cell_indices(line)) > 1
        is_wrapped_cell = gap < 1.6 and line.left > first.fragments[cells[1] - 1].right
        if gap > 3.5 or not (has_cells or is_wrapped_cell):
            break
        end, row_count = end + 1, row_count + has_cells
    return end - start if row_count > 1 else 0


def _build_table_rows(lines: list[Line]) -> list[list[str]]:
    widest = max(lines, key=lambda line: len(_list_cell_indices(line)))
    boundaries = [
        (widest.fragments[index - 1].right + widest.fragments[index].left) / 2
        for index in _list_cell_indices(widest)[1:]
    ]
    rows: list[list[str]] = []
    for line in lines:
        starts = _list_cell_indices(line)
        if len(starts) > 1 or not rows:
            rows.append([""] * (len(boundaries) + 1))
        for index, (start, end) in enumerate(pairwise([*starts, len(line.fragments)])):
            if len(starts) <= len(boundaries):
                index = bisect_right(boundaries, line.fragments[start].left + line.font.size)
            texts = (fragment.text for fragment in line.fragments[start:end])
            rows[-1][index] = " ".join((rows[-1][index], *texts)).strip()
    return rows


def _group_lines(lines: list[Line], body_font: Font) -> list[_LineGroup]:
    spacings = Counter(
        round((line.y - previous.y) / line.font.size, 1)
        for previous, line in pairwise(lines)
        if not line.starts_column and not _SENTENCE_END.search(previous.text)
        if line.text[0].islower()
    )
    line_spacing = spacings.most_common(1)[0][0] if spacings else 1.3
    groups: list[_LineGroup] = []
    current, index = None, 0
    while index < len(lines):
        line = lines[index]
        if line_count := _count_table_lines(lines, index):
            groups.append(_LineGroup("table_row", lines[index : index + line_count]))
            current, index = None, index + line_count
            continue
        if not (current and _continues_group(current, line, line_spacing)):
            current = _find_interrupted_group(groups, line)
        if current is None:
            groups.append(current := _LineGroup(_classify_line(line, body_font), []))
        current.lines.append(line)
        index += 1
    for group in groups:
        text = " ".join(line.text for line in group.lines) if group.kind == "heading" else ""
        is_sentence = text.endswith((".", ",", ";")) and not _SECTION_NUMBER.match(text)
        if text and (
            is_sentence or text.count(" ") > _MAX_HEADING_WORDS or _CONTENTS_ENTRY.search(text)
        ):
            group.kind = "paragraph"
    return groups


def _classify_line(line: Line, body_font: Font) -> BlockKind:
    font = line.font
    is_emphasized = font.is_bold and not body_font.is_bold and font.size >= body_font.size - 0.5
    if (font.size > 1.12 * body_font.size or is_emphasized) and _WORD.search(line.text):
        return "list_item" if _BULLET.match(line.text) else "heading"
    if font.is_monospace and not body_font.is_monospace:
        return "code"
    return "list_item" if _BULLET.match(line.text) or _ITEM_NUMBER.match(line.text) else "paragraph"


def _is_full_line(line: Line, following: Line) -> bool:
    """Return whether the first word of `following` would not have fitted at the end of `line`."""
    word_width = (len(following.text.split(maxsplit=1)[0]) + 2) * 0.6 * line.font.size
    return line.right + word_width > line.column_right


def _continues_group(group: _LineGroup, line: Line, line_spacing: float) -> bool:
    previous, size = group.lines[-1], line.font.size
    gap = (line.y - previous.y) / size
    has_inline_code = any(item.font.is_monospace for item in (*previous.fragments, *line.fragments))
    size_tolerance = 0.2 * size if has_inline_code and gap < 1.2 * line_spacing else 0.6
    if abs(size - previous.font.size) > size_tolerance or line.page > previous.page + 1:
        return False
    if _CONTENTS_ENTRY.search(previous.text):
        return False
    if group.kind == "code":
        return line.font.is_monospace and (line.starts_column or gap < 3 * line_spacing)
    is_finished = bool(_SENTENCE_END.search(previous.text))
    is_full = _is_full_line(previous, line)
    runs_on = not is_finished and (line.text[0].islower() or previous.text.endswith("-"))
    if _BULLET.match(line.text) and (line.text[0] != "–" or is_finished or not is_full):
        return False
    if _ITEM_NUMBER.match(line.text) and (is_finished or not is_full or group.kind == "list_item"):
        return False
    if line.font[1:] != previous.font[1:] and not (is_full and (runs_on or line.font.is_monospace)):
        return False
    if line.starts_column:
        return group.kind != "heading" and (runs_on or (is_full and not is_finished))
    if gap > 1.15 * line_spacing + 0.05 + 0.2 * (runs_on or group.kind == "heading"):
        return False
    if group.kind == "heading":
        return not _SECTION_NUMBER.match(line.text)
    is_hanging = group.kind == "list_item" and len(group.lines) == 1
    is_indented = line.left > previous.left + 0.6 * size and not is_hanging
    is_short = previous.right - previous.left < 0.6 * (previous.column_right - previous.left)
    return runs_on or not (is_short or (is_finished and (is_indented or not is_full)))


def _find_interrupted_group(groups: list[_LineGroup], line: Line) -> _LineGroup | None:
    """Return the paragraph that `line` resumes after footnotes, a table or a caption."""
    if not line.text.lstrip("(“")[:1].islower() or line.font.is_monospace:
        return None
    for distance, group in enumerate(reversed(groups[-_MAX_INTERRUPTING_BLOCKS:])):
        last = group.lines[-1]
        if group.kind == "heading":
            break
        if group.kind in ("paragraph", "list_item") and last.font == line.font:
            has_moved_on = line.page == last.page + 1 or (
                line.page == last.page and line.y < last.y
            )
            is_open = _is_full_line(last, line) and not _SENTENCE_END.search(last.text)
            return group if distance and has_moved_on and is_open else None
    return None


def _join_lines(group: _LineGroup, vocabulary: set[str]) -> tuple[str, list[int]]:
    """Return the group's text, and the offsets in it at which a new page starts."""
    texts = _format_code(group.lines) if group.kind == "code" else []
    if not texts:
        texts = [_SPACING_ACCENT.sub(_combine_accent, line.text) for line in group.lines]
        texts = [*(_end_line(a, b, vocabulary) for a, b in pairwise(texts)), texts[-1]]
    page_breaks, offset = [], 0
    for (line, following), text in zip(pairwise(group.lines), texts, strict=False):
        offset += len(text)
        if following.page > line.page:
            page_breaks.append(offset)
    return "".join(texts).rstrip("\n"), page_breaks


def _combine_accent(match: re.Match[str]) -> str:
    combined = unicodedata.normalize(
        "NFC", match[2].replace("ı", "i") + _COMBINING_ACCENTS[match[1]]
    )
    return combined if len(combined) == 1 else match[0]


def _format_code(lines: list[Line]) -> list[str]:
    """Rebuild indentation and alignment from the positions of the fragments."""
    width = median((f.right - f.left) / len(f.text) for line in lines for f in line.fragments)
    texts, margin = [], 0.0
    for index, line in enumerate(lines):
        if not index or line.starts_column or line.left < margin:
            margin = line.left
        text = ""
        for fragment in line.fragments:
            column = min(round((fragment.left - margin) / max(width, 1)), 200)
            text = (f"{text} " if text else "").ljust(column) + fragment.text
        texts.append(f"{text}\n")
    return texts


def _end_line(text: str, following: str, vocabulary: set[str]) -> str:
    """Return `text` with what joins it to `following`: a space, a hyphen, or nothing."""
    if text.endswith("\u00ad"):
        return text[:-1]
    if not text.endswith("-") or text.endswith(" -"):
        return f"{text} "
    head_words, tail_word = _WORD.findall(text[-60:]), _WORD.match(following)
    if not (head_words and tail_word and text[-2].isalpha()):
        return text
    head, tail = head_words[-1].lower(), tail_word[0].lower()
    if head + tail in vocabulary:
        return text[:-1]
    if tail in ("and", "or"):
        return f"{text} "  # pre- and post-war
    are_words = {head, tail} <= vocabulary and min(len(head), len(tail)) > 2
    is_compound = f"{head}-{tail}" in vocabulary or are_words or head in _COMPOUND_PREFIXES
    is_new_word = following[0].isupper() and not text[-2].isupper()
    return text if is_compound or is_new_word else text[:-1]
