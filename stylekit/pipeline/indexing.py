"""From a folder to stored analyses. This is the one writer of them."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from stylekit.core.reading import Reading
from stylekit.core.wording import cloud_notices
from stylekit.errors import StylekitError
from stylekit.locations import collections_folder
from stylekit.photos.dates import takeout_date
from stylekit.photos.walk import FoundFile, list_folders
from stylekit.pipeline.reading import read_in_folder
from stylekit.pipeline.recognising import Recogniser
from stylekit.pipeline.timing import read_capture_times
from stylekit.pipeline.workers import cluster_workers, local_workers
from stylekit.progress import Progress
from stylekit.store import backup
from stylekit.store.analyses import Analyses
from stylekit.store.database import Database
from stylekit.store.evicted import InCloud
from stylekit.store.files import TRY_AGAIN, Files
from stylekit.store.images import Images
from stylekit.store.layout import name_in_use
from stylekit.store.scan import Scan, set_unfinished
from stylekit.vision.analyser import get_analyser, nets_version

ANALYSING = "Analysing photos"

_SAME_LIBRARY = 0.5  # of its files must be at a new place for that to count as a move
_PHOTOS_PER_COMMIT, _RECORDS_PER_COMMIT = 16, 500  # since each commit waits for the disk


@dataclass
class IndexReport:
    """What one run of indexing did."""

    files: int = 0
    analysed: int = 0  # in this run; the rest were known already
    refused: list[tuple[str, str]] = field(default_factory=list)  # dropped files, and why
    lost: list[str] = field(default_factory=list)  # sentences, if it had to be repaired first
    in_cloud: InCloud = field(default_factory=InCloud)

    @property
    def notices(self) -> list[str]:
        """The sentences that the user should see: what was lost, and what is only in the cloud."""
        return [*self.lost, *cloud_notices(*self.in_cloud)]


class Indexer:
    """One update of the store from a folder, which reads only what has changed."""

    def __init__(self, database: Database, folder: Path, progress: Progress) -> None:
        self._database, self._folder, self._progress = database, folder, progress
        self._files, self._analyses = Files(database), Analyses(database, nets_version())
        self._images, self._done = Images(database, folder), 0
        progress("Looking for photos", 0, 1)
        self._scan = Scan(database, list_folders(folder, skip=collections_folder()), nets_version())
        self._adopt_folder()
        self._recogniser = Recogniser(database, folder, nets_version(), self._scan.missing)

    def run(
        self,
        device: str,
        scheduler: str | None = None,
        after_batch: Callable[[int, int], None] | None = None,
    ) -> IndexReport:
        """Analyse and store the changed files, here or on the Dask cluster at `scheduler`.

        `after_batch` is told how many of the folder's files are done, and of how many.
        """
        in_cloud = self._scan.in_cloud
        report = IndexReport(self._scan.total + in_cloud.unread, in_cloud=in_cloud)
        unknown = self._unknown_files()
        if first := next(unknown, None):
            if not scheduler:
                get_analyser().fetch(self._progress)
            self._advance(0)
            with cluster_workers(scheduler) if scheduler else local_workers(device) as workers:

                def start(batch: list[FoundFile]) -> "Future[list[Reading]]":
                    job = str(self._folder), [file.path for file in batch], device, nets_version()
                    return workers.executor.submit(read_in_folder, *job)

                files = itertools.chain([first], unknown)
                batches = iter(lambda: list(itertools.islice(files, workers.batch_size)), [])
                with closing(workers.run(start, batches)) as results:
                    report.analysed = self._store_as_they_come(results, after_batch)
        read_capture_times(self._database, self._folder, self._progress)
        self._scan.finish()
        self._recogniser.fingerprint_edited_pictures()
        return report

    def _store_as_they_come(
        self,
        results: Iterable[tuple[list[FoundFile], list[Reading]]],
        after_batch: Callable[[int, int], None] | None,
    ) -> int:
        """Store results in small commits, and return how many photos were analysed.

        A stop keeps them all; a kill loses the last few.
        """
        analysed, waiting = 0, list[tuple[FoundFile, Reading]]()
        try:
            for batch, readings in results:
                waiting += zip(batch, readings, strict=True)
                analysed += sum(not reading.reason for reading in readings)
                self._advance(len(batch))
                if len(waiting) >= _PHOTOS_PER_COMMIT:
                    ready, waiting = waiting, []
                    self._store(ready)
                    if after_batch:
                        known = self._scan.total - self._scan.changed
                        after_batch(known + self._done, self._scan.total)
        finally:
            if waiting:
                self._store(waiting)
        return analysed

    def _adopt_folder(self) -> None:
        """Record the folder as the collection's, unless it has no photos or is another library."""
        known = self._database.setting("folder")
        if not self._scan.total and self._scan.in_cloud.unread:
            notices = cloud_notices(*self._scan.in_cloud)
            raise StylekitError(" ".join([f"No photo in {self._folder} is downloaded.", *notices]))
        if not self._scan.total:
            message = f"There are no photos in {self._folder}."
            for path, problem in self._scan.problems()[:3]:
                message += f" {path or self._folder.name}: {problem}."
            if known:
                message += " The collection is unchanged. If the photos are on a drive, plug it in."
            raise StylekitError(message)
        # Copies kept inside the collection move with it.
        is_inside = self._folder.parent == self._database.folder
        here = self._folder.name if is_inside else str(self._folder)
        if known and known != here and self._scan.share_of_known_files() < _SAME_LIBRARY:
            raise StylekitError(name_in_use(self._database.folder, known))
        with self._database.transaction():
            self._database.set_setting("folder", here)
            if self._database.setting("read_by") != self._analyses.nets:
                self._database.set_setting("read_by", None)  # until this scan has finished
            if self._scan.changed or self._scan.missing:
                set_unfinished(self._database, True)  # until the styles have caught up
            backup.keep_current(self._database)

    def _unknown_files(self) -> Iterator[FoundFile]:
        """Yield the changed files that need the nets, and record the others on the way."""
        known: list[tuple[FoundFile, Reading]] = []
        for file in self._scan.changed_files():
            if reading := self._recogniser.recognise(file):
                known.append((file, reading))
            if known and (not reading or len(known) == _RECORDS_PER_COMMIT):
                self._store(known)
                self._advance(len(known))
                known.clear()
            if not reading:
                yield file
        if known:
            self._store(known)
            self._advance(len(known))

    def _store(self, results: list[tuple[FoundFile, Reading]]) -> None:
        """Record files, with any new analyses and thumbnails, in one transaction."""
        with self._database.transaction():
            for file, reading in results:
                digest = self._recogniser.picture_of(file, reading) if reading.digest else None
                if digest and not self._analyses.has(digest):
                    if reading.thumbnail:
                        self._images.put_thumbnail(digest, reading.thumbnail)
                    self._analyses.put({digest: reading.analysis})
                modified = TRY_AGAIN if reading.is_transient else file.modified
                file = file._replace(modified=modified, problem=reading.reason)
                taken = reading.taken
                if digest and not taken:
                    taken = takeout_date(self._folder / file.path, self._files.sidecar_date(digest))
                self._files.put(file, digest, taken, self._scan.number)

    def _advance(self, files: int) -> None:
        self._done += files
        self._progress(ANALYSING, self._done, self._scan.changed)
