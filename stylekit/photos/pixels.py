"""A file's pixels, reduced to a working size with no second copy of them at full size."""

from collections.abc import Callable
from typing import IO, NamedTuple

import numpy as np
import pillow_heif
from PIL import ExifTags, Image

from stylekit.photos.colour import Floats, floats_in_srgb, plain_mode
from stylekit.photos.formats import FORMATS
from stylekit.photos.headers import FLOAT_TIFF, Header

_WORKING_SIDE = 1000  # a larger photo is reduced by a whole factor, to no less than this
_TILE_SIDE = 1024


class Pixels(NamedTuple):
    image: Image.Image  # in a plain mode, as it was coded
    size: tuple[int, int]  # of the original
    file: Image.Image  # for its metadata


def read_pixels(stream: IO[bytes], header: Header) -> Pixels:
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

        return Pixels(_reduced(crop, heif.size), heif.size, file)
    if header.format == "JPEG":
        file.draft(None, (max(1, width // _factor(size)), max(1, height // _factor(size))))
    file.load()
    return Pixels(_reduced(file.crop, file.size), size, file)


def _factor(size: tuple[int, ...]) -> int:
    return max(1, max(size) // _WORKING_SIDE)


def _reduced(
    crop: Callable[[tuple[int, int, int, int]], Image.Image], size: tuple[int, int]
) -> Image.Image:
    factor, (width, height) = _factor(size), size
    step = factor * max(1, _TILE_SIDE // factor)
    mode = plain_mode(crop((0, 0, 1, 1))).mode
    small = Image.new(mode, (-(-width // factor), -(-height // factor)))
    for top in range(0, height, step):
        for left in range(0, width, step):
            tile = crop((left, top, min(width, left + step), min(height, top + step)))
            small.paste(plain_mode(tile).reduce(factor), (left // factor, top // factor))
    return small


def _read_float_tiff(stream: IO[bytes]) -> Pixels:
    """Pillow opens only the grey ones. The result is in sRGB already."""
    import tifffile

    page = tifffile.TiffFile(stream).pages.first
    samples = page.asarray(maxworkers=1)
    samples = (
        np.moveaxis(samples, page.axes.index("S"), -1) if "S" in page.axes else samples[..., None]
    )
    factor = _factor(samples.shape[:2])

    def reduced(channel: int) -> Floats:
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
    about = Image.new("1", (1, 1))
    about.info["xmp"] = page.tags.valueof(ExifTags.Base.XMLPacket)
    stream.seek(0)
    about.getexif().load_from_fp(stream)
    size = page.imagewidth, page.imagelength
    return Pixels(floats_in_srgb(small, page.iccprofile), size, about)
