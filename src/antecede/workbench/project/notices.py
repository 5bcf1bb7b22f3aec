"""Collect the library's warnings for a page, while other threads keep printing theirs."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from antecede.errors import AntecedeWarning

_LOCK = threading.Lock()
_messages_by_thread: dict[int, list[str]] = {}
_original_state: list[warnings.catch_warnings[None]] = []


@contextmanager
def capture_warnings() -> Iterator[list[str]]:
    """Yield a list that receives this thread's warnings.

    The `warnings` module has one global state, so the first capturing thread installs the hook
    and the last one removes it.
    """
    messages: list[str] = []
    with _LOCK:
        if not _messages_by_thread:
            _install_hook()
        _messages_by_thread[threading.get_ident()] = messages
    try:
        yield messages
    finally:
        with _LOCK:
            del _messages_by_thread[threading.get_ident()]
            if not _messages_by_thread:
                _original_state.pop().__exit__(None, None, None)


def _install_hook() -> None:
    def route_warning(message: Warning | str, *arguments: Any, **options: Any) -> None:
        messages = _messages_by_thread.get(threading.get_ident())
        if messages is not None and isinstance(message, AntecedeWarning):
            messages.append(str(message))
        else:
            show_warning(message, *arguments, **options)

    show_warning = warnings.showwarning
    _original_state.append(warnings.catch_warnings(action="always", category=AntecedeWarning))
    _original_state[-1].__enter__()
    warnings.showwarning = route_warning
