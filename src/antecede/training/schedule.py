"""The batches of a run, which depend only on the recipe, and its learning rate schedule."""

from math import ceil

import numpy as np

from antecede.training.examples import Example
from antecede.training.recipe import Recipe


def plan_steps(recipe: Recipe, corpora: list[list[Example]]) -> list[list[Example]]:
    rng = np.random.default_rng(recipe.seed)
    scheduled: list[tuple[float, Example]] = []
    for corpus, examples in zip(recipe.corpus, corpora, strict=True):
        passes = [rng.permutation(len(examples)) for _ in range(ceil(corpus.passes))]
        order = np.concatenate(passes)[: ceil(corpus.passes * len(examples))]
        start, end = corpus.during
        times = start + (end - start) * (np.arange(len(order)) + rng.random()) / len(order)
        scheduled += zip(times.tolist(), (examples[i] for i in order), strict=True)
    scheduled.sort(key=lambda pair: pair[0])
    steps: list[list[Example]] = []
    pending: list[Example] = []  # examples below step_words are batched together
    for _, example in scheduled:
        if len(example.words) >= recipe.optimiser.step_words:
            steps.append([example])
            continue
        pending.append(example)
        if sum(len(e.words) for e in pending) >= recipe.optimiser.step_words:
            steps.append(pending)
            pending = []
    return [*steps, pending] if pending else steps


def get_next_step(step: int, step_count: int, seconds: float, time_limit: float | None) -> int:
    """Return the step after `step`, skipping ahead if the run is behind its `time_limit`.

    Skipping preserves the corpus proportions and completes the learning rate schedule.
    """
    due_step = int(step_count * seconds / time_limit) if time_limit else 0
    return min(max(step + 1, due_step), step_count)


def compute_rate_factor(progress: float, warmup: float) -> float:
    """Return the learning rate relative to its peak: linear warmup, then linear decay."""
    return progress / warmup if progress < warmup else (1 - progress) / (1 - warmup)
