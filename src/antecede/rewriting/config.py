"""The options of rewriting, shared by the command, the Python API, the server and Ray."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, get_args

from antecede.errors import AntecedeError

THRESHOLD = 0.6
EDIT_KINDS = "pronoun", "split", "sense", "ellipsis", "name"
"""The kinds that can be selected. An `agreement` edit accompanies its pronoun's edit."""

NameStyle = Literal["nearest", "short", "full"]
Repetition = Literal["always", "once"]


@dataclass(frozen=True)
class RewriteConfig:
    threshold: float = THRESHOLD
    """The minimum confidence of an edit."""
    chunk_words: int | None = None
    """The chunk budget in words."""
    speakers: bool = False
    """Whether to replace "I", "you" and "we" too."""
    edit_kinds: Collection[str] | str = EDIT_KINDS
    """The kinds of edit to make, as a collection or a comma-separated string."""
    names: NameStyle = "nearest"
    """Whether a proper name is written as it last occurred, at its shortest or in full."""
    repeat: Repetition = "always"
    """Whether to name an entity at every pronoun, or at most once in a sentence."""
    chunk_tokens: int | None = None
    """The chunk budget in tokens of `tokenizer`, special tokens included."""
    tokenizer: str | None = None
    """A model name on the Hugging Face hub, a `tokenizer.json`, or the directory of one."""
    chunk_overlap: int = 0
    """The maximum length that a chunk repeats from the previous one, in the budget's unit."""

    def __post_init__(self) -> None:
        if not 0 <= self.threshold <= 1:
            raise AntecedeError(f"threshold must be from 0 to 1, not {self.threshold}")
        kinds = self.edit_kinds.split(",") if isinstance(self.edit_kinds, str) else self.edit_kinds
        object.__setattr__(self, "edit_kinds", tuple(kind.strip() for kind in kinds if kind))
        for kind in self.edit_kinds:
            _validate_choice("each of edit_kinds", kind, EDIT_KINDS)
        _validate_choice("names", self.names, get_args(NameStyle))
        _validate_choice("repeat", self.repeat, get_args(Repetition))
        self._validate_chunking()

    @property
    def chunk_budget(self) -> int | None:
        return self.chunk_tokens if self.chunk_words is None else self.chunk_words

    @property
    def is_chunked(self) -> bool:
        return self.chunk_budget is not None

    def _validate_chunking(self) -> None:
        budget, overlap = self.chunk_budget, self.chunk_overlap
        if self.chunk_words is not None and self.chunk_tokens is not None:
            raise AntecedeError("a chunk budget must be chunk_words or chunk_tokens, not both")
        if (self.chunk_tokens is None) != (self.tokenizer is None):
            raise AntecedeError("chunk_tokens and tokenizer must be given together")
        if budget is None:
            if overlap:
                raise AntecedeError("chunk_overlap must come with chunk_words or chunk_tokens")
        elif budget < 1:
            raise AntecedeError(f"a chunk budget must be 1 or more, not {budget}")
        elif not 0 <= overlap < budget:
            raise AntecedeError(
                f"chunk_overlap must be from 0 to {budget - 1}, below the budget, not {overlap}"
            )


def _validate_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise AntecedeError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
