"""A moodboard: a grid of photos as one picture."""

import io
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from stylekit.core.wording import piece_phrases
from stylekit.handover.figures import Chart, shortened
from stylekit.handover.photos import uncropped
from stylekit.lookbook.tiles import Tile
from stylekit.photos.thumbnails import TILE_SIZE

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_TILES = 48

_INCHES = 1.4  # across a tile, at which it keeps its pixels
_GAP, _LINE, _TITLE = 0.07, 0.11, 0.55


def moodboard(tiles: Sequence[Tile], title: str) -> Chart:
    """Return a grid of the tiles. Of the table it shows only the title and the price."""
    tiles = tiles[:MOST_TILES]
    captions = [_caption(tile) for tile in tiles]

    def draw(figure: "Figure") -> None:
        columns = 4 if len(tiles) <= 12 else 6 if len(tiles) <= 24 else 8
        rows, lines = max(1, math.ceil(len(tiles) / columns)), max(map(len, captions), default=0)
        width, height = _INCHES + _GAP, 1.5 * _INCHES + _GAP + _LINE * lines
        size = columns * width + _GAP, rows * height + _TITLE
        figure.set_layout_engine(None)
        figure.set_size_inches(size)
        for index, (tile, caption) in enumerate(zip(tiles, captions, strict=True)):
            row, column = divmod(index, columns)
            top = size[1] - _TITLE - row * height
            left, bottom, wide, high = np.divide(
                [_GAP + column * width, top - 1.5 * _INCHES, _INCHES, 1.5 * _INCHES], size * 2
            )
            axes = figure.add_axes((left, bottom, wide, high))
            axes.set_axis_off()
            axes.imshow(picture_of(tile), interpolation="lanczos")
            text = "\n".join(shortened(line, 27) for line in caption)
            axes.text(0, -0.015, text, size=6, va="top", transform=axes.transAxes)

    return Chart(title, lambda: captions, draw)


def _caption(tile: Tile) -> list[str]:
    """Return the lines under a tile. The app's captions are not used: they may hold a cost."""
    if not tile.photo:
        return piece_phrases(tile.outfit.words, 1)[:3]
    return [line for line in (tile.about.name, tile.about.price) if line]


def picture_of(tile: Tile) -> Image.Image:
    """Return a tile's photo or, without one, bands of its colours from head to toe."""
    if photo := uncropped(tile).photo:
        return Image.open(io.BytesIO(photo))
    by_region = tile.outfit.analysis.swatches.values()
    colours = [swatches[0][0] for swatches in by_region if swatches] or ["#f1ede6"]
    bands = np.array([[list(bytes.fromhex(colour[1:]))] for colour in colours], np.uint8)
    return Image.fromarray(bands).resize(TILE_SIZE, Image.Resampling.NEAREST)
