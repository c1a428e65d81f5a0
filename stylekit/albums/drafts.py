"""Keeping the drafts of a collection's reports."""

import base64
import io
import json
from collections.abc import Callable
from dataclasses import asdict

from PIL import Image, ImageOps

from stylekit.albums import Album
from stylekit.core.draft import Draft
from stylekit.errors import StylekitError
from stylekit.store.edits import Edits

_LOGO_SIZE = (600, 200)
_MOST_LOGO_PIXELS = 40_000_000


class Drafts:
    """The draft of one kind of report on some albums. No other client's notes or pins are in it."""

    def __init__(self, *albums: Album, kind: str = "client") -> None:
        self._database = albums[0].lookbook.snapshot.database
        self._subjects = [_subject_of(album) for album in albums]
        self.key = json.dumps([kind, *self._subjects])

    def load(self) -> Draft:
        """Return the draft as it is kept now, or a blank one with the letterhead."""
        edits = Edits(self._database)
        kept = {self._under_todays_name(key): kept for key, kept in edits.choices("draft").items()}
        return Draft.from_json(kept.get(self.key, {}) | edits.choices("letterhead").get("", {}))

    def save(self, draft: Draft) -> None:
        """Keep a draft. Its name and logo are kept once, for all the collection's reports."""
        fields, edits = asdict(draft), Edits(self._database)
        edits.choose("letterhead", "", {name: fields.pop(name) for name in ("author", "logo")})
        edits.choose("draft", self.key, fields)

    def update(self, change: Callable[[Draft], Draft]) -> None:
        """Change the draft in one step, so that two edits at once cannot undo each other."""
        with self._database.transaction():
            self.save(change(self.load()))

    def _under_todays_name(self, key: str) -> str:
        """Return a kept key as it is today: a collection can be restored under another name."""
        kind, *subjects = json.loads(key)
        if isinstance(subjects[0], list) and isinstance(self._subjects[0], list):
            then = subjects[0][0]
            for subject in subjects:
                if subject[0] == then:
                    subject[0] = self._subjects[0][0]
        return json.dumps([kind, *subjects])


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


def _subject_of(album: Album) -> str | list[object]:
    """Return what names an album in a draft's key, which `store.folder_moves` reads too.

    Uploads are known by their first picture, so that more can be added.
    """
    if not album.stored:
        return album.digests[0].decode()
    selection = album.stored.selection.with_album(album.stored)
    conditions = sorted(str(condition).casefold() for condition in selection.conditions)
    return [album.stored.name, selection.folder, selection.favourites, conditions]
