"""Record that a scan has work left, and tell one that is running from one that has stopped."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from stylekit.store.database import Database
from stylekit.store.disk import writing_to

_SETTING = "unfinished"
# Not the writer's lock: looking at a lock takes it for a moment, which would turn a writer away.
_LOCK = ".scan.lock"


def is_unfinished(database: Database) -> bool:
    """Return whether a scan has found changes that the styles do not show yet."""
    return bool(database.setting(_SETTING))


def set_unfinished(database: Database, unfinished: bool) -> None:
    if is_unfinished(database) != unfinished:
        database.set_setting(_SETTING, unfinished)


@contextmanager
def scanning(folder: Path) -> Iterator[None]:
    """Show other threads and processes that a scan is running. A kill frees the lock too."""
    lock = FileLock(folder.with_suffix(_LOCK))
    with writing_to(folder.parent):
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def is_scanning(folder: Path) -> bool:
    """Return whether any process is scanning the collection that is stored in `folder`."""
    if not folder.with_suffix(_LOCK).exists():
        return False
    try:
        with FileLock(folder.with_suffix(_LOCK), timeout=0.1):  # outlasts another reader's look
            return False
    except Timeout:
        return True
    except OSError:  # a read-only store
        return False
