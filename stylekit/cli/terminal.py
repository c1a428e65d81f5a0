"""Progress bars and messages, which go to standard error."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import rich.progress as bars
from rich.console import Console

from stylekit.core.text import printable
from stylekit.progress import Progress

_SECONDS_PER_LOG_LINE = 15


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A live bar in a terminal; in a log, a line now and then."""
    console = Console(stderr=True)
    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeRemainingColumn(),
    )
    display = bars.Progress(
        *columns,
        console=console,
        transient=True,
        disable=not console.is_terminal,
        redirect_stdout=sys.stdout.isatty(),
    )
    task, current, logged = display.add_task("Starting"), "", 0.0

    def report(stage: str, done: float, total: float) -> None:
        nonlocal current, logged
        if stage != current:
            display.reset(task)
        display.update(task, description=stage, completed=done, total=total)
        due = stage != current or time.monotonic() > logged + _SECONDS_PER_LOG_LINE
        if due and not console.is_terminal:
            say(f"{stage}: {done / max(total, 1):.0%}")
            logged = time.monotonic()
        current = stage

    with display:
        yield report
