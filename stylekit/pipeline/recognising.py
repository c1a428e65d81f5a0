"""Telling which picture a file holds, so that neither its analysis nor its edits are lost."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from stylekit.core.reading import Reading
from stylekit.errors import UnreadablePhotoError
from stylekit.photos.decoding import Photo, decode, digest_of
from stylekit.photos.thumbnails import make_tile, same_tile
from stylekit.photos.walk import FoundFile
from stylekit.store.analyses import Analyses
from stylekit.store.database import Database
from stylekit.store.edits import Edits
from stylekit.store.files import Files, Pictures
from stylekit.store.images import Images

_TRIES_PER_MISSING_FILE = 10


class Recogniser:
    """A matcher of changed files to the pictures that the store already knows."""

    def __init__(self, database: Database, folder: Path, nets: str, missing_files: int) -> None:
        self._folder, self._images = folder, Images(database, folder)
        self._files, self._pictures = Files(database), Pictures(database)
        self._analyses, self._edits = Analyses(database, nets), Edits(database)
        # A new path may be a missing file, renamed and tagged. Decoding to find out is serial.
        self._tries_left = _TRIES_PER_MISSING_FILE * missing_files

    def recognise(self, file: FoundFile) -> Reading | None:
        """Return a reading of a file whose picture is analysed, or None if it needs the nets."""
        before = self._files.picture_at(file.path)
        worth_decoding = before or self._tries_left > 0
        if not (worth_decoding or self._pictures.has_size(file.size)):
            return None
        with suppress(UnreadablePhotoError):  # the worker will name the problem
            path = self._folder / file.path
            reading = Reading(digest=digest_of(path))
            if digest := self._pictures.identify(reading):
                reading = replace(reading, taken=self._pictures.taken(digest))
            elif worth_decoding:
                photo = decode(path)
                if before and self._is_unfingerprinted(before, photo):
                    self._pictures.set_fingerprint(before, photo.fingerprint)
                reading = replace(reading, taken=photo.taken, fingerprint=photo.fingerprint)
                digest = self._pictures.identify(reading)
                if not (digest or before):
                    self._tries_left -= 1
            if digest and self._analyses.has(digest):
                return reading
        return None

    def picture_of(self, file: FoundFile, reading: Reading) -> str:
        """Return the digest of a file's picture.

        A picture that is new is added, with the marks of any turned twin.
        """
        assert reading.digest
        digest, fingerprint = self._pictures.identify(reading), reading.fingerprint
        if not digest:
            digest = reading.digest
            self._pictures.add(digest, file.size, reading.taken)
            if fingerprint:
                self._edits.inherit(digest, self._pictures.with_pixels(fingerprint.pixels))
        if fingerprint:
            self._pictures.set_fingerprint(digest, fingerprint)
            self._pictures.set_taken(reading.digest, reading.taken)
        return digest

    def fingerprint_edited_pictures(self) -> None:
        """Fingerprint the edited pictures from format 1. The rest may be too many to decode."""
        for digest in self._edits.edited_pictures():
            if self._pictures.fingerprint(digest):
                continue
            if fingerprint := self._images.fingerprint(digest):
                self._pictures.set_fingerprint(digest, fingerprint)

    def _is_unfingerprinted(self, digest: str, photo: Photo) -> bool:
        """Return whether the photo is this picture from format 1, going by its thumbnail."""
        if self._pictures.fingerprint(digest):
            return False
        wearer = self._analyses.wearer_by_any_nets(digest)
        tile = self._images.stored_thumbnail(digest)
        return bool(wearer and tile and same_tile(tile, make_tile(photo.image, wearer)))
