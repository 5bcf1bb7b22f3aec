"""A progress bar that appears only after a delay."""

import sys
import time
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    import rich.progress

_BAR_DELAY_SECONDS = 1.5
_LOG_INTERVAL_SECONDS = 30


class Progress:
    """Where standard error is not a terminal, it logs a line at intervals instead."""

    def __init__(self) -> None:
        self._is_terminal = sys.stderr.isatty()
        self._next_display_time = time.monotonic() + (
            _BAR_DELAY_SECONDS if self._is_terminal else _LOG_INTERVAL_SECONDS
        )
        self._bar: rich.progress.Progress | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.hide()

    def hide(self) -> None:
        """Clear the bar for other output; it comes back if the work goes on."""
        if self._bar:
            self._bar.stop()
            self._bar = None
        if self._is_terminal:
            self._next_display_time = time.monotonic() + _BAR_DELAY_SECONDS

    def update(self, fraction: float | None, description: str) -> None:
        if time.monotonic() < self._next_display_time:
            return
        if not self._is_terminal:
            print(
                description if fraction is None else f"{fraction:4.0%} {description}",
                file=sys.stderr,
                flush=True,
            )
            self._next_display_time = time.monotonic() + _LOG_INTERVAL_SECONDS
            return
        bar = self._bar = self._bar or _start_bar(fraction)
        bar.update(bar.task_ids[0], completed=fraction, description=description)


def _start_bar(fraction: float | None) -> rich.progress.Progress:
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.BarColumn(20),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        progress.TextColumn("{task.description}", markup=False),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    )
    bar.add_task("", total=None if fraction is None else 1)
    bar.start()
    return bar
