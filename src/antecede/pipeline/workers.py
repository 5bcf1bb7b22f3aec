"""Worker processes, each with one thread and its own copy of the model."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import partial

from antecede.pipeline.batches import Batch, BatchResult, FatalError, run_batch
from antecede.pipeline.tasks import Task
from antecede.resolvers.neural.parallel import pooled_map

_QUEUED_BATCHES_PER_WORKER = 4
_MAX_WINDOWS_WORKERS = 61  # the limit of ProcessPoolExecutor there


def limit_worker_count(worker_count: int) -> int:
    return min(worker_count, _MAX_WINDOWS_WORKERS) if sys.platform == "win32" else worker_count


def start_pool(worker_count: int) -> ProcessPoolExecutor:
    context = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(limit_worker_count(worker_count), context, _initialize_worker)


def _initialize_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl+C
    gc.set_threshold(20_000)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def run_in_pool(task: Task, batches: Iterable[Batch], worker_count: int) -> Iterator[BatchResult]:
    max_queued = _QUEUED_BATCHES_PER_WORKER * worker_count
    try:
        pool = start_pool(worker_count)
        yield from pooled_map(partial(run_batch, task), batches, pool, max_queued)
    except BrokenExecutor:
        raise FatalError(
            "a worker was killed, perhaps for lack of memory; run this again with fewer --threads"
        ) from None
