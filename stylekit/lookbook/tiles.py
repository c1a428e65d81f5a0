"""An outfit as a tile shows it."""

import base64
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

from stylekit.core.outfit import Outfit
from stylekit.core.wording import piece_phrases
from stylekit.sketch import draw_outfit
from stylekit.tables.table import UNLISTED, ProductInfo


class File(NamedTuple):
    path: str
    digest: str


@dataclass(frozen=True)
class Tile:
    """An upload has no `collection`."""

    outfit: Outfit
    photo: bytes | None
    collection: str | None = None  # its name
    files: tuple[File, ...] = ()  # that it stands for in its selection, its own first
    favourite: bool = False
    about: ProductInfo = UNLISTED  # by the user's table
    reason: str = ""  # for which it is suggested

    @property
    def description(self) -> str:
        """What it shows, for those who cannot see it. The table's word comes before the nets'."""
        if self.about.category:
            return self.about.name or self.about.category
        return ", ".join(piece_phrases(self.outfit.words)) or "outfit"

    @property
    def sketch(self) -> str:
        return draw_outfit(self.outfit.words, self.outfit.analysis.swatches)

    @property
    def data_url(self) -> str:
        """The photo, or else the sketch, to go inside a page."""
        kind, data = ("jpeg", self.photo) if self.photo else ("svg+xml", self.sketch.encode())
        return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"

    def _repr_html_(self) -> str:
        return html_strip([self])


def html_strip(tiles: Iterable[Tile], title: str = "") -> str:
    """HTML, for a notebook."""
    figures = "".join(
        '<figure style="margin:0;width:120px;font-size:11px">'
        f'<img width="120" src="{tile.data_url}">{escape(tile.description)}'
        "</figure>"
        for tile in tiles
    )
    return f'<b>{escape(title)}</b><div style="display:flex;flex-wrap:wrap;gap:6px">{figures}</div>'
