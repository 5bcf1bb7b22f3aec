"""The resolver for the models that `antecede experiment` saves."""

import os
from collections.abc import Callable
from pathlib import Path

from antecede.baselines.features.context import FeatureContext
from antecede.baselines.features.decoding import Stage, run_stages
from antecede.baselines.features.model_file import (
    CODE_FILE,
    NeuralRankerConfig,
    SavedModel,
    SavedStage,
    read_model,
)
from antecede.baselines.features.registry import Feature, load_registry
from antecede.baselines.features.scorers import Scorer
from antecede.baselines.features.tasks import TASKS
from antecede.errors import AntecedeError, require_extra, warn
from antecede.languages import Language
from antecede.resolvers.assembly import remove_singletons
from antecede.resolvers.base import Resolver, TreeResolver
from antecede.resolvers.inputs import Prepared
from antecede.resolvers.options import Options
from antecede.schemes.conventions import apply_scheme

_CODE_VARIABLE = "ANTECEDE_FEATURES"


class FeatureResolver(TreeResolver):
    def __init__(
        self,
        model: SavedModel,
        stages: list[Stage],
        options: Options,
        load_parser: Callable[[], Resolver],
    ) -> None:
        super().__init__(options, load_parser)
        self.model, self.stages, self.task = model, stages, TASKS[model.task](model.candidates)

    def annotate(self, prepared: Prepared, language: Language) -> None:
        document, options, languages = prepared.document, self.options, self.model.languages
        if document.words and language.code not in languages:
            message = (
                f"this is {language.name}, but the model was trained on {', '.join(languages)}"
            )
            warn(message, document.id)
        given_mentions = prepared.given if options.gold_mentions else None
        context = FeatureContext(document, language, given_mentions, clusters=self.model.clusters)
        run_stages(self.task, self.stages, context, options)
        if not options.singletons:
            remove_singletons(document)
        if scheme := options.scheme:
            apply_scheme(document, scheme, options.singletons)


def load_feature_resolver(
    directory: Path, options: Options, load_parser: Callable[[], Resolver]
) -> TreeResolver:
    model = read_model(directory)
    registry = _load_model_registry(model, directory)
    stages = [
        Stage(s.steps, _load_scorer(s, registry, directory), s.decoder, s.threshold)
        for s in model.stages
    ]
    if options.threshold is not None:
        stages[0].threshold = options.threshold
    return FeatureResolver(model, stages, options, load_parser)


def _load_scorer(stage: SavedStage, registry: dict[str, Feature], directory: Path) -> Scorer:
    if not isinstance(stage.model, NeuralRankerConfig):
        return stage.build_scorer(registry)
    require_extra("train", "this ranker", "torch")
    from antecede.baselines.features.neural_ranker import load_ranker

    return load_ranker(stage.model, directory)


def _load_model_registry(model: SavedModel, directory: Path) -> dict[str, Feature]:
    """A model directory is untrusted, so code is run only from the path that the user sets."""
    code_path = os.environ.get(_CODE_VARIABLE) if model.own_features else None
    if model.own_features and not code_path:
        raise AntecedeError(
            f"this model needs custom features ({', '.join(model.own_features)}), which are Python "
            f"code; review {directory / CODE_FILE}, and to run it set {_CODE_VARIABLE} to that path"
        )
    registry = load_registry(model.task, Path(code_path) if code_path else None)
    for stage in model.stages:
        for name in filter(None, (*stage.features, stage.split_by)):
            if name not in registry:
                raise AntecedeError(f"there is no feature {name!r}", code_path or directory)
    return registry
