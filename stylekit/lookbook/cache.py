"""Reusing a collection's snapshot and lookbooks until something in its store changes."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from stylekit.core.fit import Fit
from stylekit.filters.selection import WHOLE, Selection
from stylekit.lookbook import Lookbook
from stylekit.lookbook.snapshot import Snapshot
from stylekit.store.collection_folder import CollectionFolder
from stylekit.store.edits import Edits
from stylekit.store.fits import fit_state
from stylekit.store.images import Images
from stylekit.store.lessons import Lessons
from stylekit.store.table import stored_table, table_state
from stylekit.styles.scheme import Scheme

_SELECTIONS_KEPT = 6


class LookbookCache:
    """The latest snapshot of one collection, and the lookbooks of its last few selections."""

    def __init__(self, home: CollectionFolder, for_visitors: bool) -> None:
        self._home, self._for_visitors = home, for_visitors
        self._snapshot: tuple[object, Snapshot] | None = None
        self._lookbooks: tuple[object, Lookbook, Callable[[Selection], Lookbook]] | None = None

    @property
    def is_empty(self) -> bool:
        """Whether no snapshot has been taken yet."""
        return self._snapshot is None

    def clear(self) -> None:
        """Let go of everything, mapped files included."""
        self._snapshot = self._lookbooks = None

    def snapshot(self, load: Callable[[], tuple[Fit, Images]]) -> Snapshot:
        """Return the snapshot, calling `load` only after a scan, a fit, a lesson or a new table."""
        database, folder, cached = self._home.open(), self._home.folder, self._snapshot
        lessons, scans = Lessons(database), database.setting("scans")
        of_table = table_state(folder)
        state = database, fit_state(database), scans, lessons.state, of_table
        if not cached or cached[0] != state:
            fit, images = load()
            scheme, table = Scheme(fit.model, lessons.all()), stored_table(folder)
            snapshot = Snapshot(self._home.name, database, images, scheme, fit, table, of_table)
            self._snapshot = cached = state, snapshot
        return cached[1]

    def lookbook(self, snapshot: Snapshot, selection: Selection) -> Lookbook:
        """Return a selection of a snapshot, with the user's names and marks as they are now."""
        edits = replace(Edits(snapshot.database).state(), for_visitors=self._for_visitors)
        cached = self._lookbooks
        if not cached or cached[0] != (snapshot, edits):
            whole = Lookbook(snapshot, edits)
            cached = (snapshot, edits), whole, lru_cache(_SELECTIONS_KEPT)(whole.narrowed)
            self._lookbooks = cached
        _, whole, narrowed = cached
        return whole if selection == WHOLE else narrowed(selection)
