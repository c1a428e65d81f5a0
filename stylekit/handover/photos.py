"""Photos for what is handed over, with nothing of the outfit or product cut off."""

import io
from dataclasses import replace

import numpy as np
from PIL import Image, ImageOps

from stylekit.collection import Collection
from stylekit.core.analysis import Box, outfit_frame
from stylekit.lookbook.tiles import Tile
from stylekit.photos.thumbnails import TILE_SIZE, jpeg_bytes, tile_window

_MASK_STRETCHES = 0.9, 1.2  # a mask is rounded to whole patches, so its shape is this far out
_SLACK = 0.01  # of the photo's side, which is not missed


def uncropped(tile: Tile) -> Tile:
    """Return a tile whose photo shows all of the wearer or product, padded to the tile's shape.

    A stored thumbnail fills its 2:3 frame, which cuts the ends off a shoe or a bag. Such a one is
    made anew from the original. An upload, or a photo that is out of reach, stays as it is.
    """
    wearer = tile.outfit.analysis.wearer
    if not (tile.photo and tile.collection and _may_be_cropped(tile)):
        return tile
    with Collection(tile.collection) as collection:
        image = collection.images.original(tile.outfit)
    if image is None or not _is_cropped(image.size, wearer):
        return tile
    left, top, right, bottom = outfit_frame(wearer).in_pixels(image.size)
    window = tile_window(image.size, wearer)
    image = image.crop(
        (min(left, window[0]), min(top, window[1]), max(right, window[2]), max(bottom, window[3]))
    )
    backdrop = tuple(np.median(np.asarray(image)[[0, -1]], axis=(0, 1)).astype(int).tolist())
    return replace(tile, photo=jpeg_bytes(ImageOps.pad(image, TILE_SIZE, color=backdrop)))


def _is_cropped(size: tuple[int, int], wearer: Box) -> bool:
    """Tell whether the thumbnail of a photo of this size leaves out some of the wearer's box."""
    window = np.divide(tile_window(size, wearer), (*size, *size))
    return bool(max(*(window[:2] - wearer[:2]), *(wearer[2:] - window[2:])) > _SLACK)


def _may_be_cropped(tile: Tile) -> bool:
    """Guess the photo's shape from its mask, since decoding every original would take seconds."""
    analysis = tile.outfit.analysis
    mask, frame = Image.open(io.BytesIO(analysis.mask_png)), outfit_frame(analysis.wearer)
    width, height = mask.width / frame.width, mask.height / frame.height
    return any(
        _is_cropped((round(width * stretch), round(height)), analysis.wearer)
        for stretch in _MASK_STRETCHES
    )
