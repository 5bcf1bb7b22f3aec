"""A training recipe, as its TOML file states it."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct

from antecede.document import LinkKind
from antecede.errors import AntecedeError
from antecede.formats.folders import split_layer
from antecede.formats.source import Source
from antecede.languages import load_language
from antecede.resolvers.neural.config import find_shipped_model
from antecede.schemes import shipped_scheme

Layer = Literal[
    "sentences", "upos", "xpos", "feats", "lemma", "tree", "mentions", "type", "links", "agreement",
    "attributes", "expletive", "non-referring", "bridging", "split", "deixis", "sense", "ellipsis",
    "connective", "near-identity", "zeros",
]  # fmt: skip
Fraction = Annotated[float, Meta(ge=0, le=1)]
Count = Annotated[int, Meta(ge=1)]
Positive = Annotated[float, Meta(gt=0, le=1e12)]
_Table = dict[str, Any]
_MAX_INCLUDE_DEPTH = 20


class CorpusConfig(Struct, forbid_unknown_fields=True, kw_only=True):
    path: str
    """A file or a directory, in any supported format."""
    convention: str = "default"
    layers: tuple[Layer, ...] = get_args(Layer)
    """The layers to train on, of those that it annotates."""
    sample: Annotated[float, Meta(gt=0, le=1)] = 1.0
    """The fraction of its documents to use: a random subset that is the same in every run."""
    passes: Positive = 1.0
    during: tuple[Fraction, Fraction] = (0.0, 1.0)
    """The interval of training progress over which its passes are spread."""
    longest_example: Count | None = None
    """Overrides the optimiser's. A few dozen words train the network on short texts."""
    labelled_by: str | None = None
    """A model, run directory or recipe that annotates this corpus before training."""
    credit: str = ""
    licence: str = ""


class CalibrationConfig(Struct, forbid_unknown_fields=True, kw_only=True):
    path: str
    """Held-out annotated documents."""
    scheme: str | None = None
    """The shipped scheme that they follow, if it is not the model's default convention."""
    kinds: Annotated[list[Literal["identity", "new"] | LinkKind], Meta(min_length=1)] | None = None
    """The curves to fit on them; by default, those of every kind that they annotate."""
    exclude: list[str] = []
    """Shell patterns of document ids to leave out."""


class NetworkConfig(Struct, forbid_unknown_fields=True, kw_only=True):
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    adapter_rank: Annotated[int, Meta(ge=0)] = 0
    """Above 0, low-rank adapters are trained in place of the encoder's weights."""
    layers: Count | None = None
    """Use only the encoder's first layers."""
    frozen_layers: Annotated[int, Meta(ge=0)] = 0
    """The number of bottom layers that are not trained."""
    feed_forward: Count | msgspec.UnsetType = msgspec.UNSET
    """Use only the first units of each layer's MLP. If unset, it is not in a run's fingerprint."""
    width: Count = 384
    window: Annotated[int, Meta(ge=32, le=512)] = 384
    max_span: Count = 48
    candidates: Count = 40


class OptimizerConfig(Struct, forbid_unknown_fields=True, kw_only=True):
    encoder_rate: Annotated[float, Meta(ge=0, le=1e12)] = 2e-4
    """With 0, only the heads are trained."""
    output_rate: Positive = 1e-3
    warmup: Fraction = 0.05
    weight_decay: Fraction = 0.01
    step_words: Count = 700
    """The minimum batch size, in words."""
    longest_example: Count = 1400
    precision: Literal["float32", "bfloat16"] = "float32"
    encoder_dropout: Annotated[float, Meta(ge=0, lt=1)] = 0.1
    output_dropout: Annotated[float, Meta(ge=0, lt=1)] = 0.15


class NoiseConfig(Struct, forbid_unknown_fields=True, kw_only=True):
    """The probability of each augmentation, per example."""

    lower: Fraction = 0.06
    upper: Fraction = 0.04
    quotes: Fraction = 0.1
    spaces: Fraction = 0.1
    speakers: Fraction = 0.15


class Recipe(Struct, forbid_unknown_fields=True, kw_only=True):
    name: Annotated[str, Meta(pattern=r"^\w[\w.-]*$")]
    corpus: Annotated[list[CorpusConfig], Meta(min_length=1)]
    language: str = "en"
    description: str = ""
    licence: str = ""
    seed: Annotated[int, Meta(ge=0)] = 1
    start_from: str | None = None
    """A model, run directory or recipe that supplies the initial weights and the label sets."""
    prune: bool = False
    """Allow a smaller `width` or `feed_forward` than `start_from` has; its first units are kept."""
    teacher: str | None = None
    """A model, run directory or recipe whose hidden states and logits are distillation targets."""
    dev: str | None = None
    calibration: list[CalibrationConfig] = []
    """Replaces `dev` as the data for calibrating confidences."""
    evaluations: Count = 4
    time_limit: Positive | None = None
    """The maximum training time in seconds. Batches are skipped evenly to meet it."""
    network: NetworkConfig = msgspec.field(default_factory=NetworkConfig)
    optimiser: OptimizerConfig = msgspec.field(default_factory=OptimizerConfig)
    noise: NoiseConfig = msgspec.field(default_factory=NoiseConfig)

    def list_sources(self) -> list[str]:
        """Return the distinct models, run directories and recipes that this recipe depends on."""
        sources = self.start_from, self.teacher, *(corpus.labelled_by for corpus in self.corpus)
        return list(dict.fromkeys(filter(None, sources)))


