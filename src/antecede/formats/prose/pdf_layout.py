"""Turn the positioned words of PDF pages into lines in reading order, without running headers.

Coordinates are in points; `y` is the baseline and grows downwards. Distances that scale with the
font are in ems.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

_FRAGMENT_GAP_EMS = 0.85  # wider than a space, and narrower than the gutter between columns
_MARGIN_SHARE = 0.2
_MAX_MARGIN_ROWS = 3
_MAX_DRIFT = 8  # of a running header between pages
_MAX_COLUMN_DEPTH = 3
_MAX_GUTTER_CANDIDATES = 6
_PAGE_NUMBER = re.compile(r"(?i)[-–— ]*(?:page )?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:of|/) ?\d+)?[-–— ]*")
_NUMBER = re.compile(r"\d+")
_DOT_LEADER = re.compile(r"(?:\. ?){5,}")


class Font(NamedTuple):
    size: float
    is_bold: bool
    is_monospace: bool


class Fragment(NamedTuple):
    """A word, or a run of words on one baseline with no wide gap."""

    text: str
    left: float
    right: float
    y: float
    font: Font


class Page(NamedTuple):
    number: int
    top: float
    bottom: float
    words: list[Fragment]


Row = list[Fragment]
"""The fragments on one baseline, from left to right."""


@dataclass(slots=True)
class Line:
    fragments: Row
    font: Font
    page: int
    column_right: float
    starts_column: bool

    @property
    def text(self) -> str:
        return " ".join(fragment.text for fragment in self.fragments)

    @property
    def left(self) -> float:
        return self.fragments[0].left

    @property
    def right(self) -> float:
        return self.fragments[-1].right

    @property
    def y(self) -> float:
        return self.fragments[0].y


def find_dominant_font(fragments: Iterable[Fragment]) -> Font:
    counts: Counter[Font] = Counter()
    for fragment in fragments:
        counts[fragment.font] += len(fragment.text)
    return counts.most_common(1)[0][0]


def _find_shared_font(fragments: Sequence[Fragment]) -> Font:
    """Return the dominant size; the style is bold or monospace only if every word is."""
    fonts = [item.font for item in fragments if any(map(str.isalpha, item.text))]
    fonts = fonts or [item.font for item in fragments]
    return Font(
        find_dominant_font(fragments).size,
        all(font.is_bold for font in fonts),
        all(font.is_monospace for font in fonts),
    )


def iter_lines(pages: list[Page]) -> Iterator[Line]:
    body_size = find_dominant_font(word for page in pages for word in page.words).size
    page_rows = [_group_rows(_merge_words(page.words)) for page in pages]
    _remove_running_rows(pages, page_rows, body_size)
    for page, rows in zip(pages, page_rows, strict=True):
        for column in _split_columns(rows, _MAX_COLUMN_DEPTH):
            right = max(row[-1].right for row in column)
            for index, row in enumerate(column):
                yield Line(row, _find_shared_font(row), page.number, right, not index)


def _merge_words(words: list[Fragment]) -> list[Fragment]:
    runs: list[list[Fragment]] = []
    for word in words:
        previous = runs[-1][-1] if runs else None
        size = max(word.font.size, previous.font.size) if previous else 0
        if (
            previous
            and abs(word.y - previous.y) < size / 2
            and -size < word.left - previous.right < _FRAGMENT_GAP_EMS * size
        ):
            runs[-1].append(word)
        else:
            runs.append([word])
    return [
        Fragment(
            _DOT_LEADER.sub("… ", " ".join(word.text for word in run)).strip(),
            run[0].left,
            run[-1].right,
            max(run, key=lambda word: word.font.size).y,
            _find_shared_font(run),
        )
        for run in runs
    ]


def _group_rows(fragments: Iterable[Fragment]) -> list[Row]:
    rows: list[Row] = []
    for fragment in sorted(fragments, key=lambda fragment: fragment.y):
        if rows and fragment.y - rows[-1][0].y < fragment.font.size / 2:
            rows[-1].append(fragment)
        else:
            rows.append([fragment])
    return [sorted(row, key=lambda fragment: fragment.left) for row in rows]


def _remove_running_rows(pages: list[Page], page_rows: list[list[Row]], body_size: float) -> None:
    """Remove margin rows that repeat at one height, or that count the pages."""
    candidates = [
        (page, rows, row)
        for page, rows in zip(pages, page_rows, strict=True)
        for row in _iter_margin_rows(page, rows, body_size)
    ]
    pages_by_signature: dict[tuple[int, object], set[int]] = defaultdict(set)
    for page, _, row in candidates:
        for signature in _iter_signatures(page, row):
            for height in range(round(row[0].y) - _MAX_DRIFT, round(row[0].y) + _MAX_DRIFT + 1):
                pages_by_signature[height, signature].add(page.number)
    min_page_count = 2 if pages[-1].number <= 5 else 3
    for page, rows, row in candidates:
        counts = (len(pages_by_signature[round(row[0].y), s]) for s in _iter_signatures(page, row))
        is_page_number = _PAGE_NUMBER.fullmatch(" ".join(fragment.text for fragment in row))
        if is_page_number or max(counts) >= min_page_count:
            rows.remove(row)


def _iter_margin_rows(page: Page, rows: list[Row], body_size: float) -> Iterator[Row]:
    """Yield the outermost rows that white space sets off from the body."""
    margin = _MARGIN_SHARE * (page.bottom - page.top)
    header = [row for row in rows if row[0].y < page.top + margin]
    footer = [row for row in reversed(rows) if row[0].y > page.bottom - margin]
    for outer, ordered in (header, rows), (footer, rows[::-1]):
        for count, row in enumerate(outer[:_MAX_MARGIN_ROWS], 1):
            if find_dominant_font(row).size > 1.25 * body_size:
                break  # the chapter title that opens a page
            if count == len(rows) and row[-1].text.endswith("."):
                break  # the page's only sentence
            if count == len(rows) or abs(ordered[count][0].y - row[0].y) > 1.7 * body_size:
                yield from outer[:count]
                break


def _iter_signatures(page: Page, row: Row) -> Iterator[object]:
    text = " ".join(fragment.text for fragment in row)
    yield text
    yield from (fragment.text for fragment in row if len(fragment.text) >= 20)
    if text.endswith(".") and len(row) == 1 and len(text) > 40:
        return  # a numbered footnote, or body text
    for index, number in enumerate(_NUMBER.findall(text[:400])):
        offset = int(number) - page.number
        yield _NUMBER.sub("", text), index, offset
        if number in (row[0].text, row[-1].text):
            yield offset


def _split_columns(rows: list[Row], depth: int) -> Iterator[list[Row]]:
    """Cut at the best gutter. Rows that cross it separate bands, each read left column first."""
    edges = Counter(round(fragment.left) for row in rows for fragment in row if _is_wide(fragment))
    gutters = [edge - 2 for edge, _ in edges.most_common(_MAX_GUTTER_CANDIDATES * bool(depth))]
    layouts = {gutter: list(_iter_bands(rows, gutter)) for gutter in gutters}
    scores = {
        gutter: sum(len(band) for band, has_columns in bands if has_columns)
        for gutter, bands in layouts.items()
    }
    if not any(scores.values()):
        yield from filter(None, [rows])
        return
    gutter = max(scores, key=lambda gutter: (scores[gutter], -gutter))
    for has_columns, group in groupby(layouts[gutter], key=lambda band: band[1]):
        band = [row for band, _ in group for row in band]
        for part in _split_band(band, gutter) if has_columns else [band]:
            yield from _split_columns(part, depth - 1)


def _is_wide(fragment: Fragment) -> bool:
    return fragment.text.count(" ") >= 2 or len(fragment.text) >= 20


def _split_band(band: list[Row], gutter: float) -> list[list[Row]]:
    fragments = [fragment for row in band for fragment in row]
    return [
        _group_rows(fragment for fragment in fragments if (fragment.left > gutter) == is_right)
        for is_right in (False, True)
    ]


def _iter_bands(rows: list[Row], gutter: float) -> Iterator[tuple[list[Row], bool]]:
    """Yield runs of rows, each with whether `gutter` divides it into columns of running text."""

    def crosses_gutter(row: Row) -> bool:
        return any(fragment.left <= gutter < fragment.right - 1 for fragment in row)

    for crosses, group in groupby(rows, crosses_gutter):
        band = list(group)
        yield band, not crosses and _are_text_columns(*_split_band(band, gutter))


def _are_text_columns(left: list[Row], right: list[Row]) -> bool:
    """Tell columns from a table, whose cells are short, or of unequal width."""
    if len(left) < 2 or not right or right[0][0].y > left[-1][0].y + 1:
        return False
    if len(right) < 3 and all(
        abs(row[0].y - right[0][0].y) > 2 for row in left
    ):  # a centred heading
        return False
    widths = []
    for rows in left, right:
        width = max(row[-1].right for row in rows) - min(row[0].left for row in rows)
        wide_lengths = (sum(f.right - f.left for f in row if _is_wide(f)) for row in rows)
        if sum(length > 0.6 * width for length in wide_lengths) < 0.3 * len(rows):
            return False
        widths.append(width)
    continues = any(b[0].text[0].islower() or a[-1].text[-1] == "." for a, b in pairwise(left))
    return continues and min(widths) > 0.3 * max(widths)
