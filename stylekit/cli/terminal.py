"""Progress bars and messages, which go to standard error."""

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


def as_text(text: str) -> str:
    """On one line, with whatever a terminal would act on spelled out, as in `\\n`."""
    return _ACTED_ON.sub(lambda found: ascii(found[0])[1:-1], text)


def say(message: str) -> None:
    print(as_text(message), file=sys.stderr)


def show(*columns: object) -> None:
    """A line of results."""
    print(*(as_text(str(column)) for column in columns), sep="\t")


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
