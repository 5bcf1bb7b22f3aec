"""Run a recipe: build its dependencies, label its raw text, train, and export."""

import time
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

import torch

from antecede import formats
from antecede.document import Document
from antecede.errors import AntecedeError
from antecede.resolvers.neural.config import CARD_FILE
from antecede.resolvers.neural.model import Model
from antecede.schemes import shipped_scheme
from antecede.training.calibration import CalibrationSet, calibrate_model
from antecede.training.card import write_card
from antecede.training.distributed import DistributedGroup, spawn_workers
from antecede.training.export.onnx_export import export_model
from antecede.training.labelling import label_corpus
from antecede.training.recipe import CalibrationConfig, Recipe, is_recipe_path, read_recipe
from antecede.training.record import RunRecord
from antecede.training.run_directory import get_model_directory, validate_run_directory
from antecede.training.scoring import format_scores, score_model
from antecede.training.tensors import get_device
from antecede.training.trainer import Trainer
from antecede.training.weights import load_network, read_network_config, write_network_config


def _ignore(*_: object) -> None:
    pass


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    device: str = "cpu"
    threads: int = 1
    workers: int = 1
    quantise: bool = True
    runs_directory: Path = Path("runs")
    """Holds the runs of dependencies, and the cache of model-labelled text."""
    time_limit: float | None = None
    """Overrides that of the recipe and of each dependency."""
    progress: Callable[[float, str], None] = _ignore
    log: Callable[[str], None] = _ignore


def run(recipe: Recipe, directory: Path, options: RunOptions | None = None) -> Path:
    """Train in the run `directory`, or resume there, and return the exported model's directory."""
    options = options or RunOptions()
    validate_run_directory(directory, options.quantise)
    run_directories: dict[str, str] = {}
    dependencies = _sort_dependencies(recipe, ())
    directories = [options.runs_directory / dependency.name for dependency in dependencies.values()]
    resolved = [path.resolve() for path in (*directories, directory)]
    if duplicates := [path for path in resolved if resolved.count(path) > 1]:
        raise AntecedeError("two of the recipes would share this run directory", duplicates[0])
    for path in directories:
        validate_run_directory(path, options.quantise)
    for (source, dependency), path in zip(dependencies.items(), directories, strict=True):
        options.log(f"Building the dependency {dependency.name} in {path}")
        was_trained = _train_recipe(_replace_sources(dependency, run_directories), path, options)
        if was_trained or not (get_model_directory(path, options.quantise) / CARD_FILE).is_file():
            export_run(dependency, path, options)
        run_directories[source] = str(path)
    _train_recipe(_replace_sources(recipe, run_directories), directory, options)
    return export_run(recipe, directory, options)


def _sort_dependencies(recipe: Recipe, ancestors: tuple[str, ...]) -> dict[str, Recipe]:
    """Return the recipes that `recipe` depends on, by path, in topological order."""
    dependencies: dict[str, Recipe] = {}
    for source in filter(is_recipe_path, recipe.list_sources()):
        if source in ancestors:
            raise AntecedeError("this recipe depends on itself", source)
        dependency = read_recipe(Path(source))
        dependencies |= _sort_dependencies(dependency, (*ancestors, source)) | {source: dependency}
    return dependencies


def _replace_sources(recipe: Recipe, run_directories: dict[str, str]) -> Recipe:
    """Return a copy of `recipe` that names run directories in place of other recipes."""
    recipe = deepcopy(recipe)
    recipe.start_from = run_directories.get(recipe.start_from or "", recipe.start_from)
    recipe.teacher = run_directories.get(recipe.teacher or "", recipe.teacher)
    for corpus in recipe.corpus:
        corpus.labelled_by = run_directories.get(corpus.labelled_by or "", corpus.labelled_by)
    return recipe


def _train_recipe(recipe: Recipe, directory: Path, options: RunOptions) -> bool:
    """Return whether any step was left to train."""
    recipe.time_limit = options.time_limit or recipe.time_limit
    dev = formats.read(recipe.dev) if recipe.dev else []
    silent_options = replace(options, progress=_ignore, log=_ignore)
    target = partial(_train_rank, recipe, directory, silent_options, [])
    with spawn_workers(options.workers, target) as group:
        return _train_rank(recipe, directory, options, dev, group)


