"""Some tiles as one picture."""

import io
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from stylekit.browse.tiles import Tile
from stylekit.core.wording import pieces
from stylekit.handover.pictures import Chart, shortened
from stylekit.photos.thumbnails import TILE_SIZE

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_TILES = 48

_INCHES = 1.5  # of a column, at which a tile keeps its pixels


def moodboard(tiles: Sequence[Tile], title: str) -> Chart:
    """With the captions that the user chose, and no file's name."""
    tiles = tiles[:MOST_TILES]
    captions = [
        tile.about.caption[:3] if tile.photo else pieces(tile.outfit.words, 1)[:3] for tile in tiles
    ]

    def draw(figure: "Figure") -> None:
        columns = 4 if len(tiles) <= 12 else 6 if len(tiles) <= 24 else 8
        rows, lines = max(1, -(-len(tiles) // columns)), max(map(len, captions), default=0)
        figure.set_size_inches(_INCHES * columns, (1.48 * _INCHES + 0.11 * lines) * rows + 0.4)
        for at, axes in enumerate(figure.subplots(rows, columns, squeeze=False).flat):
            axes.set_axis_off()
            if at < len(tiles):
                axes.imshow(_picture(tiles[at]), interpolation="lanczos")
                said = "\n".join(shortened(line, 30) for line in captions[at])
                axes.text(0, -0.015, said, size=6, va="top", transform=axes.transAxes)

    return Chart(title, lambda: captions, draw)


def _picture(tile: Tile) -> Image.Image:
    """Without its photo, its colours from head to toe."""
    if tile.photo:
        return Image.open(io.BytesIO(tile.photo))
    colours = [own[0][0] for own in tile.outfit.analysis.swatches.values() if own] or ["#f1ede6"]
    bands = np.array([[list(bytes.fromhex(colour[1:]))] for colour in colours], np.uint8)
    return Image.fromarray(bands).resize(TILE_SIZE, Image.Resampling.NEAREST)
