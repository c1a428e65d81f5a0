"""A collection's images: stored thumbnails, and originals read from the user's folder."""

import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from stylekit.core.analysis import rotated
from stylekit.core.fit import DIGEST, Digests
from stylekit.core.outfit import Outfit
from stylekit.core.reading import Fingerprint, Quality
from stylekit.errors import StylekitError
from stylekit.photos.cloud import is_evicted
from stylekit.photos.decoding import Photo, decode
from stylekit.photos.quality import quality_of
from stylekit.photos.thumbnails import make_tile
from stylekit.store.database import Database
from stylekit.store.files import Files, Pictures


class Images:
    """Access to thumbnails, and to the originals if `folder` is given."""

    def __init__(self, database: Database, folder: Path | None) -> None:
        self._database, self._folder = database, folder

    def original(self, outfit: Outfit) -> Image.Image | None:
        """Return an outfit's upright photo, or None if no file in reach holds it any longer."""
        photos = self._read(outfit.digest)
        return next((rotated(photo.image, outfit.analysis.turn) for photo in photos), None)

    def fingerprint(self, digest: str) -> Fingerprint | None:
        """Decode a picture for its fingerprint. None if no file in reach holds it."""
        return next((photo.fingerprint for photo in self._read(digest)), None)

    def quality(self, digest: str) -> Quality | None:
        """Decode a picture to measure its file's quality. None if no file in reach holds it."""
        return next(map(quality_of, self._read(digest)), None)

    def thumbnail(self, outfit: Outfit) -> bytes | None:
        """Return an outfit's JPEG tile. A missing or damaged one is made again, if it can be."""
        if stored := self.stored_thumbnail(outfit.digest):
            return stored
        if (image := self.original(outfit)) is None:
            return None
        tile = make_tile(image, outfit.analysis.wearer)
        with suppress(StylekitError):
            self.put_thumbnail(outfit.digest, tile)  # it can be shown even if not kept
        return tile

    def stored_thumbnail(self, digest: str) -> bytes | None:
        """Return a picture's stored JPEG tile, or None if it is missing or damaged."""
        rows = self._database.rows("SELECT checksum, jpeg FROM thumbnails WHERE digest = ?", digest)
        return next((jpeg for checksum, jpeg in rows if zlib.crc32(jpeg) == checksum), None)

    def put_thumbnail(self, digest: str, jpeg: bytes) -> None:
        """Store a picture's JPEG tile, with a checksum."""
        query = "INSERT OR REPLACE INTO thumbnails VALUES (?, ?, ?)"
        self._database.rows(query, digest, zlib.crc32(jpeg), jpeg)

    def have_thumbnails(self, digests: Digests) -> NDArray[np.bool_]:
        """Return a (digests,) mask of those that have a stored tile."""
        stored = [digest for (digest,) in self._database.rows("SELECT digest FROM thumbnails")]
        return np.isin(digests, np.array(stored, DIGEST))

    def _read(self, digest: str) -> Iterator[Photo]:
        """Yield the decoded photo from each file that still holds it. None is downloaded."""
        fingerprint = Pictures(self._database).fingerprint(digest)
        for path in Files(self._database).paths_of(digest) if self._folder else []:
            if is_evicted(file := Path(self._folder or "", path)):
                continue
            with suppress(StylekitError):
                photo = decode(file)
                if photo.digest == digest or photo.fingerprint == fingerprint:
                    yield photo
