"""An outfit as a tile shows it."""

import base64
from dataclasses import dataclass
from typing import NamedTuple

from stylekit.collection import Collection
from stylekit.core.outfit import Outfit
from stylekit.core.ranking import Rows
from stylekit.lookbook import Lookbook
from stylekit.sketch import draw_outfit


class File(NamedTuple):
    path: str
    digest: str


@dataclass(frozen=True)
class Entry:
    """An upload has no `collection`."""

    outfit: Outfit
    photo: bytes | None
    collection: Collection | None = None
    files: tuple[File, ...] = ()  # that it stands for in its selection, its own first
    favourite: bool = False

    @property
    def sketch(self) -> str:
        return draw_outfit(self.outfit.words, self.outfit.analysis.swatches)

    @property
    def data_url(self) -> str:
        """The photo, or else the sketch, to go inside a page."""
        kind, data = ("jpeg", self.photo) if self.photo else ("svg+xml", self.sketch.encode())
        return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"

    def set_favourite(self, on: bool) -> None:
        """For all its files, so that the heart stays if one of them is deleted."""
        assert self.collection
        for digest in {file.digest for file in self.files}:
            self.collection.set_favourite(digest, on)


def entries(collection: Collection, lookbook: Lookbook, rows: Rows) -> list[Entry]:
    loved, pictures, found = set(collection.favourites()), collection.pictures, []
    for row in rows:
        outfit = lookbook.outfit(row)
        files = tuple(File(p, lookbook.digests[own].decode()) for p, own in lookbook.files_of(row))
        favourite = any(file.digest in loved for file in files)
        found.append(Entry(outfit, pictures.tile(outfit), collection, files, favourite))
    return found
