"""Where each collection's folder is, and who may write to it or see it."""

import hashlib
import os
import re
import secrets
import shlex
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout

from stylekit.core.text import clean_name
from stylekit.errors import DamagedError, StylekitError
from stylekit.locations import collections_folder
from stylekit.store.disk import write_atomic, writing_to

DATABASE, BACKUP = "collection.sqlite", "backup"
_SHARED = "shared"
DROPPED = "photos"  # the folder, inside a collection, of the photos that were dropped in


def folder_of(name: str) -> Path:
    """Return a collection's folder. Only letters and digits reach it, so no name leads out."""
    key = clean_name(name).casefold()
    hint = re.sub("[^a-z0-9]+", "-", key).strip("-")[:30] or "collection"
    return collections_folder() / f"{hint}-{hashlib.sha256(key.encode()).hexdigest()[:10]}"


@contextmanager
def writer_lock(folder: Path, wait: float = 0) -> Iterator[None]:
    """Hold the lock for indexing, fitting or removing, waiting up to `wait` seconds for it.

    The system frees it if the process dies.
    """
    with writing_to(folder.parent):
        try:
            held = FileLock(folder.with_suffix(".lock")).acquire(timeout=wait)
        except Timeout:
            raise StylekitError(
                "This collection is being updated by another run. Try again when that has finished."
            ) from None
    with held:
        yield


def saved_name(folder: Path) -> str:
    """Return the name as it was first typed, or "". It is kept twice, outside the database."""
    names = []
    for path in _name_files(folder):
        with suppress(OSError):
            names.append(path.read_text(encoding="utf-8", errors="replace"))
    return max(names, key=lambda name: (leads_to(name, folder), len(name)), default="")


def save_name(folder: Path, name: str) -> None:
    """Write a collection's name to each of its two files that does not hold it yet."""
    data = clean_name(name).encode()
    for path in _name_files(folder):
        if not path.exists() or path.read_bytes() != data:
            write_atomic(path, data)


def is_collection(folder: Path) -> bool:
    """Return whether a folder holds a collection, even one that has lost its database."""
    return any((folder / part).exists() for part in (DATABASE, f"{BACKUP}/edits.json", "fits"))


def collection_names() -> list[str]:
    """Return the name of every collection in the store."""
    folders = (folder for folder in collections_folder().glob("*-*/") if is_collection(folder))
    names = {folder: saved_name(folder) for folder in folders}
    return [name for folder, name in names.items() if leads_to(name, folder)]


def is_shared(name: str) -> bool:
    """Return whether visitors to the app may see a collection."""
    return (folder_of(name) / _SHARED).exists()


def set_shared(name: str, on: bool) -> None:
    """Let visitors to the app see a collection, or stop them.

    The mark is a file, so that no database has to be opened for a visitor who may not see it.
    """
    folder = folder_of(name)
    with writing_to(folder):
        if on:
            (folder / _SHARED).touch()
        else:
            (folder / _SHARED).unlink(missing_ok=True)


def _name_files(folder: Path) -> tuple[Path, Path]:
    return folder / "name.txt", folder / BACKUP / "name.txt"


def leads_to(name: str, folder: Path) -> bool:
    """Return whether `folder` is the one that a collection of this name would have."""
    with suppress(StylekitError):
        return folder_of(name).name == folder.name
    return False


def name_in_use(folder: Path, photos: str | Path) -> str:
    """Return the message for photos offered to a collection that holds other `photos`."""
    held = "photos that were dropped in" if photos == DROPPED else f"the photos in {photos}"
    return f"The name {saved_name(folder)!r} is in use, for {held}. Choose another name."


def save_upload(folder: Path, name: str, data: bytes) -> None:
    """Save a dropped-in file under a safe form of its name, never over a different file."""
    safe = Path(re.sub(r"[^\w .()-]+", "_", name)[-60:].strip(" .") or "photo")
    write_atomic(folder / f"{safe.stem}-{hashlib.sha256(data).hexdigest()[:8]}{safe.suffix}", data)


def damaged_error(folder: Path, what: str = "Its database is damaged") -> DamagedError:
    """Return the error that says what is damaged in a collection, and how to repair it."""
    name = saved_name(folder) or folder.name
    return DamagedError(
        f"{name!r} needs repair. {what}. Press Repair on Collections, or run: stylekit repair "
        f"{shlex.quote(name)}"
    )


@cache
def owner_key() -> str:
    """Return the secret by which the app knows its owner, making it the first time.

    It is kept, so that an open tab outlasts a restart. A read-only store gets one for a run.
    """
    path, key = collections_folder().parent / "owner.key", secrets.token_hex(16)
    with suppress(OSError, ValueError):
        saved = path.read_text(encoding="ascii")
        if len(saved) == len(key):
            return saved
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(key)
    return key
