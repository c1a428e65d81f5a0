"""The folders of a collection, at any depth, and the outfits in each."""

from collections.abc import Sequence

import numpy as np

from stylekit.core.ranking import Rows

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
