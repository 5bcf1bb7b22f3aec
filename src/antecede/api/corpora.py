"""Score, compare and check annotated corpora."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from antecede import formats, schemes
from antecede.document import Document, Scheme
from antecede.formats.source import Source

if TYPE_CHECKING:
    from antecede import evaluation
    from antecede.schemes.validation import Fault

Corpus = str | PathLike[str] | Document | Iterable[Document]


def documents_of(corpus: Corpus) -> list[Document]:
    if isinstance(corpus, str | PathLike):
        return formats.read(corpus)
    return [corpus] if isinstance(corpus, Document) else list(corpus)


def score(
    key: Corpus,
    response: Corpus,
    match: evaluation.Match = "head",
    singletons: bool = False,
    *,
    zeros: evaluation.Zeros = "dependent",
    split: bool = False,
    blanc: evaluation.Blanc = "corefud",
) -> evaluation.Scores:
    """Score a response against a key. Each is a path, a document or several documents."""
    from antecede import evaluation

    settings = evaluation.Settings(match, singletons, zeros, split, blanc)
    return evaluation.score(documents_of(key), documents_of(response), settings)


def agree(annotations: Iterable[Corpus], match: evaluation.Match = "exact") -> dict[str, Any]:
    """Measure the agreement of two or more annotations of the same texts."""
    from antecede.evaluation import agreement

    return agreement.agree([documents_of(annotation) for annotation in annotations], match)


def load_scheme(name: str | PathLike[str]) -> Scheme:
    """Load a shipped scheme by name, a TOML file, or an MMAX2 scheme file."""
    path = Path(name)
    if isinstance(name, str) and (
        name in schemes.shipped_names() or not (path.suffix or path.exists())
    ):
        return schemes.shipped_scheme(name)
    if path.suffix.lower() == ".xml":
        from antecede.formats.mmax2.scheme import import_scheme

        return import_scheme(Source(path))
    return schemes.parse_scheme(Source(path).text(), path)


def validate(corpus: Corpus, scheme: Scheme | str | None = None) -> list[Fault]:
    """Find the structural faults of documents, and their faults against a scheme."""
    from antecede.schemes.validation import scheme_faults, structural_faults

    scheme = load_scheme(scheme) if isinstance(scheme, str) else scheme
    faults: list[Fault] = []
    for document in documents_of(corpus):
        own = [*structural_faults(document), *(scheme_faults(document, scheme) if scheme else [])]
        faults += sorted(own, key=lambda fault: fault.origin or ("", 0))
    return faults
