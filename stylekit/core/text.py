"""Cleaning the text that users give, so that it can be stored and shown."""

import re
import unicodedata
from collections.abc import Sequence

from stylekit.errors import StylekitError

LONGEST_NAME = 100


def clean_name(name: str) -> str:
    """Return a collection's or style's name as printable text on one line, checking its length."""
    name = " ".join(unicodedata.normalize("NFC", printable(name)).split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise StylekitError(f"A name needs from 1 to {LONGEST_NAME} characters.")
    return name


def printable(text: str) -> str:
    """Replace control codes, and the bytes of a file name that are not UTF-8, with U+FFFD."""
    return re.sub("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", text)


def listed(phrases: Sequence[str]) -> str:
    """Join phrases as in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))
