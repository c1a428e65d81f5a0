"""Telling which files are photos, by extension or by their first bytes."""

import mimetypes
import re
from functools import lru_cache
from pathlib import Path

from stylekit.errors import UnreadablePhotoError

_SIGNATURES = {
    "JPEG": rb"\xff\xd8\xff",
    "PNG": rb"\x89PNG",
    "HEIF": rb"....ftyp(?:hei[cxms]|hev[cxms]|mif1|msf1)",
    "AVIF": rb"....ftypavi[fs]",
    "WEBP": rb"RIFF....WEBP",
    "JXL": rb"\xff\x0a|....JXL ",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "GIF": rb"GIF8[79]a",
    "BMP": rb"BM....\0\0\0\0",
}
FORMATS = tuple(_SIGNATURES)

_RAW = set(
    "3fr ari arw bay cap cr2 cr3 crw dcr dcs dng eip erf fff gpr iiq k25 kdc mdc mef mos mrw nef "
    "nrw orf ori pef ptx pxn raf raw rw2 rwl rwz sr2 srf srw x3f".split()
)
# We cannot read the last few, but a user would miss them if they went unmentioned.
_PHOTOS = _RAW | set(
    "jpg jpeg jpe jfif mpo png heic heif hif avif webp jxl tif tiff gif bmp jp2 psd exr".split()
)
# Sidecars, videos and documents that Python's table of types does not know.
_OTHERS = set(
    "aae xmp thm lrv pp3 dop db ini lnk md mkv m4v mts m2ts wmv mp flv log docx xlsx pptx odt ods "
    "pages numbers key rtf epub dmg iso gz lrcat lrprev ithmb jpg_original".split()
)
_TYPES = mimetypes.MimeTypes()  # Python's own table, the same on every machine


def format_of(start: bytes) -> str | None:
    """Return the image format that a file's first 16 bytes or more show, if any."""
    matches = (name for name, pattern in _SIGNATURES.items() if re.match(pattern, start, re.DOTALL))
    return next(matches, None)


@lru_cache(maxsize=256)
def is_photo_type(extension: str) -> bool | None:
    """Return whether an extension such as "jpg" is a photo's, or None if it is unknown.

    Photos lose their extensions, so with None the caller lets the content decide.
    """
    if (extension := extension.lower()) in _PHOTOS:
        return True
    return False if extension in _OTHERS or f".{extension}" in _TYPES.types_map[True] else None


def refuse_raw(name: str) -> None:
    """Raise `UnreadablePhotoError` if the name is that of a camera RAW file."""
    if Path(name).suffix[1:].lower() in _RAW:
        raise UnreadablePhotoError("a camera RAW file; export it as a JPEG")
