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
from stylekit.store.disk import write_whole, writing_to

DATABASE, BACKUP = "collection.sqlite", "backup"
_SHARED = "shared"
DROPPED = "photos"  # the folder, inside a collection, of the photos that were dropped in


def folder_of(name: str) -> Path:
    """Only letters and digits of the name reach the path, so no name can lead elsewhere."""
    key = clean_name(name).casefold()
    hint = re.sub("[^a-z0-9]+", "-", key).strip("-")[:30] or "collection"
    return collections_folder() / f"{hint}-{hashlib.sha256(key.encode()).hexdigest()[:10]}"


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


def saved_name(folder: Path) -> str:
    """The name as it was first typed, or "". It is kept twice, outside the database."""
    names = []
    for path in _name_files(folder):
        with suppress(OSError):
            names.append(path.read_text(encoding="utf-8", errors="replace"))
    return max(names, key=lambda name: (leads_to(name, folder), len(name)), default="")


def save_name(folder: Path, name: str) -> None:
    """Each file that does not hold it yet."""
    data = clean_name(name).encode()
    for path in _name_files(folder):
        if not path.exists() or path.read_bytes() != data:
            write_whole(path, data)


def is_collection(folder: Path) -> bool:
    """Also one that has lost its database."""
    return any((folder / part).exists() for part in (DATABASE, f"{BACKUP}/edits.json", "fits"))


def collection_names() -> list[str]:
    folders = (folder for folder in collections_folder().glob("*-*/") if is_collection(folder))
    return [name for folder in folders if leads_to(name := saved_name(folder), folder)]


def is_shared(name: str) -> bool:
    return (folder_of(name) / _SHARED).exists()


def set_shared(name: str, on: bool) -> None:
    """A file of its own, so that no database has to be opened for a visitor who may not see it."""
    with writing_to(folder := folder_of(name)):
        if on:
            (folder / _SHARED).touch()
        else:
            (folder / _SHARED).unlink(missing_ok=True)


def _name_files(folder: Path) -> tuple[Path, Path]:
    return folder / "name.txt", folder / BACKUP / "name.txt"


def leads_to(name: str, folder: Path) -> bool:
    with suppress(StylekitError):
        return folder_of(name).name == folder.name
    return False


def name_in_use(folder: Path, photos: str | Path) -> str:
    """The message for photos that were offered to a collection which holds other `photos`."""
    held = "photos that were dropped in" if photos == DROPPED else f"the photos in {photos}"
    return f"The name {saved_name(folder)!r} is in use, for {held}. Choose another name."


def keep_copy(folder: Path, name: str, data: bytes) -> None:
    """Save a dropped-in file under a safe form of its name, never over a different file."""
    safe = Path(re.sub(r"[^\w .()-]+", "_", name)[-60:].strip(" .") or "photo")
    write_whole(folder / f"{safe.stem}-{hashlib.sha256(data).hexdigest()[:8]}{safe.suffix}", data)


def damaged(folder: Path, what: str = "Its database is damaged") -> DamagedError:
    name = saved_name(folder) or folder.name
    return DamagedError(
        f"{name!r} needs repair. {what}. Press Repair on Collections, or run: stylekit repair "
        f"{shlex.quote(name)}"
    )


@cache
def owner_key() -> str:
    """It is kept, so that an open tab outlasts a restart. A read-only store gets one for a run."""
    path, key = collections_folder().parent / "owner.key", secrets.token_hex(16)
    with suppress(OSError, ValueError):
        if len(saved := path.read_text(encoding="ascii")) == len(key):
            return saved
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(key)
    return key
