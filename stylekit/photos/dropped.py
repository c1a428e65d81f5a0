"""Telling which of the files that a user dropped in are photos."""

from collections.abc import Sequence

from stylekit.errors import UnreadablePhotoError
from stylekit.photos.decoding import decode
from stylekit.photos.formats import may_be_photo, refuse_raw


def why_not_a_photo(name: str, data: bytes) -> str | None:
    if not may_be_photo(name):
        return "not a photo"
    try:
        refuse_raw(name)
        decode(data)
    except UnreadablePhotoError as error:
        return str(error)
    return None


def not_added(refused: Sequence[tuple[str, str]]) -> str:
    """A sentence about (file name, why) pairs, or nothing."""
    listed = "; ".join(f"{name}: {why}" for name, why in refused)
    return f"Not added: {listed}." if refused else ""
