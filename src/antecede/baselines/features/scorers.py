"""Feature extraction and scoring. A score is the log odds against the null antecedent."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from msgspec import Struct

from antecede.baselines.features.registry import Feature, FeatureValue, count_parameters
from antecede.baselines.features.tasks.base import Hypothesis

FeatureVector = dict[str, float]
_MAX_EXPLANATION_FEATURES = 3


class Scorer(Protocol):
    def score_hypotheses(self, hypotheses: Sequence[Hypothesis]) -> Iterable[float]:
        """Score hypotheses that all have the same anaphor."""

    def explain_hypothesis(self, hypothesis: Hypothesis) -> str: ...


class FeatureExtractor:
    """With `split_by`, each value of that feature of the anaphor gets a separate set of weights."""

    def __init__(
        self, names: Iterable[str], registry: Mapping[str, Feature], split_by: str | None
    ) -> None:
        features = [(name, registry[name]) for name in names]
        self._anaphor_features = [pair for pair in features if count_parameters(pair[1]) == 1]
        self._pair_features = [pair for pair in features if count_parameters(pair[1]) != 1]
        self._split_feature = registry[split_by] if split_by else None

    def get_prefix(self, hypothesis: Hypothesis) -> str:
        return f"{self._split_feature(hypothesis[0])}: " if self._split_feature else ""

    def iter_vectors(self, hypotheses: Sequence[Hypothesis]) -> Iterator[FeatureVector]:
        anaphor, prefix = hypotheses[0][0], self.get_prefix(hypotheses[0])
        anaphor_vector: FeatureVector = {f"{prefix}bias": 1}
        for name, feature in self._anaphor_features:
            _add_feature(anaphor_vector, prefix + name, feature(anaphor))
        pair_features = (
            [(prefix + name, f) for name, f in self._pair_features] if hypotheses[0][1:] else []
        )
        for hypothesis in hypotheses:
            vector, candidate = anaphor_vector.copy(), hypothesis[-1]
            for name, feature in pair_features:
                if value := feature(anaphor, candidate):
                    _add_feature(vector, name, value)
            yield vector


def _add_feature(vector: FeatureVector, name: str, value: FeatureValue) -> None:
    """Strings and list items become indicator features."""
    if isinstance(value, str):
        vector[f"{name}={value}"] = 1
    elif isinstance(value, list):
        for item in value:
            vector[f"{name}={item}"] = 1
    elif value:
        vector[name] = value


class LinearModel(Struct, tag="linear", forbid_unknown_fields=True):
    weights: dict[str, float]

    def score_vector(self, vector: FeatureVector) -> float:
        weight = self.weights.get
        return sum([weight(name, 0) * value for name, value in vector.items()])

    def explain_vector(self, vector: FeatureVector) -> str:
        contributions = [
            (self.weights.get(n, 0) * v, n) for n, v in vector.items() if not n.endswith("bias")
        ]
        best = sorted(contributions, reverse=True)[:_MAX_EXPLANATION_FEATURES]
        return (
            ", ".join(
                f"{name} {contribution:+.2f}" for contribution, name in best if contribution > 0
            )
            or "bias"
        )


class TreeNode(NamedTuple):
    feature: str | None
    """None at a leaf."""
    value: float
    """The threshold, or a leaf's score."""
    left: int = 0
    right: int = 0


class DecisionTree(Struct, tag="tree", forbid_unknown_fields=True):
    nodes: list[TreeNode]

    def __post_init__(self) -> None:
        size = len(self.nodes)
        internal = (
            (index, node) for index, node in enumerate(self.nodes) if node.feature is not None
        )
        if not size or not all(
            index < child < size for index, node in internal for child in node[2:]
        ):
            raise ValueError("the nodes do not form a tree")

    def _trace_path(self, vector: FeatureVector) -> list[TreeNode]:
        path = [node := self.nodes[0]]
        while node.feature is not None:
            node = self.nodes[node.right if vector.get(node.feature, 0) > node.value else node.left]
            path.append(node)
        return path

    def score_vector(self, vector: FeatureVector) -> float:
        return self._trace_path(vector)[-1].value

    def explain_vector(self, vector: FeatureVector) -> str:
        tested = dict.fromkeys(node.feature for node in self._trace_path(vector) if node.feature)
        present = [n if vector[n] == 1 else f"{n}={vector[n]:.2g}" for n in tested if n in vector]
        return ", ".join(
            [*present, *(f"not {n}" for n in tested if n not in vector)][:_MAX_EXPLANATION_FEATURES]
        )


class FirstCandidateScorer(Struct, tag="first", forbid_unknown_fields=True):
    """The baseline: accepts every anaphor, the nearest candidate and the widest boundary."""

    def score_hypotheses(self, hypotheses: Sequence[Hypothesis]) -> Iterable[float]:
        return [1.0] * len(hypotheses)

    def explain_hypothesis(self, hypothesis: Hypothesis) -> str:
        return "the first candidate"


@dataclass
class FeatureScorer:
    extractor: FeatureExtractor
    model: LinearModel | DecisionTree

    def score_hypotheses(self, hypotheses: Sequence[Hypothesis]) -> Iterable[float]:
        return map(self.model.score_vector, self.extractor.iter_vectors(hypotheses))

    def explain_hypothesis(self, hypothesis: Hypothesis) -> str:
        explanation = self.model.explain_vector(next(self.extractor.iter_vectors([hypothesis])))
        return explanation.replace(self.extractor.get_prefix(hypothesis), "")
