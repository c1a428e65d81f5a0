"""A piece's clean shape, from its photo and the coarse mask that is stored. No net runs."""

import io
from typing import NamedTuple

import numpy as np
from contourpy import contour_generator
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from stylekit.core.analysis import GARMENTS, Analysis, Box, Part, outfit_frame
from stylekit.photos.matting import snap, tidy, without_halo

CUTOUT_SIDE = 512

_REACH = 0.03  # how far the stored edge may be off, as a share of the piece's longer side
_CUT_SCALE = 0.4  # the edge is found at this share of the size, and then refined

# What may lie over a part. Arms and hands do too, but a mask does not tell them from a neck.
_OVER_ALL = (Part.HAIR, Part.BAG, Part.ACCESSORY)
_COVERS = {
    Part.OUTER: _OVER_ALL,
    Part.UPPER: (*_OVER_ALL, Part.OUTER, Part.DRESS),
    Part.DRESS: (*_OVER_ALL, Part.OUTER, Part.UPPER),
    Part.LOWER: (*_OVER_ALL, Part.OUTER, Part.UPPER, Part.DRESS),
    Part.HOSIERY: (*_OVER_ALL, Part.OUTER, Part.UPPER, Part.DRESS, Part.LOWER, Part.SHOES),
    Part.SHOES: (Part.BAG, Part.DRESS, Part.LOWER),
    Part.BAG: (Part.SKIN, Part.HAIR, *GARMENTS),
}


class Matte(NamedTuple):
    """The surroundings of a piece in a photo, with how opaque the piece is at each pixel."""

    box: Box
    photo: Image.Image  # that box of the photo, perhaps reduced
    opacity: NDArray[np.float32]  # (height, width) of `photo`, from 0 to 1

    def mask(self, size: tuple[int, int]) -> Image.Image:
        """Return the opacity over the whole photo at this size, as a greyscale image."""
        left, top, right, bottom = map(round, self.box.in_pixels(size))
        inner = Image.fromarray(np.rint(255 * self.opacity).astype(np.uint8))
        mask = Image.new("L", size)
        mask.paste(inner.resize((max(1, right - left), max(1, bottom - top))), (left, top))
        return mask

    def outlines(self) -> list[NDArray[np.float64]]:
        """Return closed lines round the piece and its holes, as (n, 2) fractions of the photo."""
        # Padded, so that a line also closes at the photo's edge.
        lines = map(np.asarray, contour_generator(z=np.pad(self.opacity, 1)).lines(0.5))
        cell = np.divide((self.box.width, self.box.height), self.photo.size)
        # Points lie under a pixel apart, so every other one will do.
        return [(np.vstack([line[:-1:2], line[:1]]) - 0.5) * cell + self.box[:2] for line in lines]


def find_matte(
    image: Image.Image, analysis: Analysis, part: Part, side: int = CUTOUT_SIDE
) -> Matte | None:
    """Return the matte of a part in an upright photo, or None if the mask has none of it.

    The piece is reduced to about `side` pixels along its longer side, and is never enlarged.
    """
    if not (marked := _labels(analysis) == part).any():
        return None
    stored = Image.fromarray(tidy(marked)).convert("L")
    origin, end = np.reshape(outfit_frame(analysis.wearer).in_pixels(image.size), (2, 2))
    cell = (end - origin) / stored.size  # a pixel of the mask, in pixels of the photo
    first, last = np.reshape(np.array(stored.getbbox()), (2, 2)) * cell + origin
    length = (last - first).max()
    reach = _REACH * length + cell.max()
    low = np.maximum(0, np.floor(first - 2 * reach)).astype(int)
    high = np.minimum(image.size, np.ceil(last + 2 * reach)).astype(int)
    box = tuple(np.concatenate([low, high]).tolist())

    def size_for(piece_side: float) -> tuple[int, int]:
        width, height = np.ceil((high - low) * min(1, piece_side / length)).astype(int).tolist()
        return width, height

    photo = image.resize(size_for(side), Image.Resampling.HAMMING, box).convert("RGB")
    extent = (*((low - origin) / cell), *((high - origin) / cell))
    rough = stored.transform(
        size_for(_CUT_SCALE * side), Image.Transform.EXTENT, extent, Image.Resampling.BILINEAR
    )
    if not (inside := np.asarray(rough) > 127).any():
        return None
    opacity = snap(photo, inside, max(1, reach * rough.width / (high - low)[0]))
    return Matte(Box(*np.divide(box, (*image.size, *image.size)).tolist()), photo, opacity)


def cut_out(image: Image.Image, analysis: Analysis, part: Part) -> Image.Image | None:
    """Return a part of an upright photo in RGBA, trimmed to it, or None if it is not in view."""
    if not (matte := find_matte(image, analysis, part)):
        return None
    cutout = without_halo(matte.photo, matte.opacity)
    return cutout.crop(bounds) if (bounds := cutout.getbbox()) else None


def wholeness(analysis: Analysis, part: Part) -> float:
    """Return the share of a part's outline that nothing covers and the photo does not cut off.

    It needs no photo, so a board can rank its candidates before it cuts any out.
    """
    labels = _labels(analysis)
    inside = np.pad(tidy(labels == part), 1)
    hidden = np.pad(np.isin(labels, _COVERS.get(part, ())), 1, constant_values=True)
    rim = ndimage.binary_dilation(inside) & ~inside
    return 1 - float(hidden[rim].mean()) if rim.any() else 0.0


def _labels(analysis: Analysis) -> NDArray[np.uint8]:
    return np.asarray(Image.open(io.BytesIO(analysis.mask_png)))
