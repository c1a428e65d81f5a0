"""Which files are photos."""

import mimetypes
from functools import lru_cache
from pathlib import Path

from stylekit.errors import UnreadablePhotoError

# Sidecars, system files and videos that Python's table of types does not know.
_IGNORED_SUFFIXES = {".aae", ".xmp", ".thm", ".lrv", ".pp3", ".dop", ".db", ".ini", ".lnk", ".md",
                     ".mkv", ".m4v", ".mts", ".m2ts", ".wmv", ".mp", ".flv"}  # fmt: skip
_TYPES = mimetypes.MimeTypes()  # Python's own table, the same on every machine


def may_be_photo(name: str) -> bool:
    """Files of an unknown type are tried too, since photos lose their extensions."""
    return may_be_photo_type(Path(name).suffix[1:])


@lru_cache(maxsize=256)
def may_be_photo_type(extension: str) -> bool:
    suffix = f".{extension.lower()}"
    kind = _TYPES.types_map[True].get(suffix, "image/")
    return kind.startswith("image/") and suffix not in _IGNORED_SUFFIXES


FORMATS = ("JPEG", "PNG", "HEIF", "AVIF", "WEBP", "TIFF", "GIF", "BMP")
_RAW_SUFFIXES = {".arw", ".cr2", ".cr3", ".dng", ".nef", ".orf", ".pef", ".raf", ".rw2", ".srw"}


def refuse_raw(name: str) -> None:
    if Path(name).suffix.lower() in _RAW_SUFFIXES:
        raise UnreadablePhotoError("a camera RAW file; export it as a JPEG")
