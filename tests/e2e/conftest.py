"""Real photos, a real server and a real browser."""

import gc
import os
import shutil
import sys

import pytest
from filelock import FileLock

from stylekit import Collection
from stylekit.locations import collections_folder, datasets
from stylekit.store.layout import folder_of
from tests.e2e.browsing import failures
from tests.e2e.server import PUBLIC_HOST, Server
from tests.library import SETTINGS, fill_library
from tests.support import CHECKOUT, require

CHROMIUM_FLAGS = [
    "--disable-gpu",
    f"--host-resolver-rules=MAP {PUBLIC_HOST} 127.0.0.1",
    "--no-proxy-server",
    # Tabs share one process, which keeps Streamlit's scripts compiled from test to test.
    "--renderer-process-limit=1",
    "--disable-site-isolation-trials",
    # No page lives long enough to repay the optimising compilers, or frequent garbage collection.
    "--js-flags=--no-flush-bytecode --no-turbofan --no-maglev --min-semi-space-size=32",
]


def pytest_collection_modifyitems(items):
    """Long files first, so that no process is left with one at the end."""
    first = ["test_sameness.py", "test_wandering.py", "test_install.py", "test_app.py"]
    items.sort(key=lambda item: [*first, item.path.name].index(item.path.name))


@pytest.fixture(scope="session")
def ccp():
    folder = datasets() / "ccp" / "photos"
    require(folder.is_dir(), f"CCP is not in {datasets()}; set STYLEKIT_DATASETS")
    return folder


@pytest.fixture(scope="session")
def cases():
    folder = datasets() / "cases"
    require(folder.is_dir(), f"The inputs that went wrong are not in {datasets()}")
    return folder


@pytest.fixture(scope="session")
def photos(ccp):
    """Photos of the test split, which the nets have not been trained on."""
    return [ccp / f"{number:04}.jpg" for number in range(10, 2098, 10)]


@pytest.fixture
def reposts(request, indexed, cases):
    """Six copies of one photo, and two colourways of another, in the app's store or a new one."""
    request.getfixturevalue("app" if "app" in request.fixturenames else "home")

    def fill(path):
        for name in ("reposts", "colourways"):
            (path / name).mkdir(parents=True)
            for photo in (cases / name).iterdir():
                shutil.copyfile(photo, path / name / photo.name)

    shutil.copytree(indexed("reposts", fill), collections_folder().parent, dirs_exist_ok=True)
    return Collection("reposts")


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    """With a profile on disk, in which Chromium keeps Streamlit's scripts compiled."""
    from playwright.sync_api import expect, sync_playwright

    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    require(executable, "Chromium is not on PATH")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            tmp_path_factory.mktemp("chromium"),
            executable_path=executable,
            args=CHROMIUM_FLAGS,
            viewport={"width": 1440, "height": 900},
            reduced_motion="reduce",
            ignore_https_errors=True,  # a test signs its own certificate
        )
        context.set_default_timeout(60_000)
        yield context


@pytest.fixture
def page(browser):
    """A tab. It fails the test if it asks anything of another machine or shows a traceback."""
    blank, tab, foreign = set(browser.pages), browser.new_page(), []

    def note(request):
        ours = ("http://127.0.0.1:", f"https://{PUBLIC_HOST}:")
        if request.url.startswith("http") and not request.url.startswith(ours):
            foreign.append(request.url)

    browser.on("request", note)
    tab.on("pageerror", lambda error: print(error.stack))
    yield tab
    failed = failures(tab).count()
    print(tab.url, tab.locator("body").inner_text()[:2000])  # pytest shows it if the test failed
    for opened in set(browser.pages) - blank:
        opened.close()
    browser.remove_listener("request", note)
    browser.clear_cookies()
    assert not foreign
    assert not failed


@pytest.fixture
def serve(tmp_path):
    """Starts a cold server, from a folder other than the checkout."""
    started = []

    def start(*options, **more):
        started.append(Server(tmp_path, *options, **more))
        return started[-1]

    yield start
    for server in started:
        server.stop()


@pytest.fixture(scope="session")
def warm_server(tmp_path_factory):
    """One for all the tests of a process, since it takes long to load the nets."""
    folder = tmp_path_factory.mktemp("app")
    # Sending 500 files takes a browser 20 seconds.
    start = (
        "from stylekit.ui import uploads; from streamlit.web.cli import main; "
        "uploads.MOST_UPLOADS = 30; main()"
    )
    command = [sys.executable, "-c", start, "run", CHECKOUT / "app.py"]
    public = f"--server.corsAllowedOrigins=https://{PUBLIC_HOST}"
    server = Server(folder, public, command=command, env={"STYLEKIT_HOME": str(folder / "home")})
    yield server.url, folder / "home"
    server.stop()


@pytest.fixture
def app(warm_server, library, monkeypatch):
    """The address of a server that has a fresh copy of the stylist's library, and the sample."""
    url, home = warm_server
    monkeypatch.setenv("STYLEKIT_HOME", str(home))
    for folder in home.glob("collections/*/"):
        if folder != folder_of("Sample"):
            shutil.rmtree(folder)
    shutil.copytree(library, home, dirs_exist_ok=True)
    return url


@pytest.fixture(scope="session")
def indexed(tmp_path_factory):
    """Gives the store in which a folder was indexed, once for all the processes of a run."""
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared

    def index(name, fill, settings=None):
        home, folder = shared / f"{name} store", shared / name
        with FileLock(shared / f"{name}.lock"), pytest.MonkeyPatch.context() as patch:
            if not home.exists():
                fill(folder)
                patch.setenv("STYLEKIT_HOME", str(home))
                Collection.from_folder(folder, name, settings)
                gc.collect()  # which closes its database, so that it can be copied
        return home

    return index


@pytest.fixture(scope="session")
def library(indexed, photos):
    return indexed("library", lambda path: fill_library(path, photos), SETTINGS)
