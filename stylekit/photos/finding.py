"""Walking a folder for the files that may be photos."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from stylekit.errors import StylekitError
from stylekit.photos.dates import takeout_sidecars
from stylekit.photos.formats import format_of, is_photo_type

_IGNORED_FOLDERS = {"@eadir", "#recycle", "#snapshot", "@recycle", "@__thumb", "__macosx",
                    "$recycle.bin", "system volume information", "lost+found"}  # fmt: skip


class Found(NamedTuple):
    """`path` is relative to the folder, with forward slashes. A folder's ends in one."""

    path: str
    size: int = 0
    modified: int = 0
    problem: str | None = None


def typed_folder(typed: str | os.PathLike[str]) -> Path:
    """The folder that a user typed or pasted, perhaps in quotes, with escaped spaces or `~`."""
    text = os.fspath(typed)
    bare = text.strip().strip("\"'\u201c\u201d\u2018\u2019")
    if not bare:
        raise StylekitError("Give the path of a folder.")
    for reading in (text, bare, bare.replace("\\ ", " ")):
        path = os.path.expanduser(reading)  # noqa: PTH111 (Path's own raises on an unknown user)
        if os.path.isdir(path):  # noqa: PTH112 (and this one on a name that is too long)
            return Path(path).resolve()
    raise StylekitError(f"There is no folder at {bare}. If it is on a drive, plug the drive in.")


class Listing(NamedTuple):
    """One folder, without the folders below it. `path` is "" for the top, or ends in a slash."""

    path: str
    files: list[tuple[str, int, int]]  # name, size and modification time, 0 if they are unknown
    problem: str | None = None
    is_empty: bool = False  # of anything at all, as the mount point of an absent drive is


def find_photos(folder: Path, skip: Path | None = None) -> Iterator[Found]:
    """Every candidate under `folder`, and each subfolder that cannot be read."""
    for listing in list_folders(folder, skip):
        if listing.problem:
            yield Found(listing.path, problem=listing.problem)
        yield from (Found(listing.path + name, size, at) for name, size, at in listing.files)


def list_folders(folder: Path, skip: Path | None = None) -> Iterator[Listing]:
    """`folder` and every folder below it, but for `skip`."""
    top = folder.resolve()
    # With each goes the set of folders that it is inside, so that looping links end.
    waiting = [(top, "", frozenset([*top.parents, *([skip] if skip else [])]))]
    while waiting:
        real, path, closed = waiting.pop()
        try:
            listing, below = _list(real, path)
        except OSError as error:
            if not path:
                raise StylekitError(f"Cannot read the folder {real}: {error.strerror}.") from error
            gone = isinstance(error, FileNotFoundError)  # a link to a drive that is absent
            why = None if gone else f"cannot read this folder: {error.strerror}"
            listing, below = Listing(path, [], why, is_empty=gone), []
        yield listing
        closed |= {real}
        waiting += [(at, f"{path}{name}/", closed) for name, at in below if at not in closed]


def _list(folder: Path, path: str) -> tuple[Listing, list[tuple[str, Path]]]:
    """Also the name and real path of each subfolder. A rescan spends most of its time here."""
    files, below, sidecars, is_empty = [], [], set(), True
    with os.scandir(folder) as entries:
        for entry in entries:
            if (name := entry.name)[0] == ".":
                continue
            is_empty = False
            try:
                if entry.is_file():
                    known = is_photo_type(name.rpartition(".")[2]) if "." in name else None
                    if known or (known is None and _starts_like_a_photo(entry.path)):
                        status = entry.stat()
                        files.append((name, status.st_size, status.st_mtime_ns))
                    elif name.endswith(".json"):
                        sidecars.add(name)
                elif name.lower() not in _IGNORED_FOLDERS and _may_be_folder(entry):
                    below.append((name, Path(entry.path).resolve()))
            except OSError:
                if entry.is_symlink():
                    continue
                if not os.access(folder, os.X_OK):  # it lists its names, and lets nobody in
                    raise
                files.append((name, 0, 0))  # reading it will name the problem
    if sidecars:  # Takeout's archives are unpacked in turn, so one that comes later is a change
        files = [
            (n, size, at + (not sidecars.isdisjoint(takeout_sidecars(n)))) for n, size, at in files
        ]
    return Listing(path, files, is_empty=is_empty), below


def _may_be_folder(entry: os.DirEntry[str]) -> bool:
    return entry.is_dir() or (entry.is_symlink() and not Path(entry.path).exists())


def _starts_like_a_photo(path: str) -> bool:
    with Path(path).open("rb", buffering=0) as file:
        return format_of(file.read(16)) is not None
