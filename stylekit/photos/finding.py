"""Walking a folder for the files that may be photos."""

import mimetypes
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from stylekit.errors import StylekitError

_IGNORED_FOLDERS = {"@eadir", "#recycle", "#snapshot", "@recycle", "@__thumb", "__macosx",
                    "$recycle.bin", "system volume information", "lost+found"}  # fmt: skip
# Sidecars, system files and videos that Python's table of types does not know.
_IGNORED_SUFFIXES = {".aae", ".xmp", ".thm", ".lrv", ".pp3", ".dop", ".db", ".ini", ".lnk", ".md",
                     ".mkv", ".m4v", ".mts", ".m2ts", ".wmv", ".mp", ".flv"}  # fmt: skip
_TYPES = mimetypes.MimeTypes()  # Python's own table, the same on every machine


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


def find_photos(folder: Path, skip: Path | None = None) -> Iterator[Found]:
    """Every candidate under `folder`, and each subfolder that cannot be read. Leaves out `skip`."""
    real = folder.resolve()
    yield from _walk(real, "", frozenset([*real.parents, *([skip] if skip else [])]))


def _walk(folder: Path, prefix: str, closed: frozenset[Path]) -> Iterator[Found]:
    """`closed` holds the folders that we are inside already, so that looping links end."""
    closed |= {folder}
    try:
        with os.scandir(folder) as entries:
            for entry in entries:
                if not entry.name.startswith("."):
                    yield from _visit(entry, prefix + entry.name, closed)
    except OSError as error:
        if not prefix:
            raise StylekitError(f"Cannot read the folder {folder}: {error.strerror}.") from error
        yield Found(prefix, problem=f"cannot read this folder: {error.strerror}")


def _visit(entry: os.DirEntry[str], path: str, closed: frozenset[Path]) -> Iterator[Found]:
    try:
        if entry.is_dir():
            real = Path(entry.path).resolve()
            if entry.name.lower() not in _IGNORED_FOLDERS and real not in closed:
                yield from _walk(real, path + "/", closed)
        elif entry.is_file() and may_be_photo(entry.name):
            status = entry.stat()
            yield Found(path, status.st_size, status.st_mtime_ns)
    except OSError as error:
        if not entry.is_symlink():
            yield Found(path, problem=f"cannot read the file: {error.strerror}")


def may_be_photo(name: str) -> bool:
    """Files of an unknown type are tried too, since photos lose their extensions."""
    suffix = Path(name).suffix.lower()
    kind = _TYPES.types_map[True].get(suffix, "image/")
    return kind.startswith("image/") and suffix not in _IGNORED_SUFFIXES
