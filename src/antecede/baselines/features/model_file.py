"""The schema of a saved model's features.json, in the format antecede-features/1."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from antecede.baselines.features.decoding import Decoder
from antecede.baselines.features.registry import Feature
from antecede.baselines.features.scorers import (
    DecisionTree,
    FeatureExtractor,
    FeatureScorer,
    FirstCandidateScorer,
    LinearModel,
    Scorer,
)
from antecede.baselines.features.tasks import TASKS
from antecede.baselines.features.tasks.base import CandidateLimits
from antecede.errors import AntecedeError
from antecede.formats.source import Source

MODEL_FILE, CODE_FILE, FORMAT = "features.json", "features.py", "antecede-features/1"
TaskName = Literal["identity", "sense", "ellipsis", "connective"]
Probability = Annotated[float, Meta(ge=0, le=1)]
LayerSize = Annotated[int, Meta(ge=2, le=1024)]


class NeuralRankerConfig(Struct, tag="network", forbid_unknown_fields=True):
    """The sizes of a neural ranker, whose weights are in a separate file."""

    encoder: Literal["max", "convolution", "lstm"]
    embedding: LayerSize
    hidden: LayerSize


class SavedStage(Struct, forbid_unknown_fields=True):
    steps: list[str]
    decoder: Decoder
    threshold: Probability
    features: list[str]
    split_by: str | None
    model: LinearModel | DecisionTree | FirstCandidateScorer | NeuralRankerConfig

    def build_scorer(self, registry: Mapping[str, Feature]) -> Scorer:
        """Build the scorer of any model except a neural ranker."""
        if isinstance(self.model, LinearModel | DecisionTree):
            return FeatureScorer(
                FeatureExtractor(self.features, registry, self.split_by), self.model
            )
        return FirstCandidateScorer()


class SavedModel(Struct, forbid_unknown_fields=True):
    format: str
    task: TaskName
    languages: list[str]
    candidates: CandidateLimits
    own_features: list[str]
    """The names of the features that a user's code file defines."""
    stages: list[SavedStage]
    clusters: dict[str, int]

    def __post_init__(self) -> None:
        if tuple(step for stage in self.stages for step in stage.steps) != TASKS[self.task].steps:
            raise ValueError("the stages do not cover the task's steps")


class _Header(Struct):
    format: str


def read_model(directory: Path) -> SavedModel:
    text = Source(directory / MODEL_FILE).text()
    try:
        if (format := msgspec.json.decode(text, type=_Header).format) != FORMAT:
            message = f"this version reads {FORMAT}, not {format:.40}; run the experiment again"
            raise AntecedeError(message, directory / MODEL_FILE)
        return msgspec.json.decode(text, type=SavedModel)
    except msgspec.DecodeError as error:
        raise AntecedeError(f"the model is damaged: {error}", directory / MODEL_FILE) from None
