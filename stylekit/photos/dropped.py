"""Telling which of the files that a user dropped in are photos."""

from collections.abc import Sequence
from pathlib import Path

from stylekit.errors import UnreadablePhotoError
from stylekit.photos.decoding import decode
from stylekit.photos.formats import format_of, is_photo_type, refuse_raw


def why_not_a_photo(name: str, data: bytes) -> str | None:
    """Return why a file cannot be added as a photo, or None if it can."""
    known = is_photo_type(Path(name).suffix[1:])
    if not (format_of(data[:16]) if known is None else known):
        return "not a photo"
    try:
        refuse_raw(name)
        decode(data)
    except UnreadablePhotoError as error:
        return str(error)
    return None


def refusal_message(refused: Sequence[tuple[str, str]]) -> str:
    """Return a sentence that lists (file name, reason) pairs, or "" if there are none."""
    listed = "; ".join(f"{name}: {why}" for name, why in refused)
    return f"Not added: {listed}." if refused else ""
