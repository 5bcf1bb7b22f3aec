"""Data parallelism over local processes, with `torch.distributed`'s Gloo backend on loopback."""

import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from multiprocessing import get_context, parent_process
from threading import Thread

import torch
from torch import Tensor, distributed, nn

from antecede.errors import AntecedeError
from antecede.training.examples import Example

_CONNECT_TIMEOUT = timedelta(minutes=5)
_COLLECTIVE_TIMEOUT = timedelta(days=7)  # a peer's exit is detected at once, by its closed socket
_ERROR_KEY = "error"


class DistributedGroup:
    """One process's handle on the group. Only rank 0 writes the run directory."""

    def __init__(self, size: int = 1, rank: int = 0, store_path: str = "") -> None:
        self.size, self.rank = size, rank
        if size > 1:
            self.store = distributed.FileStore(store_path, size)  # type: ignore[attr-defined]
            # `init_process_group` would listen on the host name's interface instead of loopback.
            options = distributed.ProcessGroupGloo._Options()  # type: ignore[attr-defined]
            options._devices = [distributed.ProcessGroupGloo.create_device(hostname="127.0.0.1")]
            options._timeout = _CONNECT_TIMEOUT
            self._backend = distributed.ProcessGroupGloo(self.store, rank, size, options)

    def _all_reduce(self, tensor: Tensor) -> Tensor:
        if self.size == 1:
            return tensor
        options = distributed.AllreduceOptions()
        options.timeout = _COLLECTIVE_TIMEOUT
        try:
            self._backend.allreduce([tensor], options).wait()  # type: ignore[attr-defined]
        except RuntimeError:
            if self.store.check([_ERROR_KEY]):
                raise AntecedeError(self.store.get(_ERROR_KEY).decode()) from None
            raise AntecedeError("a worker exited; run the same command to resume") from None
        return tensor

    def synchronize(self) -> None:
        """Wait until every rank has reached this call."""
        self._all_reduce(torch.zeros(1))

    def broadcast_integer(self, value: int) -> int:
        """Return the `value` of rank 0."""
        return int(self._all_reduce(torch.tensor([0 if self.rank else value])))

    def get_shard(self, examples: list[Example]) -> list[Example]:
        """Return this rank's examples, balanced by word count."""
        if self.size == 1:
            return examples
        shards: list[list[Example]] = [[] for _ in range(self.size)]
        for example in sorted(examples, key=lambda e: -len(e.words)):
            min(shards, key=lambda shard: sum(len(e.words) for e in shard)).append(example)
        return shards[self.rank]

    def sum_gradients(self, parameters: Sequence[nn.Parameter]) -> None:
        """Replace each gradient by its sum over all ranks.

        `DistributedDataParallel` is unsuitable: a rank's shard may be empty or omit any head.
        """
        if self.size == 1:
            return
        gradients = [torch.zeros_like(p) if p.grad is None else p.grad for p in parameters]
        total = self._all_reduce(torch.cat([gradient.flatten() for gradient in gradients]))
        sums = torch.split(total, [parameter.numel() for parameter in parameters])
        for parameter, gradient in zip(parameters, sums, strict=True):
            parameter.grad = gradient.view_as(parameter)


@contextmanager
def spawn_workers(
    size: int, target: Callable[[DistributedGroup], object]
) -> Iterator[DistributedGroup]:
    """Run `target` in ranks 1 and above, and yield the handle of rank 0."""
    with tempfile.TemporaryDirectory(prefix="antecede-") as directory:
        store_path = os.path.join(directory, "store")
        processes = [
            get_context("spawn").Process(target=_run_worker, args=(size, rank, store_path, target))
            for rank in range(1, size)
        ]
        for process in processes:
            process.start()
        try:
            yield DistributedGroup(size, 0, store_path)
        finally:
            for process in processes:
                process.kill()
                process.join()


def _run_worker(
    size: int, rank: int, store_path: str, target: Callable[[DistributedGroup], object]
) -> None:
    parent = parent_process()
    assert parent
    watchdog = Thread(target=lambda: (parent.join(), os._exit(1)), daemon=True)  # type: ignore[func-returns-value]
    watchdog.start()
    with suppress(KeyboardInterrupt):
        group = DistributedGroup(size, rank, store_path)
        try:
            target(group)
        except AntecedeError as error:  # rank 0 reports it
            group.store.compare_set(_ERROR_KEY, "", str(error))
            return
        watchdog.join()  # keep the sockets open until rank 0 has read the last result
