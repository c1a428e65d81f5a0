import sys
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.e2e.server import is_listening
from tests.support import wait_until

# Runs the app as usual, and records every file that it opens for writing and every connection.
AUDITED = """
import os, sys
log = os.open("audit.log", os.O_WRONLY | os.O_CREAT)
def audit(event, args):
    writes = event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR)
    if writes or event in ("socket.connect", "socket.getaddrinfo", "tempfile.mkstemp"):
        os.write(log, f"{event} {args}\\n".encode())
sys.addaudithook(audit)
from stylekit.cli import main
main()
"""


def test_it_listens_on_loopback_for_local_names_whatever_the_working_folder_says(
    serve, home, tmp_path, page
):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit/config.toml").write_text(
        '[server]\naddress = "127.0.0.2"\n[browser]\ngatherUsageStats = true'
    )
    opener = f'{sys.executable} -c \'import sys; open("opened", "w").write(sys.argv[1])\' %s'
    server = serve(
        "--server.headless=false",
        "--server.corsAllowedOrigins=https://proxy.test",
        env={"BROWSER": opener},
    )
    assert (
        urllib.request.urlopen(
            urllib.request.Request(server.url, headers={"Host": "proxy.test"})
        ).status
        == 200
    )
    wait_until(
        lambda: (opened := tmp_path / "opened").exists() and opened.read_text() == server.url
    )
    assert not is_listening(server.port, "127.0.0.2")
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(urllib.request.Request(server.url, headers={"Host": "other.test"}))
    page.goto(server.url)  # the page fixture fails on any request for usage statistics
    expect(page.get_by_role("link", name="Collections")).to_be_visible()
    expect(page.get_by_role("heading", name="styles in Sample")).to_be_visible()


def test_an_upload_is_not_written_to_disk_and_nothing_is_contacted(
    serve, home, tmp_path, page, photos
):
    server = serve(command=[sys.executable, "-c", AUDITED, "app"])
    page.goto(f"{server.url}/match")
    padded = photos[0].read_bytes() + bytes(3_000_000)  # past where Starlette would spool it
    page.locator("input[type=file]").set_input_files(
        {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": padded}
    )
    expect(page.locator(".st-key-grid-matches img")).to_have_count(12)
    with pytest.raises(InvalidStatus):  # Streamlit's check of which looks up our public address
        connect(f"ws{server.url[4:]}/_stcore/stream", origin="http://other.test", proxy=None)
    events = (tmp_path / "audit.log").read_text().splitlines()
    assert any("/theta" in event for event in events), "the audit sees writes"
    expected = (str(home), "__pycache__", "/dev/null")
    assert not [e for e in events if not e.startswith("open") and "127.0.0.1" not in e]
    assert not [
        e for e in events if e.startswith("open ('") and not any(part in e for part in expected)
    ]


def test_visitors_can_only_look(serve, stylist, page, capfd):
    stylist.set_shared()
    server = serve("--server.allowedHosts=Studio.Test")
    named = urllib.request.Request(server.url, headers={"Host": "STUDIO.test"})
    assert urllib.request.urlopen(named).status == 200
    assert f"is at http://studio.test:{server.port}\n" in capfd.readouterr().out
    page.goto(f"{server.url}/?style={stylist.lookbook().by_share[0].id}")
    page.locator(".st-key-grid-gallery a").first.click()
    expect(page.locator(".st-key-grid-more img")).to_have_count(6)
    for control in ("Rename", "Add to favourites", "Leave this photo out", "Collections", ".jpg"):
        expect(page.get_by_text(control)).to_have_count(0)
    page.goto(f"{server.url}/collections")
    expect(page.get_by_text("styles in library")).to_be_visible()
    expect(page.get_by_text("Add a folder")).to_have_count(0)
