"""Downloads while the app is busy, and scans that stop, in Chromium."""

import shutil
import signal
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from stylekit import Collection
from stylekit.pipeline.indexing import ANALYSING
from stylekit.vision.card import CARD
from tests.e2e.browsing import HOLD, button, card, link, menu, settle
from tests.support import wait_until


@pytest.mark.parametrize("step", [("WebSocket", "send"), ("HTMLAnchorElement", "click")])
def test_a_download_outlives_the_reruns_that_overtake_it(app, page, step):
    """A download asks for the file to be made, and then fetches it. Either step can be late."""
    page.goto(f"{app}/albums?collection=library")
    download = button(page, "report on")
    expect(download).to_be_visible()
    settle(page)
    page.evaluate(HOLD, step)
    download.click()
    page.wait_for_function("!!window.release")
    for _ in range(2):  # as a progress bar does each second, in any tab
        button(page, "Filter").click()
        settle(page)
    with page.expect_download() as saved:
        page.evaluate("window.release()")
    assert "Style summary of 110 outfits" in saved.value.path().read_text(encoding="utf-8")


def test_a_scan_that_stopped_in_another_process_says_so_and_is_finished(app, page, folder, photos):
    mine = Collection.from_folder(folder, "mine")
    shutil.copyfile(photos[4], folder / photos[4].name)

    def cancel(stage, done, total):
        if stage == ANALYSING and done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        mine.index(progress=cancel)
    page.goto(f"{app}/collections")
    expect(card(page, "mine")).to_contain_text("Not finished: Rescan carries on")
    expect(card(page, "library")).not_to_contain_text("Not finished")
    link(card(page, "mine"), "Browse").click()
    notice = page.get_by_text("The scan of 'mine' is not finished")
    expect(notice).to_be_visible()
    menu(page, "Mix")
    expect(notice).to_be_visible()
    button(page, "Finish the scan").click()
    expect(notice).to_have_count(0)
    wait_until(lambda: mine.scan_state == "finished")
    assert len(mine.lookbook().shown) == 5


class SlowHub(BaseHTTPRequestHandler):
    """Serves every file as a gigabyte that takes minutes to arrive."""

    def do_HEAD(self):
        self.send_response(200)
        self.send_header("Content-Length", 1000 << 20)
        self.send_header("ETag", "0123abcd")
        self.send_header("X-Repo-Commit", CARD.dino.revision)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        with suppress(ConnectionError):
            for _ in range(1000):
                self.wfile.write(bytes(1 << 20))
                time.sleep(0.1)


def test_quitting_during_the_first_download_leaves_no_partial_file(serve, page, folder, tmp_path):
    def partial_files():
        return list(tmp_path.glob("hub/*/blobs/*.incomplete"))

    with ThreadingHTTPServer(("127.0.0.1", 0), SlowHub) as hub:
        threading.Thread(target=hub.serve_forever, args=(0.02,), daemon=True).start()
        variables = {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_HUB_OFFLINE": "0",
            "STYLEKIT_HOME": str(tmp_path / "home"),
        }
        server = serve(env=variables)
        page.goto(f"{server.url}/collections")
        page.get_by_role("textbox", name="Folder").fill(str(folder))
        button(page, "Find its styles").click()
        wait_until(partial_files)
        server.process.send_signal(signal.SIGINT)
        server.process.wait()
        hub.shutdown()
    assert not partial_files()
