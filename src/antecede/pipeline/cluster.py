"""Run a task on Ray Data. The driver reads and writes, so the nodes need none of its files."""

import logging
import pickle  # only in transit, like all of Ray's arguments
import sys
from collections.abc import Iterable, Iterator
from contextlib import redirect_stdout
from functools import partial
from itertools import islice
from typing import Any

import ray
from ray.exceptions import RayError

from antecede.pipeline.batches import Batch, BatchResult, FatalError, run_batch
from antecede.pipeline.tasks import Task

# A Ray dataset cannot be fed from a stream, so the input becomes a series of bounded datasets.
_BATCHES_PER_CPU = 100
_BLOCKS_PER_CPU = 20


def run_on_ray(task: Task, batches: Iterable[Batch], address: str) -> Iterator[BatchResult]:
    try:
        with redirect_stdout(sys.stderr):
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, ValueError, RuntimeError) as error:
        raise FatalError(f"cannot reach Ray at {address}: {error}") from None
    try:
        yield from _run_datasets(task, iter(batches))
    except RayError as error:
        raise FatalError(f"the Ray job failed: {str(error).strip().splitlines()[-1]}") from None
    finally:
        ray.shutdown()


def _run_datasets(task: Task, batches: Iterator[Batch]) -> Iterator[BatchResult]:
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = context.print_on_execution_start = False
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    while True:
        cpu_count = int(ray.cluster_resources().get("CPU", 1))
        rows = [
            {"payload": pickle.dumps(batch)}
            for batch in islice(batches, _BATCHES_PER_CPU * cpu_count)
        ]
        if not rows:
            return
        block_count = min(len(rows), _BLOCKS_PER_CPU * cpu_count)
        dataset = ray.data.from_items(rows, override_num_blocks=block_count)
        for row in dataset.map_batches(partial(_run_block, task), batch_size=None).iter_rows():
            if isinstance(result := pickle.loads(row["payload"]), FatalError):
                raise result
            yield result


def _run_block(task: Task, block: dict[str, Any]) -> dict[str, Any]:
    """Stateless except for the loaded model, so Ray can retry it when a worker dies."""
    try:
        results: list[object] = [run_batch(task, pickle.loads(item)) for item in block["payload"]]
    except FatalError as error:
        results = [error]
    return {"payload": list(map(pickle.dumps, results))}
