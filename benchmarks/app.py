"""The app in Chromium beside bare Streamlit: start-up, page turns, a first photo, Mix and the map.

python -m benchmarks.app [--quick | --photo | --slider | --map] [--outfits N]

--quick times only the start-up and the sample's page turns, in under two minutes.
"""

import argparse
import compileall
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import Browser, Page, ViewportSize, sync_playwright
from sklearn.manifold import TSNE
from sklearn.neighbors import kneighbors_graph

import stylekit
from benchmarks.common import seconds, show
from benchmarks.synthetic import give_tiles, lifelike_collection, planted_collection
from stylekit import Collection
from stylekit.core.fit import Fit
from stylekit.locations import bundled, datasets
from stylekit.maps import points_of, tsne
from stylekit.sample import shipped
from stylekit.store.layout import folder_of
from stylekit.styles.lens import Lens

STARTS, ROUNDS, MOVES, LARGE = 5, 5, 8, 100_000
MAP_ROUNDS, MAP_SIZES = 3, (2000, 10_000)
SECONDS_CHOOSING = 8
WINDOW = ViewportSize(width=1440, height=1000)
SLIDER_IMAGES, PAGE_IMAGES = 12, 24
SLIDER, IDLE = "input[type=range]", "[data-test-script-state=notRunning]"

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
BARE_SCATTER = """
import numpy as np, plotly.graph_objects as go, streamlit as st
if st.button("Map") or "map" in st.query_params:
    st.query_params["map"] = "1"
    x, y = np.random.default_rng(0).random((2, 2098))
    st.plotly_chart(go.Figure(go.Scatter(x=x, y=y, mode="markers")))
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
# From the next key press until other photos of the gallery have been painted.
PAGE_TIMER = """() => {
  const shown = () => [...document.querySelectorAll(".st-key-pages img")]
    .filter(image => image.checkVisibility())
  const before = shown()[0].src
  window.painted = new Promise(resolve => addEventListener("keydown", event => {
    const check = () => shown()[0].src !== before && shown().every(image => image.complete)
      ? setTimeout(() => resolve(performance.now() - event.timeStamp))  // after this frame
      : requestAnimationFrame(check)
    requestAnimationFrame(check)
  }, {once: true, capture: true}))
}"""
# From the next key press until the frame that answers it is on the screen. The Event Timing API
# rounds that to 8 ms, and reports nothing under 16.
FRAME_TIMER = """() => {
  const busy = () => document.querySelector(".blend ul").ariaBusy === "true"
  window.lap = new Promise((resolve, reject) => {
    addEventListener("input", () => busy() && reject("The stop had not come."), {once: true})
    new PerformanceObserver((entries, observer) => entries.getEntriesByName("keydown")
      .forEach(entry => resolve(entry.duration, observer.disconnect()))
    ).observe({type: "event", durationThreshold: 16})
    addEventListener("keyup", () => setTimeout(resolve, 1000, 16), {once: true})
  })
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


def response(page: Page, url: str, control: str, key: str, changing: str) -> float:
    """The median milliseconds of a response to a key press on `control`."""
    page.goto(url)
    return float(np.median([lap(page, control, key, changing) for _ in range(MOVES)]))


def lap(page: Page, control: str, key: str, changing: str, other_timer: str = "") -> float:
    """The milliseconds from one key press until the server's answer is drawn."""
    page.wait_for_selector(changing)
    page.wait_for_selector(IDLE)
    page.wait_for_timeout(400)
    page.focus(control)
    page.evaluate(STOPWATCH, changing)
    if other_timer:
        page.evaluate(other_timer)
    page.keyboard.press(key)
    return page.evaluate("window.lap")


def slider_times(page: Page, url: str) -> tuple[float, float, list[float]]:
    """Return the seconds to Mix's first photos and to all its stops, and each move's milliseconds.

    The moves go from the middle toward one end.
    """
    start = time.perf_counter()
    page.goto(url)
    page.wait_for_function("document.querySelector('.st-key-grid-mix img')?.naturalWidth")
    first_photos = time.perf_counter() - start
    page.wait_for_selector(IDLE)
    all_stops, laps = time.perf_counter() - start, []
    page.focus(SLIDER)
    for _ in range(MOVES):
        page.wait_for_timeout(400)
        page.wait_for_selector(IDLE)
        page.wait_for_timeout(200)
        page.evaluate(FRAME_TIMER)
        page.keyboard.press("ArrowRight")
        laps.append(page.evaluate("window.lap"))
    return first_photos, all_stops, laps


def visit_times(page: Page, url: str, drawn: str) -> list[float]:
    """Return the seconds from a click on "Map" until `drawn` shows, and the same for a reload."""

    def visit(go: Callable[[], object]) -> None:
        go()
        page.wait_for_function(f"document.querySelector('{drawn}')", polling=10, timeout=120_000)
        page.wait_for_selector(IDLE)

    page.goto(url)
    button = page.get_by_text("Map", exact=True)
    button.wait_for()
    page.wait_for_selector(IDLE)
    page.wait_for_timeout(1000)
    return [seconds(visit, button.click), seconds(visit, page.reload)]


def map_times(page: Page, url: str) -> list[float]:
    """Seconds to its first and its next visit, to a hovered photo and to a lasso's photos."""
    times = visit_times(page, url, "[data-ready]")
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


def show_start_up(browser: Browser, scratch: Path) -> None:
    (scratch / "line.py").write_text(ONE_LINE)
    starts = []
    for number in range(STARTS):
        os.environ["STYLEKIT_HOME"] = str(scratch / f"home {number}")  # each is a first start
        bare, _ = start_up(browser, scratch / "line.py", "document.querySelector('h1')")
        drawn = "document.querySelector('.card img')?.naturalWidth"
        starts.append((bare, *start_up(browser, bundled("app.py"), drawn)))
    bare, ours, _ = np.median(starts, axis=0)
    header = ["one-line app", "first styles", "ratio", "torch loaded"]
    show("Seconds from launch", header, [[bare, ours, ours / bare, any(s[2] for s in starts)]])


def show_first_photo(browser: Browser, scratch: Path) -> None:
    """Time a photo from the first screen until its sentence and its matches are on the screen."""
    photos = iter(sorted((datasets() / "wild" / "images").iterdir()))

    def drop(page: Page, url: str, seconds_choosing: float = 0) -> list[float]:
        page.goto(url)
        page.wait_for_selector(".st-key-photo-is-coming button", state="attached")
        page.wait_for_selector(IDLE)
        if seconds_choosing:
            page.focus(".st-key-dropzone section button")
            page.wait_for_timeout(1000 * seconds_choosing)
        start, laps = time.perf_counter(), []
        page.set_input_files("input[type=file]", next(photos))
        for part in (".verdict", ".st-key-answer-matches .tile"):
            page.wait_for_function(f"document.querySelector('{part}')", polling=10)
            laps.append(time.perf_counter() - start)
        return laps

    rows: list[list[object]] = []
    for choosing in (0, SECONDS_CHOOSING):
        os.environ["STYLEKIT_HOME"] = str(scratch / f"photo {choosing}")
        with serving(bundled("app.py")) as (url, _), browser.new_page(viewport=WINDOW) as page:
            page.set_default_timeout(120_000)
            rows.append([f"first, chosen in {choosing} s", *drop(page, url, choosing)])
            if choosing:
                rows.append(["later", *np.median([drop(page, url) for _ in range(ROUNDS)], axis=0)])
    show("Seconds from a photo's upload", ["photo", "sentence", "matches"], rows)


def show_slider(page: Page, url: str, plain: str, collections: list[Collection]) -> None:
    bare, ours = [], []
    for _ in range(ROUNDS):  # by turns, since a machine's speed drifts
        bare_url = f"{plain}/?images={SLIDER_IMAGES}"
        bare.append(response(page, bare_url, SLIDER, "ArrowRight", ".value"))
        ours.append([slider_times(page, f"{url}/mix?collection={c.name}") for c in collections])
    rows: list[list[object]] = [["bare slider", "", "", f"{np.median(bare):.0f}", ""]]
    for collection, rounds in zip(collections, zip(*ours, strict=True), strict=True):
        first_photos, all_stops, laps = zip(*rounds, strict=True)
        moves = (f"{ms:.0f}" for ms in np.percentile(laps, [50, 90]))
        rows.append([collection.name, np.median(first_photos), np.median(all_stops), *moves])
    header = ["", "first photos, s", "all stops, s", "median move, ms", "90th percentile, ms"]
    show("Mix", header, rows)


def show_pages(
    page: Page, url: str, plain: str, collections: list[Collection], rounds: int
) -> None:
    def page_turns(collection: Collection) -> list[tuple[float, float]]:
        style = collection.lookbook().by_share[0]
        page.goto(f"{url}/?collection={collection.name}&style={style.id}")
        turn = "[aria-label='Next page']", "Enter", ".st-key-grid-gallery img", PAGE_TIMER
        turns = range(min(MOVES, (style.size - 1) // PAGE_IMAGES))
        return [(lap(page, *turn), page.evaluate("window.painted")) for _ in turns]

    bare, ours = [], []
    for _ in range(rounds):
        bare.append(
            response(page, f"{plain}/?images={PAGE_IMAGES}", SLIDER, "ArrowRight", ".value")
        )
        ours.append([np.median(page_turns(collection), axis=0) for collection in collections])
    rows = [["bare slider", *[f"{np.median(bare):.0f}"] * 2]]
    for collection, (answered, painted) in zip(collections, np.median(ours, axis=0), strict=True):
        rows.append([collection.name, f"{painted:.0f}", f"{answered:.0f}"])
    show("Milliseconds to turn a page of 24 photos", ["", "photos shown", "server done"], rows)


def show_maps(browser: Browser, scratch: Path, sizes: list[int], tiles: list[bytes]) -> None:
    """Time each map in a new server and a new browser profile, as at its first visit."""
    for size in sizes:
        lifelike_collection(f"{size} outfits", size).close()
        give_tiles(f"{size} outfits", size, tiles)
    (scratch / "scatter.py").write_text(BARE_SCATTER)

    def times(name: str) -> list[float]:
        if name and name != shipped.NAME:  # whose places are shipped
            for places in folder_of(name).rglob(shipped.MAP_FILE):
                places.unlink()
        script = bundled("app.py") if name else scratch / "scatter.py"
        with serving(script) as (url, _), browser.new_page(viewport=WINDOW) as page:
            if name:
                return map_times(page, f"{url}/?collection={name}")
            return visit_times(page, url, ".point")

    names = ["", shipped.NAME, *(f"{size} outfits" for size in sizes)]
    rounds = [list(map(times, names)) for _ in range(MAP_ROUNDS)]
    rows = [
        [name or "bare scatter plot", *np.median(laps, axis=0), "", ""][:5]
        for name, *laps in zip(names, *rounds, strict=True)
    ]
    show("The map, in seconds", ["", "first visit", "next visit", "hover", "lasso"], rows)


def show_embedding(fit: Fit) -> None:
    """Compare our t-SNE with scikit-learn's, by each outfit's ten nearest on the map."""
    points, styles = points_of(fit, Lens.fit(fit.features.looks), slice(None)), fit.theta.argmax(1)
    true, rows = kneighbors_graph(points, 10), []
    peer = TSNE(max_iter=500, random_state=0).fit_transform
    for name, embed in {"ours": tsne.embed, "scikit-learn": peer}.items():
        start = time.perf_counter()
        places = embed(points)
        spent, near = time.perf_counter() - start, kneighbors_graph(places, 10)
        alike = np.equal(*styles[np.array(near.nonzero())]).mean()
        rows.append([name, spent, true.multiply(near).sum() / true.sum(), alike])
    show("The sample's t-SNE", ["", "seconds", "true neighbours", "of the same style"], rows)


def main(browser: Browser, scratch: Path, outfits: int, only: str | None) -> None:
    # As an installation does, and as Streamlit's was, whatever PYTHONDONTWRITEBYTECODE says.
    compileall.compile_dir(Path(stylekit.__file__).parent, quiet=1)
    if only in (None, "quick"):
        show_start_up(browser, scratch)
    if only in (None, "photo"):
        show_first_photo(browser, scratch)
    if only == "photo":
        return
    os.environ["STYLEKIT_HOME"] = str(scratch / "home")
    (scratch / "slider.py").write_text(BARE_SLIDER)
    sample = Collection()
    lookbook = sample.lookbook()
    tiles = [
        photo
        for row in lookbook.shown[: PAGE_IMAGES if only == "quick" else None].tolist()
        if (photo := sample.images.thumbnail(lookbook.outfit(row)))
    ]
    if only in (None, "map"):
        show_embedding(lookbook.stored_fit)
        show_maps(browser, scratch, sorted({*MAP_SIZES, outfits}), tiles)
    if only == "map":
        return
    for number in range(PAGE_IMAGES):
        (scratch / f"{number}.jpg").write_bytes(tiles[number])
    collections = [sample]
    if only != "quick":
        collections.append(large := planted_collection("large", outfits))
        large.fit()
        give_tiles("large", outfits, tiles)
    page = browser.new_page(viewport=WINDOW)
    with serving(scratch / "slider.py") as (plain, _), serving(bundled("app.py")) as (url, _):
        if only != "quick":
            show_slider(page, url, plain, collections)
        if only != "slider":
            show_pages(page, url, plain, collections, 3 if only else ROUNDS)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    for part in ("quick", "photo", "slider", "map"):
        parser.add_argument(f"--{part}", dest="only", action="store_const", const=part)
    parser.add_argument("--outfits", type=int, default=LARGE, help="in the large collection")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        main(chromium, Path(temporary), options.outfits, options.only)
