"""The request queue, which dispatches batches of requests to idle worker processes."""

import asyncio
import math
from collections import deque
from collections.abc import Awaitable, Callable
from concurrent.futures import BrokenExecutor
from typing import NamedTuple

from antecede.document import Document
from antecede.errors import AntecedeError
from antecede.pipeline.batches import (
    BATCH_COST,
    FatalError,
    InternalError,
    emit_warnings,
    estimate_cost,
    run_batch,
)
from antecede.pipeline.tasks import Task, TaskResult
from antecede.pipeline.workers import limit_worker_count, start_pool

_WARM_UP_DOCUMENT = Document("Ana bought a bike, and she likes it.")


class PendingRequest(NamedTuple):
    task: Task
    document: Document
    is_disconnected: Callable[[], Awaitable[bool]]
    result: asyncio.Future[TaskResult]


def _run_requests(requests: list[tuple[Task, Document]]) -> list[TaskResult]:
    results: list[TaskResult] = []
    for task, document in requests:
        try:
            results += next(emit_warnings([run_batch(task, [document])]))
        except FatalError as error:  # such as a language that the server's model does not know
            results.append(error)
    return results


class RequestQueue:
    def __init__(self, worker_count: int) -> None:
        self.worker_count = self._idle_worker_count = limit_worker_count(worker_count)
        self._pool = start_pool(worker_count)
        self._pending: deque[PendingRequest] = deque()
        self._dispatch_tasks: set[asyncio.Task[None]] = set()

    def warm_up(self, task: Task) -> None:
        """Load the model in the workers, or raise the reason why it does not load."""
        batches = [[_WARM_UP_DOCUMENT]] * self.worker_count
        for future in [self._pool.submit(run_batch, task, batch) for batch in batches]:
            future.result()

    def close(self) -> None:
        """Stop the workers. No request is waiting for what they are computing."""
        self._pool.terminate_workers()

    async def submit(
        self, task: Task, document: Document, is_disconnected: Callable[[], Awaitable[bool]]
    ) -> TaskResult:
        result: asyncio.Future[TaskResult] = asyncio.get_running_loop().create_future()
        self._pending.append(PendingRequest(task, document, is_disconnected, result))
        if self._idle_worker_count:
            self._idle_worker_count -= 1
            self._dispatch_tasks.add(dispatch_task := asyncio.create_task(self._dispatch_batches()))
            dispatch_task.add_done_callback(self._dispatch_tasks.discard)
        return await result

    async def _dispatch_batches(self) -> None:
        """Keep one worker busy until the queue is empty."""
        try:
            while self._pending:
                if batch := await self._take_batch():
                    for request, result in zip(batch, await self._run_batch(batch), strict=True):
                        if not request.result.done():
                            request.result.set_result(result)
        finally:
            self._idle_worker_count += 1

    async def _take_batch(self) -> list[PendingRequest]:
        """Take one worker's share of the queue. A long text is a batch of its own."""
        batch: list[PendingRequest] = []
        max_size, cost = math.ceil(len(self._pending) / (2 * self.worker_count)), 0
        while self._pending and len(batch) < max_size:
            cost += estimate_cost(self._pending[0].document)
            if batch and cost > BATCH_COST:
                break
            request = self._pending.popleft()
            if not await request.is_disconnected():
                batch.append(request)
            elif not request.result.done():
                request.result.set_result(AntecedeError("the client disconnected"))
        return batch

    async def _run_batch(self, batch: list[PendingRequest]) -> list[TaskResult]:
        requests = [(request.task, request.document) for request in batch]
        for _ in range(2):  # one killed worker breaks the whole pool, so each batch is retried once
            pool = self._pool
            try:
                return await asyncio.wrap_future(pool.submit(_run_requests, requests))
            except BrokenExecutor:
                if pool is self._pool:
                    self._pool = start_pool(self.worker_count)
            except Exception as error:  # the requests would otherwise wait forever
                return [InternalError.from_exception(error, None)] * len(batch)
        return [InternalError("a worker was killed, perhaps for lack of memory")] * len(batch)
