"""The pass-through layers of WebAnno TSV."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from antecede.workbench.storage.pass_through.alignment import WordAlignment

_WEBANNO_ADDRESS = re.compile(r"(?<![^|;])\d+-\d+(?:\.\d+)?(?=\[\d+(?:_\d+)?\]|[|;]|$)")


def realign_webanno(webanno: dict[str, Any], alignment: WordAlignment) -> None:
    """A row is an id, two character offsets, the pass-through cells and preceding comments."""
    text, rows = alignment.text, webanno["rows"]
    tokens = [row for row in rows if "." not in row[0]]
    ends = [row[2] for row in tokens]
    new_rows: list[list[Any]] = []
    new_ids: dict[str, str] = {}
    for sentence_number, sentence in enumerate(text.sentences, 1):
        words = text.words[sentence.start : sentence.end]
        spans = dict.fromkeys((word.start, word.end) for word in words if not word.empty)
        for token_number, (start, end) in enumerate(spans, 1):
            row_id = f"{sentence_number}-{token_number}"
            originals = tokens[bisect_right(ends, start) : bisect_left(ends, end) + 1]
            starting = [row for row in originals if row[0] not in new_ids]
            new_ids |= {row[0]: row_id for row in starting}
            columns = zip(*(row[3] for row in originals), strict=False)
            cells = [_merge_webanno_cells(column, bool(starting)) for column in columns]
            comments = [line for row in starting for line in row[4]]
            new_rows.append([row_id, start, end, cells, comments])
    starts = [row[1] for row in new_rows]
    parts: dict[str, list[list[Any]]] = defaultdict(list)
    for row in (row for row in rows if "." in row[0]):
        token_id = new_rows[max(bisect_right(starts, row[1]) - 1, 0)][0]
        new_ids[row[0]] = f"{token_id}.{len(parts[token_id]) + 1}"
        parts[token_id].append([new_ids[row[0]], *row[1:]])
    webanno["rows"] = [row for token in new_rows for row in (token, *parts[token[0]])]
    for row in webanno["rows"]:
        row[3] = [_WEBANNO_ADDRESS.sub(lambda m: new_ids.get(m[0], m[0]), cell) for cell in row[3]]


def _merge_webanno_cells(cells: Sequence[str], is_first_part: bool) -> str:
    """Stack the values of joined tokens. Only a multi-token span, which has an id in brackets,
    continues on the later parts of a split token."""
    values = [value for cell in cells for value in re.split(r"(?<!\\)\|", cell) if value != "_"]
    is_continued = re.compile(r"(?!\d+-\d+).*\[\d+\]").fullmatch
    if not cells[1:] and is_first_part:
        return cells[0]
    kept = [value for value in values if is_first_part or is_continued(value)]
    return "|".join(v for i, v in enumerate(kept) if not (is_continued(v) and v in kept[:i])) or "_"
