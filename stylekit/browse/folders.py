"""The folders of a collection, at any depth, and the outfits in each."""

from collections.abc import Callable, Sequence

import numpy as np

from stylekit.browse.ranking import Rows
from stylekit.browse.trends import when

EVERYTHING = ""


class Folders:
    """`files` holds (path, row, day taken) for each file that shows an outfit."""

    def __init__(
        self, files: Sequence[tuple[str, int, str | None]], distinct: Callable[[Rows], Rows]
    ) -> None:
        self._files, self._distinct = files, distinct
        folders = set()
        for folder in {path.rpartition("/")[0] for path, _, _ in files}:
            while folder:
                folders.add(folder)
                folder = folder.rpartition("/")[0]
        self.names = sorted(folders, key=lambda folder: folder.casefold().split("/"))

    def rows(self, folder: str = EVERYTHING) -> Rows:
        """The outfits in a folder and below it. Of near copies, one that is really there."""
        return self._distinct(np.array([row for _, row, _ in self._inside(folder)], np.int64))

    def dates(self, rows: Rows, folder: str = EVERYTHING) -> list[str | None]:
        """ "YYYY-MM", "YYYY" or None for each row."""
        known = {row: date for path, row, day in self._inside(folder) if (date := when(path, day))}
        return [known.get(row) for row in rows.tolist()]

    def sources_for(self, folder: str) -> list[str]:
        """The folders that may give suggestions to this one.

        One that contains it is not among them: it also holds its siblings, the other clients.
        """
        return [
            other
            for other in self.names
            if not (_within(folder + "/", other) or _within(other + "/", folder))
        ]

    def _inside(self, folder: str) -> list[tuple[str, int, str | None]]:
        return [file for file in self._files if _within(file[0], folder)]


def _within(path: str, folder: str) -> bool:
    return folder == EVERYTHING or path.startswith(folder + "/")
