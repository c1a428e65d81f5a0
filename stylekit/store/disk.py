"""Writing files so that a kill leaves them whole, and saying why a write failed."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stylekit.errors import UnwritableError

_IN_USE = (5, 32, 1224)  # Windows: access denied, a sharing violation, and a mapped file


def read_only(path: Path) -> UnwritableError:
    """Return the error for a path that cannot be changed."""
    return UnwritableError(f"{path} is read-only. It can be browsed, but not changed.")


def not_saved(path: Path, cause: object) -> UnwritableError:
    """Return the error for a write that failed, as on a full disk."""
    return UnwritableError(
        f"Could not write to {path}: {cause}. If the disk is full, free some space and try "
        "again; what was saved before is kept."
    )


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    """Turn the system's errors in writing to a folder into messages."""
    try:
        yield
    except OSError as error:
        if getattr(error, "winerror", None) in _IN_USE:
            raise UnwritableError(
                f"Another program has a file open in {folder}, or it is read-only. Close any other "
                "Latent Look and try again."
            ) from error
        if error.errno in (errno.EROFS, errno.EACCES, errno.EPERM):
            raise read_only(folder) from error
        raise not_saved(folder, error.strerror) from error


def write_atomic(path: Path, data: bytes) -> None:
    """Write a file atomically: it is as it was, or holds all of `data`.

    The unfinished file is hidden, so a scan passes over it.
    """
    unfinished = path.with_name(f".{path.name}.part")
    with writing_to(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            write_at(unfinished, 0, data)
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)


def write_at(path: Path, offset: int, data: bytes | NDArray[Any]) -> None:
    """Replace all that a file holds from `offset` on, and wait until it is on the disk."""
    with path.open("r+b" if offset else "wb") as file:
        file.seek(offset)
        file.write(data if isinstance(data, bytes) else np.ascontiguousarray(data).data)
        file.truncate()
        file.flush()
        os.fsync(file.fileno())
