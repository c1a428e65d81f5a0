"""Analyses and thumbnails, kept by the photo's content."""

import json
import zlib
from collections.abc import Iterator
from datetime import date

import numpy as np
from numpy.typing import NDArray

from stylekit.core.analysis import Analysis
from stylekit.core.boxes import Box
from stylekit.core.evidence import Evidence
from stylekit.store.database import Database

_FLOAT16 = np.dtype("<f2")
_CHUNK = 5000


class Analyses:
    """The analyses of one version of the nets."""

    def __init__(self, database: Database, nets: str) -> None:
        self._database, self.nets = database, nets

    def put(self, digest: str, size: int, taken: date | None, analysis: Analysis | None) -> None:
        """None records that the photo shows no outfit."""
        fields: tuple[object, ...] = (None,) * 5
        if analysis:
            fields = (
                analysis.probabilities.astype(_FLOAT16).tobytes(),
                analysis.look.astype(_FLOAT16).tobytes(),
                json.dumps(analysis.wearer),
                json.dumps(analysis.swatches),
                analysis.mask_png,
            )
        day = taken.isoformat() if taken else None
        self._database.rows("INSERT OR REPLACE INTO photos VALUES (?, ?, ?)", digest, size, day)
        self._database.rows(
            "INSERT OR IGNORE INTO analyses (digest, nets, is_outfit, probabilities, look, wearer, "
            "swatches, mask) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            *(digest, self.nets, analysis is not None, *fields),
        )

    def has(self, digest: str) -> bool:
        query = "SELECT 1 FROM analyses WHERE nets = ? AND digest = ?"
        return bool(self._database.value(query, self.nets, digest))

    def has_size(self, size: int) -> bool:
        """Whether a file of this size could be a photo that we know."""
        query = "SELECT 1 FROM photos CROSS JOIN analyses USING (digest) WHERE size=? AND nets=?"
        return bool(self._database.value(query + " LIMIT 1", size, self.nets))

    def cover_all_files(self) -> bool:
        """Whether no file awaits these nets, but for those in folders that cannot be read."""
        return not self._database.value(
            "WITH blocked AS MATERIALIZED (SELECT path FROM files WHERE modified < 0 AND problem "
            "NOT NULL) SELECT 1 FROM files WHERE digest NOT NULL AND NOT EXISTS "
            "(SELECT 1 FROM analyses WHERE nets = ? AND digest = files.digest) AND NOT EXISTS "
            "(SELECT 1 FROM blocked WHERE instr(files.path, blocked.path) = 1) LIMIT 1",
            self.nets,
        )

    def get(self, digest: str) -> Analysis | None:
        for wearer, mask, swatches, probabilities, look in self._database.rows(
            "SELECT wearer, mask, swatches, probabilities, look FROM analyses "
            "WHERE nets = ? AND digest = ? AND is_outfit",
            *(self.nets, digest),
        ):
            return Analysis(
                Box(*json.loads(wearer)),
                mask,
                {region: list(map(tuple, own)) for region, own in json.loads(swatches).items()},
                np.frombuffer(probabilities, _FLOAT16),
                np.frombuffer(look, _FLOAT16),
            )
        return None

    def outfits(self) -> NDArray[np.bytes_]:
        """The digests of the outfits that some file of the collection holds, sorted."""
        digests, last = [np.empty(0, "S32")], ""
        while rows := self._database.rows(
            "SELECT digest FROM analyses WHERE nets = ? AND digest > ? AND is_outfit "
            "AND EXISTS (SELECT 1 FROM files WHERE files.digest = analyses.digest) "
            "ORDER BY digest LIMIT ?",
            *(self.nets, last, _CHUNK),
        ):
            digests.append(np.array([digest for (digest,) in rows], "S32"))
            last = rows[-1][0]
        return np.concatenate(digests)

    def evidence(self, digests: NDArray[np.bytes_]) -> Iterator[Evidence]:
        """The evidence of these outfits in their order, a few thousand at a time."""
        for start in range(0, len(digests), _CHUNK):
            rows = self._database.rows(
                "SELECT probabilities, look FROM json_each(?) AS wanted "
                "CROSS JOIN analyses ON nets = ? AND digest = wanted.value ORDER BY wanted.key",
                *(json.dumps(digests[start : start + _CHUNK].astype(str).tolist()), self.nets),
            )
            probabilities, looks = zip(*rows, strict=True)
            yield Evidence.pack(
                np.frombuffer(b"".join(probabilities), _FLOAT16).reshape(len(rows), -1),
                np.frombuffer(b"".join(looks), _FLOAT16).reshape(len(rows), -1),
            )


def put_thumbnail(database: Database, digest: str, jpeg: bytes) -> None:
    query = "INSERT OR REPLACE INTO thumbnails VALUES (?, ?, ?)"
    database.rows(query, digest, zlib.crc32(jpeg), jpeg)


def get_thumbnail(database: Database, digest: str) -> bytes | None:
    """None if it is missing or damaged."""
    found = database.rows("SELECT checksum, jpeg FROM thumbnails WHERE digest = ?", digest)
    return next((jpeg for checksum, jpeg in found if zlib.crc32(jpeg) == checksum), None)


def with_thumbnails(database: Database) -> NDArray[np.bytes_]:
    return np.array([digest for (digest,) in database.rows("SELECT digest FROM thumbnails")], "S32")
