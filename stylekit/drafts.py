"""Keeping the drafts of a collection's reports."""

import base64
import io
import json
from dataclasses import asdict

from PIL import Image, ImageOps

from stylekit.albums import Album
from stylekit.core.draft import Draft
from stylekit.errors import StylekitError
from stylekit.selecting import with_album
from stylekit.store.edits import Edits

_LOGO_SIZE = (600, 200)
_MOST_LOGO_PIXELS = 40_000_000


class Drafts:
    """The draft of one kind of report on some albums. No other client's notes or pins are in it."""

    def __init__(self, *albums: Album, kind: str = "client") -> None:
        self._edits = Edits(albums[0].lookbook.holdings.database)
        self.key = json.dumps([kind, *map(_key_of, albums)])

    def load(self) -> Draft:
        kept = self._edits.choices("draft")
        letterhead = self._edits.choices("letterhead").get("", {})
        return Draft.from_json(kept.get(self.key, {}) | letterhead)

    def save(self, draft: Draft) -> None:
        """The name and logo are kept once, for all the collection's reports."""
        own = asdict(draft)
        self._edits.choose("letterhead", "", {name: own.pop(name) for name in ("author", "logo")})
        self._edits.choose("draft", self.key, own)


def logo_of(data: bytes) -> str:
    """Small, and with none of the file's metadata."""
    try:
        image = Image.open(io.BytesIO(data))
        if image.width * image.height > _MOST_LOGO_PIXELS:
            raise StylekitError("A logo can have up to 40 million pixels.")
        logo = ImageOps.exif_transpose(image).convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise StylekitError("That logo cannot be read. Save it as PNG or JPEG.") from error
    logo.thumbnail(_LOGO_SIZE)
    Image.frombytes("RGBA", logo.size, logo.tobytes()).save(file := io.BytesIO(), "PNG")
    return base64.b64encode(file.getvalue()).decode()


def _key_of(album: Album) -> object:
    """Uploads are known by their first picture, so that more can be added."""
    if not album.stored:
        return album.digests[0].decode()
    own = with_album(album.stored, album.stored.selection)
    conditions = sorted(str(condition).casefold() for condition in own.conditions)
    return album.stored.name, own.folder, own.favourites, conditions
