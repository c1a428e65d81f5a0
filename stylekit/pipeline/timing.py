"""Adding the time of day to the dates that a camera wrote, so that bursts can be told."""

from contextlib import suppress
from pathlib import Path

from stylekit.errors import TransientReadError
from stylekit.photos.cloud import is_evicted
from stylekit.photos.dates import capture_time
from stylekit.progress import Progress
from stylekit.store.database import Database
from stylekit.store.files import Files

_FILES_PER_COMMIT = 2000


def read_capture_times(database: Database, folder: Path, progress: Progress) -> None:
    """Store the time of each file that has only its day, be it new or from an earlier release.

    It reads metadata alone. A file that is out of reach or in the cloud waits for a later scan.
    """
    files = Files(database)
    untimed = files.untimed()
    for start in range(0, len(untimed), _FILES_PER_COMMIT):
        progress("Reading when photos were taken", start, len(untimed))
        times = []
        for path, taken in untimed[start : start + _FILES_PER_COMMIT]:
            with suppress(TransientReadError):
                if not is_evicted(folder / path):
                    times.append((path, taken, capture_time(folder / path)))
        if times:
            files.set_times(times)
