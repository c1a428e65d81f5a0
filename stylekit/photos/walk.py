"""Walking a folder for the files that may be photos."""

import heapq
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from stylekit.errors import StylekitError
from stylekit.photos.cloud import IN_CLOUD, is_dataless, is_stub, read_stub
from stylekit.photos.dates import takeout_sidecars
from stylekit.photos.formats import format_of, is_photo_type

EXPORT_THEM = (
    "this library holds no original that can be read: they may be in the cloud, or the system may "
    "keep other programs out. In its own app, export the photos to a folder, and add that"
)

# Apple Photos, iPhoto, Aperture, Lightroom and Capture One, and where each keeps its originals.
_LIBRARIES = (".photoslibrary", ".photolibrary", ".migratedphotolibrary", ".aplibrary",
              ".lrlibrary", ".cocatalog")  # fmt: skip
_ORIGINALS = ("[Oo]riginals", "Masters", "*/originals")
_CACHE_SUFFIXES = (".lrdata", ".lrcat-data", ".app", ".imovielibrary", ".fcpbundle")
_CACHES = {"@eadir", "#recycle", "#snapshot", "@recycle", "@__thumb", "__macosx", "$recycle.bin",
           "system volume information", "lost+found", "captureone", "ipod photo cache",
           "node_modules", "site-packages"}  # fmt: skip


def _is_cache(name: str) -> bool:
    """Return whether a folder's name is that of a cache, a bin or an application."""
    return name.lower() in _CACHES or name.lower().endswith(_CACHE_SUFFIXES)


def _system_folders() -> list[Path]:
    """Return the folders that macOS and Windows hide in a home folder, and fill with caches."""
    return [Path.home().resolve() / name for name in ("Library", "AppData")]


def _is_library(folder: Path) -> bool:
    """Return whether a folder is the library of a photo app, such as Apple Photos."""
    return folder.name.lower().endswith(_LIBRARIES)


class FoundFile(NamedTuple):
    """A file that may be a photo, or a folder that cannot be read.

    `path` is relative to the folder, with forward slashes. A folder's ends in one.
    """

    path: str
    size: int = 0
    modified: int = 0
    problem: str | None = None


def resolve_folder(typed: str | os.PathLike[str]) -> Path:
    """Resolve a folder that a user typed or pasted, perhaps in quotes, with escapes or `~`."""
    text = os.fspath(typed)
    bare = text.strip().strip("\"'\u201c\u201d\u2018\u2019")
    if not bare:
        raise StylekitError("Give the path of a folder.")
    for candidate in (text, bare, bare.replace("\\ ", " ")):
        path = os.path.expanduser(candidate)  # noqa: PTH111 (Path's own raises on an unknown user)
        if os.path.isdir(path):  # noqa: PTH112 (and this one on a name that is too long)
            return Path(path).resolve()
    raise StylekitError(f"There is no folder at {bare}. If it is on a drive, plug the drive in.")


ListedFile = tuple[str, int, int]  # name, size and modification time, 0 if they are unknown


class DirectoryListing(NamedTuple):
    """One folder, without the folders below it. `path` is "" for the top, or ends in a slash."""

    path: str
    files: list[ListedFile]
    problem: str | None = None
    is_empty: bool = False  # of anything at all, as the mount point of an absent drive is
    evicted: Sequence[ListedFile] = ()  # files that may be photos, and are only in the cloud


def find_photos(folder: Path, skip: Path | None = None) -> Iterator[FoundFile]:
    """Yield every candidate under `folder`, and each subfolder that cannot be read."""
    for listing in list_folders(folder, skip):
        if listing.problem:
            yield FoundFile(listing.path, problem=listing.problem)
        for name, size, modified in listing.files:
            yield FoundFile(listing.path + name, size, modified)
        for name, size, modified in listing.evicted:
            yield FoundFile(listing.path + name, size, modified, IN_CLOUD)


