"""Run a task on a stream of documents: in this process, in worker processes or on Ray."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from antecede.api.resolving import load_model, make_resolver
from antecede.document import Document
from antecede.errors import require_extra
from antecede.pipeline.batches import (
    Batch,
    emit_warnings,
    estimate_cost,
    iter_batches,
    run_batch,
)
from antecede.pipeline.tasks import Task, TaskResult

if TYPE_CHECKING:
    from antecede.resolvers.base import Progress, Resolver

# Below these sizes, threads finish before worker processes would start or could all be kept busy.
_MIN_POOL_COST = 200_000
_MIN_POOL_DOCUMENTS = 8
_MAX_PEEKED_BATCHES = 100


@dataclass
class Executor:
    worker_count: int = 1
    ray_address: str | None = None

    def __post_init__(self) -> None:
        if self.ray_address:
            require_extra("ray", "--ray", "ray", "pyarrow")

    def run(
        self,
        task: Task,
        documents: Iterable[Document],
        on_progress: Progress,
        journaled_output: Path | None,
        exit_stack: ExitStack,
    ) -> Iterator[TaskResult]:
        """Yield a result for each document, in order.

        With `journaled_output`, results are journaled beside that path. `exit_stack` deletes the
        journal if it exits without an exception.
        """
        execute = partial(self._execute, task, on_progress)
        batches = iter_batches(documents)
        first_batches = list(islice(batches, 2))
        # The journal is written after each batch, so a single batch has nothing to resume.
        is_resumable = len(first_batches) > 1
        batches = chain(iter(first_batches), batches)
        del first_batches
        if journaled_output and is_resumable:
            from antecede.pipeline.journal import open_journal

            journal = exit_stack.enter_context(open_journal(journaled_output, task))
            execute = partial(journal.resume_results, execute)
        for results in execute(batches):
            yield from results
        task.report_summary()

    def _execute(
        self, task: Task, on_progress: Progress, batches: Iterator[Batch]
    ) -> Iterator[list[TaskResult]]:
        if self.ray_address:
            from antecede.pipeline.cluster import run_on_ray

            return emit_warnings(run_on_ray(task, batches, self.ray_address))
        if self.worker_count > 1:
            is_large, batches = _peek_input_size(batches)
            if is_large:
                from antecede.pipeline.workers import run_in_pool

                return emit_warnings(run_in_pool(task, batches, self.worker_count))
        get_resolver = cache(_load_resolver)
        return emit_warnings(run_batch(task, batch, get_resolver, on_progress) for batch in batches)


def _load_resolver(task: Task) -> Resolver:
    return make_resolver(task.model, task.options, load_model)


def _peek_input_size(batches: Iterator[Batch]) -> tuple[bool, Iterator[Batch]]:
    """Return whether the input is large enough for worker processes, and all its batches."""
    peeked, cost, document_count = [], 0, 0
    for batch in batches:
        peeked.append(batch)
        cost += sum(map(estimate_cost, batch))
        document_count += len(batch)
        is_large = cost >= _MIN_POOL_COST and document_count >= _MIN_POOL_DOCUMENTS
        # A resumed job has empty batches; their number bounds the read-ahead.
        if is_large or len(peeked) >= _MAX_PEEKED_BATCHES:
            return True, chain(iter(peeked), batches)
    return False, iter(peeked)
