"""Map a function over a stream on several threads or processes, in order and in bounded memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor


def ordered_map[In, Out](
    function: Callable[[In], Out], items: Iterable[In], threads: int
) -> Iterator[Out]:
    """If the stream raises, the results of the items before the error are yielded first."""
    if threads == 1:
        yield from map(function, items)
    else:
        yield from pooled_map(function, items, ThreadPoolExecutor(threads), 4 * threads)


def pooled_map[In, Out](
    function: Callable[[In], Out], items: Iterable[In], pool: Executor, max_pending: int
) -> Iterator[Out]:
    """Keep up to `max_pending` items in the pool, and shut it down at the end."""
    pending: deque[Future[Out]] = deque()
    stream = iter(items)
    stream_error = None
    try:
        while True:
            try:
                pending.append(pool.submit(function, next(stream)))
            except StopIteration:
                break
            except Exception as error:
                stream_error = error
                break
            if len(pending) > max_pending:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
    if stream_error:
        raise stream_error
