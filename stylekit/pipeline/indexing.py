"""From a folder to stored analyses. This is the one writer of them."""

import itertools
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from stylekit.core.reading import Reading
from stylekit.errors import StylekitError, UnreadablePhotoError
from stylekit.locations import shelf
from stylekit.photos.decoding import digest_of, read_bytes
from stylekit.photos.finding import Found, list_folders
from stylekit.pipeline.reading import read_in_folder
from stylekit.pipeline.workers import cluster_workers, local_workers
from stylekit.progress import Progress
from stylekit.store.analyses import Analyses
from stylekit.store.database import Database
from stylekit.store.files import TRY_AGAIN, Files
from stylekit.store.images import Images
from stylekit.store.pictures import Pictures
from stylekit.store.scan import Scan
from stylekit.store.shelf import name_in_use
from stylekit.vision.analyser import get_analyser, nets_version

ANALYSING = "Analysing photos"

_SAME_LIBRARY = 0.5  # of its files must be at a new place for that to count as a move
_RECORDS_PER_COMMIT = 500


@dataclass
class IndexReport:
    files: int = 0
    analysed: int = 0  # in this run; the rest were known already
    refused: list[tuple[str, str]] = field(default_factory=list)  # dropped files, and why


class Indexer:
    """Brings the store up to date with a folder, reading only what has changed."""

    def __init__(self, database: Database, folder: Path, progress: Progress) -> None:
        self._database, self._folder, self._progress = database, folder, progress
        self._files, self._analyses = Files(database), Analyses(database, nets_version())
        self._pictures, self._images = Pictures(database), Images(database, folder)
        self._done = 0
        progress("Looking for photos", 0, 1)
        self._scan = Scan(database, list_folders(folder, skip=shelf()), nets_version())
        self._adopt_folder()

    def run(
        self, device: str, scheduler: str | None, after_batch: Callable[[int, int], None]
    ) -> IndexReport:
        """`after_batch` is told how many files are done, and of how many."""
        report = IndexReport(self._scan.total)
        unknown = self._unknown_files()
        if first := next(unknown, None):
            if not scheduler:
                get_analyser().fetch(self._progress)
            self._advance(0)
            with cluster_workers(scheduler) if scheduler else local_workers(device) as workers:

                def start(batch: list[Found]) -> "Future[list[Reading]]":
                    job = str(self._folder), [file.path for file in batch], device, nets_version()
                    return workers.executor.submit(read_in_folder, *job)

                files = itertools.chain([first], unknown)
                batches = iter(lambda: list(itertools.islice(files, workers.batch_size)), [])
                with closing(workers.run(start, batches)) as results:
                    for batch, readings in results:
                        self._store(list(zip(batch, readings, strict=True)))
                        report.analysed += sum(not reading.reason for reading in readings)
                        after_batch(self._done, self._scan.changed)
        self._scan.finish()
        return report

    def _adopt_folder(self) -> None:
        known = self._database.setting("folder")
        if not self._scan.total:
            kept = " The collection is unchanged. If the photos are on a drive, plug it in."
            raise StylekitError(f"There are no photos in {self._folder}.{kept if known else ''}")
        # Copies kept inside the collection move with it.
        own = self._folder.parent == self._database.folder
        here = self._folder.name if own else str(self._folder)
        if known and known != here and self._scan.share_of_known_files() < _SAME_LIBRARY:
            raise StylekitError(name_in_use(self._database.folder, known))
        with self._database.transaction():
            self._database.set_setting("folder", here)
            if self._database.setting("read_by") != self._analyses.nets:
                self._database.set_setting("read_by", None)  # until this scan has finished

    def _unknown_files(self) -> Iterator[Found]:
        """The changed files that need the nets. The others are recorded on the way."""
        known: list[tuple[Found, Reading]] = []
        for file in self._scan.changed_files():
            if reading := self._recognise(file):
                known.append((file, reading))
            if known and (not reading or len(known) == _RECORDS_PER_COMMIT):
                self._store(known)
                known.clear()
            if not reading:
                yield file
        if known:
            self._store(known)

    def _recognise(self, file: Found) -> Reading | None:
        if file.problem:
            return Reading(reason=file.problem, may_pass=True)
        if self._pictures.has_size(file.size):
            with suppress(OSError, UnreadablePhotoError):  # the worker will name the problem
                digest = digest_of(read_bytes(self._folder / file.path))
                if self._analyses.has(digest):
                    return Reading(digest=digest, taken=self._pictures.taken(digest))
        return None

    def _store(self, results: list[tuple[Found, Reading]]) -> None:
        with self._database.transaction():
            for file, reading in results:
                if digest := reading.digest:
                    self._pictures.add(digest, file.size, reading.taken)
                    if reading.thumbnail:
                        self._images.put_thumbnail(digest, reading.thumbnail)
                    self._analyses.put(digest, reading.analysis)
                modified = TRY_AGAIN if reading.may_pass else file.modified
                file = file._replace(modified=modified, problem=reading.reason)
                self._files.put(file, digest, reading.taken, self._scan.number)
        self._advance(len(results))

    def _advance(self, files: int) -> None:
        self._done += files
        self._progress(ANALYSING, self._done, self._scan.changed)
