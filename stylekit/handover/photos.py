"""Photos for what is handed over, with nothing of the outfit or product cut off."""

import io
from dataclasses import replace

import numpy as np
from PIL import Image, ImageOps

from stylekit.collection import Collection
from stylekit.core.analysis import Box, outfit_frame
from stylekit.handover.boards import GROUND
from stylekit.handover.boards.cache import SizedCache
from stylekit.lookbook.tiles import Tile
from stylekit.photos.thumbnails import TILE_SIZE, jpeg_bytes, tile_window
from stylekit.store.images import Images

_MASK_STRETCHES = 0.9, 1.2  # a mask is rounded to whole patches, so its shape is this far out
_SLACK = 0.01  # of the photo's side, which is not missed
_ASPECT = TILE_SIZE[0] / TILE_SIZE[1]
_QUALITY = 82
_PLAIN_EDGE = 4  # the median deviation, in levels, of a backdrop that can be continued unseen

_printed: SizedCache[str] = SizedCache(32_000_000)


def print_url(tile: Tile, images: Images | None, height: int) -> str:
    """Return a data URL of all of a photo's wearer or product, at most so many pixels high.

    It is made from the original in `images`. An upload, or one out of reach, has its thumbnail.
    """
    analysis = tile.outfit.analysis
    key = tile.outfit.digest, analysis.wearer, analysis.turn, height
    if images and (url := _printed.get(key)):
        return url
    if (image := images.original(tile.outfit) if images else None) is None:
        return tile.data_url
    url = replace(tile, photo=jpeg_bytes(_whole(image, analysis.wearer, height), _QUALITY)).data_url
    _printed.put(key, url, len(url))
    return url


def uncropped(tile: Tile) -> Tile:
    """Return a tile whose photo shows all of the wearer or product, padded to the tile's shape.

    A stored thumbnail fills its 2:3 frame, which cuts the ends off a shoe or a bag. Such a one is
    made anew from the original. An upload, or a photo that is out of reach, stays as it is.
    """
    wearer = tile.outfit.analysis.wearer
    if not (tile.photo and tile.collection and may_be_cropped(tile)):
        return tile
    with Collection(tile.collection) as collection:
        image = collection.images.original(tile.outfit)
    if image is None or not _is_cropped(image.size, wearer):
        return tile
    return replace(tile, photo=jpeg_bytes(_whole(image, wearer, TILE_SIZE[1])))


def _whole(image: Image.Image, wearer: Box, height: int) -> Image.Image:
    """Return all of the wearer's frame in a tile's shape, at most so high.

    It is widened with more of the photo, and padded only where the photo ends.
    """
    left, top, right, bottom = outfit_frame(wearer).in_pixels(image.size)
    tall = max(
        bottom - top, (right - left) / _ASPECT, np.ptp(tile_window(image.size, wearer)[1::2])
    )
    size = np.minimum((tall * _ASPECT, tall), image.size)
    corner = np.clip((np.array([left + right, top + bottom]) - size) / 2, 0, image.size - size)
    image = image.crop((*corner.tolist(), *(corner + size).tolist()))
    pixels = np.asarray(image)
    edges = pixels[[0, -1]] if image.width > image.height * _ASPECT else pixels[:, [0, -1]]
    median = np.median(edges, axis=(0, 1))
    is_plain = np.median(np.abs(edges - median)) < _PLAIN_EDGE
    backdrop = tuple(median.astype(int).tolist()) if is_plain else GROUND
    height = min(height, max(round(tall), TILE_SIZE[1]))
    return ImageOps.pad(image, (round(height * _ASPECT), height), color=backdrop)


def _is_cropped(size: tuple[int, int], wearer: Box) -> bool:
    """Tell whether the thumbnail of a photo of this size leaves out some of the wearer's box."""
    window = np.divide(tile_window(size, wearer), (*size, *size))
    return bool(max(*(window[:2] - wearer[:2]), *(wearer[2:] - window[2:])) > _SLACK)


def may_be_cropped(tile: Tile) -> bool:
    """Guess the photo's shape from its mask, since decoding every original would take seconds."""
    analysis = tile.outfit.analysis
    mask, frame = Image.open(io.BytesIO(analysis.mask_png)), outfit_frame(analysis.wearer)
    width, height = mask.width / frame.width, mask.height / frame.height
    return any(
        _is_cropped((round(width * stretch), round(height)), analysis.wearer)
        for stretch in _MASK_STRETCHES
    )
