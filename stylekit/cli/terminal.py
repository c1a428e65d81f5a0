"""Printing to a terminal: results, messages and progress bars."""

import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import rich.progress as bars
from rich.console import Console

from stylekit.progress import Progress

_SECONDS_PER_LOG_LINE = 15
# Control codes, line breaks, changes of direction, and a file name's bytes that are not UTF-8.
_ACTED_ON = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def _escaped(text: str) -> str:
    """Return text on one line, with each code that a terminal would act on spelled out."""
    return _ACTED_ON.sub(lambda match: ascii(match[0])[1:-1], text)


def say(message: str) -> None:
    """Print a message to standard error."""
    print(_escaped(message), file=sys.stderr)


def show(*columns: object) -> None:
    """Print a line of results to standard output, with tabs between the columns."""
    print(*(_escaped(str(column)) for column in columns), sep="\t")


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Yield a callback that draws a live bar in a terminal, or logs a line now and then."""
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
