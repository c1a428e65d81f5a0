"""The whole way from a folder to a fit: scan, read, store, and then update the styles."""

import os
import time
from dataclasses import replace
from pathlib import Path

from stylekit.core.style import Settings
from stylekit.core.wording import folder_unknown
from stylekit.errors import DamagedError, StylekitError
from stylekit.photos.walk import resolve_folder
from stylekit.pipeline.indexing import Indexer, IndexReport
from stylekit.pipeline.updating import refit, update_fit
from stylekit.progress import Progress
from stylekit.store.collection_folder import CollectionFolder
from stylekit.store.database import Database
from stylekit.store.folder_moves import following_folder_moves
from stylekit.store.images import Images
from stylekit.store.models import stored_model
from stylekit.store.scan import scanning, set_unfinished

_FIRST_PHOTOS, _FIRST_SECONDS = 200, 60  # whichever comes first
_GROWTH = 2  # from one fit to the next, so that the earlier ones together cost about one more
_NEARLY_DONE = 0.75


class Provisional:
    """A callback that finds provisional styles from time to time, as a scan reads files.

    It leaves alone the styles that a finished scan found.
    """

    def __init__(
        self, database: Database, images: Images, settings: Settings, progress: Progress
    ) -> None:
        self._database, self._images, self._progress = database, images, progress
        self._settings = settings
        model = stored_model(database)
        self._is_wanted = not model or model.origin != "fitted"
        self._next, self._started = 0, 0.0

    def __call__(self, done: int, total: int) -> None:
        """Find styles again if they are due, with `done` of `total` files read."""
        self._started = self._started or time.monotonic()  # which leaves out any download
        is_late = time.monotonic() - self._started > _FIRST_SECONDS
        is_due = done >= self._next if self._next else done >= _FIRST_PHOTOS or is_late
        if self._is_wanted and is_due and done < _NEARLY_DONE * total:
            self._next = _GROWTH * done
            refit(self._database, self._images, self._settings, self._progress, "provisional")


def rescan(
    home: CollectionFolder,
    folder: str | os.PathLike[str] | None,
    settings: Settings | None,
    progress: Progress,
    device: str = "auto",
    scheduler: str | None = None,
    provisional: bool = False,
) -> IndexReport:
    """Bring a collection's analyses and styles up to date with its folder.

    `folder` and `settings` default to those that it has. A damaged database is made again.
    """

    def run(path: Path) -> IndexReport:
        with home.writing() as database, scanning(home.folder):
            model, images = stored_model(database), Images(database, path)
            wanted = settings or (model.settings if model else Settings())
            after_batch = Provisional(database, images, wanted, progress)
            indexer = Indexer(database, path, progress)
            with following_folder_moves(database):
                report = indexer.run(device, scheduler, after_batch if provisional else None)
            update_fit(database, images, wanted, progress)
            set_unfinished(database, False)
        home.tidy()
        return report

    try:
        folder = folder or home.photo_folder
        if not folder:
            raise StylekitError(folder_unknown(home.name))
        path = resolve_folder(folder)
        try:
            return run(path)
        except DamagedError:
            # A rebuilt database lists no files, so a wrong folder would pass for the right one.
            if home.photo_folder not in (None, path):
                raise
            lost = home.recover()  # a sentence for each thing that could not be brought back
            if lost is None:  # the database is sound, and the damage is elsewhere
                raise
        return replace(run(path), lost=lost)
    except BaseException:
        home.delete_if_unused()
        raise
