"""Group documents into batches, and run a task on one batch with per-document error isolation."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple

from antecede.api.resolving import make_resolver
from antecede.document import Document
from antecede.errors import AntecedeError, AntecedeWarning, warn
from antecede.pipeline.tasks import ResolveFunction, Task, TaskResult

if TYPE_CHECKING:
    from antecede.resolvers.base import Progress, Resolver

BATCH_COST = 20_000
"""A batch ends when the sum of `estimate_cost` over its documents reaches this."""
_COST_PER_DOCUMENT = 200

type Batch = list[Document]


class BatchResult(NamedTuple):
    results: list[TaskResult]
    warnings: list[str]


class InternalError(AntecedeError):
    """A failure that the input did not cause: a bug, or a killed worker."""

    @classmethod
    def from_exception(cls, error: Exception, source: object) -> InternalError:
        return cls(f"internal error: {error!r}", source)


class FatalError(AntecedeError):
    """Ends the run, because no further document can be processed: the model does not load, say."""


def estimate_cost(document: Document) -> int:
    """Return the character count, plus the fixed overhead of a document."""
    return len(document.text) + _COST_PER_DOCUMENT


def iter_batches(documents: Iterable[Document]) -> Iterator[Batch]:
    batch, cost = [], 0
    for document in documents:
        batch.append(document)
        if (cost := cost + estimate_cost(document)) >= BATCH_COST:
            yield batch
            batch, cost = [], 0
    if batch:
        yield batch


@lru_cache(maxsize=16)
def get_shared_resolver(task: Task) -> Resolver:
    """Return this process's single-threaded resolver for `task`."""
    return make_resolver(task.model, replace(task.options, threads=1))


def run_batch(
    task: Task,
    documents: Sequence[Document],
    get_resolver: Callable[[Task], Resolver] = get_shared_resolver,
    on_progress: Progress | None = None,
) -> BatchResult:
    """Return a value or an error for each document. Only `FatalError` is raised."""

    def resolve(inputs: Iterable[Document]) -> Iterator[Document]:
        try:
            resolver = get_resolver(task)
        except AntecedeError as error:
            raise FatalError(error.reason, error.source, error.line) from None
        return resolver.resolve_each(inputs, on_progress)

    with warnings.catch_warnings(record=True, action="always", category=AntecedeWarning) as caught:
        results = _process_isolated(task, resolve, documents)
    return BatchResult(results, [str(w.message) for w in caught if w.category is AntecedeWarning])


def _process_isolated(
    task: Task, resolve: ResolveFunction, documents: Sequence[Document]
) -> list[TaskResult]:
    """Stream the batch; after an exception, process its remaining documents one at a time."""
    results: list[TaskResult] = []
    try:
        for value in task.process(documents, resolve):
            results.append(value)
    except FatalError:
        raise
    except Exception as error:
        if len(remaining := documents[len(results) :]) != 1:
            retry = partial(_process_isolated, task, resolve)
            results += (result for document in remaining for result in retry([document]))
        elif isinstance(error, AntecedeError):
            results.append(error.with_traceback(None))
        else:
            results.append(InternalError.from_exception(error, remaining[0].id))
    return results


def emit_warnings(batch_results: Iterable[BatchResult]) -> Iterator[list[TaskResult]]:
    """Yield each batch's results, and emit each distinct warning once."""
    emitted = set()
    for results, messages in batch_results:
        for message in messages:
            if message not in emitted:
                emitted.add(message)
                warn(message)
        yield results
