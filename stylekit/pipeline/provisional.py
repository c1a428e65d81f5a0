"""Styles to browse while a new folder is still being read."""

import time

from stylekit.core.style import Settings
from stylekit.pipeline.updating import refit
from stylekit.progress import Progress
from stylekit.store.database import Database
from stylekit.store.images import Images
from stylekit.store.models import stored_model

_FIRST_PHOTOS, _FIRST_SECONDS = 200, 60  # whichever comes first
_GROWTH = 2  # from one fit to the next, so that all of them cost about as much as the last
_NEARLY_DONE = 0.75


class Provisional:
    """Call it as files are read. It leaves alone the styles that a finished scan found."""

    def __init__(
        self, database: Database, images: Images, settings: Settings, progress: Progress
    ) -> None:
        self._database, self._images, self._progress = database, images, progress
        self._settings = settings
        model = stored_model(database)
        self._is_wanted = not model or model.origin != "fitted"
        self._next, self._started = 0, 0.0

    def __call__(self, done: int, total: int) -> None:
        self._started = self._started or time.monotonic()  # which leaves out any download
        is_late = time.monotonic() - self._started > _FIRST_SECONDS
        is_due = done >= self._next if self._next else done >= _FIRST_PHOTOS or is_late
        if self._is_wanted and is_due and done < _NEARLY_DONE * total:
            self._next = _GROWTH * done
            refit(self._database, self._images, self._settings, self._progress, "provisional")
