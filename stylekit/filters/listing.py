"""A collection's files and folders, each file with its outfit, date and rows of the table."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stylekit.core.dates import DATE_SOURCES, PhotoDate
from stylekit.core.fit import Copies, Fit
from stylekit.core.ranking import Flags, Rows
from stylekit.core.shots import Shots
from stylekit.core.text import printable
from stylekit.errors import StylekitError
from stylekit.store.files import Files
from stylekit.store.table import pairing_of
from stylekit.tables.pairing import Pairing, PhotoName, PhotoNames, plain_name
from stylekit.tables.table import EMPTY, Table, Value

EVERYTHING = ""  # the folder that is the whole collection


def is_within(path: str, folder: str) -> bool:
    """Tell whether a file's path, or a folder's with a slash at its end, is in a folder."""
    return folder == EVERYTHING or path.startswith(folder + "/")


class Folders:
    """The folders, at any depth, that hold some files. `names` are their sorted paths."""

    def __init__(self, paths: Iterable[str]) -> None:
        folders = set()
        for folder in {path.rpartition("/")[0] for path in paths}:
            while folder:
                folders.add(folder)
                folder = folder.rpartition("/")[0]
        self.names = sorted(folders, key=lambda folder: folder.casefold().split("/"))

    def called(self, typed: str) -> str:
        """Return the folder that a user typed, in any case and with either slash."""

        def loosely(name: str) -> str:
            name = unicodedata.normalize("NFC", printable(name))
            return name.casefold().replace("\\", "/").strip()

        typed = typed.removeprefix("./").strip("/")
        matches = [name for name in self.names if printable(name) == printable(typed)]
        matches = matches or [n for n in self.names if loosely(n) == loosely(typed).strip("/")]
        if len(matches) == 1:
            return matches[0]
        why = "Several differ only in case." if matches else "Give its path within the collection."
        raise StylekitError(f"Cannot find a folder {typed!r} with photos of clothes in it. {why}")

    def title(self, folder: str) -> str:
        """Return as little of a path as names it: "clients/Ben" is "Ben", but "Ben/2024" stays."""
        parts = folder.split("/")
        for start in reversed(range(len(parts))):
            ending = "/" + "/".join(parts[start:])
            is_unique = sum(f"/{name}".endswith(ending) for name in self.names) <= 1
            if is_unique and any(map(str.isalpha, parts[start])):
                return " / ".join(parts[start:])
        return " / ".join(parts)


class Entries(NamedTuple):
    """Arrays with a row per *entry*: a file with one of its table rows, or a file that has none.

    They are in the order of the files' paths, and only of files that show an outfit.
    """

    files: Rows
    rows: Rows  # of the fit
    records: Rows  # of the table, or EMPTY


class FileIndex:
    """All files of a collection. Each part is read when first needed, which can take seconds."""

    def __init__(self, store: Files, fit: Fit, table: Table | None, folder: Path) -> None:
        """`folder` is the collection's, in which the table's pairing is stored."""
        self.store, self.fit, self.table, self._folder = store, fit, table, folder

    @cached_property
    def folders(self) -> Folders:
        """The folders that have outfits."""
        return Folders(self._files[file][0] for file in np.flatnonzero(self.rows >= 0).tolist())

    @cached_property
    def rows(self) -> Rows:
        """Each file's row in the fit, or -1."""
        return self.fit.index.find([digest for _, digest in self._files])

    @cached_property
    def entries(self) -> Entries:
        """The entries of all files that show an outfit."""
        paired, records = self._pairing.files, self._pairing.rows
        unlisted = np.flatnonzero(np.bincount(paired, minlength=len(self._files)) == 0)
        places = np.searchsorted(paired, unlisted)
        files, records = np.insert(paired, places, unlisted), np.insert(records, places, EMPTY)
        has_outfit = self.rows[files] >= 0
        return Entries(files[has_outfit], self.rows[files[has_outfit]], records[has_outfit])

    @cached_property
    def parents(self) -> tuple[list[str], Rows]:
        """The folders that hold files, each with its slash, and each entry's index among them."""
        index_of: dict[str, int] = {}
        parents = (path[: path.rfind("/") + 1] for path, _ in self._files)
        by_file = np.array([index_of.setdefault(p, len(index_of)) for p in parents], np.int64)
        return list(index_of), by_file[self.entries.files]

    def path(self, entry: int) -> str:
        """Return the path of an entry's file."""
        return self._files[self.entries.files[entry]][0]

    def paths(self, files: Rows) -> list[str]:
        """Return the paths of some files."""
        return [self._files[file][0] for file in files.tolist()]

    @cached_property
    def places_in_table(self) -> Rows:
        """For each file, how early the table first names it. One that it does not name is last."""
        places = np.full(len(self._files), len(self._pairing.places))
        np.minimum.at(places, self._pairing.files, self._pairing.places)
        return places

    def entries_at(self, path: str) -> range:
        """Return the entries of a file."""
        file = self._file_at.get(path, -1)
        return range(*np.searchsorted(self.entries.files, [file, file + 1]))

    def record_at(self, path: str) -> int:
        """Return a file's first row in the table, even if it shows no outfit, or EMPTY."""
        (files, records, *_), file = self._pairing, self._file_at.get(path, -1)
        first = files.searchsorted(file)
        return int(records[first]) if first < len(files) and files[first] == file else EMPTY

    def called(self, name: str) -> Flags:
        """Return whether each entry's file has this path, file name or stem."""
        stem = PhotoName.of(name).stem
        near = [file for file, path in enumerate(self._plain_paths) if stem and stem in path]
        found = PhotoNames([self._files[file] for file in near]).typed_as(name)
        return np.isin(self.entries.files, [near[place] for place in found])

    def in_folder(self, folder: str) -> Flags:
        """Return whether each entry is in a folder or below it."""
        parents, parent_of = self.parents
        return np.array([is_within(parent, folder) for parent in parents], bool)[parent_of]

    def dates(self, picture_of: NDArray[np.int32], folder: str) -> list[PhotoDate | None]:
        """Return, for each picture, the most reliable date that its files in a folder have.

        `picture_of` gives each row of the fit the row that stands for its near copies.
        """
        dates, ranks = self._dates
        dated = np.flatnonzero(self.in_folder(folder) & (ranks < len(DATE_SOURCES)))
        dated = dated[np.argsort(ranks[dated], kind="stable")]
        pictures, firsts = np.unique(picture_of[self.entries.rows[dated]], return_index=True)
        by_picture: list[PhotoDate | None] = [None] * len(picture_of)
        for picture, entry in zip(pictures.tolist(), dated[firsts].tolist(), strict=True):
            by_picture[picture] = dates[entry]
        return by_picture

    @cached_property
    def _files(self) -> list[tuple[str, str]]:
        """The (path, digest) of every file."""
        return self.store.named()

    @cached_property
    def _file_at(self) -> dict[str, int]:
        return {path: file for file, (path, _) in enumerate(self._files)}

    @cached_property
    def _plain_paths(self) -> list[str]:
        return [plain_name(path) for path, _ in self._files]

    @cached_property
    def _pairing(self) -> Pairing:
        if self.table is None:
            return Pairing(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, np.int64), {})
        return pairing_of(self._folder, self.table, self._files)

    @cached_property
    def _dates(self) -> tuple[list[PhotoDate | None], Rows]:
        """Each entry's date, and the rank of its source, from 0 for the most reliable."""
        by_path, order = {file.path: file.taken for file in self.store}, list(DATE_SOURCES)
        dates = [by_path.get(self._files[file][0]) for file in self.entries.files.tolist()]
        return dates, np.array([order.index(d.source) if d else len(order) for d in dates], int)


