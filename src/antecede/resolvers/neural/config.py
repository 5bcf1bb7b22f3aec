"""A model directory's `model.json`: the graphs' hyperparameters, layers and labels."""

from importlib.util import find_spec
from pathlib import Path
from typing import Literal

import msgspec

from antecede.document import LinkKind
from antecede.errors import AntecedeError

CARD_FILE = "README.md"
CONFIG_FILE = "model.json"
TOKENIZER_FILE = "tokenizer.json"
TAG_COLUMNS = ("upos", "xpos", "feats", "lemma")
ATTRIBUTES = ("gender", "number", "person", "function", "status", "generic")
ASSOCIATED: tuple[LinkKind, ...] = ("bridging", "near-identity", "split")
"""The kinds of link that are found between mentions."""
POINTED: tuple[LinkKind, ...] = ("sense", "ellipsis", "deixis", "connective")
"""The kinds of link that are found between head words."""
# Models depend on the order of the next three.
ROLES = (*POINTED, "host")
USES = ("expletive", "predicate", "quantifier", "idiom")
MARKS: dict[str, str] = {
    **{use: use if use == "expletive" else "non-referring" for use in USES},
    **{kind: kind for kind in POINTED},
    "connective rest": "connective",
}
"""The word-level marks, and the annotation layer that trains it."""

Curve = tuple[float, float]
"""A calibration curve: a slope and an intercept in log-odds space."""


def list_shipped_models() -> dict[str, Path]:
    """Return the models of this package and, if it is installed, of `antecede_multilingual`."""
    packages = [Path(__file__).parents[2]]
    if spec := find_spec("antecede_multilingual"):
        packages += map(Path, spec.submodule_search_locations or ())
    configs = (path for package in packages for path in package.glob(f"models/*/{CONFIG_FILE}"))
    return {path.parent.name: path.parent for path in configs}


def find_shipped_model(model: str | Path, base_directory: Path = Path()) -> Path | None:
    """Return the directory of the shipped model that the string `model` names, if any.

    Raise an error with the install command if it names the absent second distribution, and not a
    directory in `base_directory`.
    """
    directory = list_shipped_models().get(model) if isinstance(model, str) else None
    if model == "multilingual" and not directory and not (base_directory / model).is_dir():
        raise AntecedeError(
            "the model multilingual is installed separately, because it is not for commercial "
            "use; in the checkout: pip install ./packages/multilingual"
        )
    return directory


def read_json_config[Config](path: Path, schema: type[Config], description: str) -> Config:
    try:
        return msgspec.json.decode(path.read_bytes(), type=schema)
    except (OSError, msgspec.DecodeError) as error:
        raise AntecedeError(
            f"not {description} that this version can load: {error}", path
        ) from None


class ModelConfig(msgspec.Struct, kw_only=True):
    format: Literal["antecede-model/1"]
    name: str
    language: str
    other_languages: list[str] = []
    encoder: str
    window: int
    """Subwords in one pass of the encoder."""
    max_span: int
    """The maximum length of a mention, in words."""
    candidates: int
    """Antecedents that the coarse scorer passes to the fine one."""
    conventions: list[str]
    """The annotation conventions that it learned; the first is its default."""
    layers: list[str]
    """The layers that it learned."""
    labels: dict[str, list[str]]
    own_labels: dict[str, dict[str, list[int]]] = {}
    """In a multilingual model, the ids of the tag labels seen in training for each language."""
    bare_spaces: bool = True
    """Whether to keep the whitespace-only subword that SentencePiece emits before punctuation."""
    threshold: float | None = None
    """The default minimum confidence of an identity link, if one was tuned for this model."""
    mention_threshold: float = 0.25
    """The probability above which a span is a candidate, and is kept if it is linked."""
    calibration: dict[str, Curve] = {}
    graphs: list[str] = []
    """The ONNX files, without their suffix."""
    graph_version: Literal[1, 2] = 1
    """Version 2 names its weights, takes batches of windows, and has batch-independent scales."""

    @property
    def languages(self) -> list[str]:
        return [self.language, *self.other_languages]

    @classmethod
    def read(cls, directory: Path) -> ModelConfig:
        return read_json_config(directory / CONFIG_FILE, cls, "a model")

    def write(self, directory: Path) -> None:
        (directory / CONFIG_FILE).write_bytes(msgspec.json.encode(self) + b"\n")
