"""From a folder to stored analyses. This is the one writer of them."""

import itertools
import json
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from stylekit.core.reading import Reading
from stylekit.errors import StylekitError, UnreadablePhotoError
from stylekit.locations import shelf
from stylekit.photos.decoding import digest_of, read_bytes
from stylekit.photos.finding import Found, find_photos
from stylekit.pipeline.reading import read_in_folder
from stylekit.pipeline.workers import cluster_workers, local_workers
from stylekit.progress import Progress
from stylekit.store.analyses import Analyses, put_thumbnail
from stylekit.store.database import Database
from stylekit.store.files import TRY_AGAIN, Files, Scan
from stylekit.store.shelf import name_in_use
from stylekit.vision.analyser import get_analyser, nets_version

ANALYSING = "Analysing photos"

_SAME_LIBRARY = 0.5  # of its files must be at a new place for that to count as a move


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
        self._done = 0
        progress("Looking for photos", 0, 1)
        self._scan = Scan(database, find_photos(folder, skip=shelf()), nets_version())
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
                        self._store(batch, readings)
                        report.analysed += sum(not reading.reason for reading in readings)
                        self._advance(len(batch))
                        after_batch(self._done, self._scan.changed)
        self._scan.forget_missing_files()
        return report

    def _adopt_folder(self) -> None:
        known = self._database.setting("folder")
        if not self._scan.total:
            kept = " The collection is unchanged. If the photos are on a drive, plug it in."
            raise StylekitError(f"There are no photos in {self._folder}.{kept if known else ''}")
        # Copies kept inside the collection move with it. As JSON, any path is valid text.
        own = self._folder.parent == self._database.path.parent
        here = json.dumps(self._folder.name if own else str(self._folder))
        if known and known != here and self._scan.share_of_known_files() < _SAME_LIBRARY:
            raise StylekitError(name_in_use(self._database.path.parent, json.loads(known)))
        with self._database.transaction():
            self._database.set_setting("folder", here)

    def _unknown_files(self) -> Iterator[Found]:
        """The changed files that need the nets. The others are recorded on the way."""
        for file in self._scan.changed_files():
            if file.problem:
                self._record(file._replace(modified=TRY_AGAIN), None)
            elif digest := self._known_content(file):
                self._record(file, digest)
            else:
                yield file

    def _known_content(self, file: Found) -> str | None:
        if self._analyses.has_size(file.size):
            with suppress(OSError, UnreadablePhotoError):  # the worker will name the problem
                digest = digest_of(read_bytes(self._folder / file.path))
                return digest if self._analyses.has(digest) else None
        return None

    def _record(self, file: Found, digest: str | None) -> None:
        with self._database.transaction(durable=False):
            self._files.put(file, digest)
        self._advance(1)

    def _store(self, batch: list[Found], readings: list[Reading]) -> None:
        with self._database.transaction(durable=False):
            for file, reading in zip(batch, readings, strict=True):
                modified = TRY_AGAIN if reading.may_pass else file.modified
                self._files.put(
                    file._replace(modified=modified, problem=reading.reason), reading.digest
                )
                if digest := reading.digest:
                    self._analyses.put(digest, reading.file_size, reading.taken, reading.analysis)
                    if reading.thumbnail:
                        put_thumbnail(self._database, digest, reading.thumbnail)

    def _advance(self, files: int) -> None:
        self._done += files
        self._progress(ANALYSING, self._done, self._scan.changed)
