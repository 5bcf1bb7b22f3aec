"""Train a system's stages, run them on documents, and save them as a model."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from antecede.baselines.experiments.config import NEURAL_LEARNERS, StageConfig, System
from antecede.baselines.experiments.corpora import CorpusLoader, strip_annotation
from antecede.baselines.experiments.instances import OracleScorer, iter_instances
from antecede.baselines.experiments.learners import fit_model, induce_word_clusters
from antecede.baselines.features.context import FeatureContext
from antecede.baselines.features.decoding import Stage, run_stages
from antecede.baselines.features.model_file import (
    CODE_FILE,
    FORMAT,
    MODEL_FILE,
    NeuralRankerConfig,
    SavedModel,
    SavedStage,
)
from antecede.baselines.features.registry import load_registry
from antecede.baselines.features.scorers import FeatureExtractor, FirstCandidateScorer
from antecede.baselines.features.tasks import TASKS
from antecede.document import Document, Entity, Mention
from antecede.errors import require_extra
from antecede.formats.atomic import replacing
from antecede.languages import load_language
from antecede.resolvers.options import Options

TrainingCache = dict[tuple[Document, ...], dict[str, Any]]
"""For each training set, its word clusters and trained stages, by configuration."""


def build_input(key: Document, gold_mentions: bool) -> Document:
    """Return the words and trees of `key` and, with `gold_mentions`, its mentions as singletons."""
    document = strip_annotation(key)
    given = {m.words: m for m in key.mentions if gold_mentions and m.entity is not None}
    document.annotate(Entity([Mention(document, m.words, m.head, m.form)]) for m in given.values())
    return document


@dataclass
class _TrainedStage:
    stage: Stage
    saved: SavedStage | None
    """None for an oracle."""
    files: dict[str, bytes] = field(default_factory=dict)


class TrainedSystem:
    """Trains on construction. The systems of an experiment share `cache` to reuse stages."""

    def __init__(
        self, system: System, documents: list[Document], loader: CorpusLoader, cache: TrainingCache
    ) -> None:
        config = system.config
        self.system, self._documents, self._loader = system, documents, loader
        self._task = TASKS[config.task](config.candidates)
        self._feature_names = [
            name for s in system.stages for name in (*(s.features or ()), s.split_by) if name
        ]
        cached = cache.setdefault(tuple(documents), {})
        cluster_count = config.clusters if "clusters" in self._feature_names else 0
        cluster_key = repr((cluster_count, config.cluster_model))
        if cluster_count and cluster_key not in cached:
            model = loader.locate_vectors(config.cluster_model) if config.cluster_model else None
            cached[cluster_key] = induce_word_clusters(documents, cluster_count, model)
        self._clusters: dict[str, int] = cached.get(cluster_key, {})
        inputs = config.task, config.code, config.mentions, config.candidates, cluster_key
        self._stages: list[_TrainedStage] = []
        for stage in system.stages:
            if (cache_key := repr((inputs, stage))) not in cached:
                cached[cache_key] = self._train_stage(stage)
            self._stages.append(cached[cache_key])

    def _build_context(self, key: Document) -> FeatureContext:
        gold_mentions = self.system.config.mentions == "gold"
        document, language = build_input(key, gold_mentions), load_language(key.language or "en")
        given_mentions = document.mentions if gold_mentions else None
        return FeatureContext(document, language, given_mentions, key, self._clusters)

    @cached_property
    def _training_contexts(self) -> list[FeatureContext]:
        contexts = list(map(self._build_context, self._documents))
        for context in contexts:
            context.anaphors = self._task.find_anaphors(context)
        return contexts

    def _train_stage(self, stage: StageConfig) -> _TrainedStage:
        task, registry = self._task, self.system.registry
        if stage.learner == "oracle":
            return _TrainedStage(Stage(stage.steps, OracleScorer(task)), None)
        names, ranker, files = stage.features or [], None, {}
        model: Any = FirstCandidateScorer()
        if stage.learner in NEURAL_LEARNERS:
            require_extra("train", f"the learner {stage.learner}", "torch")
            from antecede.baselines.experiments.ranker_training import train_ranker
            from antecede.baselines.features.neural_ranker import WEIGHTS_FILE

            sizes = {"embedding": stage.embedding, "hidden": stage.hidden}
            model = msgspec.convert(sizes | {"encoder": stage.learner}, NeuralRankerConfig)
            vectors = self._loader.locate_vectors(stage.vectors) if stage.vectors else None
            instances = iter_instances(task, stage, self._training_contexts)
            ranker = train_ranker(model, stage, instances, vectors)
            files[WEIGHTS_FILE] = ranker.serialize_weights()
        elif stage.learner != "first":
            extractor = FeatureExtractor(names, registry, stage.split_by)
            instances = iter_instances(task, stage, self._training_contexts)
            model = fit_model(stage, extractor, instances, stage.steps[0] == task.steps[0])
        decoding = stage.decoder, stage.threshold
        saved = SavedStage(stage.steps, *decoding, names, stage.split_by, model)
        scorer = ranker or saved.build_scorer(registry)
        return _TrainedStage(Stage(stage.steps, scorer, *decoding), saved, files)

    def resolve_document(self, key: Document) -> Document:
        context, stages = self._build_context(key), [trained.stage for trained in self._stages]
        run_stages(self._task, stages, context, Options(threads=1))
        return context.document

    def save_model(self, directory: Path, code_path: Path | None) -> bool:
        """Write the model and return True, unless it needs the key at inference time."""
        stages = [trained.saved for trained in self._stages if trained.saved]
        has_gold_features = any(name.startswith("gold_") for name in self._feature_names)
        if len(stages) < len(self._stages) or has_gold_features:
            return False
        config, registry = self.system.config, self.system.registry
        built_in = load_registry(config.task)
        custom = sorted({n for n in self._feature_names if registry[n] is not built_in.get(n)})
        languages = sorted({document.language or "en" for document in self._documents})
        model = SavedModel(
            FORMAT, config.task, languages, config.candidates, custom, stages, self._clusters
        )
        files = {name: data for trained in self._stages for name, data in trained.files.items()}
        files |= {CODE_FILE: code_path.read_bytes()} if custom and code_path else {}
        for name, data in (files | {MODEL_FILE: msgspec.json.encode(model)}).items():
            with replacing(directory / name) as temporary_path:
                temporary_path.write_bytes(data)
        return True
