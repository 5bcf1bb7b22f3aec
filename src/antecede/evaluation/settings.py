"""What a score depends on, apart from the data. The defaults are CorefUD's."""

from dataclasses import dataclass
from typing import Literal, get_args

from antecede.errors import AntecedeError

Match = Literal["exact", "partial", "head", "min", "craft"]
Blanc = Literal["corefud", "conll"]
Zeros = Literal["dependent", "linear", "none"]


@dataclass(frozen=True)
class Settings:
    match: Match = "head"
    singletons: bool = False
    zeros: Zeros = "dependent"
    """Whether zeros are matched by their dependencies first, by position alone, or left out."""
    split: bool = False
    """Whether split antecedents count inside the entity metrics. It needs singletons."""
    blanc: Blanc = "corefud"
    """BLANC drops a half that both sides lack or, in CoNLL's scorer, that the key lacks."""

    def __post_init__(self) -> None:
        for name, kind in ("match", Match), ("zeros", Zeros), ("blanc", Blanc):
            if (value := getattr(self, name)) not in get_args(kind):
                raise AntecedeError(f"{name} is one of {', '.join(get_args(kind))}, not {value!r}")
        if self.split and not self.singletons:
            raise AntecedeError("a split antecedent may be a singleton: --split needs --singletons")

    def __str__(self) -> str:
        values = ({True: "yes", False: "no"}.get(v, v) for v in vars(self).values())
        return "|".join(f"{name}:{value}" for name, value in zip(vars(self), values, strict=True))
