"""The weights, through the real hub client, from a loopback server that answers as the hub does."""

import hashlib
import resource
import threading
from contextlib import contextmanager
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from stylekit import StylekitError
from stylekit.progress import quiet
from stylekit.sample.download import download_photos
from stylekit.vision.card import CARD
from tests.support import archive_of, hosting
from tests.unit.test_sample import LAYOUT, MANIFEST

MODEL = replace(CARD.siglip, companions=("tokenizer.json",))
FILES = {"model.safetensors": bytes(range(256)) * 20_000, "tokenizer.json": b"{}"}


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.asked.append((self.path, dict(self.headers)))
        data = FILES.get(self.path.rpartition("/")[2], b"")
        start = int(self.headers.get("Range", "bytes=0-")[6:].partition("-")[0])
        self.send_response(self.server.refusal or (206 if start else 200))
        digest = hashlib.sha256(data).hexdigest()
        for name, value in {
            "Content-Length": len(data) - start,
            "Content-Range": f"bytes {start}-{len(data) - 1}/{len(data)}",
            "ETag": digest,
            "X-Repo-Commit": MODEL.revision,
            "X-Xet-Hash": digest,
            "X-Xet-Refresh-Route": f"{constants.ENDPOINT}/xet",
        }.items():
            self.send_header(name, value)
        self.end_headers()
        return data[start:]

    def do_GET(self):
        self.wfile.write(self.do_HEAD()[: self.server.cut_after])


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """The client has its defaults, and its user has logged in."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.asked, server.refusal, server.cut_after = [], None, None
        url = f"http://127.0.0.1:{server.server_port}"
        for name, value in {
            "ENDPOINT": url,
            "HUGGINGFACE_CO_URL_TEMPLATE": url + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_HUB_OFFLINE": False,
            "HF_HUB_DISABLE_XET": False,
            "HF_HUB_DISABLE_TELEMETRY": False,
        }.items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setenv("HF_TOKEN", "secret")
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@contextmanager
def room_for(size):
    """No file can grow past `size`, as on a disk that fills up."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def assert_whole():
    assert {path.name: path.read_bytes() for path in MODEL.fetch().parent.iterdir()} == FILES


def test_a_first_download_shows_progress_tells_nothing_and_is_the_last(hub):
    shares = []
    MODEL.fetch(lambda stage, done, total: shares.append(done / total))
    assert len(set(shares)) > 4
    assert shares[-1] == 1
    assert {path for path, _ in hub.asked} == {
        f"/{MODEL.repo}/resolve/{MODEL.revision}/{name}" for name in FILES
    }
    assert not [
        headers for _, headers in hub.asked for word in ("secret", "torch/") if word in str(headers)
    ]
    hub.asked.clear()
    MODEL.folder()
    assert_whole()
    assert (hub.asked, constants.HF_HUB_DISABLE_XET) == ([], False)


def test_cancel_stops_it_and_the_next_try_succeeds(hub):
    def cancel(stage, done, total):
        if 10**6 < done < total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        MODEL.fetch(cancel)
    assert not MODEL.cached()
    assert_whole()


def test_a_connection_that_drops_is_resumed(hub):
    hub.cut_after = 3_500_000
    assert_whole()
    assert any("Range" in headers for _, headers in hub.asked)


def test_a_refusal_says_what_to_do(hub):
    hub.refusal = 403
    with pytest.raises(StylekitError, match=r"Check the connection.*HF_HOME"):
        MODEL.fetch()
    hub.refusal = None
    assert_whole()


def test_a_full_disk_keeps_no_half_file(hub, tmp_path):
    with pytest.raises(StylekitError, match="free disk space"), room_for(2_000_000):
        MODEL.fetch()
    assert not MODEL.cached()
    assert_whole()
    with (
        hosting(archive_of(LAYOUT)) as url,
        pytest.raises(StylekitError, match="free disk space"),
        room_for(50_000),
    ):
        download_photos(MANIFEST, tmp_path / "photos", quiet, url)
    assert [path.name for path in (tmp_path / "photos").iterdir()] == ["0001.jpg"]
