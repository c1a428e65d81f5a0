"""The one way from a file to an upright sRGB image, for folders, uploads and thumbnails."""

import hashlib
import io
import zlib
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageCms, UnidentifiedImageError

from stylekit.core.reading import Fingerprint
from stylekit.errors import UnreadablePhotoError

MOST_PIXELS = 250_000_000
MOST_MEGABYTES = 500

_WORKING_SIDE = 1000  # a larger photo is reduced by a whole factor, to no less than this
_FORMATS = ("JPEG", "PNG", "HEIF", "AVIF", "WEBP", "TIFF", "GIF", "BMP")
_RAW_SUFFIXES = {".arw", ".cr2", ".cr3", ".dng", ".nef", ".orf", ".pef", ".raf", ".rw2", ".srw"}
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_TOO_MANY_PIXELS = f"over the limit of {MOST_PIXELS // 10**6} megapixels"

pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = MOST_PIXELS  # Pillow's default refuses 200-megapixel phone photos


@dataclass(frozen=True)
class Photo:
    image: Image.Image  # upright, sRGB, perhaps reduced, without metadata
    size: tuple[int, int]  # of the upright original
    taken: date | None
    fingerprint: Fingerprint


def digest_of(data: bytes) -> str:
    """A picture is known by this, of the first file that it was seen in."""
    return hashlib.sha256(data).hexdigest()[:32]


def refuse_raw(name: str) -> None:
    if Path(name).suffix.lower() in _RAW_SUFFIXES:
        raise UnreadablePhotoError("a camera RAW file; export it as a JPEG")


def read_bytes(path: Path) -> bytes:
    """Raises OSError where the file cannot be had, which may pass."""
    refuse_raw(path.name)
    _check_size(path.stat().st_size)
    return path.read_bytes()


def decode(data: bytes) -> Photo:
    _check_size(len(data))
    if not data:
        raise UnreadablePhotoError("the file is empty")
    try:
        return _decode(Image.open(io.BytesIO(data), formats=_FORMATS))
    except UnreadablePhotoError:
        raise
    except UnidentifiedImageError as error:
        raise UnreadablePhotoError(f"not an image ({', '.join(_FORMATS)})") from error
    except Image.DecompressionBombError as error:
        raise UnreadablePhotoError(_TOO_MANY_PIXELS) from error
    except Exception as error:  # decoders raise anything from SyntaxError to struct.error
        raise UnreadablePhotoError(f"the image is damaged or cut off: {error}") from error


def _check_size(size: int) -> None:
    if size > MOST_MEGABYTES * 10**6:
        raise UnreadablePhotoError(f"over the limit of {MOST_MEGABYTES} MB")


def _decode(file: Image.Image) -> Photo:
    size = width, height = file.size
    if width * height > MOST_PIXELS:
        raise UnreadablePhotoError(_TOO_MANY_PIXELS)
    if file.format in ("JPEG", "MPO"):
        factor = max(1, max(size) // _WORKING_SIDE)
        file.draft(None, (max(1, width // factor), max(1, height // factor)))
    file.load()
    image = _plain_mode(file)
    image = image.reduce(max(1, max(image.size) // _WORKING_SIDE))
    orientation, taken = _read_exif(file)
    turn = orientation if orientation in _UPRIGHT else 1
    fingerprint = Fingerprint(
        digest_of(f"{image.mode} {size}".encode() + image.tobytes()),
        f"{turn} {zlib.crc32(file.info.get('icc_profile') or b'')}",
    )
    image = _in_srgb(image, file.info)
    if orientation in _UPRIGHT:
        image = image.transpose(_UPRIGHT[orientation])
    image.info = {}
    return Photo(image, (height, width) if 5 <= orientation <= 8 else size, taken, fingerprint)


def _plain_mode(image: Image.Image) -> Image.Image:
    """L, RGB or CMYK, with anything transparent on white."""
    if image.mode.startswith("I"):
        return Image.fromarray((np.asarray(image) >> 8).clip(0, 255).astype(np.uint8))
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        return Image.alpha_composite(white, image.convert("RGBA")).convert("RGB")
    return image if image.mode in ("L", "RGB", "CMYK") else image.convert("RGB")


def _in_srgb(image: Image.Image, info: dict) -> Image.Image:
    if profile := info.get("icc_profile"):
        with suppress(OSError, ImageCms.PyCMSError):  # viewers ignore a broken profile too
            return _to_srgb(profile, image.mode).apply(image)
    return image.convert("RGB")


@lru_cache(maxsize=16)
def _to_srgb(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform:
    source, target = io.BytesIO(profile), ImageCms.createProfile("sRGB")
    # Without its one-pixel cache, a transform can be shared between threads.
    return ImageCms.buildTransform(source, target, mode, "RGB", flags=ImageCms.Flags.NOCACHE)


def _read_exif(image: Image.Image) -> tuple[int, date | None]:
    orientation, taken = 1, None
    with suppress(Exception):  # broken metadata is no reason to lose the picture
        exif = image.getexif()
        orientation = int(exif.get(ExifTags.Base.Orientation, 1))
        stamp = exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal]
        taken = datetime.strptime(stamp[:10], "%Y:%m:%d").date()
    return orientation, taken
