"""Keeping the drafts of a collection's reports."""

import base64
import io
import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace

from PIL import Image, ImageOps

from stylekit.albums import Album
from stylekit.collection import Collection
from stylekit.core.draft import Draft
from stylekit.errors import StylekitError
from stylekit.lookbook import Lookbook
from stylekit.store.edits import Edits

_LOGO_SIZE = (600, 200)
_MOST_LOGO_PIXELS = 40_000_000

# A condition on a style is kept by the style's id, so that it survives a new name. No field has
# angle brackets in its name, so the kept form is never taken for a typed one.
_BY_NAME = re.compile(r"style(!?=)(.*)", re.DOTALL)
_BY_ID = re.compile(r"<style>(!?=)(\d+) ?(.*)", re.DOTALL)


class Drafts:
    """The draft of one kind of report on some albums. No other client's notes or pins are in it."""

    def __init__(self, *albums: Album, kind: str = "client") -> None:
        self._albums, self._kind = albums, kind
        self._database = albums[0].lookbook.snapshot.database
        self._subjects = [_subject_of(album) for album in albums]
        self.key = json.dumps([kind, *self._subjects])

    def load(self) -> Draft:
        """Return the draft as it is kept now, or a blank one with the letterhead."""
        edits = Edits(self._database)
        drafts = {self._current_key(key): draft for key, draft in edits.choices("draft").items()}
        draft = Draft.from_json(drafts.get(self.key, {}) | edits.choices("letterhead").get("", {}))
        return _with_conditions(draft, _BY_ID, _by_name)

    def save(self, draft: Draft) -> None:
        """Keep a draft. Its name and logo are kept once, for all the collection's reports."""
        fields, edits = asdict(_with_conditions(draft, _BY_NAME, _by_id)), Edits(self._database)
        edits.choose("letterhead", "", {name: fields.pop(name) for name in ("author", "logo")})
        edits.choose("draft", self.key, fields)

    def update(self, change: Callable[[Draft], Draft]) -> None:
        """Change the draft in one step, so that two edits at once cannot undo each other."""
        with self._database.transaction():
            self.save(change(self.load()))

    def _current_key(self, key: str) -> str:
        """Return a kept key as it would be written today.

        A collection can be restored under another name, and 0.2.0 kept styles by their names.
        """
        kind, *subjects = json.loads(key)
        if kind != self._kind or len(subjects) != len(self._albums):
            return key
        kept_name = subjects[0][0]
        for subject, album in zip(subjects, self._albums, strict=True):
            if isinstance(subject, list) and album.stored:
                subject[3] = _key_conditions(subject[3], album.stored)
                if subject[0] == kept_name and self._albums[0].stored:
                    subject[0] = self._albums[0].stored.name
        return json.dumps([kind, *subjects])


def logo_of(data: bytes) -> str:
    """Return an image file as a small PNG in base64, with none of the file's metadata."""
    try:
        image = Image.open(io.BytesIO(data))
        if image.width * image.height > _MOST_LOGO_PIXELS:
            raise StylekitError("A logo can have up to 40 million pixels.")
        logo = ImageOps.exif_transpose(image).convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise StylekitError("That logo cannot be read. Save it as PNG or JPEG.") from error
    logo.thumbnail(_LOGO_SIZE)
    png = io.BytesIO()
    Image.frombytes("RGBA", logo.size, logo.tobytes()).save(png, "PNG")
    return base64.b64encode(png.getvalue()).decode()


def _subject_of(album: Album) -> str | list[object]:
    """Return what names an album in a draft's key, which `store.folder_moves` reads too.

    Uploads are known by their first picture, so that more can be added.
    """
    if not album.stored:
        return album.digests[0].decode()
    selection = album.stored.selection.with_album(album.stored)
    conditions = _key_conditions(list(map(str, selection.conditions)), album.stored)
    return [album.stored.name, selection.folder, selection.favourites, conditions]


def _key_conditions(conditions: list[str], lookbook: Lookbook) -> list[str]:
    """Return conditions as a key holds them: sorted, in lower case, and without styles' names."""
    by_id = (_by_id(condition, lookbook) for condition in conditions)
    return sorted(_BY_ID.sub(r"<style>\1\2", condition).casefold() for condition in by_id)


def _with_conditions(
    draft: Draft, pattern: re.Pattern[str], convert: Callable[[str, Lookbook | None], str]
) -> Draft:
    """Return a draft whose sources' conditions are converted, where any matches the pattern."""
    sources = []
    for source in draft.sources:
        lookbook = None
        if any(map(pattern.fullmatch, source[2:])):
            with suppress(StylekitError):  # a source that has gone supplies nothing in any case
                lookbook = Collection(source[0]).lookbook()
        sources.append((*source[:2], *(convert(condition, lookbook) for condition in source[2:])))
    return replace(draft, sources=tuple(sources))


def _by_id(condition: str, lookbook: Lookbook | None) -> str:
    """Return "style=Edgy" as "<style>=3 Edgy", and any other condition as it is."""
    match = _BY_NAME.fullmatch(condition)
    if match and lookbook and (style := lookbook.style_called(match[2].strip())):
        return f"<style>{match[1]}{style.id} {style.name}"
    return condition


def _by_name(condition: str, lookbook: Lookbook | None) -> str:
    """Undo `_by_id`, with the style's name of today or, if it has gone, its last one."""
    if not (match := _BY_ID.fullmatch(condition)):
        return condition
    style = lookbook.successor(int(match[2])) if lookbook else None
    return f"style{match[1]}{style.name if style else match[3]}"
