"""The one way from a file to an upright sRGB image, for folders, uploads and thumbnails."""

import hashlib
import io
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pillow_heif
from PIL import ExifTags, Image, UnidentifiedImageError

from stylekit.core.dates import Taken
from stylekit.core.reading import Fingerprint
from stylekit.errors import UnreadablePhotoError
from stylekit.photos.colour import in_srgb, plain_mode
from stylekit.photos.dates import embedded_date
from stylekit.photos.formats import FORMATS, refuse_raw

MOST_PIXELS = 250_000_000
MOST_MEGABYTES = 500

_WORKING_SIDE = 1000  # a larger photo is reduced by a whole factor, to no less than this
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
    taken: Taken | None
    fingerprint: Fingerprint


def digest_of(data: bytes) -> str:
    """A picture is known by this, of the first file that it was seen in."""
    return hashlib.sha256(data).hexdigest()[:32]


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
        return _decode(Image.open(io.BytesIO(data), formats=FORMATS))
    except UnreadablePhotoError:
        raise
    except UnidentifiedImageError as error:
        raise UnreadablePhotoError(f"not an image ({', '.join(FORMATS)})") from error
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
    image = plain_mode(file)
    image = image.reduce(max(1, max(image.size) // _WORKING_SIDE))
    orientation, taken = _orientation(file), embedded_date(file)
    fingerprint = Fingerprint(
        digest_of(f"{image.mode} {size}".encode() + image.tobytes()),
        f"{orientation} {zlib.crc32(file.info.get('icc_profile') or b'')}",
    )
    image = in_srgb(image, file.info)
    if orientation in _UPRIGHT:
        image = image.transpose(_UPRIGHT[orientation])
    image.info = {}
    return Photo(image, (height, width) if 5 <= orientation <= 8 else size, taken, fingerprint)


def _orientation(image: Image.Image) -> int:
    with suppress(Exception):  # broken metadata is no reason to lose the picture
        if (tag := int(image.getexif()[ExifTags.Base.Orientation])) in _UPRIGHT:
            return tag
    return 1