def _train_rank(
    recipe: Recipe,
    directory: Path,
    options: RunOptions,
    dev: list[Document],
    group: DistributedGroup,
) -> bool:
    torch.set_num_threads(options.threads)
    device, labels = get_device(options.device, group.rank), options.runs_directory / ".labels"
    for corpus in recipe.corpus:
        if corpus.labelled_by:
            corpus.path = str(
                label_corpus(corpus, recipe.language, labels, device, group, options.progress)
            )
    trainer = Trainer(recipe, directory, options.device, group)
    is_pending = trainer.step < len(trainer.steps)
    train_and_report(trainer, dev, options)
    return is_pending


def train_and_report(trainer: Trainer, dev: list[Document], options: RunOptions) -> None:
    """Train to the last step, scoring on `dev` at even intervals."""
    recipe, step_count = trainer.recipe, len(trainer.steps)
    if trainer.step == step_count:
        options.log(f"{recipe.name} is already trained")
        return
    for corpus, examples in zip(recipe.corpus, trainer.corpora, strict=True):
        layers = ", ".join(sorted({layer for example in examples for layer in example.layers}))
        size = sum(len(example.words) for example in examples)
        options.log(f"{Path(corpus.path).name}: {size:,} words; {layers}")
    resuming = f"Resuming at step {trainer.step} of {step_count}"
    options.log(resuming if trainer.step else f"{step_count} steps")
    start_time, total_words, mean_loss = time.monotonic(), 0, 0.0

    def report_step(word_count: int, losses: dict[str, float]) -> None:
        nonlocal total_words, mean_loss
        mean_loss += (sum(losses.values()) - mean_loss) * (0.05 if total_words else 1)
        total_words += word_count
        speed = total_words / (time.monotonic() - start_time)
        options.progress(
            trainer.step / step_count,
            f"step {trainer.step} of {step_count}, loss {mean_loss:.3f}, {speed:,.0f} words/s",
        )

    for index in range(1, recipe.evaluations + 1):
        if (stop_step := step_count * index // recipe.evaluations) > trainer.step:
            trainer.train(stop_step, report_step)
            if dev and trainer.step < step_count:
                model = Model(trainer.config, trainer.network.windower, trainer.network.run_graph)
                options.log(f"Step {trainer.step}: {format_scores(score_model(model, dev))}")


def export_checkpoint(directory: Path, quantise: bool = True) -> list[Path]:
    """Export a run's checkpoint. Return the model directory, then that of any adapters."""
    validate_run_directory(directory, quantise)
    torch.manual_seed(0)  # for the weights that no checkpoint holds
    outputs = export_model(
        load_network(directory), get_model_directory(directory, quantise), quantise
    )
    for output in outputs:
        write_network_config(output, read_network_config(directory))
    return outputs


def export_run(recipe: Recipe, directory: Path, options: RunOptions | None = None) -> Path:
    """Export a run's checkpoint, calibrate it, score it on `recipe.dev`, and write its card."""
    options = options or RunOptions()
    torch.set_num_threads(options.threads)
    record = RunRecord.read(directory)
    dev = formats.read(recipe.dev) if recipe.dev else []
    calibration_sets = [_load_calibration_set(entry) for entry in recipe.calibration]
    if not calibration_sets and (annotated := [d for d in dev if d.entities]):
        calibration_sets = [CalibrationSet(annotated)]
    outputs = export_checkpoint(directory, options.quantise)
    model = Model.load(outputs[0])
    if calibration_sets:
        model.config.calibration = calibrate_model(model, calibration_sets)
    scores = score_model(model, dev)
    for output in outputs:
        model.config.write(output)
        write_card(output, recipe, record, scores)
    if scores:
        options.log(f"Exported: {format_scores(scores)}")
    return outputs[0]


def _load_calibration_set(config: CalibrationConfig) -> CalibrationSet:
    documents = [
        document
        for document in formats.read(config.path)
        if not any(fnmatchcase(document.id, pattern) for pattern in config.exclude)
    ]
    scheme = shipped_scheme(config.scheme) if config.scheme else None
    return CalibrationSet(documents, scheme, frozenset(config.kinds) if config.kinds else None)
