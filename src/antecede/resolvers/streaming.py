"""Resolve a stream in which some items may fail."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Literal

from antecede.document import Document
from antecede.errors import AntecedeError, warn
from antecede.resolvers.inputs import Input

OnError = Literal["raise", "skip", "yield"]


def resolve_stream(
    resolve: Callable[[Iterable[Input]], Iterator[Document]],
    items: Iterable[Input],
    on_error: OnError,
) -> Iterator[Document | Exception]:
    """Apply `resolve`, which may read ahead but must yield and raise in the order of its input.

    An item's exception gets the item's index in its message. One from `items` itself propagates.
    """
    pending: deque[Input] = deque()  # given to `resolve`, and without a result yet
    iteration_errors: list[Exception] = []

    def read_items() -> Iterator[Input]:
        try:
            for item in items:
                pending.append(item)
                yield item
        except Exception as error:
            iteration_errors.append(error)

    new_items, index = read_items(), 0
    while True:
        try:
            for document in resolve(chain(list(pending), new_items)):
                pending.popleft()
                index += 1
                yield document
            break
        except Exception as error:
            if not pending or isinstance(error, Warning):
                raise
            pending.popleft()
            _add_index(error, index)
            if on_error == "raise":
                raise
            index += 1
            if on_error == "yield":
                yield error
            else:
                warn(f"skipped {error}")
    if iteration_errors:
        raise iteration_errors[0]


def _add_index(error: Exception, index: int) -> None:
    # "text" is the id of a document that was given as a string.
    message = error.reason if isinstance(error, AntecedeError) and error.source == "text" else error
    error.args = (f"item {index}: {message}",)
