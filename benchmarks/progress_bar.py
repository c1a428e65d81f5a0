"""Measure how much an open progress bar slows a scan in the app, on an idle or a busy machine.

python -m benchmarks.progress_bar [--busy PROCESSES] [--rounds N] [--seconds S]

Each server scans CCP while its tab is open and closed by turns. The second server collects
garbage after every rerun, as Streamlit does by default.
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
from stylekit.store.files import Files
from stylekit.store.home import Home

NAME, FIRST_PHOTOS, WARM_UP_PHOTOS = "street", 12, 32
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


def watch(page: Page, files: Files, server: psutil.Process, seconds: float) -> list[float]:
    """Return the photos read, the seconds passed and the server's CPU seconds, over `seconds`.

    Photos are stored 16 at a time, so the window runs from one such commit to another.
    """

    def next_commit() -> list[float]:
        before = len(files)
        while len(files) == before:
            page.wait_for_timeout(50)
        return [len(files), time.perf_counter(), sum(server.cpu_times()[:2])]

    start = next_commit()
    page.wait_for_timeout(1000 * seconds)
    return np.subtract(next_commit(), start).tolist()


def measure(browser: Browser, rounds: int, seconds: float) -> list[object]:
    """Rescan in a new server, and return a row of the table."""
    files, windows = Files(Home(NAME).open()), []
    with serving(bundled("app.py")) as (url, pid), browser.new_page() as page:
        server = psutil.Process(pid)
        page.set_default_timeout(PATIENCE_MILLISECONDS)
        page.goto(f"{url}/collections")
        page.get_by_role("button", name="Rescan").click()
        page.get_by_text("Analysing photos").wait_for()
        for _ in range(rounds):
            page.goto("about:blank")
            while len(files) < WARM_UP_PHOTOS:
                time.sleep(0.1)
            closed = watch(page, files, server, seconds)
            page.goto(f"{url}/collections")
            page.get_by_text("Analysing photos").wait_for()
            windows.append([closed, watch(page, files, server, seconds)])
            print("Photos, seconds, CPU seconds:", np.round(windows[-1], 1).tolist(), flush=True)
        gigabytes = server.memory_info().rss / 1e9
    photos, wall, cpu = np.sum(windows, axis=0).T
    closed_rate, open_rate = photos / wall
    cpu_per_photo = (f"{milliseconds:.0f}" for milliseconds in 1000 * cpu / photos)
    return [closed_rate, open_rate, closed_rate / open_rate, *cpu_per_photo, gigabytes]


def main(browser: Browser, scratch: Path, options: argparse.Namespace) -> None:
    prepare_rescan(scratch)
    rows = []
    for name, variables in {
        "ours": {},
        "a collection after every rerun": {"STREAMLIT_RUNNER_POST_SCRIPT_GC": "true"},
    }.items():
        shutil.copytree(scratch / "first home", scratch / name)
        os.environ.update(variables, STYLEKIT_HOME=str(scratch / name))
        with busy_machine(options.busy):
            rows.append([name, *measure(browser, options.rounds, options.seconds)])
    header = ["", "photos/s, closed", "open", "times slower", "CPU ms/photo, closed", "open", "GB"]
    show(f"A scan with its tab closed and open, beside {options.busy} busy processes", header, rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--busy", type=int, default=4, help="other processes that spin meanwhile")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=10, help="the least length of a turn")
    with tempfile.TemporaryDirectory() as temporary, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        main(chromium, Path(temporary), parser.parse_args())
