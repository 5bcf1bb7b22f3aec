"""The development scores that a run logs and that its model card shows."""

from antecede.document import Document
from antecede.evaluation import Settings, score
from antecede.evaluation.comparison import has_tree
from antecede.evaluation.syntax import score_syntax
from antecede.resolvers.neural.model import Model
from antecede.resolvers.neural.resolver import NeuralResolver
from antecede.resolvers.options import Options

CONLL_SCORE = "CoNLL F1, head match, no singletons"


def resolve_documents(model: Model, documents: list[Document], raw: bool = False) -> list[Document]:
    """Resolve `documents` from their own words and trees or, if `raw`, from their text alone."""
    resolvers = {
        code: NeuralResolver(model, Options(lang=code or model.config.language, threads=1))
        for code in {document.language for document in documents}
    }
    return [resolvers[d.language](Document(d.text, d.id) if raw else d) for d in documents]


def score_model(model: Model, dev: list[Document]) -> dict[str, float]:
    scores = {}
    if any(document.entities for document in dev):
        response = resolve_documents(model, dev)
        scores[CONLL_SCORE] = score(dev, response).conll
        exact = score(dev, response, Settings("exact", True))
        scores["CoNLL F1, exact match, singletons"] = exact.conll
    if "tree" in model.config.layers and any(map(has_tree, dev)):
        response = resolve_documents(model, dev, raw=True)
        scores["LAS from raw text"] = score_syntax(dev, response)["las"].f1
    return scores


def format_scores(scores: dict[str, float]) -> str:
    return "; ".join(f"{name}: {value:.1f}" for name, value in scores.items())
