"""Finds the photos that a cell names, by their paths, file names or stems.

It takes time in proportion to the cells and the files, however many files share a name.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from stylekit.core.text import printable
from stylekit.tables.table import WEB_ADDRESS, Table

RULES_VERSION = 2  # raise it when the rules change, so that stored pairings are made again
NO_SUCH_PHOTO, SHARED_NAME = "no such photo", "several photos have that name; add its folder"

_ENDINGS = r"\.(?:jpe?g|jfif|png|webp|hei[cf]|avif|tiff?|gif|bmp|jxl)"
_ENDING = re.compile(f"{_ENDINGS}$")
# A name in a list ends before another web address, or after its extension and any query.
_BETWEEN_NAMES = re.compile(
    rf"[,;| ]+(?=https?://)|(?P<end>{_ENDINGS})(?: ?[,;|] ?| (?=[^,;|]{{1,255}}{_ENDINGS}))",
    re.IGNORECASE,
)
_OF_IMAGES = re.compile("image|photo|picture|img", re.IGNORECASE)
# What a server adds to a stem: Shopify's sizes, WordPress's, and the extension before a ".webp".
_SERVER_SUFFIX = re.compile(
    r"(?=[-_.@])(?:_(?:pico|icon|thumb|small|compact|medium|large|grande|original|master"
    r"|\d{2,4}x\d{0,4}|x\d{2,4})(?:_crop_[a-z]+)?|(?:-scaled)?(?:-\d{2,4}x\d{2,4})?)"
    rf"(?:@[23]x)?(?:\.progressive)?(?:{_ENDINGS})?$"
)


class PhotoName(NamedTuple):
    """The parts of a photo's path or web address, in lower case."""

    folders: tuple[str, ...]  # the nearest first
    stem: str
    ending: str

    @classmethod
    def of(cls, text: str) -> "PhotoName":
        """Split a path, a file name or a web address into its parts."""
        if WEB_ADDRESS.match(text):
            text = unquote(text.partition("?")[0].partition("#")[0])
        *folders, name = plain_name(text).split("/")
        stem = _ENDING.sub("", name)
        return cls(tuple([f for f in folders[::-1] if f not in ("", ".")]), stem, name[len(stem) :])

    def unsized(self) -> "PhotoName | None":
        """Return the name without what a shop's server added to it, or None if it added nothing."""
        match = _SERVER_SUFFIX.search(self.stem, 1)
        return PhotoName(self.folders, self.stem[: match.start()], "") if match else None


class Found(NamedTuple):
    """What some cells name."""

    files: dict[str, list[int]]  # of each cell that found any, in the cells' order
    unpaired: dict[str, dict[str, str]]  # by cell, each name in it that found none, and why


class Pairing(NamedTuple):
    """The pairs of a file and a row of the table, sorted by file and then by row."""

    files: NDArray[np.int64]
    rows: NDArray[np.int64]
    places: NDArray[np.int64]  # in the table's own order, row by row and then along each cell
    unpaired: dict[str, dict[str, str]]  # as in `Found`


class _Fit(NamedTuple):
    """The files that fit a name best."""

    files: Sequence[int] = ()
    are_one: bool = False  # they all hold one picture


