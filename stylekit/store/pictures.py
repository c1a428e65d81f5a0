"""Pictures, which outlast the renaming, copying and tagging of their files."""

from datetime import date

from stylekit.store.database import Database


class Pictures:
    """Each is known by the digest of the first file that it was seen in."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, digest: str, size: int, taken: date | None = None) -> None:
        query = "INSERT OR IGNORE INTO pictures (digest, size, taken) VALUES (?, ?, ?)"
        self._database.rows(query, digest, size, taken.isoformat() if taken else None)

    def has_size(self, size: int) -> bool:
        """Whether a file of this size could have a picture's digest."""
        return bool(self._database.value("SELECT 1 FROM pictures WHERE size = ? LIMIT 1", size))

    def taken(self, digest: str) -> date | None:
        day = self._database.value("SELECT taken FROM pictures WHERE digest = ?", digest)
        return date.fromisoformat(day) if day else None

    def gone(self) -> list[str]:
        """Those that no file holds any longer."""
        query = "SELECT digest FROM pictures WHERE gone_since NOT NULL"
        return [digest for (digest,) in self._database.rows(query)]
