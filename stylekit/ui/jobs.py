"""Scans, fits and downloads that run in the background, and their progress bars."""

import logging
import os
import threading
import time
from collections.abc import Callable

import streamlit as st

from stylekit.collection import Collection
from stylekit.core.style import Settings
from stylekit.core.wording import count
from stylekit.errors import StylekitError
from stylekit.photos.dropped import refusal_message
from stylekit.photos.walk import resolve_folder
from stylekit.progress import Progress
from stylekit.sample import shipped
from stylekit.ui import access, text
from stylekit.ui.views import CollectionsView, View
from stylekit.vision.analyser import get_analyser

_SECONDS_BEFORE_ESTIMATE = 4
_SECONDS_TO_STOP = 5


class _Cancelled(BaseException):
    """Not an Exception, so that nothing on the way takes it for a failure."""


class BackgroundJob(threading.Thread):
    """A thread that does some long work, keeps its progress, and can be cancelled."""

    def __init__(self, title: str, work: Callable[[Progress], object]) -> None:
        super().__init__(daemon=True)
        self.title, self.work = title, work
        self.stage, self.share, self.stages = "Starting", 0.0, 0
        self.cancelled = threading.Event()
        self.outcome: str | None = None  # what to tell the user, unless it simply finished
        self.finished = False
        self._pace_from = time.monotonic(), 0.0

    def run(self) -> None:
        """Do the work, and keep what is to be said of how it ended."""
        try:
            result = self.work(self._report)
            self.outcome = result if isinstance(result, str) else None
            self.work = lambda progress: None  # which lets go of any photos that it held
            self.finished = True
        except _Cancelled:
            self.outcome = "Stopped before it had finished. What was done so far is kept."
        except (StylekitError, OSError) as error:
            self.outcome = str(error)
        except Exception:
            logging.getLogger(__name__).exception("The job failed")
            self.outcome = "Something went wrong. The terminal that runs the app says more."

    def time_left(self) -> str:
        """Return text such as ", about 3 minutes left", or "" until the stage's pace is known."""
        since, share_then = self._pace_from
        elapsed, gained = time.monotonic() - since, self.share - share_then
        if elapsed < _SECONDS_BEFORE_ESTIMATE or gained <= 0:
            return ""
        minutes = round(elapsed * (1 - self.share) / gained / 60)
        return f", about {count(minutes, 'minute')} left" if minutes else ", nearly done"

    def _report(self, stage: str, done: float, total: float) -> None:
        """Take the work's report of its progress, or stop the work if it was cancelled."""
        if self.cancelled.is_set():
            raise _Cancelled
        share = min(1.0, done / max(total, 1))
        if stage != self.stage or not self.share:
            self._pace_from = time.monotonic(), share
        if stage != self.stage:
            self.stages += 1
        self.stage, self.share = stage, share


_jobs: dict[str, BackgroundJob] = {}


def is_running(title: str) -> bool:
    """Tell whether a job is working on the collection called `title`."""
    return title in _jobs and _jobs[title].is_alive()


def can_carry_on(title: str) -> bool:
    """Return whether a job was cancelled before its end, and so is shown with "Carry on"."""
    job = _jobs.get(title)
    return bool(job and job.cancelled.is_set() and not job.finished)


def start(title: str, work: Callable[[Progress], object]) -> None:
    """Start a job on the collection called `title`. Any text that `work` returns is shown."""
    access.require_owner()
    if is_running(title):
        raise StylekitError(f"{title} is being updated already. Wait for that, or cancel it.")
    _jobs[title] = job = BackgroundJob(title, work)
    job.start()


def add_folder(typed: str, name: str) -> str:
    """Start to index a folder, and return its collection's name, which is its own by default."""
    folder = resolve_folder(typed)
    name = Collection(name.strip() or Collection.name_for(folder), create=True).name

    def index(progress: Progress) -> str:
        report = Collection(name, create=True).index(folder, None, progress, provisional=True)
        return " ".join(report.notices)

    start(name, index)
    return name