def list_folders(folder: Path, skip: Path | None = None) -> Iterator[DirectoryListing]:
    """List `folder` and all below it, but for `skip`. Each comes once, whatever links to it."""
    top = folder.resolve()
    seen = {*top.parents, *_system_folders(), *([skip] if skip else [])} - {top}
    # Links wait until last, so that a folder is known by its own path where it has one.
    waiting = [(False, "", top)]
    while waiting:
        _, path, real = heapq.heappop(waiting)
        if real in seen:
            continue
        seen.add(real)
        try:
            listing, below = (_list_library if _is_library(real) else _list)(real, path)
        except OSError as error:
            if not path:
                raise StylekitError(f"Cannot read the folder {real}: {error.strerror}.") from error
            gone = isinstance(error, FileNotFoundError)  # a link to a drive that is absent
            problem = None if gone else f"cannot read this folder: {error.strerror}"
            listing, below = DirectoryListing(path, [], problem, is_empty=gone), []
        yield listing
        for name, target in below:
            heapq.heappush(waiting, (target != real / name, f"{path}{name}/", target))


def _list_library(library: Path, path: str) -> tuple[DirectoryListing, list[tuple[str, Path]]]:
    """List a photo app's library as if it held only its non-empty folders of originals."""
    originals = []
    with suppress(PermissionError):
        folders = (folder for pattern in _ORIGINALS for folder in library.glob(pattern))
        originals = [folder for folder in folders if any(names for *_, names in os.walk(folder))]
    below = [(folder.relative_to(library).as_posix(), folder.resolve()) for folder in originals]
    return DirectoryListing(path, [], None if below else EXPORT_THEM), below


def _list(folder: Path, path: str) -> tuple[DirectoryListing, list[tuple[str, Path]]]:
    """Return a folder's listing, and the name and real path of each subfolder.

    A rescan spends most of its time here.
    """
    files, evicted, stubs = list[ListedFile](), list[ListedFile](), list[str]()
    below, sidecars, is_empty = [], set(), True
    with os.scandir(folder) as entries:
        for entry in entries:
            if (name := entry.name)[0] == ".":
                if is_stub(name):
                    stubs.append(name)
                continue
            is_empty = False
            try:
                if entry.is_file():
                    known = has_photo_name(name)
                    if known is False and not name.endswith(".json"):
                        continue
                    status = entry.stat()
                    if is_dataless(status):
                        evicted.append((name, status.st_size, status.st_mtime_ns))
                    elif known is False:
                        sidecars.add(name)
                    elif known or _starts_like_a_photo(entry.path):
                        files.append((name, status.st_size, status.st_mtime_ns))
                elif not _is_cache(name) and (real := _folder_at(entry)):
                    below.append((name, real))
            except OSError:
                if entry.is_symlink():
                    continue
                if not os.access(folder, os.X_OK):  # it lists its names, and lets nobody in
                    raise
                files.append((name, 0, 0))  # reading it will name the problem
    for name, size in (read_stub(folder / stub) for stub in stubs):
        if not os.path.lexists(folder / name):  # or else it has just been downloaded
            evicted.append((name, size, 0))
    evicted_sidecars = {name for name, _, _ in evicted if name.endswith(".json")}
    evicted = [file for file in evicted if has_photo_name(file[0]) is not False]
    if sidecars or evicted_sidecars:
        files = [_with_sidecar(file, sidecars, evicted_sidecars) for file in files]
        evicted = [_with_sidecar(file, sidecars, evicted_sidecars) for file in evicted]
    return DirectoryListing(path, files, is_empty=is_empty and not stubs, evicted=evicted), below


def has_photo_name(name: str) -> bool | None:
    """Return whether a file's name is a photo's, or None if only its content can tell."""
    return is_photo_type(name.rpartition(".")[2]) if "." in name else None


def _with_sidecar(file: ListedFile, sidecars: set[str], evicted_sidecars: set[str]) -> ListedFile:
    """Shift a photo's modification time by the state of its sidecar, so that a change to it shows.

    Takeout's archives are unpacked in turn, so a sidecar may come later than its photo.
    """
    name, size, modified = file
    names = takeout_sidecars(name)
    if not sidecars.isdisjoint(names):
        return name, size, modified + 1
    return file if evicted_sidecars.isdisjoint(names) else (name, size, modified + 2)


def _starts_like_a_photo(path: str) -> bool:
    with Path(path).open("rb", buffering=0) as file:
        return format_of(file.read(16)) is not None


def _folder_at(entry: os.DirEntry[str]) -> Path | None:
    """Return the real path of an entry that is a folder, or else None.

    A link that leads nowhere counts, since it may be to a folder on an absent drive.
    """
    path = Path(entry.path)
    is_junction = getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0)  # on Windows
    if entry.is_symlink() or is_junction:
        return path.resolve() if entry.is_dir() or not path.exists() else None
    return path if entry.is_dir() else None
