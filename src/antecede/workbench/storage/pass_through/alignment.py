"""Map the current words of a text to the words as they were imported."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from antecede.workbench.storage.text import SharedText

_BRACKET_CELL = re.compile(r"((?:\([^()*]*)*)\*(\)*)")  # as in `(S(NP*` and `*))`


class WordAlignment:
    """Maps the current words of `text` to the imported non-empty words, and back."""

    def __init__(self, text: SharedText) -> None:
        self.text, self.intervals = text, text.header.words
        self._starts = [start for start, _ in self.intervals]
        self._ends = [end for _, end in self.intervals]
        self.written = [index for index, word in enumerate(text.words) if not word.empty]

    def find_originals(self, index: int) -> range:
        """For an empty node, the range is empty and starts at the following word."""
        start, end = self.text.positioned[index].at
        first = bisect_right(self._ends, start)
        return range(
            first, first if self.text.words[index].empty else bisect_left(self._starts, end)
        )

    def find_current(self, original_index: int) -> int:
        return self.text.find_word(self._starts[original_index])

    def is_unchanged(self, index: int) -> bool:
        return self.intervals[self.find_originals(index)[0]] == self.text.positioned[index].at

    def merge_rows(self, index: int, rows: Sequence[list[str]]) -> list[str]:
        """Return the cells of a word. It inherits those of its first original, except that a
        bracket opens on the first part of a split word and closes on the last."""
        originals, (start, end) = self.find_originals(index), self.text.positioned[index].at
        cells = list(rows[originals[0]])
        for column in range(len(cells)):
            opening = closing = ""
            for original in originals:
                cell = "".join(rows[original][column : column + 1])
                if not (match := _BRACKET_CELL.fullmatch(cell)):
                    break
                opening += match[1] * (start <= self._starts[original])
                closing += match[2] * (self._ends[original] <= end)
            else:
                cells[column] = f"{opening}*{closing}"
            if re.fullmatch(r"\([^()*]+\)", cells[column]) and not self.is_unchanged(index):
                is_first, is_last = (
                    start <= self._starts[originals[0]],
                    self._ends[originals[0]] <= end,
                )
                if not (is_first and is_last):  # a one-word entity, as in `(PERSON)`, was split
                    cells[column] = f"{cells[column][:-1] * is_first}*{')' * is_last}"
        return cells
