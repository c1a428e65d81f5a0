"""The main paths, in Firefox. Each has a closer test in Chromium."""

import shutil

import pytest

from stylekit import Collection
from stylekit.albums import Album
from stylekit.albums.drafts import Drafts
from tests.e2e.browsing import HAND_OVER, encoded
from tests.e2e.firefox import running
from tests.support import require

PREVIEW = """() => document.querySelector(".st-key-preview iframe")
  ?.contentDocument.body?.textContent ?? ''"""


@pytest.fixture
def firefox(tmp_path):
    executable = shutil.which("firefox-esr") or shutil.which("firefox")
    require(executable, "Firefox is not on PATH")
    with running(executable, tmp_path) as firefox:
        yield firefox


def test_the_main_paths(app, firefox, photos, tmp_path):
    firefox.navigate(f"{app}/?collection=Sample")
    firefox.find("nav a", "Collections")  # so it has the owner's cookie
    firefox.click(".card .name")
    first_page = firefox.until(lambda: firefox.sources("gallery"))
    firefox.click("button[aria-label='Page 2']")
    firefox.until(lambda: set(firefox.sources("gallery")) - set(first_page))
    firefox.settle()
    firefox.go_back()
    firefox.until(lambda: firefox.sources("gallery") == first_page)
    firefox.click(".st-key-grid-gallery img")
    firefox.until(lambda: len(firefox.sources("more")) == 6)
    firefox.click("[role=dialog] [aria-label=Close]")

    firefox.click("nav a", "Mix")
    even = firefox.until(lambda: firefox.sources("mix"))
    drag = firefox.mouse(".blend input").pointer_down().pointer_move(300, 0, origin="pointer")
    drag.pointer_up().perform()
    firefox.until(lambda: "mix=" in firefox.get_url() and firefox.sources("mix") != even)

    firefox.click("nav a", "Styles")
    firefox.find(".card")
    firefox.settle()
    firefox.evaluate(HAND_OVER, ["drop", encoded(photos[1])])
    firefox.find(".verdict", "This outfit is")
    firefox.until(lambda: len(firefox.sources("matches")) == 12)

    firefox.navigate(f"{app}/albums?collection=library&album=clients/first/")
    firefox.mouse(".sunburstlayer .slice text").click().perform()
    firefox.until(lambda: len(firefox.all(".style-heading")) == 1)
    firefox.click("a", "Edit it")
    notes = "textarea[aria-label=Notes]"
    firefox.click(notes)
    firefox.find(notes).send_keys("Dear Ann")
    firefox.until(lambda: "Dear Ann" in firefox.evaluate(PREVIEW))
    album = Album.of_folder(Collection("library"), "clients/first")
    assert Drafts(album).load().notes == "Dear Ann"
    firefox.click("button", "Download the report")
    report = tmp_path / "first style summary.html"
    firefox.until(lambda: report.exists() and b"Dear Ann" in report.read_bytes())
    firefox.go_back()  # one step, however often the preview was redrawn
    firefox.find("h1", "Albums")
