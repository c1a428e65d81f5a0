"""The date that a photo's metadata, or the sidecar beside it, gives."""

import json
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from PIL import ExifTags, Image

from stylekit.core.dates import CAMERA_SOURCES, PhotoDate, day_of_timestamp, plausible_day
from stylekit.errors import TransientReadError
from stylekit.photos.cloud import is_evicted
from stylekit.photos.formats import FORMATS

_DAY = re.compile(r"\s*(\d{4})(?:[-:/. ] ?(\d\d?)[-:/. ] ?(\d\d?)|(\d\d)(\d\d))")
_TIME = re.compile(r"[ T]((?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d)")
_XMP_FIELDS = ("exif:DateTimeOriginal", "photoshop:DateCreated", "xmp:CreateDate", "xap:CreateDate")
# What Takeout adds to the name of an edited copy, in the account's language. The copy shares the
# sidecar of its original. Any other ending, as in "dress-red", may be another photo.
_EDITED = (
    "edited|effects|smile|mix|bearbeitet|bewerkt|modifié|modificato|editado|ha editado|editat|"
    "edytowane|upraveno|redigerad|redigeret|redigert|muokattu|szerkesztve|измененный|編集済み|"
    "已修改|已编辑|已編輯|수정됨"
)
_TAKEOUT_NAME = re.compile(
    r"(.*?)(\(\d+\))?"
    rf"(?:-(?:{_EDITED}|{unicodedata.normalize('NFD', _EDITED)})(\(\d+\))?)?"  # macOS decomposes
    r"(\.[^.]*)?",
    re.DOTALL | re.IGNORECASE,
)
_LONGEST_TAKEOUT_STEM = 46


def embedded_date(image: Image.Image) -> PhotoDate | None:
    """Return the most reliable valid date in an image's EXIF or XMP metadata, if any."""
    return next((date for date, _ in _valid_stamps(image)), None)


def embedded_time(image: Image.Image) -> str | None:
    """Return the time of day, such as "14:03:59", of an image's date if a camera wrote that.

    Midnight exactly is what a date that was typed in gets, and so is no time.
    """
    date, stamp = next(_valid_stamps(image), (None, ""))
    match = _TIME.search(stamp) if date and date.source in CAMERA_SOURCES else None
    return match[1] if match and match[1] != "00:00:00" else None


def capture_time(photo: Path) -> str | None:
    """Return a file's `embedded_time`. Raises `TransientReadError` if it cannot be opened."""
    try:
        with photo.open("rb") as stream, suppress(Exception):  # decoders raise all sorts
            return embedded_time(Image.open(stream, formats=FORMATS))
    except OSError as error:
        raise TransientReadError(f"cannot read the file: {error.strerror}") from error
    return None


def takeout_sidecars(name: str) -> list[str]:
    """Return the names that Google Takeout may give a photo's sidecar. It cuts long ones short."""
    match = _TAKEOUT_NAME.fullmatch(name)
    assert match, "every part of the pattern is optional"
    stem, number_before, number_after, suffix = match.groups("")
    number = number_after or number_before
    endings, forms = (".supplemental-metadata", ""), ((name, ""), (stem + suffix, number))
    cut = [
        (photo + end)[:_LONGEST_TAKEOUT_STEM] + count for photo, count in forms for end in endings
    ]
    whole = [name + end for end in endings]
    return [f"{base}.json" for base in dict.fromkeys([*cut, *whole, stem + number])]


def takeout_date(photo: Path, last_read: PhotoDate | None = None) -> PhotoDate | None:
    """Return the date in a photo's Google Takeout sidecar, if it has one.

    A sidecar that is only in the cloud is not downloaded, and `last_read` stands for it.
    """
    for name in takeout_sidecars(photo.name):
        if is_evicted(photo.with_name(name)):
            return last_read
        with suppress(OSError, ValueError, LookupError, TypeError, OverflowError, RecursionError):
            stamp = json.loads(photo.with_name(name).read_bytes())["photoTakenTime"]["timestamp"]
            if day := day_of_timestamp(int(stamp)):
                return PhotoDate(day, "takeout")
    return None


def _valid_stamps(image: Image.Image) -> Iterator[tuple[PhotoDate, str]]:
    """Yield (date, text) for each of `_stamps` that holds a plausible day."""
    for source, stamp in _stamps(image):
        match = _DAY.match(stamp)
        if match and (day := plausible_day(*map(int, filter(None, match.groups())))):
            yield PhotoDate(day, source), stamp


def _stamps(image: Image.Image) -> Iterator[tuple[str, str]]:
    """Yield (source, text) for each date field of the metadata, the most reliable first."""
    tags: dict[int, object] = {}
    with suppress(Exception):  # broken metadata is no reason to lose the picture
        exif = image.getexif()
        tags.update(exif)
        tags.update(exif.get_ifd(ExifTags.IFD.Exif))
    yield "original", _text(tags.get(ExifTags.Base.DateTimeOriginal))
    yield "digitised", _text(tags.get(ExifTags.Base.DateTimeDigitized))
    packet = _text(image.info.get("xmp"))
    for field in _XMP_FIELDS:  # each may be an attribute or an element
        for stamp in re.findall(rf"""{field}\s*(?:=\s*["']|>)([^"'<]*)""", packet):
            yield "xmp", stamp
    yield "saved", _text(tags.get(ExifTags.Base.DateTime))


def _text(value: object) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