def add_photos(photos: list[tuple[str, bytes]], name: str) -> str:
    """Start to add (file name, content) pairs to a collection, and return its name as stored."""
    if not photos:
        raise StylekitError("Drag some photos in first.")
    collection = Collection(name, create=True)
    collection.require_room_for_photos()
    name = collection.name

    def add(progress: Progress) -> str:
        return refusal_message(Collection(name, create=True).add_photos(photos, progress).refused)

    start(name, add)
    return name


def refit(name: str, settings: Settings) -> None:
    """Start to find a collection's styles again, with these settings."""
    start(name, lambda progress: Collection(name).fit(settings, progress))


def repair(name: str) -> None:
    """Start to repair a damaged collection."""
    start(name, lambda progress: " ".join(Collection(name).repair(progress)))


def rescan(name: str) -> None:
    """Start a scan of a collection's folder, which carries on where any earlier one stopped."""

    def scan(progress: Progress) -> str:
        return " ".join(Collection(name).index(progress=progress, provisional=True).notices)

    start(name, scan)


def stop_all() -> None:
    """Cancel every job, and give them a moment to save their work and delete partial downloads."""
    running, deadline = list(_jobs.values()), time.monotonic() + _SECONDS_TO_STOP
    for job in running:
        job.cancelled.set()
    for job in running:
        job.join(max(0, deadline - time.monotonic()))


def forget(title: str) -> None:
    """Stop showing how a collection's job ended."""
    _jobs.pop(title, None)


def _state() -> list[tuple[str, bool, int]]:
    """Return what changes whenever a job starts, ends or enters another stage."""
    return [(title, job.is_alive(), job.stages) for title, job in list(_jobs.items())]


def show_progress(view: View) -> None:
    """Draw the running jobs and the outcomes of others, for the owner.

    An outcome may name files, so it shows only with its collection, or on Collections.
    """
    with st.container():  # always there, so that the page below keeps its place
        if not access.is_owner():
            return
        if notice := get_analyser().notice:
            st.caption(text.plain(notice))
        for title, job in list(_jobs.items()):
            is_relevant = title == view.collection or isinstance(view, CollectionsView)
            if is_relevant and job.outcome and not job.is_alive():
                with st.container(horizontal=True, vertical_alignment="center"):
                    st.warning(text.plain(f"{title}: {job.outcome}"))
                    if can_carry_on(title):
                        again = title, job.work
                        st.button("Carry on", f"resume {title}", on_click=start, args=again)
                    st.button("Dismiss", f"dismiss {title}", on_click=forget, args=(title,))
        state = _state()
        if any(alive for _, alive, _ in state):
            _running_jobs(state)


@st.fragment(run_every=1)
def _running_jobs(state_when_drawn: list[tuple[str, bool, int]]) -> None:
    """Draw the progress bars each second, and rerun the page when a job's state changes."""
    if _state() != state_when_drawn:  # there may be new styles to show
        st.rerun()
    for title, job in list(_jobs.items()):
        if job.is_alive():
            with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
                doing = f"{job.stage}, {job.share:.0%}{job.time_left()}"
                is_stopping = job.cancelled.is_set()  # which waits for the step that is under way
                st.progress(
                    job.share, text.plain(f"{title}: {'Stopping' if is_stopping else doing}")
                )
                st.button(
                    "Cancel", f"cancel {title}", on_click=job.cancelled.set, disabled=is_stopping
                )


def offer_sample_photos() -> None:
    """Offer to download the sample's photos, while sketches stand in for them."""
    folder, manifest = shipped.photo_folder(), shipped.manifest()
    if folder.is_dir() and manifest.keys() <= {path.name for path in folder.iterdir()}:
        return
    from stylekit.sample.download import ARCHIVE, REPOSITORY, download_photos

    megabytes = sum(size for _, size in manifest.values()) / 1e6
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        st.caption(
            text.plain(
                "The sample's outfits are shown as sketches until you download them. The "
                f"photos ({megabytes:.0f} MB) come from {REPOSITORY}: {shipped.CREDIT}."
            )
        )
        busy = is_running(shipped.NAME)
        if access.is_owner() and st.button(
            "Download the photos", icon=":material/download:", disabled=busy
        ):
            url = os.environ.get("STYLEKIT_SAMPLE_URL", ARCHIVE)
            start(shipped.NAME, lambda progress: download_photos(manifest, folder, progress, url))
            st.rerun()
