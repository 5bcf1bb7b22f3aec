"""The operations that the pipeline applies to each document. Tasks are picklable."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Literal

import msgspec

from antecede import rewriting
from antecede.document import Document, Scheme
from antecede.errors import AntecedeError, warn
from antecede.formats.annotation_fields import build_annotation_fields
from antecede.formats.chains import link_ends
from antecede.formats.json import is_chunked, to_record
from antecede.formats.json_values import encode_json
from antecede.formats.losses import listed
from antecede.resolvers.options import Options
from antecede.schemes.mapping import collapse, map_labels
from antecede.viewer import to_html

type Value = Document | bytes | dict[str, Any]
"""A document, the final bytes of an output, or a dictionary of JSON-compatible values."""
type TaskResult = Value | AntecedeError
type ResolveFunction = Callable[[Iterable[Document]], Iterator[Document]]
"""Resolves a stream with the task's model, which it loads on the first call."""
type ResolveOutput = Literal["document", "json", "json_stream", "findings", "page"]


@dataclass(frozen=True, eq=False)
class Task(ABC):
    model: str = "auto"
    options: Options = field(default_factory=Options)

    @abstractmethod
    def process(self, documents: Iterable[Document], resolve: ResolveFunction) -> Iterator[Value]:
        """Yield one value per document, in order. An exception rejects only its document."""

    def is_expensive(self, document: Document) -> bool:
        """Whether processing `document` costs more than sending it to a worker or the journal."""
        return True

    @property
    def detects_language(self) -> bool:
        """Whether the documents need language hints from their file or batch."""
        return not self.options.lang

    def report_summary(self) -> None:  # noqa: B027 (optional hook)
        """Emit the warnings that concern the whole run, after the last document."""

    @cached_property
    def fingerprint(self) -> bytes:
        """All the settings that determine the results."""
        settings = {item.name: getattr(self, item.name) for item in fields(self) if item.compare}
        settings["options"] = replace(self.options, threads=1)
        return msgspec.json.encode([type(self).__name__, settings], order="deterministic")

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Task) and self.fingerprint == other.fingerprint


def _encode_document(document: Document) -> bytes:
    return encode_json(to_record(document))


_CONVERTERS: dict[str, Callable[[Document], Value]] = {
    "document": lambda document: document,
    "json": _encode_document,
    "json_stream": lambda document: (
        document if is_chunked(document) else _encode_document(document)
    ),
    "findings": build_annotation_fields,
    "page": lambda document: to_html(document).encode(),
}


@dataclass(frozen=True, eq=False)
class ResolveTask(Task):
    output: ResolveOutput = "document"
    """The `Document`, its JSON line, the fields that a record gains, or the viewer's HTML.

    `json_stream` is like `json`, but leaves a large `Document` for the writer to encode in chunks.
    """

    def process(self, documents: Iterable[Document], resolve: ResolveFunction) -> Iterator[Value]:
        return map(_CONVERTERS[self.output], resolve(documents))


class AnnotationTask(Task):
    """A task that uses a document's own annotation, and resolves it only if there is none."""

    def is_expensive(self, document: Document) -> bool:
        return not rewriting.is_annotated(document)


@dataclass(frozen=True, eq=False)
class RewriteTask(AnnotationTask):
    """Yields `Rewritten.to_dict()` for each document."""

    config: rewriting.RewriteConfig = field(default_factory=rewriting.RewriteConfig)

    def process(self, documents: Iterable[Document], resolve: ResolveFunction) -> Iterator[Value]:
        for document in rewriting.ensure_annotated(map(self._check_language, documents), resolve):
            yield rewriting.rewrite(document, self.config, self.options.lang).to_dict()

    def _check_language(self, document: Document) -> Document:
        """Reject a language without rewriting support before a model is downloaded for it."""
        rewriting.find_rewriting_language(rewriting.mask_code(document), self.options.lang)
        return document


@dataclass(frozen=True, eq=False)
class ConvertTask(Task):
    target_scheme: Scheme | None = None
    source_scheme: Scheme | None = None
    label_depth: int | None = None
    dropped_labels: Counter[str] = field(default_factory=Counter, compare=False)

    def process(self, documents: Iterable[Document], resolve: ResolveFunction) -> Iterator[Value]:
        for document in documents:
            if self.target_scheme:
                dropped = map_labels(document, self.target_scheme, self.source_scheme)
                self.dropped_labels.update(+dropped)
            if self.label_depth:
                collapse(document, self.label_depth)
            yield document

    def is_expensive(self, document: Document) -> bool:
        return False

    @property
    def detects_language(self) -> bool:
        return False

    def report_summary(self) -> None:
        if self.target_scheme and self.dropped_labels:
            warn(f"the scheme {self.target_scheme.name} leaves out: {listed(self.dropped_labels)}")


@dataclass(frozen=True, eq=False)
class ViewTask(Task):
    """Resolves only the documents that have no annotation."""

    filter_kinds: bool = False
    """Remove the annotation that is not among `options.kinds`."""

    def process(self, documents: Iterable[Document], resolve: ResolveFunction) -> Iterator[Value]:
        for document in documents:
            result = next(resolve([document])) if self.is_expensive(document) else document
            if self.filter_kinds:
                _filter_kinds(result, self.options.kinds)
            yield result

    def is_expensive(self, document: Document) -> bool:
        # Existing annotation has no explanations, so --explain with a named model replaces it.
        return not document.mentions or (self.options.explain and self.model != "auto")


def _filter_kinds(document: Document, kinds: frozenset[str]) -> None:
    """Keep only the links of these kinds, and the mentions that they need."""
    links = [link for link in document.links if link.kind in kinds]
    entities = document.entities if "identity" in kinds else []
    members = {mention for entity in entities for mention in entity.mentions}
    kept = members | link_ends(links)
    kept.update(m for m in document.mentions if m.non_referring and "non-referring" in kinds)
    for mention in kept:
        if mention not in members or mention.antecedent not in kept:
            mention.antecedent = None
        if mention.alternative and not kept.issuperset(mention.alternative.antecedents):
            mention.alternative = None
    document.annotate(
        entities, (m for m in document.mentions if m in kept and m not in members), links
    )
