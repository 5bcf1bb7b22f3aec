"""The feature-based learners, and word cluster induction for the `clusters` feature."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import log
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.extmath import randomized_svd

from antecede.baselines.experiments.config import StageConfig
from antecede.baselines.experiments.instances import Instance
from antecede.baselines.features.scorers import (
    DecisionTree,
    FeatureExtractor,
    FeatureVector,
    LinearModel,
    TreeNode,
)
from antecede.document import Document
from antecede.errors import AntecedeError, require_extra

_VOCABULARY_SIZE, _CONTEXT_VOCABULARY_SIZE, _VECTOR_SIZE = 4000, 300, 40


def fit_model(
    stage: StageConfig, extractor: FeatureExtractor, instances: Iterable[Instance], allow_null: bool
) -> LinearModel | DecisionTree:
    """With `allow_null`, a ranker also gets the null antecedent, as an empty feature vector."""
    labels: list[bool] = []
    starts: list[int] = []

    def iter_vectors() -> Iterator[FeatureVector]:
        for instance in instances:
            starts.append(len(labels))
            labels.extend(instance.labels)
            yield from extractor.iter_vectors(instance.hypotheses)
            if allow_null and stage.learner == "ranker":
                labels.append(not any(instance.labels))
                yield {}
        if len(set(labels)) < 2:
            kind, steps = "incorrect" if any(labels) else "correct", "+".join(stage.steps)
            raise AntecedeError(f"the training corpus has no {kind} candidate for the step {steps}")

    vectorizer = DictVectorizer(dtype=np.float32)
    matrix, targets = vectorizer.fit_transform(iter_vectors()), np.array(labels)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    names, class_weights = vectorizer.feature_names_, {False: 1, True: stage.positive_weight}
    parameters = {"class_weight": class_weights, "random_state": stage.seed}
    if stage.learner == "tree":
        tree = DecisionTreeClassifier(
            criterion="entropy", min_samples_leaf=stage.least_leaf, **parameters
        )
        return _convert_tree(tree.fit(matrix, targets).tree_, names)
    if stage.learner == "ranker":
        weights = _fit_ranker(matrix.astype(np.float64), targets, np.array(starts), stage.cost)
    else:
        parameters["fit_intercept"] = False  # the vectors have a bias feature
        if stage.learner == "svm":
            model = LinearSVC(C=stage.cost, **parameters)
        else:
            model = LogisticRegression(alpha=1 / stage.cost, max_iter=500, **parameters)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            weights = model.fit(matrix, targets).coef_[0]
    return LinearModel(
        {name: w for name, w in zip(names, weights.round(4).tolist(), strict=True) if w}
    )


def _convert_tree(tree: Any, names: list[str]) -> DecisionTree:
    nodes = []
    for index, (left, right) in enumerate(
        zip(tree.children_left, tree.children_right, strict=True)
    ):
        if left < 0:
            negative, positive = tree.value[index, 0] * tree.weighted_n_node_samples[index]
            nodes.append(TreeNode(None, round(log((positive + 1) / (negative + 1)), 4)))
        else:
            name, threshold = names[tree.feature[index]], float(tree.threshold[index])
            nodes.append(TreeNode(name, threshold, int(left), int(right)))
    return DecisionTree(nodes)


def _fit_ranker(matrix: Any, targets: Any, starts: Any, cost: float) -> Any:
    """Minimise Dekel's domination loss: log(1 + Σ exp(negative - positive)) per positive row."""
    instance_ids = np.repeat(np.arange(len(starts)), np.diff([*starts, len(targets)]))

    def compute_loss(weights: Any) -> tuple[float, Any]:
        scores = matrix @ weights
        scores = (scores - np.maximum.reduceat(scores, starts)[instance_ids]).clip(min=-300)
        exponentials = np.exp(scores)
        totals = (
            exponentials[targets]
            + np.add.reduceat(exponentials * ~targets, starts)[instance_ids[targets]]
        )
        gradients = (
            exponentials * np.bincount(instance_ids[targets], 1 / totals, len(starts))[instance_ids]
        )
        gradients[targets] = exponentials[targets] / totals - 1
        value = (np.log(totals) - scores[targets]).sum() + weights @ weights / (2 * cost)
        return value, matrix.T @ gradients + weights / cost

    initial = np.zeros(matrix.shape[1])
    return minimize(compute_loss, initial, jac=True, method="L-BFGS-B", options={"maxiter": 80}).x


def induce_word_clusters(
    documents: list[Document], cluster_count: int, model: Path | None = None
) -> dict[str, int]:
    """Cluster words with k-means, by the embeddings of `model` or else by their neighbours."""
    forms = [word.form.lower() for document in documents for word in document.words]
    vocabulary = [form for form, _ in Counter(forms).most_common(_VOCABULARY_SIZE)]
    if model:
        require_extra("train", "cluster_model", "onnx")
        from antecede.baselines.experiments.word_vectors import compute_word_vectors

        by_form = compute_word_vectors(model, vocabulary, _VECTOR_SIZE)
        vocabulary, vectors = list(by_form), np.array(list(by_form.values()))
    else:
        vectors = _compute_context_vectors(forms, vocabulary)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        kmeans = KMeans(min(cluster_count, len(vocabulary)), random_state=0)
        return dict(zip(vocabulary, kmeans.fit_predict(vectors).tolist(), strict=True))


def _compute_context_vectors(forms: list[str], vocabulary: list[str]) -> NDArray[np.float32]:
    """Return the truncated SVD of each word's counts of left and right neighbours."""
    ranks = {form: rank for rank, form in enumerate(vocabulary)}
    counts = np.zeros((len(ranks), 2, _CONTEXT_VOCABULARY_SIZE + 1), np.float32)
    for (first, second), count in Counter(pairwise(map(ranks.get, forms))).items():
        for side, (word, other) in enumerate(((first, second), (second, first))):
            if word is not None and other is not None:
                counts[word, side, min(other, _CONTEXT_VOCABULARY_SIZE)] += count
    profiles = np.sqrt(counts.reshape(len(ranks), -1))
    profiles /= np.linalg.norm(profiles, axis=1, keepdims=True) + 1e-9
    size = min(_VECTOR_SIZE, len(ranks))
    vectors, singular_values, _ = randomized_svd(profiles, size, random_state=0)
    scaled: NDArray[np.float32] = vectors * singular_values
    return scaled
