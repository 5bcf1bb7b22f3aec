"""Parse an experiment's TOML file. Precedence rises from top level to corpus, system and stage."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, NoReturn, get_args

import msgspec
from msgspec import Meta, Struct, field

from antecede import evaluation
from antecede.baselines.experiments.measures import MEASURES
from antecede.baselines.features.decoding import Decoder
from antecede.baselines.features.model_file import LayerSize, Probability, TaskName
from antecede.baselines.features.registry import Feature, count_parameters, load_registry
from antecede.baselines.features.tasks import TASKS
from antecede.baselines.features.tasks.base import CandidateLimits
from antecede.errors import AntecedeError
from antecede.formats.source import Source
from antecede.schemes import nearest

Learner = Literal[
    "logistic", "svm", "tree", "ranker", "max", "convolution", "lstm", "first", "oracle"
]
_FEATURE_LEARNERS = "logistic", "svm", "tree", "ranker"
NEURAL_LEARNERS = "max", "convolution", "lstm"
_PositiveInt = Annotated[int, Meta(ge=1)]
PathPatterns = str | list[str]


class StageConfig(Struct, forbid_unknown_fields=True):
    """The keys of a `[stage.NAME]` table."""

    steps: list[str] = []
    learner: Learner = "logistic"
    decoder: Decoder = "best-first"
    features: list[str] | None = None
    add: list[str] = []
    drop: list[str] = []
    split_by: str | None = None
    threshold: Probability = 0.5
    sampling: Literal["all", "soon", "closest"] = "all"
    negatives: Annotated[float, Meta(gt=0, le=1)] = 1.0
    cost: Annotated[float, Meta(gt=0, le=1e9)] = 1.0
    positive_weight: Annotated[float, Meta(gt=0, le=1e6)] = 1.0
    least_leaf: _PositiveInt = 10
    epochs: _PositiveInt = 2
    embedding: LayerSize = 32
    hidden: LayerSize = 64
    vectors: str | None = None
    seed: Annotated[int, Meta(ge=0, lt=2**32)] = 1


class SystemConfig(StageConfig):
    """The keys of the top level, and of `[[corpus]]` and `[[system]]` tables."""

    name: str = ""
    task: TaskName = "identity"
    code: str | None = None
    train: PathPatterns = []
    dev: PathPatterns = []
    test: PathPatterns = []
    standoff: PathPatterns = []
    language: str | None = None
    most_words: _PositiveInt | None = None
    most_scored_words: _PositiveInt | None = None
    parser: str = "auto"
    reparse: bool = False
    discontinuous: bool = True
    mentions: Literal["predicted", "gold"] = "predicted"
    candidates: CandidateLimits = field(default_factory=CandidateLimits)
    clusters: Annotated[int, Meta(ge=2, le=1000)] = 100
    cluster_model: str | None = None
    stages: list[str] = []
    model: str | None = None
    scheme: str | None = None
    match: evaluation.Match = "head"
    singletons: bool = False
    measures: list[str] = []
    paper: dict[str, float] = {}
    folds: Annotated[int, Meta(ge=2)] | None = None
    ablate: bool = False


@dataclass
class System:
    """One system on one corpus, which is one row of the results."""

    corpus: str
    config: SystemConfig
    stages: list[StageConfig]
    """Empty if `model` is set. `add` and `drop` are already applied to their `features`."""
    registry: dict[str, Feature]


_LITERAL_VALUES = {
    name: get_args(kind)
    for name, kind in (SystemConfig.__annotations__ | StageConfig.__annotations__).items()
    if getattr(kind, "__origin__", None) is Literal
}


class Experiment:
    def __init__(self, path: Path, overrides: dict[str, Any]) -> None:
        self.path, self._text = path, Source(path).text()
        try:
            root = tomllib.loads(self._text)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise AntecedeError(str(error), path) from None
        corpora, systems = (
            self._convert_value(root.pop(key, [{}]), list[dict[str, Any]], key) or [{}]
            for key in ("corpus", "system")
        )
        self._stage_tables = self._convert_value(
            root.pop("stage", {}), dict[str, dict[str, Any]], "stage"
        )
        for table in self._stage_tables.values():
            self._parse_table(table, StageConfig)
        self._registries: dict[tuple[str, str | None], dict[str, Feature]] = {}
        root.pop("name", None)
        self.systems = [
            self._build_system(
                str(corpus.get("name", "")), root | corpus | {"name": ""} | system | overrides
            )
            for corpus in corpora
            for system in systems
        ]
        names = [(system.corpus, system.config.name) for system in self.systems]
        for corpus, name in names:
            if names.count((corpus, name)) > 1:
                self.raise_error(
                    f"give each system and each corpus a unique name, not {name!r}", name
                )

    def raise_error(self, message: str, word: str) -> NoReturn:
        """Raise an error located at the first line that contains `word` outside a comment."""
        pattern = re.compile(rf"^[^#]*(?<![\w-]){re.escape(word)}(?![\w-])")
        lines = (i for i, line in enumerate(self._text.split("\n"), 1) if pattern.match(line))
        raise AntecedeError(message, self.path, next(lines, None) if word else None)

    def _validate_name(self, kind: str, name: str, valid_names: Any) -> None:
        if name not in valid_names:
            hint = (
                nearest(name, list(valid_names))
                or f"; expected one of: {', '.join(valid_names) or 'none'}"
            )
            self.raise_error(f"there is no {kind} {name!r}{hint}", name)

    def _convert_value(self, value: object, target_type: Any, key: str = "") -> Any:
        try:
            return msgspec.convert(value, target_type)
        except msgspec.ValidationError as error:
            reason, _, location = str(error).partition(" - at ")
            key = key or ["", *re.findall(r"\.(\w+)", location)][-1]
            self.raise_error(f"{key}: {reason[0].lower()}{reason[1:]}", key)

    def _parse_table(self, table: dict[str, Any], config_type: type[StageConfig]) -> Any:
        for key, value in table.items():
            self._validate_name("key", key, config_type.__struct_fields__)
            if key in _LITERAL_VALUES:
                self._validate_name(key, str(value), _LITERAL_VALUES[key])
            for nested_key in value if key == "candidates" and isinstance(value, dict) else ():
                self._validate_name("key", nested_key, CandidateLimits.__struct_fields__)
        return self._convert_value(table, config_type)

    def _build_system(self, corpus: str, table: dict[str, Any]) -> System:
        config: SystemConfig = self._parse_table(table, SystemConfig)
        task, code = config.task, config.code
        config.name = config.name or config.model or config.learner
        config.measures = config.measures or MEASURES[task][:1]
        for measure in (*config.measures, *config.paper):
            self._validate_name(
                "measure", re.sub(r"\.(precision|recall)$", "", measure), MEASURES[task]
            )
        if (task, code) not in self._registries:
            self._registries[task, code] = load_registry(
                task, self.path.parent / code if code else None
            )
        feature_registry, steps = self._registries[task, code], TASKS[task].steps
        for name in config.stages:
            self._validate_name("stage", name, self._stage_tables)
        step_groups = [list(steps)] if task == "identity" else [[step] for step in steps]
        tables = [self._stage_tables[name] for name in config.stages] or [
            {"steps": g} for g in step_groups
        ]
        inherited = {key: table[key] for key in StageConfig.__struct_fields__ if key in table}
        stages = [self._build_stage(inherited | t, feature_registry, config) for t in tables]
        if tuple(step for stage in stages for step in stage.steps) != steps:
            message = f"the stages of {config.name!r} must cover the steps {', '.join(steps)}"
            self.raise_error(message, config.name)
        return System(corpus, config, [] if config.model else stages, feature_registry)

    def _build_stage(
        self, table: dict[str, Any], registry: dict[str, Feature], config: SystemConfig
    ) -> StageConfig:
        stage: StageConfig = self._parse_table(table, StageConfig)
        steps, defaults = (
            TASKS[config.task].steps,
            [n for n in registry if not n.startswith("gold_")],
        )
        for step in stage.steps:
            self._validate_name("step", step, steps)
        names = [*(defaults if stage.features is None else stage.features), *stage.add]
        for name in (*names, *stage.drop, *filter(None, [stage.split_by])):
            self._validate_name("feature", name, registry)
            if count_parameters(registry[name]) not in ((1,) if name == stage.split_by else (1, 2)):
                self.raise_error(
                    f"{name} must take (anaphor) or, except in split_by, (anaphor, candidate)", name
                )
        if stage.learner in NEURAL_LEARNERS and (config.task, stage.steps) != (
            "identity",
            ["antecedent"],
        ):
            self.raise_error(
                f"{stage.learner} needs task = 'identity' and steps = ['antecedent']", stage.learner
            )
        is_detection_only = stage.steps == [steps[0]]
        selected = (
            n
            for n in names
            if n not in stage.drop and (count_parameters(registry[n]) == 1 or not is_detection_only)
        )
        stage.features = list(dict.fromkeys(selected)) if stage.learner in _FEATURE_LEARNERS else []
        stage.add, stage.drop = [], []
        return stage
