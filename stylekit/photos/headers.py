"""What a file's header tells of the cost of decoding it, and of its colours."""

import struct
from typing import IO, Any, NamedTuple

import pillow_heif
import pillow_jxl  # noqa: F401 (importing it registers it)
from PIL import Image, UnidentifiedImageError
from PIL.ExifTags import Base as Tag

from stylekit.photos.formats import FORMATS, format_of

pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = None  # Pillow's limit refuses 200-megapixel phone photos; we have our own

FLOAT_TIFF = "floating-point TIFF"

# At the peak of decoding, measured and rounded up. Pillow itself keeps 4 bytes a pixel.
_BYTES_PER_PIXEL = {"WEBP": 16.5, "JXL": 20, "HEIF": 18, "AVIF": 18}
_OF_8_BIT_420 = {"HEIF": 5.2, "AVIF": 10}
_JXL_RATIOS = (0, 1, 12 / 10, 4 / 3, 3 / 2, 16 / 9, 5 / 4, 2)


class Header(NamedTuple):
    """An image's format, size and colour codes, and the memory that its decoder uses."""

    format: str
    size: tuple[int, int]
    bytes_per_pixel: float
    file_copies: int = 0  # that its decoder keeps in memory
    cicp: tuple[int, int] | None = None  # primaries and transfer curve, as ITU-T H.273 codes

    def memory(self, file_size: int) -> int:
        """Return the bytes needed at the peak of decoding."""
        width, height = self.size
        rows = 8 * height + 32 * width  # pointers and buffers, which count in a very thin image
        return int(width * height * self.bytes_per_pixel + self.file_copies * file_size + rows)


def read_header(stream: IO[bytes]) -> Header:
    """Read an image's header without decoding its pixels."""
    stream.seek(0)
    start = stream.read(4096)
    kind = format_of(start)
    stream.seek(0)
    if kind == "JXL":  # its plug-in decodes as it opens
        return Header(kind, _jxl_size(stream), _BYTES_PER_PIXEL[kind], 2)
    if kind == "TIFF":
        return _tiff_header(stream)
    file = Image.open(stream, formats=FORMATS)
    kind = file.format or ""
    if kind in ("JPEG", "MPO"):
        return Header("JPEG", file.size, _jpeg_cost(file))
    if kind in _OF_8_BIT_420:
        # Pillow does not pass on an AVIF's colours. libheif reads the container of both.
        info = file.info if kind == "HEIF" else pillow_heif.open_heif(stream).info
        plain = (info.get("bit_depth"), info.get("chroma"), file.mode) == (8, 420, "RGB")
        nclx = info.get("nclx_profile")
        cicp = (nclx["color_primaries"], nclx["transfer_characteristics"]) if nclx else None
        cost = _OF_8_BIT_420[kind] if plain else _BYTES_PER_PIXEL[kind]
        return Header(kind, file.size, cost, 2, cicp)
    if kind == "WEBP":
        return Header(kind, file.size, _BYTES_PER_PIXEL[kind], 2)
    chunk = start.partition(b"\0\0\0\4cICP")[2] if kind == "PNG" else b""
    return Header(kind, file.size, 4, 0, (chunk[0], chunk[1]) if chunk[1:] else None)


def _jpeg_cost(file: Any) -> float:
    """Return a JPEG's bytes per pixel.

    It is decoded small, but a progressive one keeps all its coefficients first.
    """
    samples = [across * down for _, across, down, _ in file.layer]
    coefficients = 2 * sum(samples) / max(samples)
    return 0.3 + coefficients if file.info.get("progressive") else 0.3


def _tiff_header(stream: IO[bytes]) -> Header:
    import tifffile

    try:
        page = tifffile.TiffFile(stream).pages.first
    except tifffile.TiffFileError as error:
        raise UnidentifiedImageError from error
    size = page.imagewidth, page.imagelength
    depth = page.nbytes / max(1, page.imagewidth * page.imagelength)
    if page.sampleformat == tifffile.SAMPLEFORMAT.IEEEFP:
        return Header(FLOAT_TIFF, size, 3 * depth, 1)
    compressed = page.compression != tifffile.COMPRESSION.NONE
    strip = max(4, depth) * page.samplesperpixel ** (page.planarconfig - 1) / len(page.dataoffsets)
    turned = page.tags.valueof(Tag.Orientation, 1) != 1  # which Pillow does on a copy
    cost = 8 if turned else 4
    return Header("TIFF", size, cost + strip, 1) if compressed else Header("TIFF", size, cost)


def _jxl_size(stream: IO[bytes]) -> tuple[int, int]:
    """Read (width, height) from ISO 18181-1's SizeHeader, which opens a JPEG XL codestream."""
    while (start := stream.read(12))[:2] != b"\xff\x0a":
        length, box = struct.unpack(">I4s", start[:8])
        fields = (16 if length == 1 else 8) + (4 if box == b"jxlp" else 0)
        stream.seek((fields if box in (b"jxlc", b"jxlp") else max(8, length)) - len(start), 1)
    bits = int.from_bytes(start[2:], "little")

    def take(count: int) -> int:
        nonlocal bits
        bits, value = divmod(bits, 1 << count)
        return value

    def side() -> int:
        return 8 * (1 + take(5)) if small else 1 + take((9, 13, 18, 30)[take(2)])

    small = take(1)
    height = side()
    return int(height * _JXL_RATIOS[take(3)]) or side(), height
