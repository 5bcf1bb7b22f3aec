"""The settings of a resolver."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from antecede.document import KnownEntity, Scheme
from antecede.errors import AntecedeError
from antecede.formats.known_entities import load_known_entities
from antecede.formats.source import MAX_CHARACTERS

THRESHOLD = 0.35
LINK_THRESHOLD = 0.5
KINDS = (
    "identity", "non-referring", "bridging", "near-identity", "split", "deixis", "sense",
    "ellipsis", "connective",
)  # fmt: skip


def parse_kinds(kinds: str | Iterable[str] | None) -> frozenset[str]:
    """Take names in a list or between commas; all kinds by default."""
    if kinds is None:
        return frozenset(KINDS)
    names = kinds.lower().replace(",", " ").split() if isinstance(kinds, str) else list(kinds)
    for name in names or [""]:
        if name not in KINDS:
            raise AntecedeError(f"there is no kind {name!r}; name some of {', '.join(KINDS)}")
    return frozenset(names)


def count_cores() -> int:
    """Count the cores that this process may use. `PYTHON_CPU_COUNT` overrides it."""
    return os.process_cpu_count() or 1


def default_threads() -> int:
    """One a core. Past four, the decoding that they all feed sets the pace."""
    return min(count_cores(), 4)


@dataclass(frozen=True, kw_only=True)
class Options:
    lang: str | None = None
    """The language of the input; detected by default."""
    threshold: float | None = None
    """The minimum confidence of an identity link; by default, the one that suits the model."""
    link_threshold: float = LINK_THRESHOLD
    """The minimum confidence of a link of any other kind. Entities do not depend on it."""
    kinds: frozenset[str] = frozenset(KINDS)
    """What to look for; anything that `parse_kinds` takes."""
    scheme: Scheme | None = None
    """The convention of the output, if not our own."""
    singletons: bool = True
    gold_mentions: bool = False
    """Link the mentions that the input has, and find no others."""
    keep_zeros: bool = False
    """Take the input's empty nodes as the zeros, and predict none."""
    explain: bool = False
    """Record the rule or the features behind each link, where the resolver has such."""
    parse_only: bool = False
    """Give words, sentences and trees, and keep the input's mentions only with `gold_mentions`."""
    refine: bool = True
    """Cluster characters, attribute quotations and rescore groups, after the network has run."""
    known_entities: tuple[KnownEntity, ...] = ()
    """Entities whose names and aliases corefer; anything that `load_known_entities` takes."""
    threads: int = field(default_factory=default_threads)
    max_characters: int = MAX_CHARACTERS

    @cached_property
    def with_singletons(self) -> Options:
        return self if self.singletons else replace(self, singletons=True)

    def get_threshold(self, default: float | None = None) -> float:
        """Return the user's threshold or, failing that, the model's `default` or `THRESHOLD`."""
        return next(value for value in (self.threshold, default, THRESHOLD) if value is not None)

    def __post_init__(self) -> None:
        object.__setattr__(self, "kinds", parse_kinds(self.kinds))
        object.__setattr__(self, "known_entities", load_known_entities(self.known_entities))
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise AntecedeError(f"the threshold must be from 0 to 1, not {self.threshold}")
        if not 0 <= self.link_threshold <= 1:
            raise AntecedeError(f"link_threshold must be from 0 to 1, not {self.link_threshold}")
        if self.threads < 1:
            raise AntecedeError(f"threads must be 1 or more, not {self.threads}")
