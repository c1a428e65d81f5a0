"""The callback through which a long job reports its progress."""

from collections.abc import Callable

# Called with (what is being done, how much is done, of how much). It may raise to stop the job;
# what has been stored by then is kept.
Progress = Callable[[str, float, float], None]


def quiet(stage: str, done: float, total: float) -> None:
    """Ignore a progress report."""