class _RecipeFile(Struct):
    """The keys that are interpreted before the included files are merged."""

    include: list[str] = []
    dataset: dict[str, _Table] = {}
    corpus: list[_Table] = []
    calibration: list[_Table] = []
    network: _Table = {}


def is_recipe_path(source: str) -> bool:
    """Whether a value of `start_from`, `teacher` or `labelled_by` is a recipe to build first."""
    return source.endswith(".toml") and not Path(source).is_dir()


def read_recipe(path: Path, check_paths: bool = True) -> Recipe:
    """Read a recipe with its includes, and make its paths absolute."""
    table = _read_table(path, ())
    datasets = table.pop("dataset", {})
    for corpus in table.get("corpus", []):
        if (name := corpus.pop("dataset", None)) is None:
            continue
        if not isinstance(name, str) or name not in datasets:
            raise AntecedeError(f"a corpus names the dataset {name!r}, which is not defined", path)
        corpus |= datasets[name] | corpus
    try:
        recipe = msgspec.convert(table, Recipe)
    except msgspec.ValidationError as error:
        raise AntecedeError(str(error), path) from None
    load_language(recipe.language)
    for corpus in recipe.corpus:
        if corpus.during[0] > corpus.during[1]:
            raise AntecedeError(f"during = {list(corpus.during)} ends before it starts", path)
    if recipe.network.feed_forward and recipe.network.adapter_rank:
        raise AntecedeError("feed_forward needs an adapter_rank of 0", path)
    for scheme in filter(None, (entry.scheme for entry in recipe.calibration)):
        shipped_scheme(scheme)
    required = [recipe.dev, *(corpus.path for corpus in recipe.corpus), *recipe.list_sources()]
    required += [entry.path for entry in recipe.calibration]
    for name in filter(None, required if check_paths else ()):
        if not split_layer(Path(name))[0].exists():
            raise AntecedeError(f"{name} does not exist", path)
    return recipe


def _read_table(path: Path, ancestors: tuple[Path, ...]) -> _Table:
    if path.resolve() in ancestors:
        raise AntecedeError("this recipe includes itself", path)
    if len(ancestors) > _MAX_INCLUDE_DEPTH:
        raise AntecedeError(f"includes are nested more than {_MAX_INCLUDE_DEPTH} deep", path)
    try:
        table: _Table = msgspec.toml.decode(Source(path).text())
        includes = msgspec.convert(table, _RecipeFile).include
    except msgspec.DecodeError as error:
        raise AntecedeError(str(error), path) from None
    table.pop("include", None)
    _resolve_paths(table, path)
    merged: _Table = {}
    for name in includes:
        included = _read_table(Path(_resolve_path(name, path)), (*ancestors, path.resolve()))
        merged = _merge_tables(merged, included)
    return _merge_tables(merged, table)


def _merge_tables(base: _Table, override: _Table) -> _Table:
    """Merge tables recursively and concatenate `corpus` lists; other values are replaced."""
    merged = base | override
    for key in base.keys() & override.keys():
        if isinstance(base[key], dict) and isinstance(override[key], dict):
            merged[key] = _merge_tables(base[key], override[key])
        elif key == "corpus":
            merged[key] = base[key] + override[key]
    return merged


def _resolve_paths(table: _Table, recipe_path: Path) -> None:
    entries = *table.get("corpus", []), *table.get("calibration", [])
    for section in table, *entries, *table.get("dataset", {}).values():
        for key in "path", "dev", "start_from", "teacher", "labelled_by":
            if not isinstance(name := section.get(key), str) or not name:
                continue
            # A teacher's run directory may have the name of a shipped model.
            is_local = key in ("path", "dev") or (
                key == "teacher" and (recipe_path.parent / name).exists()
            )
            shipped = None if is_local else find_shipped_model(name, recipe_path.parent)
            section[key] = str(shipped) if shipped else _resolve_path(name, recipe_path)
    encoder = table.get("network", {}).get("encoder")
    if isinstance(encoder, str) and (recipe_path.parent / encoder).is_dir():
        table["network"]["encoder"] = _resolve_path(encoder, recipe_path)


def _resolve_path(name: str, recipe_path: Path) -> str:
    expanded = os.path.expanduser(os.path.expandvars(name))
    if unset := re.search(r"\$\{?(\w+)", expanded):
        raise AntecedeError(f"set the environment variable {unset[1]}", recipe_path)
    return str((recipe_path.parent / expanded).resolve())
