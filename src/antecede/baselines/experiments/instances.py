"""Training instances: for each anaphor, its hypotheses and their labels."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from antecede.baselines.experiments.config import StageConfig
from antecede.baselines.experiments.measures import get_judged_words
from antecede.baselines.features.context import FeatureContext
from antecede.baselines.features.tasks.base import Hypothesis, Task


class Instance(NamedTuple):
    hypotheses: list[Hypothesis]
    labels: list[bool]


def iter_instances(
    task: Task, stage: StageConfig, contexts: Iterable[FeatureContext]
) -> Iterator[Instance]:
    """The steps before `stage` use the gold decisions."""
    rng, prior_steps = Random(stage.seed), task.steps.index(stage.steps[0])
    use_non_anaphors = not prior_steps and stage.sampling != "soon"
    for context in contexts:
        judged_words = get_judged_words(context.key, task.name) if context.key else None
        for anaphor in context.anaphors:
            if judged_words is not None and anaphor.head not in judged_words:
                continue
            prefix: Hypothesis = (anaphor,)
            is_anaphoric = task.grade_hypothesis(prefix) > 0
            if not is_anaphoric and (not use_non_anaphors or rng.random() > stage.negatives):
                continue
            if prior_steps > 1:
                prefixes = task.expand_hypothesis(prefix, prior_steps)
                prefix = max(prefixes, key=task.grade_hypothesis, default=prefix)
            hypotheses = task.expand_hypothesis(prefix, prior_steps + len(stage.steps))
            grades = [task.grade_hypothesis(h) if is_anaphoric else 0 for h in hypotheses]
            if best := max(grades, default=0):
                yield _sample_hypotheses(hypotheses, [grade == best for grade in grades], stage)
            elif hypotheses and use_non_anaphors:
                yield Instance(hypotheses, [False] * len(hypotheses))


def _sample_hypotheses(
    hypotheses: list[Hypothesis], labels: list[bool], stage: StageConfig
) -> Instance:
    closest = labels.index(True)
    if stage.sampling == "soon":  # the closest antecedent, and the mentions in between
        return Instance(hypotheses[: closest + 1], labels[: closest + 1])
    keep_all = stage.sampling == "all"
    indices = [i for i, label in enumerate(labels) if keep_all or i == closest or not label]
    return Instance([hypotheses[i] for i in indices], [labels[i] for i in indices])


@dataclass
class OracleScorer:
    """Ranks the hypotheses by their agreement with the key."""

    task: Task

    def score_hypotheses(self, hypotheses: Sequence[Hypothesis]) -> Iterable[float]:
        return [1000 * self.task.grade_hypothesis(hypothesis) or -1000 for hypothesis in hypotheses]

    def explain_hypothesis(self, hypothesis: Hypothesis) -> str:
        return "the key"
