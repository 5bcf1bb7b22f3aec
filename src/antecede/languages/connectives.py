"""Find the connectives that a language pack or a lexicon lists."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from antecede.languages.token_rules import folded

GAP = "..."
_LONGEST_GAP = 40  # words between two parts, as of "either ... or"

_Parts = tuple[tuple[str, ...], ...]


class Entry(NamedTuple):
    spelling: str
    senses: tuple[str, ...]
    nominal: bool


@dataclass(frozen=True, slots=True)
class Connective:
    words: tuple[int, ...]
    senses: tuple[str, ...]
    """Paths such as `Contingency/Cause/Reason`."""
    nominal: bool
    """Whether it may instead point back to a noun phrase, as German *damit* may."""


class Connectives:
    def __init__(self, entries: Iterable[Entry], split: Callable[[str], list[str]]) -> None:
        self._senses: dict[_Parts, dict[str, None]] = defaultdict(dict)
        self._nominal: set[_Parts] = set()
        for spelling, senses, nominal in entries:
            written = (tuple(map(folded, split(part))) for part in spelling.split(GAP))
            if parts := tuple(filter(None, written)):
                self._senses[parts] |= dict.fromkeys(senses)
                if nominal:
                    self._nominal.add(parts)
        self._by_first_word: dict[str, list[_Parts]] = {}
        for parts in sorted(self._senses, key=lambda parts: (-sum(map(len, parts)), len(parts))):
            self._by_first_word.setdefault(parts[0][0], []).append(parts)

    def __len__(self) -> int:
        return len(self._senses)

    def at(self, forms: Sequence[str], start: int) -> Connective | None:
        """The longest connective that starts at this one of a sentence's words."""
        for parts in self._by_first_word.get(folded(forms[start]), ()):
            if words := _match(parts, forms, start):
                return Connective(words, tuple(self._senses[parts]), parts in self._nominal)
        return None


def _match(parts: _Parts, forms: Sequence[str], start: int) -> tuple[int, ...]:
    words: list[int] = []
    places = range(start, start + 1)
    for part in parts:
        fits = (i for i in places if tuple(map(folded, forms[i : i + len(part)])) == part)
        if (first := next(fits, None)) is None:
            return ()
        end = first + len(part)
        words += range(first, end)
        places = range(end, min(end + _LONGEST_GAP, len(forms)))
    return tuple(words)
