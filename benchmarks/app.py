"""The app in Chromium beside bare Streamlit: start-up, slider moves, page turns and the map.

python -m benchmarks.app
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.common import seconds, show
from benchmarks.synthetic import give_tiles, planted_collection
from stylekit import Collection
from stylekit.locations import bundled

STARTS, ROUNDS, MOVES, LARGE = 5, 5, 8, 100_000
SLIDER_IMAGES, PAGE_IMAGES = 12, 24

ONE_LINE = "import streamlit as st; st.title('Ready')"
BARE_SLIDER = """
import streamlit as st
from pathlib import Path
value = st.slider("Value", 0, 100, 20, 5)
with st.grid(6, min_column_width=96):
    for number in range(int(st.query_params["images"])):
        st.image(Path(__file__).with_name(f"{number}.jpg").read_bytes(), width="stretch")
st.html(f"<p class=value>{value}</p>")
"""
# From the next key press until `selector` has changed, the run has ended and all images are in.
STOPWATCH = """selector => {
  const read = () => [...document.querySelectorAll(selector)]
    .map(e => e.src ?? e.textContent).join()
  const before = read(), app = document.querySelector("[data-testid=stApp]")
  window.lap = new Promise(resolve => addEventListener("keydown", event => {
    const check = () => read() !== before && app.dataset.testScriptState === "notRunning"
      && [...document.images].every(image => image.complete)
      ? resolve(performance.now() - event.timeStamp) : setTimeout(check, 4)
    check()
  }, {once: true, capture: true}))
}"""


@contextmanager
def serving(script: Path) -> Iterator[tuple[str, int]]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = [
        "--server.address=127.0.0.1",
        "--server.headless=true",
        "--browser.gatherUsageStats=false",
    ]
    command = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        str(script),
        f"--server.port={port}",
        *options,
    ]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.01)
            yield f"http://127.0.0.1:{port}", process.pid
        finally:
            process.kill()


def start_up(browser: Browser, script: Path, first_sight: str) -> tuple[float, bool]:
    """Seconds from launch until something is on the screen, and whether torch was loaded."""
    with browser.new_page() as page:
        start = time.perf_counter()
        with serving(script) as (url, process):
            page.goto(url)
            page.wait_for_function(first_sight, polling=10)
            spent = time.perf_counter() - start
            page.wait_for_selector("[data-test-script-state=notRunning]")
            return spent, any("libtorch" in m.path for m in psutil.Process(process).memory_maps())


def response(
    page: Page, url: str, control: str, key: str, changing: str, times: int = MOVES
) -> float:
    """The median milliseconds of a response to a key press on `control`."""
    page.goto(url)
    laps = []
    for _ in range(times):
        page.wait_for_selector(changing)
        page.wait_for_selector("[data-test-script-state=notRunning]")
        page.wait_for_timeout(400)
        page.focus(control)
        page.evaluate(STOPWATCH, changing)
        page.keyboard.press(key)
        laps.append(page.evaluate("window.lap"))
    return float(np.median(laps))


def map_times(page: Page, url: str) -> list[float]:
    """Seconds to its first and its next visit, to a hovered photo and to a lasso's photos."""

    def visit() -> None:
        page.goto(url)
        page.wait_for_selector("[data-ready]", timeout=120_000)
        page.wait_for_selector("[data-test-script-state=notRunning]")

    times = [seconds(visit), seconds(visit)]
    label = page.locator(".annotation").first.bounding_box()
    assert label
    x, y = label["x"] + label["width"] / 2, label["y"] + label["height"] / 2
    page.wait_for_timeout(1000)

    def hover() -> None:
        page.mouse.move(x, y)
        page.wait_for_selector("figure img")

    times.append(seconds(hover))
    page.mouse.down()
    for across, down in ((80, 0), (80, 80), (0, 80)):
        page.mouse.move(x + across, y + down, steps=3)

    def let_go() -> None:
        page.mouse.up()
        page.wait_for_selector(".st-key-grid-selected img")

    return [*times, seconds(let_go)]


def main(browser: Browser, scratch: Path) -> None:
    (scratch / "line.py").write_text(ONE_LINE)
    (scratch / "slider.py").write_text(BARE_SLIDER)
    starts = []
    for number in range(STARTS):
        os.environ["STYLEKIT_HOME"] = str(scratch / f"home {number}")  # each is a first start
        bare, _ = start_up(browser, scratch / "line.py", "document.querySelector('h1')")
        drawn = "document.querySelector('.card img')?.naturalWidth"
        starts.append((bare, *start_up(browser, bundled("app.py"), drawn)))
    bare, ours, _ = np.median(starts, axis=0)
    header = ["one-line app", "first styles", "ratio", "torch loaded"]
    show("Seconds from launch", header, [[bare, ours, ours / bare, any(s[2] for s in starts)]])

    sample = Collection()
    lookbook = sample.lookbook()
    tiles = [
        photo
        for row in lookbook.shown.tolist()
        if (photo := sample.images.thumbnail(lookbook.outfit(row)))
    ]
    for number in range(PAGE_IMAGES):
        (scratch / f"{number}.jpg").write_bytes(tiles[number])
    large = planted_collection("large", LARGE)
    large.fit()
    give_tiles("large", LARGE, tiles)
    page = browser.new_page(viewport={"width": 1440, "height": 1000})
    slider = "input[type=range]"
    with serving(scratch / "slider.py") as (plain, _), serving(bundled("app.py")) as (url, _):

        def bare_slider(images: int) -> float:
            return response(page, f"{plain}/?images={images}", slider, "ArrowRight", ".value")

        def ours_of(collection: Collection) -> tuple[float, float]:
            lookbook = collection.lookbook()
            (first, second), style = lookbook.best_pair(), lookbook.by_share[0]
            mix = f"{url}/mix?collection={collection.name}&mix={first.id}-80_{second.id}-20"
            gallery = f"{url}/?collection={collection.name}&style={style.id}"
            turn = "[aria-label='Next page']", "Enter", ".st-key-grid-gallery img"
            pages = min(MOVES, (style.size - 1) // PAGE_IMAGES)
            return response(page, mix, slider, "ArrowRight", ".ends"), response(
                page, gallery, *turn, pages
            )

        # By turns, since a machine's speed drifts.
        rounds = [
            [(bare_slider(SLIDER_IMAGES), bare_slider(PAGE_IMAGES)), *map(ours_of, (sample, large))]
            for _ in range(ROUNDS)
        ]
        moves, turns = np.median(rounds, axis=0).T
        names = sample.name, large.name
        maps = [[name, *map_times(page, f"{url}/map?collection={name}")] for name in names]
    rows = [
        [name, *(f"{t:.0f}" for t in times), times[2] / times[1], times[2] / times[0]]
        for name, times in (("slider move, 12 photos", moves), ("page turn, 24 photos", turns))
    ]
    header = ["", "bare slider", "sample", f"{LARGE:,} outfits", "against sample", "against bare"]
    show("Milliseconds", header, rows)
    show("The map, in seconds", ["", "first visit", "next visit", "hover", "lasso"], maps)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary, sync_playwright() as playwright:
        main(playwright.chromium.launch(executable_path=shutil.which("chromium")), Path(temporary))
