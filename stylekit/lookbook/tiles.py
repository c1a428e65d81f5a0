"""An outfit with its thumbnail and captions, ready for a page, a report or a notebook."""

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
    """A photo's path within its collection, and its digest."""

    path: str
    digest: str


@dataclass(frozen=True)
class Tile:
    """An outfit with all that is needed to show it."""

    outfit: Outfit
    photo: bytes | None  # a JPEG thumbnail
    collection: str | None = None  # its name; None for an upload
    files: tuple[File, ...] = ()  # its own file, then its near copies in the selection
    favourite: bool = False
    about: ProductInfo = UNLISTED  # from the user's table
    reason: str = ""  # why it is suggested
    # The digests of its group's shots in the selection, the most useful first. Empty if it has one.
    shots: tuple[str, ...] = ()

    @property
    def description(self) -> str:
        """The alt text: the table's name for the product, or else the pieces that the nets saw."""
        if self.about.category:
            return self.about.name or self.about.category
        return ", ".join(piece_phrases(self.outfit.words)) or "clothes"

    @property
    def sketch(self) -> str:
        """The outfit drawn as an SVG figure."""
        return draw_outfit(self.outfit.words, self.outfit.analysis.swatches)

    @property
    def data_url(self) -> str:
        """The photo, or else the sketch, as a data URL."""
        kind, data = ("jpeg", self.photo) if self.photo else ("svg+xml", self.sketch.encode())
        return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"

    def _repr_html_(self) -> str:
        return html_strip([self])


def html_strip(tiles: Iterable[Tile], title: str = "") -> str:
    """Return the HTML of a row of captioned tiles, for a notebook."""
    figures = "".join(
        '<figure style="margin:0;width:120px;font-size:11px">'
        f'<img width="120" src="{tile.data_url}">{escape(tile.description)}'
        "</figure>"
        for tile in tiles
    )
    return f'<b>{escape(title)}</b><div style="display:flex;flex-wrap:wrap;gap:6px">{figures}</div>'
