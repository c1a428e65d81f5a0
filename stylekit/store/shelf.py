"""Where each collection's folder is, and who may write to it."""

import hashlib
import re
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from stylekit.core.text import clean_name
from stylekit.errors import DamagedError, StylekitError
from stylekit.locations import shelf
from stylekit.store.disk import write_whole, writing_to

DROPPED = "photos"  # the folder, inside a collection, of the photos that were dropped in


def folder_of(name: str) -> Path:
    """Only letters and digits of the name reach the path, so no name can lead elsewhere."""
    key = clean_name(name).casefold()
    hint = re.sub("[^a-z0-9]+", "-", key).strip("-")[:30] or "collection"
    return shelf() / f"{hint}-{hashlib.sha256(key.encode()).hexdigest()[:10]}"


@contextmanager
def sole_writer(folder: Path, wait: float = 0) -> Iterator[None]:
    """Held while indexing, fitting or removing. The system frees it if the process dies."""
    lock = FileLock(folder.with_suffix(".lock"))
    with writing_to(folder.parent):
        try:
            lock.acquire(timeout=wait)
        except Timeout:
            raise StylekitError(
                "This collection is being updated by another run. Try again when that has finished."
            ) from None
    try:
        yield
    finally:
        lock.release()


def saved_name(folder: Path, first_name: str | None = None) -> str:
    """The name as it was first typed. It has its own file, so listing opens no database."""
    path = folder / "name.txt"
    if first_name and not (path.exists() and path.stat().st_size):
        save_name(folder, first_name)
    return path.read_text(encoding="utf-8") if path.exists() else ""


def save_name(folder: Path, name: str) -> None:
    write_whole(folder / "name.txt", clean_name(name).encode())


def name_in_use(folder: Path, photos: str | Path) -> str:
    """The message for photos that were offered to a collection which holds other `photos`."""
    held = "photos that were dropped in" if photos == DROPPED else f"the photos in {photos}"
    return f"The name {saved_name(folder)!r} is in use, for {held}. Choose another name."


def keep_copy(folder: Path, name: str, data: bytes) -> None:
    """Save a dropped-in file under a safe form of its name, never over a different file."""
    safe = Path(re.sub(r"[^\w .()-]+", "_", name)[-60:].strip(" .") or "photo")
    write_whole(folder / f"{safe.stem}-{hashlib.sha256(data).hexdigest()[:8]}{safe.suffix}", data)


def damaged(folder: Path, what: str) -> DamagedError:
    name = saved_name(folder) or folder.name
    return DamagedError(
        f"{name!r} needs repair. {what}. Press Repair on Collections, or run: stylekit repair "
        f"{shlex.quote(name)}"
    )
