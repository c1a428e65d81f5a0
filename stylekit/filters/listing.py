"""A collection's files, each with its outfit, its date and its rows in the user's table."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stylekit.core.dates import SOURCES, PhotoDate
from stylekit.core.fit import Fit
from stylekit.core.ranking import Flags, Rows
from stylekit.store.files import Files
from stylekit.tables.pairing import PhotoNames
from stylekit.tables.table import EMPTY, Table

EVERYTHING = ""


class Folders:
    """`files` holds (path, row) for each file that shows an outfit."""

    def __init__(self, files: Sequence[tuple[str, int]]) -> None:
        self._files = files
        folders = set()
        for folder in {path.rpartition("/")[0] for path, _ in files}:
            while folder:
                folders.add(folder)
                folder = folder.rpartition("/")[0]
        self.names = sorted(folders, key=lambda folder: folder.casefold().split("/"))

    def rows(self, folder: str = EVERYTHING) -> Rows:
        """The outfit of each file in a folder and below it."""
        return np.array([row for _, row in self._inside(folder)], np.int64)

    def title(self, folder: str) -> str:
        """As little of its path as names it: "clients/Ben" is "Ben", but "Ben/2024" needs both."""
        parts = folder.split("/")
        for start in reversed(range(len(parts))):
            end = "/" + "/".join(parts[start:])
            alone = sum(f"/{name}".endswith(end) for name in self.names) <= 1
            if alone and any(map(str.isalpha, parts[start])):
                return " / ".join(parts[start:])
        return " / ".join(parts)

    def _inside(self, folder: str) -> list[tuple[str, int]]:
        return [file for file in self._files if is_within(file[0], folder)]


def is_within(path: str, folder: str) -> bool:
    return folder == EVERYTHING or path.startswith(folder + "/")


class Entries(NamedTuple):
    """One for each pair of a file and a row of the table, or for a file alone. In file order."""

    files: Rows
    rows: Rows  # of the fit
    records: Rows  # of the table, or EMPTY


class FileIndex:
    """Each part is read when it is first needed, which for a large collection takes seconds."""

    def __init__(self, files: Files, fit: Fit, read_table: Callable[[], Table | None]) -> None:
        self._store, self._fit, self._read_table = files, fit, read_table

    @cached_property
    def table(self) -> Table | None:
        return self._read_table()

    @cached_property
    def folders(self) -> Folders:
        found = zip(self._files, self._rows.tolist(), strict=True)
        return Folders([(path, row) for (path, _), row in found if row >= 0])

    @cached_property
    def entries(self) -> Entries:
        pairs = np.array(
            [(file, record) for file, own in enumerate(self._records) for record in own or [EMPTY]],
            np.int64,
        ).reshape(-1, 2)
        files, records = pairs[self._rows[pairs[:, 0]] >= 0].T
        return Entries(files, self._rows[files], records)

    def path(self, entry: int) -> str:
        return self._files[self.entries.files[entry]][0]

    def entries_at(self, path: str) -> range:
        file = self._file_at.get(path, -1)
        return range(*np.searchsorted(self.entries.files, [file, file + 1]))

    def record_at(self, path: str) -> int:
        """The first of any file's rows in the table, even if it shows no outfit."""
        records = self._records[self._file_at[path]] if path in self._file_at else []
        return records[0] if records else EMPTY

    def in_folder(self, folder: str) -> Flags:
        """For each entry."""
        folders, folder_of = self.parents
        return np.array([is_within(own, folder) for own in folders], bool)[folder_of]

    def dates(self, picture_of: NDArray[np.int32], folder: str) -> list[PhotoDate | None]:
        """Of each picture: the surest that its files in a folder have. `picture_of` is by row."""
        taken, doubt = self._taken
        dated = np.flatnonzero(self.in_folder(folder) & (doubt < len(SOURCES)))
        dated = dated[np.argsort(doubt[dated], kind="stable")]
        pictures, firsts = np.unique(picture_of[self.entries.rows[dated]], return_index=True)
        found: list[PhotoDate | None] = [None] * len(picture_of)
        for picture, entry in zip(pictures.tolist(), dated[firsts].tolist(), strict=True):
            found[picture] = taken[entry]
        return found

    @cached_property
    def _files(self) -> list[tuple[str, str]]:
        return self._store.named()

    @cached_property
    def _file_at(self) -> dict[str, int]:
        return {path: file for file, (path, _) in enumerate(self._files)}

    @cached_property
    def _rows(self) -> Rows:
        return self._fit.index.find([digest for _, digest in self._files])

    @cached_property
    def _records(self) -> list[list[int]]:
        """By file."""
        records: list[list[int]] = [[] for _ in self._files]
        if self.table and (key := self.table.column(self.table.key)):
            partners = [*PhotoNames(self._files).partners(map(str, key.values)), []]
            for record, code in enumerate(key.codes.tolist()):
                for file in partners[code]:
                    records[file].append(record)
        return records

    @cached_property
    def parents(self) -> tuple[list[str], Rows]:
        """The folders that hold files, each with its slash, and every entry's among them."""
        number: dict[str, int] = {}
        parents = (path[: path.rfind("/") + 1] for path, _ in self._files)
        by_file = np.array([number.setdefault(own, len(number)) for own in parents], np.int64)
        return list(number), by_file[self.entries.files]

    @cached_property
    def _taken(self) -> tuple[list[PhotoDate | None], Rows]:
        by_path, order = {file.path: file.taken for file in self._store}, list(SOURCES)
        taken = [by_path.get(self._files[file][0]) for file in self.entries.files.tolist()]
        return taken, np.array([order.index(t.source) if t else len(order) for t in taken], int)
