"""Pictures, which outlast the renaming, copying and tagging of their files."""

from stylekit.core.dates import Taken
from stylekit.core.reading import Fingerprint, Reading
from stylekit.store.database import Database
from stylekit.store.files import loaded_date, stored_date


class Pictures:
    """Each is known by the digest of the first file that it was seen in."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, digest: str, size: int, taken: Taken | None = None) -> None:
        query = "INSERT OR IGNORE INTO pictures (digest, size, taken) VALUES (?, ?, ?)"
        self._database.rows(query, digest, size, stored_date(taken))

    def has_size(self, size: int) -> bool:
        """Whether a file of this size could have a picture's digest."""
        return bool(self._database.value("SELECT 1 FROM pictures WHERE size = ? LIMIT 1", size))

    def taken(self, digest: str) -> Taken | None:
        """By the metadata of the file that it was first seen in."""
        query = "SELECT taken FROM pictures WHERE digest = ?"
        return loaded_date(self._database.value(query, digest))

    def set_taken(self, digest: str, taken: Taken | None) -> None:
        query = "UPDATE pictures SET taken = ? WHERE digest = ?"
        self._database.rows(query, stored_date(taken), digest)

    def gone(self) -> list[str]:
        """Those that no file holds any longer."""
        query = "SELECT digest FROM pictures WHERE gone_since NOT NULL"
        return [digest for (digest,) in self._database.rows(query)]

    def identify(self, reading: Reading) -> str | None:
        """The digest of the picture that a file was found to hold, if we know that picture."""
        return self._database.value(
            "SELECT digest FROM pictures WHERE digest = ?1 OR (pixels, rendering) = (?2, ?3) "
            "ORDER BY digest != ?1, digest",
            *(reading.digest, *(reading.fingerprint or (None, None))),
        )

    def fingerprint(self, digest: str) -> Fingerprint | None:
        """None for a picture from format 1 whose file has not been decoded since."""
        query = "SELECT pixels, rendering FROM pictures WHERE digest = ? AND pixels NOT NULL"
        return next(map(Fingerprint._make, self._database.rows(query, digest)), None)

    def set_fingerprint(self, digest: str, fingerprint: Fingerprint) -> None:
        query = "UPDATE pictures SET (pixels, rendering) = (?, ?) WHERE digest = ?"
        self._database.rows(query, *fingerprint, digest)

    def with_pixels(self, pixels: str) -> list[str]:
        """One shot, turned different ways or under different colour profiles."""
        query = "SELECT digest FROM pictures WHERE pixels = ?"
        return [digest for (digest,) in self._database.rows(query, pixels)]
