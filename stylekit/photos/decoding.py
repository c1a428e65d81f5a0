"""The one way from a file to an upright sRGB image, for folders, uploads and thumbnails."""

import errno
import hashlib
import io
import math
import os
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from PIL import ExifTags, Image, UnidentifiedImageError

from stylekit.core.dates import PhotoDate
from stylekit.core.reading import Fingerprint
from stylekit.errors import TransientReadError, UnreadablePhotoError
from stylekit.photos.colour import differs_from_srgb, to_srgb
from stylekit.photos.dates import embedded_date, embedded_time
from stylekit.photos.formats import FORMATS, refuse_raw
from stylekit.photos.headers import Header, read_header
from stylekit.photos.pixels import read_pixels

PhotoFile = Path | bytes

MAX_PIXELS = 250_000_000
MAX_MEGABYTES = 500
DECODING_BYTES = 1_100_000_000  # with the nets loaded, this keeps the program under 2.5 GB
NO_MEMORY = "the machine ran out of memory; the next scan tries it again"

_WORKING_BYTES = 40_000_000  # for the reduced image and its conversions
_UPRIGHT = {  # by EXIF orientation
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


class MemoryBudget:
    """A number of bytes that threads share, so that together they never use more."""

    def __init__(self, total: int) -> None:
        self._total = self._free = total
        self._turn, self._changed = threading.Lock(), threading.Condition()

    @contextmanager
    def holding(self, wanted: int) -> Iterator[None]:
        """Wait for `wanted` bytes and hold them. Small requests do not overtake a large one."""
        wanted = min(wanted, self._total)
        with self._turn, self._changed:
            self._changed.wait_for(lambda: self._free >= wanted)
            self._free -= wanted
        try:
            yield
        finally:
            with self._changed:
                self._free += wanted
                self._changed.notify_all()


DECODING = MemoryBudget(DECODING_BYTES)


@dataclass(frozen=True)
class Photo:
    """A decoded photo, with what its file says about it."""

    image: Image.Image  # upright, sRGB, perhaps reduced, without metadata
    size: tuple[int, int]  # of the upright original
    taken: PhotoDate | None
    fingerprint: Fingerprint
    digest: str
    file_size: int
    time: str | None  # of day, if a camera wrote `taken`


def digest_of(source: PhotoFile) -> str:
    """Return the hash of a file's bytes. A picture is known by that of its first file."""
    with _opened(source) as stream:
        return _digest(stream)


def decode(source: PhotoFile) -> Photo:
    """Decode a file or its bytes to an upright sRGB photo.

    Raises `UnreadablePhotoError`, or `TransientReadError` where another try may succeed.
    """
    with _opened(source) as stream:
        digest, size = _digest(stream), stream.seek(0, os.SEEK_END)
        if not size:
            raise UnreadablePhotoError("the file is empty")
        with _translate_errors():
            with DECODING.holding(2 * size):  # some decoders read the whole file to open it
                header = read_header(stream)
            with DECODING.holding(_memory_for(header, size)):
                return _decode(stream, header, digest, size)


@contextmanager
def _opened(source: PhotoFile) -> Iterator[IO[bytes]]:
    """Open a file or bytes as a stream, refusing RAW files and those that are too large."""
    try:
        if isinstance(source, Path):
            refuse_raw(source.name)
        with source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as stream:
            if stream.seek(0, os.SEEK_END) > MAX_MEGABYTES * 10**6:
                raise UnreadablePhotoError(f"over the limit of {MAX_MEGABYTES} MB")
            stream.seek(0)
            yield stream
    except OSError as error:
        raise TransientReadError(f"cannot read the file: {error.strerror}") from error


def _digest(stream: IO[bytes]) -> str:
    digest = hashlib.sha256()
    while chunk := stream.read(1 << 20):  # `file_digest` would copy the whole of an upload
        digest.update(chunk)
    return digest.hexdigest()[:32]


@contextmanager
def _translate_errors() -> Iterator[None]:
    """Turn whatever a decoder raises into an error with a message for the user."""
    try:
        yield
    except UnreadablePhotoError:
        raise
    except UnidentifiedImageError as error:
        raise UnreadablePhotoError(f"not an image ({', '.join(FORMATS)})") from error
    except Exception as error:  # decoders raise anything from SyntaxError to struct.error
        if isinstance(error, MemoryError) or "memory" in str(error).lower():
            raise TransientReadError(NO_MEMORY) from error
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise  # the drive's; a damaged file can only ask for a place that is not there
        raise UnreadablePhotoError(f"the image is damaged or cut off: {error}") from error


def _memory_for(header: Header, file_size: int) -> int:
    """Return the bytes that decoding will need, or raise if the photo is over a limit."""
    pixels, needed = math.prod(header.size), header.memory(file_size)
    if pixels > MAX_PIXELS:
        raise UnreadablePhotoError(f"over the limit of {MAX_PIXELS // 10**6} megapixels")
    if needed > DECODING_BYTES:
        raise UnreadablePhotoError(
            f"this {header.format} of {pixels / 1e6:.0f} megapixels is over the limit of "
            f"{DECODING_BYTES / 1e9} GB to decode; export it smaller"
        )
    return needed + _WORKING_BYTES


def _decode(stream: IO[bytes], header: Header, digest: str, file_size: int) -> Photo:
    image, size, file = read_pixels(stream, header)
    orientation, taken = _orientation(file), embedded_date(file)
    profile = file.info.get("icc_profile")
    colours = str(zlib.crc32(profile or b""))
    if differs_from_srgb(header.cicp):
        colours += f" {header.cicp}"
    pixels = digest_of(f"{image.mode} {size}".encode() + image.tobytes())
    image = to_srgb(image, profile, header.cicp)
    if orientation in _UPRIGHT:
        image = image.transpose(_UPRIGHT[orientation])
    image.info = {}
    upright = size[::-1] if orientation >= 5 else size
    fingerprint = Fingerprint(pixels, f"{orientation} {colours}")
    return Photo(image, upright, taken, fingerprint, digest, file_size, embedded_time(file))


def _orientation(image: Image.Image) -> int:
    """Return the EXIF orientation that is still to be applied; 1 is upright."""
    if image.format == "JXL" and not getattr(image, "jpeg", False):
        return 1  # its decoder has turned it, unless it is a repacked JPEG
    with suppress(Exception):  # broken metadata is no reason to lose the picture
        if (tag := int(image.getexif()[ExifTags.Base.Orientation])) in _UPRIGHT:
            return tag
    return 1
