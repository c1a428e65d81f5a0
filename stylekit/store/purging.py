"""Forgetting what was stored of photos that their owner has deleted."""

import time
from contextlib import suppress

import numpy as np

from stylekit.errors import DamagedFitError
from stylekit.store.database import Database
from stylekit.store.fits import current_fit, extent_of, publish

GRACE_DAYS = 30  # from the scan that missed a photo; until then it returns at no cost


def overdue(database: Database) -> list[str]:
    """Return the digests of the analysed pictures that have been gone for over `GRACE_DAYS`."""
    rows = database.rows(
        "SELECT digest FROM pictures WHERE gone_since < ? "
        "AND EXISTS (SELECT 1 FROM analyses WHERE picture = digest)",
        time.time() - GRACE_DAYS * 24 * 3600,
    )
    return [digest for (digest,) in rows]


def purge(database: Database) -> None:
    """Delete the thumbnails, analyses and rows of the fit of the overdue pictures.

    A picture that holds an edit keeps its digest and fingerprint for good, and nothing else. The
    caller is the sole writer.
    """
    if not (digests := overdue(database)):
        return
    with database.transaction():
        # The fit is written again without them. A damaged one will be made from what remains.
        with suppress(DamagedFitError):
            if (fit := current_fit(database)) and (extent := extent_of(database)):
                kept = np.delete(np.arange(len(fit.digests)), fit.index.rows_of(digests))
                publish(database, fit.subset(kept), extent.last_outfit)
        for statement in (
            "DELETE FROM thumbnails WHERE digest = ?1",
            "DELETE FROM analyses WHERE picture = ?1",
            "DELETE FROM copies WHERE picture = ?1",
            "DELETE FROM pictures WHERE digest = ?1 "
            "AND NOT EXISTS (SELECT 1 FROM edits WHERE picture = ?1)",
        ):
            database.run_many(statement, zip(digests))
