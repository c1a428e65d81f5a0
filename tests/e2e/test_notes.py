"""What is typed into a report is kept, however slow the app is."""

import sys

from playwright.sync_api import expect

from stylekit.albums import Album
from stylekit.albums.drafts import Drafts
from tests.e2e.browsing import settle
from tests.support import CHECKOUT, wait_until

SLOW_APP = """
import itertools, sys, time
from streamlit.web import cli
from stylekit.ui import drafting

delays = itertools.cycle([1.2, 0, 0.4])  # uneven, so that one rerun overtakes another

def slowly(*arguments, save=drafting.Drafts.save):
    time.sleep(next(delays))
    if "?" in arguments[1].notes:
        raise drafting.StylekitError("The disk is full.")
    save(*arguments)

drafting.Drafts.save = slowly
cli.main(["run", *sys.argv[1:]])
"""
SENTENCES = ["Start with the boots. ", "Then find a coat, ", "in camel or grey. ", "No scarf yet."]


def test_notes_are_whole_through_slow_reruns_and_a_reload(stylist, serve, page):
    command = [sys.executable, "-c", SLOW_APP, CHECKOUT / "app.py"]
    server = serve(command=command, env={"PYTHONPATH": str(CHECKOUT)})
    page.goto(f"{server.url}/report?collection=library&album=clients/first/")
    box, drafts = page.get_by_label("Notes"), Drafts(Album.of_folder(stylist, "clients/first"))
    for sentence in SENTENCES:
        box.press_sequentially(sentence, delay=40)
        page.wait_for_timeout(700)  # a pause starts a rerun, which the next words run into
    settle(page)
    wait_until(lambda: drafts.load().notes == "".join(SENTENCES), 20)
    expect(box).to_have_value("".join(SENTENCES), timeout=1000)
    page.get_by_label("Title").press_sequentially("For spring")
    page.reload()
    wait_until(lambda: drafts.load().title == "For spring", 20)
    expect(box).to_have_value("".join(SENTENCES))
    settle(page)
    box.press("?")  # which the slowed server refuses
    wait_until(page.locator("[data-unsaved*='Not kept. The disk is full.']").count, 20)
    page.route("**/autosave/**", lambda route: route.abort())
    box.press("!")
    wait_until(page.locator("[data-unsaved*='Not kept. Is the app running']").count, 20)