@dataclass(frozen=True, eq=False)
class ShownFiles:
    """The files behind a lookbook's outfits, with their paths, dates and rows of the table."""

    index: FileIndex
    table: Table | None  # with the user's roles and captions
    copies: Copies
    shots: Shots
    folder: str  # of the album
    photos: Rows  # the wanted outfits, with near copies once
    shown: Rows  # of those, one for each group
    wanted: Flags  # for each outfit: it is selected and not left out, but may be a near copy
    selected_entries: Flags | None  # None is all, which need not then be read

    @cached_property
    def entries(self) -> Rows:
        """The entries that the shown outfits stand for."""
        wanted = self.wanted[self.index.entries.rows]
        if self.selected_entries is not None:
            wanted &= self.selected_entries
        return np.flatnonzero(wanted)

    @cached_property
    def pictures(self) -> Rows:
        """For each of `entries`, the row that stands for its near copies."""
        return self.copies.original[self.index.entries.rows[self.entries]].astype(np.int64)

    @cached_property
    def groups(self) -> Rows:
        """For each of `entries`, the row that stands for all the shots of its group."""
        return self.shots.group[self.index.entries.rows[self.entries]]

    @cached_property
    def by_path(self) -> Rows:
        """The shown outfits, in the order of their files."""
        return self.in_file_order(self.shown)

    def in_file_order(self, outfits: Rows) -> Rows:
        """Sort some wanted outfits by the paths of their files."""
        rows = self.index.entries.rows[self.entries]
        rows = rows[np.isin(rows, outfits)]
        return rows[np.sort(np.unique(rows, return_index=True)[1])]

    @cached_property
    def dates(self) -> list[PhotoDate | None]:
        """For each shown outfit, its `photo_dates`, or else that of another of its shots."""
        dated = {
            row: date
            for row, date in zip(self.photos.tolist(), self.photo_dates, strict=True)
            if date
        }
        sources = self.shots.cover_of(np.array(list(dated), np.int64))[self.shown]
        return [dated.get(row) for row in sources.tolist()]

    @cached_property
    def photo_dates(self) -> list[PhotoDate | None]:
        """For each of `photos`, the most reliable date that its files in the album have."""
        by_picture = self.index.dates(self.copies.original, self.folder)
        return [by_picture[picture] for picture in self.copies.original[self.photos].tolist()]

    @cached_property
    def records(self) -> Rows:
        """For each outfit of the fit, its row in the table, or else a near copy's, or EMPTY."""
        return self.best_records(np.zeros(len(self.index.entries.rows), np.int64))

    def best_records(self, points: Rows) -> Rows:
        """Return the table row of each of `best_entries`, or EMPTY."""
        return np.append(self.index.entries.records, EMPTY)[self.best_entries(points)]

    def best_entries(self, points: Rows) -> Rows:
        """Return, for each outfit of the fit, its selected entry with the most points, or -1.

        `points` has a number for every entry. Those of near copies count too. Among equals, one
        with a row of the table comes first, then the outfit's own, and then the earliest.
        """
        scores = np.append(2 * points + (self.index.entries.records != EMPTY), -1)
        # The best come last, since the last of several assignments stands.
        entries = self.entries[::-1]
        entries = entries[np.argsort(scores[entries].astype(np.int16), kind="stable")]
        rows = self.index.entries.rows[entries]
        of_outfit, of_picture = np.full((2, len(self.wanted)), -1)
        of_outfit[rows], of_picture[self.copies.original[rows]] = entries, entries
        of_copy = of_picture[self.copies.original]
        return np.where(scores[of_copy] > scores[of_outfit], of_copy, of_outfit)

    @cached_property
    def products(self) -> Rows:
        """For each outfit of the fit, the table's number for its product, or EMPTY."""
        return np.append(self.table.products, EMPTY)[self.records] if self.table else self.records

    def paths(self, row: int) -> list[str]:
        """Return the selected files that hold exactly this photo."""
        paths = self.index.store.paths_of(self.index.fit.digests[row].decode())
        if self.selected_entries is None:
            return paths
        return [path for path in paths if self.selected_entries[self.index.entries_at(path)].any()]

    def first_paths(self, rows: Rows) -> list[str]:
        """Return a printable path for each of many shown outfits."""
        return list(map(printable, self._first_paths(rows)))

    def shot_paths(self) -> list[list[str]]:
        """Return the paths of each group that has several shots, the most useful first."""
        rows = self.photos[self._has_other_shots[self.photos]]
        rows = rows[np.argsort(self.shots.rank[rows])]
        groups, by_group = self.shots.group[rows].tolist(), dict[int, list[str]]()
        for group, path in zip(groups, self._first_paths(rows), strict=True):
            by_group.setdefault(group, []).append(path)
        return sorted(by_group.values())

    def cover_paths(self, rows: Rows) -> list[str | None]:
        """Return the path that is shown for each outfit's group, if that has several shots."""
        covers = np.where((rows >= 0) & self._has_other_shots[rows], self._covers[rows], -1)
        paths = iter(self._first_paths(covers[covers >= 0]))
        return [next(paths) if cover >= 0 else None for cover in covers.tolist()]

    def record_of(self, path: str) -> int:
        """Return a file's row of the table, the first that meets the selection, or EMPTY."""
        if not self.table:
            return EMPTY
        if self.selected_entries is not None:
            for entry in self.index.entries_at(path):
                if self.selected_entries[entry]:
                    return self.index.entries.records[entry]
        return self.index.record_at(path)

    def cells(self, path: str) -> dict[str, Value | None]:
        """Return a file's row of the table by column, or nothing if it has no row."""
        record = self.record_of(path)
        return self.table.cells(record) if self.table and record != EMPTY else {}

    def copy_of(self, path: str, digest: str) -> str | None:
        """Return the path that is shown in place of this file, if another is."""
        rows = self._shown_for[self.copies.original[self.index.fit.index.rows_of([digest])]]
        shown = [first for row in rows[rows >= 0] for first in self.paths(row)[:1]]
        return shown[0] if shown and shown[0] != path else None

    def count_unshown(self) -> tuple[int, int]:
        """Count the files that are copies of a shown one, and those that are left out."""
        wanted = self.wanted[self.index.rows[self.index.rows >= 0]]
        return max(0, int(wanted.sum()) - len(self.photos)), int((~wanted).sum())

    def _first_paths(self, rows: Rows) -> list[str]:
        return self.index.paths(self._first_files[rows]) if len(rows) else []

    @cached_property
    def _first_files(self) -> Rows:
        """For each wanted outfit, the first of its selected files."""
        first, entries = np.zeros(len(self.wanted), np.int64), self.entries[::-1]
        first[self.index.entries.rows[entries]] = self.index.entries.files[entries]
        return first

    @cached_property
    def _covers(self) -> Rows:
        """For each outfit of the fit, the shot that is shown for its group, or -1."""
        return self.shots.cover_of(self.shown)

    @cached_property
    def _has_other_shots(self) -> Flags:
        """Whether each outfit's group has more than one of `photos`."""
        group = self.shots.group
        return np.bincount(group[self.photos], minlength=len(group))[group] > 1

    @cached_property
    def _shown_for(self) -> Rows:
        """For each row that stands for its near copies, the one that is shown, or -1."""
        rows = np.full(len(self.wanted), -1)
        rows[self.copies.original[self.photos]] = self.photos
        return rows
