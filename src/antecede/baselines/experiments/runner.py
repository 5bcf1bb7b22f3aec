"""Train and score an experiment's systems, including ablations and cross-validation."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from antecede import evaluation, schemes
from antecede.baselines.experiments.config import Experiment, System, SystemConfig
from antecede.baselines.experiments.corpora import CorpusLoader, ResolverFactory
from antecede.baselines.experiments.measures import CountsByMeasure, compute_counts, compute_scores
from antecede.baselines.experiments.trainer import TrainedSystem, TrainingCache, build_input
from antecede.document import Document
from antecede.formats.names import safe_name


@dataclass
class SystemResult:
    """One entry of `results.json`."""

    corpus: str
    system: str
    scored: str
    """The name and size of the scored split."""
    figures: dict[str, float | None]
    paper: dict[str, float]
    model: str | None = None


def iter_with_ablations(system: System) -> Iterator[System]:
    """Yield `system` and, if `ablate` is set, a copy without each feature in turn."""
    yield system
    names = dict.fromkeys(name for stage in system.stages for name in stage.features or ())
    for name in names if system.config.ablate else ():
        stages = [
            msgspec.structs.replace(stage, features=[f for f in stage.features or () if f != name])
            for stage in system.stages
        ]
        label = f"{system.config.name} without {name}"
        config = msgspec.structs.replace(system.config, name=label, paper={})
        yield replace(system, config=config, stages=stages)


class ExperimentRunner:
    def __init__(
        self,
        experiment: Experiment,
        output_directory: Path,
        load_resolver: ResolverFactory,
        log: Callable[[str], None],
    ) -> None:
        self._experiment, self._output_directory = experiment, output_directory
        self._load_resolver = load_resolver
        self._loader = CorpusLoader(experiment, output_directory / "parsed", load_resolver, log)
        self._cache: TrainingCache = {}

    def run_system(self, system: System, split: str) -> SystemResult:
        config, loader, model_path = system.config, self._loader, None
        if folds := config.folds:
            keys, split = loader.load_split(config, "train", scored=True), f"{folds} folds of train"
            if len(keys) < folds:
                message = f"{len(keys)} documents cannot make {folds} folds"
                self._experiment.raise_error(message, "folds")
        else:
            keys = loader.load_split(config, split, scored=True)
        if config.model:
            counts = _score_documents(config, keys, self._load_baseline(config, config.model))
        else:
            counts = self._cross_validate(system, keys, folds) if folds else []
            is_ablation = system not in self._experiment.systems
            if not (folds and is_ablation):
                documents = keys if folds else loader.load_split(config, "train", scored=False)
                trained = TrainedSystem(system, documents, loader, self._cache)
                counts = counts or _score_documents(config, keys, trained.resolve_document)
                model_path = None if is_ablation else self._save_model(trained)
        scored = f"{split}: {len(keys)} documents, {sum(len(key.words) for key in keys):,} words"
        scores = compute_scores(counts, config.measures)
        return SystemResult(system.corpus, config.name, scored, scores, config.paper, model_path)

    def _cross_validate(
        self, system: System, keys: list[Document], fold_count: int
    ) -> list[CountsByMeasure]:
        counts = []
        for fold in range(fold_count):
            documents = [key for index, key in enumerate(keys) if index % fold_count != fold]
            trained = TrainedSystem(system, documents, self._loader, self._cache)
            held_out = keys[fold::fold_count]
            counts += _score_documents(system.config, held_out, trained.resolve_document)
        return counts

    def _load_baseline(self, config: SystemConfig, model: str) -> Callable[[Document], Document]:
        gold_mentions = config.mentions == "gold"
        scheme = schemes.shipped_scheme(config.scheme) if config.scheme else None
        options = {"gold_mentions": gold_mentions, "scheme": scheme, "kinds": [config.task]}
        resolver = self._load_resolver(
            self._loader.locate_model(model), link_threshold=0, **options
        )
        return lambda key: resolver(build_input(key, gold_mentions))

    def _save_model(self, trained: TrainedSystem) -> str | None:
        config = trained.system.config
        name = " ".join(filter(None, (trained.system.corpus, config.name)))
        directory = self._output_directory / safe_name("-".join(name.replace(",", " ").split()))
        code_path = self._experiment.path.parent / config.code if config.code else None
        return str(directory) if trained.save_model(directory, code_path) else None


def _score_documents(
    config: SystemConfig, keys: list[Document], resolve: Callable[[Document], Document]
) -> list[CountsByMeasure]:
    settings = evaluation.Settings(config.match, config.singletons)
    return [compute_counts(config.task, key, resolve(key), settings) for key in keys]
