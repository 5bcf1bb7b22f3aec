"""What every metric yields for a document. Counts add up over a corpus."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Counts(NamedTuple):
    recalled: float = 0
    in_key: float = 0
    precise: float = 0
    in_response: float = 0

    @classmethod
    def total(cls, counts: Iterable[Counts]) -> Counts:
        return cls(*map(sum, zip(*counts, strict=True)))

    @classmethod
    def of(cls, right: float, in_key: float, in_response: float) -> Counts:
        return cls(right, in_key, right, in_response)

    @property
    def recall(self) -> float:
        return 100 * self.recalled / self.in_key if self.in_key else 0.0

    @property
    def precision(self) -> float:
        return 100 * self.precise / self.in_response if self.in_response else 0.0

    @property
    def f1(self) -> float:
        both = self.recall + self.precision
        return 2 * self.recall * self.precision / both if both else 0.0


class Score(NamedTuple):
    """Percentages. Where the key has nothing to recall, a score is 0 and not `defined`."""

    recall: float
    precision: float
    f1: float
    defined: bool = True

    @classmethod
    def mean(cls, parts: Sequence[Counts | Score], defined: bool) -> Score:
        size = len(parts) or 1
        recall, precision, f1 = (
            sum(getattr(p, name) for p in parts) / size for name in cls._fields[:3]
        )
        return cls(recall, precision, f1, defined)
