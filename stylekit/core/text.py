"""Users' text, made fit to keep and to show."""

import re
import unicodedata

from stylekit.errors import StylekitError

LONGEST_NAME = 100


def clean_name(name: str) -> str:
    """The name of a collection or a style as it is kept: any printable text, on one line."""
    name = " ".join(unicodedata.normalize("NFC", printable(name)).split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise StylekitError(f"A name needs from 1 to {LONGEST_NAME} characters.")
    return name


def printable(text: str) -> str:
    """`text` with the bytes of a file name that are not UTF-8, and control codes, replaced."""
    return re.sub("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", text)
