"""Fine-tune a model on a few corrected documents, and score it before and after."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from math import ceil
from pathlib import Path

import torch

from antecede.document import Document
from antecede.errors import AntecedeError, warn
from antecede.evaluation import score
from antecede.resolvers.neural.config import ModelConfig
from antecede.resolvers.neural.model import Model
from antecede.training.card import read_card, write_card
from antecede.training.corpora import build_corpus
from antecede.training.examples import Example, detect_layers
from antecede.training.recipe import CorpusConfig, OptimizerConfig, Recipe
from antecede.training.record import RunRecord
from antecede.training.run import RunOptions, export_checkpoint, train_and_report
from antecede.training.run_directory import validate_run_directory
from antecede.training.scoring import CONLL_SCORE, resolve_documents
from antecede.training.trainer import Trainer
from antecede.training.weights import read_network_config

_EPOCHS = 6
_MAX_DEFAULT_WORDS = 300_000  # a larger corpus gets fewer epochs by default
_REHEARSAL_RATIO = 0.25
_ENCODER_RATE, _ADAPTER_RATE, _HEAD_RATE = 5e-5, 1.5e-4, 2e-4
_STEP_WORDS = 500
# Training on one of these also trains mention detection or ranking.
_ENTITY_LAYERS = {"mentions", "links"}
# This head is not exported, so it would start from random weights.
_UNEXPORTED_LAYERS = {"agreement"}


@dataclass(frozen=True)
class FineTuningResult:
    model_directory: Path
    score_before: float | None
    """The CoNLL F1 of the base model on the held-out documents; None if there are none."""
    score_after: float | None
    train_ids: list[str]
    held_out_ids: list[str]

    @property
    def improved(self) -> bool:
        return (self.score_after or 0) > (self.score_before or 0)


def select_annotated(documents: Sequence[Document]) -> list[Document]:
    """Drop the documents without entities, from which a model would learn to find no mentions."""
    annotated = [document for document in documents if document.entities]
    if not annotated:
        raise AntecedeError("no document has entities; fine-tuning needs annotated documents")
    if skipped := [document.id for document in documents if not document.entities]:
        warn(f"skipped {len(skipped)} documents that have no entities, such as {skipped[0]}")
    return annotated


def split_documents(
    documents: Sequence[Document], fraction: float
) -> tuple[list[Document], list[Document]]:
    """Return the training and held-out documents. Copies of one text stay on the same side."""
    if not 0 <= fraction < 1:
        raise AntecedeError(f"the held-out fraction must be at least 0 and below 1, not {fraction}")
    texts = sorted({d.text for d in documents}, key=lambda text: sha256(text.encode()).digest())
    if fraction and len(texts) < 2:
        raise AntecedeError(
            "one document cannot be split into training and held-out documents; "
            "add more, or pass --held-out 0 (in Python, held_out=0)"
        )
    held_out = set(texts[: min(ceil(round(fraction * len(texts), 6)), len(texts) - 1)])
    return [d for d in documents if d.text not in held_out], [
        d for d in documents if d.text in held_out
    ]


def finetune_model(
    train: list[Document],
    held_out: list[Document],
    base_directory: Path,
    output_directory: Path,
    epochs: float | None,
    options: RunOptions,
) -> FineTuningResult:
    """Fine-tune the exported model in `base_directory`. Every document must state its language."""
    validate_run_directory(output_directory)
    torch.set_num_threads(options.threads)
    base_model = Model.load(base_directory)
    word_count = sum(len(document.words) for document in train)
    epochs = epochs or max(1, min(_EPOCHS, _MAX_DEFAULT_WORDS // word_count))
    recipe = _build_recipe(base_directory, epochs, options.time_limit)
    corpora = _build_corpora(train, base_model, recipe)
    trainer = Trainer(recipe, output_directory, options.device, corpora=corpora)
    score_before = _score_documents(base_model, held_out)
    train_and_report(trainer, [], options)
    outputs = export_checkpoint(output_directory)
    score_after = _score_documents(Model.load(outputs[0]), held_out)
    scores = {}
    if score_before is not None and score_after is not None:
        recipe.dev = f"{len(held_out)} held-out documents"
        scores = {f"{CONLL_SCORE}, before": score_before, f"{CONLL_SCORE}, after": score_after}
    for output in outputs:
        write_card(output, recipe, RunRecord.read(output_directory), scores)
    train_ids, held_out_ids = [d.id for d in train], [d.id for d in held_out]
    return FineTuningResult(outputs[0], score_before, score_after, train_ids, held_out_ids)


def _build_recipe(base_directory: Path, epochs: float, time_limit: float | None) -> Recipe:
    config, network = ModelConfig.read(base_directory), read_network_config(base_directory)
    licence = re.search(r"(?m)^- Licence: (?!not stated)(.+)", read_card(base_directory))
    convention = config.conventions[0]  # the one that the model predicts by default
    return Recipe(
        name=f"{config.name.removesuffix('-finetuned')}-finetuned",
        language=config.language,
        licence=f"{licence[1]}, and that of the corrected documents" if licence else "",
        start_from=str(base_directory),
        time_limit=time_limit,
        evaluations=1,
        network=network,
        optimiser=OptimizerConfig(
            encoder_rate=_ADAPTER_RATE if network.adapter_rank else _ENCODER_RATE,
            output_rate=_HEAD_RATE,
            warmup=0.1,
            step_words=_STEP_WORDS,
        ),
        corpus=[
            CorpusConfig(path="corrected documents", convention=convention, passes=epochs),
            CorpusConfig(
                path="the corrected documents' text",
                convention=convention,
                passes=epochs * _REHEARSAL_RATIO,
                labelled_by=str(base_directory),
            ),
        ],
    )


def _build_corpora(train: list[Document], base_model: Model, recipe: Recipe) -> list[list[Example]]:
    """Return the gold examples, and the base model's own labels for the layers that they lack.

    Rehearsing those layers keeps the shared encoder from drifting away from their heads.
    """
    model_layers = set(base_model.config.layers) - _UNEXPORTED_LAYERS
    annotated_layers = detect_layers(train) - _UNEXPORTED_LAYERS
    if unknown := sorted(annotated_layers - model_layers):
        warn(f"{base_model.config.name} lacks these layers, so they are not learned: {unknown}")
    gold, rehearsal = recipe.corpus
    corpora = [build_corpus(train, annotated_layers & model_layers, gold, recipe)]
    if missing_layers := model_layers - annotated_layers - _ENTITY_LAYERS:
        labelled = resolve_documents(base_model, train)
        corpora.append(build_corpus(labelled, missing_layers, rehearsal, recipe))
    del recipe.corpus[len(corpora) :]
    return corpora


def _score_documents(model: Model, documents: list[Document]) -> float | None:
    return score(documents, resolve_documents(model, documents)).conll if documents else None
