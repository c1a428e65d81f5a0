"""Finds the photo that a cell names, by its path, its file name or its stem."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from stylekit.core.text import printable
from stylekit.tables.table import WEB_ADDRESS

_ENDING = re.compile(r"\.(?:jpe?g|jfif|png|webp|hei[cf]|avif|tiff?|gif|bmp|jxl)$")


class PhotoName(NamedTuple):
    """The parts of a photo's path or web address, in lower case."""

    folders: tuple[str, ...]  # the nearest first
    stem: str
    ending: str

    @classmethod
    def of(cls, text: str) -> "PhotoName":
        """Split a path, a file name or a web address into its parts."""
        if WEB_ADDRESS.match(text):
            text = unquote(re.split("[?#]", text)[0])
        if not text.isascii():
            text = unicodedata.normalize("NFC", printable(text))
        *folders, name = " ".join(text.casefold().split()).replace("\\", "/").split("/")
        stem = _ENDING.sub("", name)
        return cls(tuple(f for f in folders[::-1] if f not in ("", ".")), stem, name[len(stem) :])


class PhotoNames:
    """An index of a collection's files by name. A file is its place in `files`: (path, digest)."""

    def __init__(self, files: Sequence[tuple[str, str]]) -> None:
        self._files, self._names = files, [PhotoName.of(path) for path, _ in files]
        self._folders = {folder for name in self._names for folder in name.folders}
        self._by_stem: dict[str, list[int]] = defaultdict(list)
        for number, name in enumerate(self._names):
            self._by_stem[name.stem.lstrip("0")].append(number)  # spreadsheets drop such zeros

    def named_by(self, cell: str) -> list[int]:
        """Return the files that fit a cell best. They may hold different pictures."""
        wanted = PhotoName.of(cell)
        files = self._by_stem.get(wanted.stem.lstrip("0"), []) if wanted.stem else []
        fits = {file: fit for file in files if (fit := self._fit(wanted, cell, file))}
        return [file for file, fit in fits.items() if fit == max(fits.values())]

    def partners(self, cells: Iterable[str]) -> list[list[int]]:
        """Return each cell's files. A name that different pictures share pairs with none."""
        return [files if self.are_one(files) else [] for files in map(self.named_by, cells)]

    def are_one(self, files: Sequence[int]) -> bool:
        """Tell whether these files all hold one picture."""
        return len({self._files[file][1] for file in files}) == 1

    def _fit(self, wanted: PhotoName, cell: str, file: int) -> tuple[int, ...] | None:
        """Return a sort key for how well a file fits a cell, or None if the cell means another."""
        name, shared = self._names[file], 0
        for in_cell, in_path in zip(wanted.folders, name.folders, strict=False):
            if in_cell != in_path:
                if in_cell in self._folders:  # it means another folder's photo of this name
                    return None
                break
            shared += 1
        is_whole = bool(wanted.ending or wanted.folders) and shared == len(name.folders)
        same = name.stem == wanted.stem, name.ending == wanted.ending
        return shared, *same, is_whole, self._files[file][0] == cell
