"""Fine-tune a model on corrected documents."""

from collections.abc import Callable
from copy import copy
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from antecede.api.corpora import Corpus, documents_of
from antecede.api.resolving import load_model
from antecede.document import Document
from antecede.errors import AntecedeError, require_extra
from antecede.resolvers.options import default_threads

if TYPE_CHECKING:
    from antecede.training.finetuning import FineTuningResult


def finetune(
    documents: Corpus,
    output_directory: str | PathLike[str],
    *,
    model: str | Path | None = None,
    held_out: float | Corpus = 0.2,
    lang: str | None = None,
    epochs: float | None = None,
    time_limit: float | None = None,
    device: str = "cpu",
    threads: int | None = None,
    progress: Callable[[float, str], None] | None = None,
) -> FineTuningResult:
    """Fine-tune `model` on annotated documents, and score it before and after.

    `held_out` is the fraction of `documents` that is scored instead of trained on, or other
    documents to score. `model` defaults to the one that `resolve` would choose. After an
    interruption, the same call resumes from the checkpoint in `output_directory`.
    """
    require_extra("train", "fine-tuning", "torch", "onnx")
    for name, value in ("epochs", epochs), ("time_limit", time_limit), ("threads", threads):
        if value is not None and not 0 < value < float("inf"):
            raise AntecedeError(f"{name} must be a positive number, not {value}")
    from antecede.training.finetuning import finetune_model, select_annotated, split_documents
    from antecede.training.run import RunOptions

    train = [copy(document) for document in select_annotated(documents_of(documents))]
    if isinstance(held_out, int | float):
        train, dev = split_documents(train, held_out)
    else:
        dev = [copy(document) for document in select_annotated(documents_of(held_out))]
        dev_texts = {document.text for document in dev}
        if overlap := [document.id for document in train if document.text in dev_texts]:
            raise AntecedeError("this document is both trained on and held out", overlap[0])
    base_directory = _select_base_model([*train, *dev], model or "auto", lang)
    options = RunOptions(
        device=device,
        threads=threads or default_threads(),
        time_limit=time_limit,
        progress=progress or RunOptions().progress,
    )
    return finetune_model(train, dev, base_directory, Path(output_directory), epochs, options)


def _select_base_model(documents: list[Document], model: str | Path, lang: str | None) -> Path:
    """Set the language of each document, and return the directory of a model for all of them."""
    from antecede.resolvers.neural.config import find_shipped_model
    from antecede.resolvers.neural.routing import Router

    primary = load_model("fast" if model == "auto" else model)
    route = Router(primary, (lambda: load_model("multilingual")) if model == "auto" else None, lang)
    routes = [route(document) for document in documents]
    for document, (_, language) in zip(documents, routes, strict=True):
        document.language = language.code
    if model == "auto":
        model = "fast" if all(routed is primary for routed, _ in routes) else "multilingual"
    return find_shipped_model(model) or Path(model)
