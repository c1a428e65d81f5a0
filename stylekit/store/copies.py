"""Groups of near copies. A picture that is in none has no row."""

import numpy as np

from stylekit.core.fit import UNCOMPARED, Copies, DigestIndex, Digests
from stylekit.core.ranking import Rows
from stylekit.store.database import Database
from stylekit.store.edits import Edits
from stylekit.store.pictures import Pictures

_QUERY = "SELECT picture, original, rank FROM copies"


def stored_copies(database: Database, digests: Digests, compared: bool) -> Copies:
    """With a row for each of `digests`."""
    copies = Copies.unknown(len(digests))
    if stored := database.rows(_QUERY):
        pictures, originals, ranks = map(np.array, zip(*stored, strict=True))
        rows = DigestIndex(digests).find(pictures)
        here = rows >= 0
        _, firsts, group = np.unique(originals[here], return_index=True, return_inverse=True)
        copies.original[rows[here]], copies.rank[rows[here]] = (
            rows[here][firsts][group],
            ranks[here],
        )
    copies.rank[:] = copies.rank.clip(min=0) if compared else UNCOMPARED
    return copies


def put_copies(database: Database, digests: Digests, copies: Copies) -> None:
    """In place of those stored. Only what differs is written."""
    rows = np.flatnonzero(np.bincount(copies.original)[copies.original] > 1)
    columns = digests[rows].astype(str), digests[copies.original[rows]].astype(str)
    wanted = set(zip(*(c.tolist() for c in (*columns, copies.rank[rows])), strict=True))
    stored = set(database.rows(_QUERY))
    database.run_many("DELETE FROM copies WHERE picture = ?", [row[:1] for row in stored - wanted])
    database.run_many("INSERT INTO copies VALUES (?, ?, ?)", wanted - stored)


def different_outfits(database: Database, digests: Digests, copies: Copies) -> Rows:
    """The rows that styles are found in: present, not left out, and with near copies once."""
    index, edits = DigestIndex(digests), Edits(database).state()
    copies = copies.parted(index.rows_of(edits.not_copies))
    wanted = ~copies.of(index.rows_of(edits.left_out))
    wanted[index.rows_of(Pictures(database).gone())] = False
    return copies.best_of(np.flatnonzero(wanted))
