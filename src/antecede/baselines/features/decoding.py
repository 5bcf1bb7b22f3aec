"""Run a task's steps, singly or jointly, and decode their scores into decisions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import exp, inf, log
from typing import Literal

from antecede.baselines.features.context import FeatureContext
from antecede.baselines.features.scorers import Scorer
from antecede.baselines.features.tasks.base import Decision, Hypothesis, Task
from antecede.resolvers.assembly import Predictions, assemble
from antecede.resolvers.options import Options

Decoder = Literal["closest-first", "best-first"]


@dataclass
class Stage:
    steps: Sequence[str]
    scorer: Scorer
    decoder: Decoder = "best-first"
    threshold: float = 0.5
    """In the first stage, the probability against the null antecedent that a link must exceed."""

    def select_hypothesis(
        self, hypotheses: Sequence[Hypothesis], allow_null: bool
    ) -> tuple[Hypothesis, float] | None:
        """Return the best hypothesis and its probability. Ties go to the nearest candidate."""
        odds = self.threshold / (1 - self.threshold) if self.threshold < 1 else inf
        min_score, scores = log(odds) if odds else -inf, []
        for score in self.scorer.score_hypotheses(hypotheses) if hypotheses else ():
            scores.append(score)
            if self.decoder == "closest-first" and score > min_score:
                break
        if not scores or (allow_null and max(scores) <= min_score):
            return None
        best_score = max(scores)
        logits = [best_score, 0.0] if allow_null else scores
        shift = max(logits)
        probability = exp(best_score - shift) / sum(exp(logit - shift) for logit in logits)
        return hypotheses[scores.index(best_score)], probability


def _iter_decisions(
    task: Task, stages: Sequence[Stage], context: FeatureContext, explain: bool
) -> Iterator[Decision]:
    for anaphor in context.anaphors:
        hypothesis: Hypothesis = (anaphor,)
        confidence, explanations, step_count = 1.0, [], 0
        for stage in stages:
            step_count += len(stage.steps)
            hypotheses = task.expand_hypothesis(hypothesis, step_count)
            if not (selected := stage.select_hypothesis(hypotheses, stage is stages[0])):
                break
            hypothesis, confidence = selected[0], confidence * selected[1]
            if explain:
                label = f"{'+'.join(stage.steps)}: " if stages[1:] else ""
                explanations.append(label + stage.scorer.explain_hypothesis(hypothesis))
        else:
            yield Decision(hypothesis, round(confidence, 3), "; ".join(explanations) or None)


def run_stages(
    task: Task, stages: Sequence[Stage], context: FeatureContext, options: Options
) -> None:
    """Annotate `context.document` with the decisions of `stages`."""
    context.anaphors = task.find_anaphors(context)
    is_requested = task.name in options.kinds
    decisions = _iter_decisions(task, stages, context, options.explain) if is_requested else ()
    entities, links = task.build_annotation(context, decisions)
    assemble(context.document, Predictions(entities, [], {}, links, []), context.language, options)