def plain_name(text: str) -> str:
    """Return a path or a name in the form in which two are compared."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", printable(text))
    return " ".join(text.casefold().split()).replace("\\", "/")


def names_in(cell: str) -> list[str]:
    """Split a cell that lists several photos. Any other cell is one name."""
    return list(filter(None, _BETWEEN_NAMES.sub(_end_of_name, cell).split("\n")))


def _end_of_name(match: re.Match[str]) -> str:
    return f"{match['end'] or ''}\n"


class PhotoNames:
    """An index of a collection's files by name. A file is its place in `files`: (path, digest)."""

    def __init__(self, files: Sequence[tuple[str, str]]) -> None:
        self._files, names = files, [PhotoName.of(path) for path, _ in files]
        folders = {folder for name in names for folder in name.folders}
        unsized = {file: bare for file, name in enumerate(names) if (bare := name.unsized())}
        self._exact = _Index(dict(enumerate(names)), files, folders, are_sizes=False)
        self._sized = _Index(unsized, files, folders, are_sizes=True)

    def pair(self, table: Table) -> Pairing:
        """Pair each row of a table with the files that its key names."""
        key = table.key_column
        found = self.find(map(str, key.values), key.name)
        of_code = [*(found.files.get(str(value), []) for value in key.values), []]  # then EMPTY
        of_row = [of_code[code] for code in key.codes.tolist()]
        files = np.array([file for files in of_row for file in files], np.int64)
        rows = np.repeat(np.arange(len(of_row), dtype=np.int64), list(map(len, of_row)))
        order = np.argsort(files, kind="stable")
        return Pairing(files[order], rows[order], order, found.unpaired)

    def find(self, cells: Iterable[str], column_name: str) -> Found:
        """Find the files of a column's cells. A name that different pictures share has none."""
        lists_stems = bool(_OF_IMAGES.search(column_name))  # elsewhere, "8, 10" may be sizes
        listed = {cell: self._names_in(cell, lists_stems) for cell in dict.fromkeys(cells)}
        names = {name: PhotoName.of(name) for names in listed.values() for name in names}
        files, shared = self._files_of(names)
        found = Found({}, {})
        for cell, in_cell in listed.items():
            if of_cell := [file for name in in_cell for file in files.get(name, ())]:
                found.files[cell] = list(dict.fromkeys(of_cell))
            if missing := [name for name in in_cell if name not in files]:
                found.unpaired[cell] = {
                    name: SHARED_NAME if name in shared else NO_SUCH_PHOTO for name in missing
                }
        return found

    def typed_as(self, text: str) -> list[int]:
        """Return the files that a typed name may mean, even if they hold different pictures."""
        name = PhotoName.of(text)
        return [*self._exact.best(name).files, *self._sized.best(name).files]

    def _names_in(self, cell: str, lists_stems: bool) -> list[str]:
        """Split a cell into names, unless a file has all of it for a name, as "1.heic 2.jpg"."""
        if "." in cell or "/" in cell:
            names = names_in(cell)
        else:
            names = list(filter(None, re.split(" ?[,;|] ?", cell) if lists_stems else [cell]))
        is_one = len(names) > 1 and "/" not in cell and self._exact.best(PhotoName.of(cell)).files
        return [cell] if is_one else names

    def _files_of(
        self, names: Mapping[str, PhotoName]
    ) -> tuple[dict[str, Sequence[int]], set[str]]:
        """Return the files of each name that has any, and the names that several pictures share.

        A file goes to the names that fit it most closely. So "top_small.jpg" is a size of "top.jpg"
        only if the table does not list it too.
        """
        files: dict[str, Sequence[int]] = {}
        shared = set()
        for text, name in names.items():
            fit = self._exact.best(name)
            if fit.are_one:
                files[text] = fit.files
            elif fit.files and (file := self._file_at.get(text)) is not None:
                files[text] = [file]  # the others differ from it in letter case
            elif fit.files:
                shared.add(text)
        unsized = {t: bare for t, name in names.items() if name.ending and (bare := name.unsized())}
        for wanted, index in ((names, self._sized), (unsized, self._exact), (unsized, self._sized)):
            taken = {file for of_name in files.values() for file in of_name} if wanted else set()
            claims = defaultdict(list)
            for text, name in wanted.items() if index else ():
                fit = _Fit() if text in shared else index.best(name)
                if fit.are_one:
                    for file in fit.files:
                        claims[file].append(text)
                elif fit.files and text not in files:
                    shared.add(text)
            for file, texts in claims.items():
                # "top_small.jpg" and "top_large.jpg" may be two photos, so neither is "top.jpg".
                if file not in taken and len({names[t].stem.lstrip("0") for t in texts}) == 1:
                    for text in texts:
                        files[text] = [*files.get(text, ()), file]
        return files, shared

    @cached_property
    def _file_at(self) -> dict[str, int]:
        return {path: file for file, (path, _) in enumerate(self._files)}


class _Index:
    """Some files by their stems and nearest folders.

    With `are_sizes`, the files of one name in one folder are sizes of one picture.
    """

    def __init__(
        self,
        names: Mapping[int, PhotoName],
        files: Sequence[tuple[str, str]],
        folders: set[str],
        are_sizes: bool,
    ) -> None:
        self._names, self._files, self._folders, self._are_sizes = names, files, folders, are_sizes
        self._fits: dict[object, _Fit] = {}
        # Under (stem, nearest folder, next folder, ...), to each depth, and with "" after the last.
        self._groups: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for file, name in names.items():
            key = (name.stem.lstrip("0"), *name.folders, "")  # spreadsheets drop such zeros
            for depth in range(1, len(key) + 1):
                self._groups[key[:depth]].append(file)

    def __bool__(self) -> bool:
        return bool(self._names)

    def best(self, name: PhotoName) -> _Fit:
        """Return the files that share most folders with a name, and then most of its spelling."""
        group: tuple[str, ...] = (name.stem.lstrip("0"),)
        if not name.stem or group not in self._groups:
            return _Fit()
        for folder in name.folders:
            if (*group, folder) in self._groups:
                group = (*group, folder)
            elif folder in self._folders:
                # It means another folder's photo of this name, or one whose whole path it ends in.
                wholes = ((*group[:depth], "") for depth in range(len(group), 0, -1))
                group = next((whole for whole in wholes if whole in self._groups), ())
                break
            else:
                break
        if len(files := self._groups.get(group, ())) <= 1:
            return _Fit(files, bool(files))
        memo = group, name.stem, name.ending, bool(name.folders)
        if memo not in self._fits:
            self._fits[memo] = self._best_of(files, name, len(group) - 1)
        return self._fits[memo]

    def _best_of(self, files: Sequence[int], wanted: PhotoName, depth: int) -> _Fit:
        """Choose among files that share `depth` folders with a name."""

        def closeness(file: int) -> tuple[bool, ...]:
            name = self._names[file]
            is_whole = bool(wanted.ending or wanted.folders) and len(name.folders) <= depth
            return name.stem == wanted.stem, name.ending == wanted.ending, is_whole

        closest = max(map(closeness, files))
        files = [file for file in files if closeness(file) == closest]
        are_sizes = self._are_sizes and len({self._names[file].folders for file in files}) == 1
        return _Fit(files, are_sizes or len({self._files[file][1] for file in files}) == 1)
