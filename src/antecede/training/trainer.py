"""The training loop."""

import time
from collections.abc import Callable
from hashlib import sha256
from itertools import chain
from pathlib import Path

import msgspec
import numpy as np
import torch

from antecede.errors import AntecedeError
from antecede.formats.atomic import remove_drafts
from antecede.training.checkpoint import (
    Fingerprint,
    Statistics,
    restore_checkpoint,
    save_checkpoint,
)
from antecede.training.corpora import build_model_config, load_corpora
from antecede.training.distributed import DistributedGroup
from antecede.training.examples import Example, hash_examples
from antecede.training.network import Network
from antecede.training.noise import add_noise
from antecede.training.recipe import Recipe
from antecede.training.record import CorpusRecord, RunRecord
from antecede.training.run_directory import CHECKPOINT_FILE
from antecede.training.schedule import compute_rate_factor, get_next_step, plan_steps
from antecede.training.teacher import Teacher
from antecede.training.tensors import get_device
from antecede.training.weights import hash_weights, load_weights, write_network_config

_CHECKPOINT_SECONDS = 60
_MAX_GRADIENT_NORM = 2.0
_MAX_FAILED_STEPS = 30  # on top of a tenth of the successful ones


class Trainer:
    """Trains in `directory`, resuming from its checkpoint if there is one."""

    def __init__(
        self,
        recipe: Recipe,
        directory: Path,
        device: str = "cpu",
        group: DistributedGroup | None = None,
        corpora: list[list[Example]] | None = None,
    ) -> None:
        """`corpora` replaces the files of `recipe.corpus`."""
        self.recipe, self.directory, self.group = recipe, directory, group or DistributedGroup()
        self.device = get_device(device, self.group.rank)
        self.corpora = corpora or load_corpora(recipe)
        self._corpus_indices = {id(e): i for i, corpus in enumerate(self.corpora) for e in corpus}
        self.steps = plan_steps(recipe, self.corpora)
        self.config = build_model_config(recipe, self.corpora)
        torch.manual_seed(recipe.seed)
        self.network = Network(recipe.network, recipe.optimiser, self.config)
        self.teacher = Teacher(Path(recipe.teacher), self.device) if recipe.teacher else None
        if self.teacher:
            self.teacher.validate_student(self.config, chain(*self.corpora))
            self.network.add_distillation_heads(self.teacher.network.head_config)
        self.network.to(self.device)
        self._parameters = list(self.network.get_trainable_parameters().values())
        self._optimizer = self._build_optimizer()
        self._fingerprint = self._compute_fingerprint()
        if recipe.start_from:
            load_weights(Path(recipe.start_from), self.network, recipe.prune)
        self.step, statistics = restore_checkpoint(
            directory, self.network, self._optimizer, self._fingerprint
        )
        self.statistics = statistics or Statistics([0] * len(self.corpora))
        for examples in () if statistics else self.steps[: self.step]:
            self._count_step(examples)
        if not self.group.rank:
            directory.mkdir(parents=True, exist_ok=True)
            self.config.write(directory)
            write_network_config(directory, recipe.network)
            self._build_record().write(directory)
            remove_drafts(directory / CHECKPOINT_FILE)

    def _compute_fingerprint(self) -> Fingerprint:
        recipe = self.recipe
        settings = recipe.seed, recipe.network, recipe.optimiser, recipe.noise, self.config.labels
        plan = [[(len(e.words), len(e.mentions), sorted(e.layers)) for e in s] for s in self.steps]
        teacher_names = [self.teacher.config.name] if self.teacher else []
        sources = recipe.start_from, recipe.teacher
        content = [
            *map(hash_examples, self.corpora),
            *(s and hash_weights(Path(s)) for s in sources),
        ]
        return Fingerprint(
            sha256(msgspec.json.encode([settings, plan, *teacher_names])).hexdigest(),
            sha256(msgspec.json.encode(content)).hexdigest(),
        )

    def _build_optimizer(self) -> torch.optim.Optimizer:
        config = self.recipe.optimiser
        groups = [
            {"params": [p for p in module.parameters() if p.requires_grad], "peak_rate": rate}
            for module, rate in [
                (self.network.encoder, config.encoder_rate),
                (self.network.outputs, config.output_rate),
            ]
        ]
        return torch.optim.AdamW(
            groups, betas=(0.9, 0.99), weight_decay=config.weight_decay, fused=True
        )

    def train(self, stop_step: int, report: Callable[[int, dict[str, float]], None]) -> None:
        """Train up to `stop_step`. `report` gets each step's word count and losses per word."""
        self.network.train()
        step_time = save_time = time.monotonic()
        while self.step < stop_step:
            examples = self.steps[self.step]
            shard = self.group.get_shard(examples)
            losses = self._train_step(shard)
            self._count_step(examples, failed=losses is None)
            previous_time, step_time = step_time, time.monotonic()
            self.statistics.seconds += step_time - previous_time
            next_step = get_next_step(
                self.step, len(self.steps), self.statistics.seconds, self.recipe.time_limit
            )
            self.step = self.group.broadcast_integer(next_step)
            if self.group.rank:
                continue
            if self.step >= stop_step or step_time - save_time > _CHECKPOINT_SECONDS:
                self._save_state()
                save_time = time.monotonic()
            if losses is not None:
                word_count = _count_words(shard)
                report(_count_words(examples), {k: v / word_count for k, v in losses.items()})
        self.network.eval()

    def _train_step(self, examples: list[Example]) -> dict[str, float] | None:
        """Return the losses, or None if the gradient was not finite and has been discarded."""
        config = self.recipe.optimiser
        # Each step is seeded separately, so a checkpoint needs no generator state.
        rng = np.random.default_rng([self.recipe.seed, self.step, self.group.rank])
        torch.manual_seed(int(rng.integers(1 << 62)))
        losses: dict[str, torch.Tensor] = {}
        if examples:
            augmented = [add_noise(example, self.recipe.noise, rng) for example in examples]
            with torch.autocast(self.device.type, torch.bfloat16, config.precision == "bfloat16"):
                teacher_outputs = self.teacher.compute_outputs(examples) if self.teacher else None
                losses = self.network.compute_losses(augmented, rng, teacher_outputs)
        loss_values = torch.stack(list(losses.values())) if losses else torch.zeros(0)
        if losses:
            torch.autograd.backward(loss_values.sum() / config.step_words)
        self.group.sum_gradients(self._parameters)
        norm = torch.nn.utils.clip_grad_norm_(self._parameters, _MAX_GRADIENT_NORM, foreach=True)
        if is_finite := bool(norm.isfinite()):
            factor = compute_rate_factor((self.step + 0.5) / len(self.steps), config.warmup)
            for group in self._optimizer.param_groups:
                group["lr"] = group["peak_rate"] * factor
            self._optimizer.step()
        self._optimizer.zero_grad()
        return dict(zip(losses, loss_values.tolist(), strict=True)) if is_finite else None

    def _count_step(self, examples: list[Example], failed: bool = False) -> None:
        statistics = self.statistics
        if failed:
            statistics.failed_step_count += 1
            if statistics.failed_step_count > _MAX_FAILED_STEPS + statistics.step_count / 10:
                raise AntecedeError(
                    f"training diverged: {statistics.failed_step_count} steps had a non-finite "
                    "gradient; lower encoder_rate and output_rate"
                )
            return
        statistics.step_count += 1
        for example in examples:
            statistics.word_counts[self._corpus_indices[id(example)]] += len(example.words)

    def _save_state(self) -> None:
        state = self.network, self._optimizer, self._fingerprint, self.step, self.statistics
        save_checkpoint(self.directory, *state)
        self._build_record().write(self.directory)

    def _build_record(self) -> RunRecord:
        recipe, statistics = self.recipe, self.statistics
        rows = list(zip(recipe.corpus, self.corpora, statistics.word_counts, strict=True))
        return RunRecord(
            steps=statistics.step_count,
            failed_steps=statistics.failed_step_count,
            seconds=round(statistics.seconds, 1) or None,
            device=torch.cuda.get_device_name(self.device)
            if self.device.type == "cuda"
            else self.device.type,
            words=sum(statistics.word_counts),
            model_labelled_words=sum(count for corpus, _, count in rows if corpus.labelled_by),
            seed=recipe.seed,
            optimiser=msgspec.structs.asdict(recipe.optimiser),
            noise=msgspec.structs.asdict(recipe.noise),
            corpora=[
                CorpusRecord(Path(corpus.path).stem, round(count / _count_words(examples), 3))
                for corpus, examples, count in rows
                if not corpus.labelled_by
            ],
        )


def _count_words(examples: list[Example]) -> int:
    return sum(len(example.words) for example in examples)
