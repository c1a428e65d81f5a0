"""Measure how much an open progress bar slows a scan in the app, on an idle or a busy machine.

python -m benchmarks.progress_bar [--busy PROCESSES] [--rounds N] [--seconds S]

Two servers scan CCP by turns, each with its tab closed and then open. The second collects garbage
after every rerun, as Streamlit does by default.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.app import serving
from benchmarks.common import show
from stylekit import Collection, Settings
from stylekit.locations import bundled, datasets
from stylekit.store.collection_folder import CollectionFolder
from stylekit.store.files import Files

NAME, FIRST_PHOTOS = "street", 12
PATIENCE_MILLISECONDS = 600_000


@contextmanager
def busy_machine(processes: int) -> Iterator[None]:
    """Keep this many other processes spinning."""
    with ExitStack() as stack:
        for _ in range(processes):
            spinner = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while 1: pass"]))
            stack.callback(spinner.kill)
        yield


def prepare_rescan(scratch: Path) -> None:
    """Make a collection with styles of its own, so that its rescan stops for no provisional fit."""
    os.environ["STYLEKIT_HOME"] = str(scratch / "first home")
    photos, folder = sorted((datasets() / "ccp/photos").glob("*.jpg")), scratch / NAME
    folder.mkdir()
    for photo in photos[:FIRST_PHOTOS]:
        shutil.copyfile(photo, folder / photo.name)
    Collection.from_folder(folder, NAME, Settings(2))
    for photo in photos[FIRST_PHOTOS:]:
        shutil.copyfile(photo, folder / photo.name)


class Rescan:
    """A server that is rescanning. It is suspended between its turns."""

    def __init__(self, page: Page, url: str, pid: int) -> None:
        self.page, self.url, self.server = page, f"{url}/collections", psutil.Process(pid)
        self.files = Files(CollectionFolder(NAME).open())
        self.turns: list[list[list[float]]] = []
        page.goto(self.url)
        page.get_by_role("button", name="Rescan").click()
        page.get_by_text("Analysing photos").wait_for()
        page.goto("about:blank")
        self._next_commit()  # by which the nets are loaded
        self.server.suspend()

    def take_turn(self, seconds: float) -> None:
        """Watch the scan with its tab closed, and then with it open."""
        self.server.resume()
        closed = self._watch(seconds)
        self.page.goto(self.url)
        self.page.get_by_text("Analysing photos").wait_for()
        self.turns.append([closed, self._watch(seconds)])
        self.page.goto("about:blank")
        self.server.suspend()

    def figures(self) -> list[object]:
        """Return its row of the table."""
        photos, wall, cpu = np.sum(self.turns, axis=0).T
        closed, opened = photos / wall
        cpu_per_photo = (f"{milliseconds:.0f}" for milliseconds in 1000 * cpu / photos)
        return [
            closed,
            opened,
            closed / opened,
            *cpu_per_photo,
            self.server.memory_info().rss / 1e9,
        ]

    def _watch(self, seconds: float) -> list[float]:
        """Return the photos, seconds and CPU seconds from one commit to a later one."""
        start = self._next_commit()
        self.page.wait_for_timeout(1000 * seconds)
        return np.subtract(self._next_commit(), start).tolist()

    def _next_commit(self) -> list[float]:
        before = len(self.files)
        while len(self.files) == before:
            self.page.wait_for_timeout(50)
        return [len(self.files), time.perf_counter(), sum(self.server.cpu_times()[:2])]


def main(browser: Browser, scratch: Path, options: argparse.Namespace) -> None:
    prepare_rescan(scratch)
    page, rescans = browser.new_page(), {}
    page.set_default_timeout(PATIENCE_MILLISECONDS)
    with ExitStack() as stack:
        for name, after_every_rerun in (("Ours", False), ("Streamlit's default", True)):
            shutil.copytree(scratch / "first home", scratch / name)
            os.environ["STYLEKIT_HOME"] = str(scratch / name)
            if after_every_rerun:
                os.environ["STREAMLIT_RUNNER_POST_SCRIPT_GC"] = "true"
            rescans[name] = Rescan(page, *stack.enter_context(serving(bundled("app.py"))))
        with busy_machine(options.busy):
            for _ in range(options.rounds):
                for name, rescan in rescans.items():
                    rescan.take_turn(options.seconds)
                    print(name, np.round(rescan.turns[-1], 1).tolist(), file=sys.stderr)
        rows = [[name, *rescan.figures()] for name, rescan in rescans.items()]
    header = ["", "photos/s, closed", "open", "times slower", "CPU ms/photo, closed", "open", "GB"]
    show(f"A scan's tab closed and open, at a load of {os.getloadavg()[1]:.0f}", header, rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--busy", type=int, default=4, help="other processes that spin meanwhile")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=10, help="the least length of a turn")
    with tempfile.TemporaryDirectory() as temporary, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        main(chromium, Path(temporary), parser.parse_args())
