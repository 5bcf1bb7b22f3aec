"""Look up the neighbourhood of some rows, which is all that an edit or its validation loads."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable

from antecede.workbench.storage.rows import MentionRow, Row, iter_references
from antecede.workbench.storage.store import Layer


class RowIndex:
    def __init__(self, layer: Layer) -> None:
        self._rows, self._word_ends = layer.rows, layer.text.ends
        self.by_first_word: dict[int, list[str]] = defaultdict(list)
        self._by_entity: dict[str | None, list[str]] = defaultdict(list)
        self._referrers: dict[str, list[str]] = defaultdict(list)
        for key, row in self._rows.items():
            if isinstance(row, MentionRow):
                self.by_first_word[self._find_first_word(row)].append(key)
                if row.entity:
                    self._by_entity[row.entity].append(key)
                if not row.antecedent and not row.alternative:
                    continue
            for target in iter_references(row):
                self._referrers[target].append(key)

    def _find_first_word(self, row: MentionRow) -> int:
        return bisect_right(self._word_ends, row.at[0][0])

    def find_neighbours(self, row: Row | None, chain_limit: int | None = None) -> list[str]:
        """Return up to `chain_limit` mentions of the row's entity, and all with its first word."""
        if not isinstance(row, MentionRow):
            return []
        chain = self._by_entity[row.entity][:chain_limit]
        return chain + self.by_first_word[self._find_first_word(row)]

    def expand_keys(self, keys: Iterable[str], chain_limit: int | None = None) -> set[str]:
        """Return `keys`, their neighbours, and the rows that refer to any of those."""
        existing = {key for key in keys if key in self._rows}
        neighbours = (self.find_neighbours(self._rows[key], chain_limit) for key in existing)
        expanded = existing.union(*neighbours)
        return expanded.union(*(self._referrers[key] for key in expanded))
