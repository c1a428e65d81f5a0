"""A file's pixels, reduced to a working size with no second copy of them at full size."""

from collections.abc import Callable
from typing import IO, NamedTuple

import numpy as np
import pillow_heif
from numpy.typing import NDArray
from PIL import ExifTags, Image

from stylekit.photos.colour import floats_to_srgb, to_plain_mode
from stylekit.photos.formats import FORMATS
from stylekit.photos.headers import FLOAT_TIFF, Header

_WORKING_SIDE = 1000  # a larger photo is reduced by a whole factor, to no less than this
_TILE_SIDE = 1024


class ReducedImage(NamedTuple):
    """A file's reduced pixels, before they are turned upright and converted to sRGB."""

    image: Image.Image  # in a plain mode, as it was coded
    size: tuple[int, int]  # of the original
    file: Image.Image  # for its metadata


def read_pixels(stream: IO[bytes], header: Header) -> ReducedImage:
    """Decode a file's pixels at the working size."""
    stream.seek(0)
    if header.format == FLOAT_TIFF:
        return _read_float_tiff(stream)
    file = Image.open(stream, formats=FORMATS)
    size = width, height = file.size
    if header.format == "HEIF":  # through Pillow, it would take twice the memory
        heif = pillow_heif.open_heif(stream)
        array = np.asarray(heif)

        def crop(box: tuple[int, int, int, int]) -> Image.Image:
            tile = array[box[1] : box[3], box[0] : box[2]]
            return Image.frombytes(heif.mode, tile.shape[1::-1], tile.tobytes())

        return ReducedImage(_reduced(crop, heif.size), heif.size, file)
    if header.format == "JPEG":
        factor = _reduction_factor(size)
        file.draft(None, (max(1, width // factor), max(1, height // factor)))
    file.load()
    return ReducedImage(_reduced(file.crop, file.size), size, file)


def _reduction_factor(size: tuple[int, ...]) -> int:
    """Return the whole factor by which an image of this size is reduced."""
    return max(1, max(size) // _WORKING_SIDE)


def _reduced(
    crop: Callable[[tuple[int, int, int, int]], Image.Image], size: tuple[int, int]
) -> Image.Image:
    """Reduce an image tile by tile. `crop` returns the full-size pixels in a box."""
    factor, (width, height) = _reduction_factor(size), size
    step = factor * max(1, _TILE_SIDE // factor)
    mode = to_plain_mode(crop((0, 0, 1, 1))).mode
    small = Image.new(mode, (-(-width // factor), -(-height // factor)))
    for top in range(0, height, step):
        for left in range(0, width, step):
            tile = crop((left, top, min(width, left + step), min(height, top + step)))
            small.paste(to_plain_mode(tile).reduce(factor), (left // factor, top // factor))
    return small


def _read_float_tiff(stream: IO[bytes]) -> ReducedImage:
    """Decode a floating-point TIFF straight to sRGB. Pillow opens only the grey ones."""
    import tifffile

    page = tifffile.TiffFile(stream).pages.first
    samples = page.asarray(maxworkers=1)
    axis = page.axes.find("S")  # of the channels, which a grey picture lacks
    samples = np.moveaxis(samples, axis, -1) if axis >= 0 else samples[..., None]
    factor = _reduction_factor(samples.shape[:2])

    def reduced(channel: int) -> NDArray[np.floating]:
        plane = np.nan_to_num(samples[..., channel].astype(np.float32), False, 0, 0, 0)
        return np.asarray(Image.fromarray(plane).reduce(factor))

    colours = 3 if samples.shape[2] >= 3 else 1
    small = np.dstack([reduced(channel % colours) for channel in range(3)])
    # Some programs put white at 255 or 65,535, and an HDR picture has a little above 1.
    bright = np.quantile(small[::4, ::4], 0.9)
    white = 1 if bright <= 16 else 255 if bright <= 256 else 65535
    small /= white
    if samples.shape[2] > colours:
        opacity = (reduced(colours) / white).clip(0, 1)[..., None]
        premultiplied = tifffile.EXTRASAMPLE.ASSOCALPHA in page.extrasamples
        small = small * (1 if premultiplied else opacity) + 1 - opacity
    metadata = Image.new("1", (1, 1))
    metadata.info["xmp"] = page.tags.valueof(ExifTags.Base.XMLPacket)
    stream.seek(0)
    metadata.getexif().load_from_fp(stream)
    size = page.imagewidth, page.imagelength
    return ReducedImage(floats_to_srgb(small, page.iccprofile), size, metadata)
