"""A piece's clean shape, from its photo and the coarse mask that is stored. No net runs."""

import io
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from contourpy import contour_generator
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage
from scipy.spatial import ConvexHull

from stylekit.core.analysis import GARMENTS, Analysis, Box, Part, outfit_frame
from stylekit.photos.matting import snap, tidy, without_halo

CUTOUT_SIDE = 512

_REACH = 0.03  # how far the stored edge may be off, as a share of the piece's longer side
_CUT_SCALE = 0.4  # the edge is found at this share of the size, and then refined
_STRAP = 0.2  # the widest, as a share of the root of its garment's area
_TO_HIPS = 0.35  # from the collar, as a share of the figure's height
_CROP_MARGIN = 0.12
_LEAST_CROP = 0.14  # of the wearer's height, so that a sandal is shown on its foot
_CROP_SHAPE = 0.6  # a crop's shorter side is at least this share of its longer one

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


class _Readable(NamedTuple):
    """What a worn piece needs to be known by its cut-out alone."""

    wholeness: float
    solidity: float
    share: float  # of the whole figure
    most_islands: int


# Hats and accessories have no limits, since a crop of one would be of a face.
_READABLE = {
    Part.OUTER: _Readable(0.8, 0.7, 0.18, 2),
    Part.UPPER: _Readable(0.75, 0.72, 0.15, 1),
    Part.DRESS: _Readable(0.84, 0.7, 0.3, 1),
    Part.LOWER: _Readable(0.68, 0.7, 0.15, 1),
    Part.HOSIERY: _Readable(0.6, 0.6, 0.05, 2),
    Part.SHOES: _Readable(0.6, 0.7, 0.03, 2),
    Part.BAG: _Readable(0, 0.8, 0.045, 1),  # it lies against the clothes, hidden or not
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


def with_straps_left_on(analysis: Analysis, part: Part) -> Analysis:
    """Return an analysis in which a belt or a strap belongs to the garment that it crosses.

    The slit that it would leave in a cut-out looks like a tear.
    """
    labels = _labels(analysis)
    if part not in GARMENTS or not (inside := tidy(labels == part)).any():
        return analysis
    width = 2 * round(_STRAP * np.sqrt(inside.sum()) / 2) + 1
    closed = ndimage.grey_closing(np.pad(inside, width), width)[width:-width, width:-width]
    bag = labels == Part.BAG
    body = ndimage.maximum_filter(ndimage.minimum_filter(bag, width // 2 + 1), 2 * width)
    is_strap = closed & ((labels == Part.ACCESSORY) | (bag & ~body))
    file = io.BytesIO()
    Image.fromarray(np.where(is_strap, np.uint8(part), labels)).save(file, "PNG")
    return replace(analysis, mask_png=file.getvalue())


def reads_as_cut_out(analysis: Analysis, part: Part) -> bool:
    """Tell whether enough of a part shows, in few enough scraps, to be known by its shape alone."""
    labels = _labels(analysis)
    islands, count = ndimage.label(tidy(labels == part), np.ones((3, 3)))
    if not (count and (needs := _READABLE.get(part))):
        return bool(count)
    return bool(
        count <= needs.most_islands
        and np.count_nonzero(islands) >= needs.share * np.count_nonzero(labels)
        and wholeness(analysis, part) >= needs.wholeness
        and _solidity(islands, count) >= needs.solidity
    )


def crop_round(image: Image.Image, analysis: Analysis, part: Part) -> Image.Image | None:
    """Return a rectangle of an upright photo round a part, below the wearer's face.

    It is None if none of the part is there.
    """
    labels = np.asarray(analysis.mask(image.size))
    below = _shoulder_line(labels)
    inside = tidy(labels[below:] == part)
    if part == Part.BAG and inside.any():  # scraps of strap, or a second bag, lie far apart
        islands, _ = ndimage.label(inside)
        inside = islands == np.bincount(islands[inside]).argmax()
    if not (bounds := Image.fromarray(inside).getbbox()):
        return None
    low, high = np.reshape(bounds, (2, 2)) + np.array([0, below])
    wanted = np.maximum((1 + _CROP_MARGIN) * (high - low), _CROP_SHAPE * (high - low)[::-1])
    wanted = wanted.clip(_LEAST_CROP * analysis.wearer.height * image.height)
    size = np.minimum(wanted, (image.width, image.height - below))
    corner = np.clip((low + high - size) / 2, (0, below), image.size - size)
    crop = image.crop(np.concatenate([corner, corner + size]).tolist()).convert("RGB")
    crop.thumbnail((CUTOUT_SIDE, CUTOUT_SIDE))
    return crop


def drawn_together(cutout: Image.Image, is_level: bool) -> Image.Image:
    """Close the gap between the halves of a cut-out, such as two shoes that are a stride apart.

    With `is_level`, they also stand on one line. Anything not in two halves stays as it is.
    """
    pixels = np.asarray(cutout)
    islands, count = ndimage.label(pixels[..., 3] > 0, np.ones((3, 3)))
    if count != 2:
        return cutout
    halves = [np.where((islands == number)[..., None], pixels, 0) for number in (1, 2)]
    left, right = sorted(halves, key=lambda half: np.nonzero(half[..., 3])[1].mean())
    if is_level:
        left, right = (
            np.roll(half, len(half) - 1 - np.nonzero(half[..., 3])[0].max(), axis=0)
            for half in (left, right)
        )
    columns = np.arange(cutout.width)
    ends = np.where(left[..., 3], columns, -np.inf).max(1)
    starts = np.where(right[..., 3], columns, np.inf).min(1)
    if not np.isfinite(gap := (starts - ends).min()):  # one is above the other
        return cutout
    joined = Image.new("RGBA", (3 * cutout.width + 2, cutout.height))
    joined.paste(Image.fromarray(right), (cutout.width + 2 - int(gap), 0))
    joined.alpha_composite(Image.fromarray(left), (cutout.width, 0))
    return joined.crop(joined.getbbox())


def _solidity(islands: NDArray[np.int32], count: int) -> float:
    """Return the share of their convex hulls that numbered islands fill."""
    hulls = 0.0
    for number in range(1, count + 1):
        island = islands == number
        rim = np.argwhere(island & ~ndimage.binary_erosion(island))
        hulls += ConvexHull(np.vstack([rim + corner for corner in np.ndindex(2, 2)])).volume
    return np.count_nonzero(islands) / hulls


def _shoulder_line(labels: NDArray[np.uint8]) -> int:
    """Return the first row below the head: where the tops reach half of their width."""
    widths = np.isin(labels, (Part.OUTER, Part.UPPER, Part.DRESS)).sum(1)
    first = int(np.argmax(widths > 0))
    hips = first + 1 + int(_TO_HIPS * labels.any(1).sum())  # a full skirt is no measure
    row = int(np.argmax(2 * widths >= widths[:hips].max()))
    return row if np.isin(labels[:row], (Part.SKIN, Part.HAIR)).any() else 0


def _labels(analysis: Analysis) -> NDArray[np.uint8]:
    return np.asarray(Image.open(io.BytesIO(analysis.mask_png)))
