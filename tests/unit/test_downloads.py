"""The weights, through the real hub client, from a loopback server that answers as the hub does."""

import hashlib
import os
import resource
import subprocess
import sys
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
from tests.support import CHECKOUT, archive_of, hosting
from tests.unit.killing import killed_by_writing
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


STALLING = """
import sys
from dataclasses import replace
from stylekit.vision.card import CARD

def stall(stage, done, total):
    if done > 2_000_000:
        print("halfway", flush=True)
        sys.stdin.read()

replace(CARD.siglip, companions=()).fetch(stall)
"""


@contextmanager
def halfway_through_a_download():
    """Run another process that has a part of the weights, and kill it at the end."""
    variables = {"HF_ENDPOINT": constants.ENDPOINT, "HF_HUB_CACHE": constants.HF_HUB_CACHE}
    with subprocess.Popen(
        [sys.executable, "-c", STALLING],
        cwd=CHECKOUT,
        env=os.environ | variables | {"HF_HUB_OFFLINE": "0"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as process:
        try:
            assert process.stdout.readline().strip() == b"halfway"
            yield
        finally:
            process.kill()


def partial_files(tmp_path):
    return set(tmp_path.glob("hub/*/blobs/*.incomplete"))


def test_killed_downloads_do_not_pile_up_and_other_programs_files_stay(hub, tmp_path):
    for _ in range(2):
        with halfway_through_a_download():
            pass
        (ours,) = partial_files(tmp_path)
    other_model = tmp_path / "hub/models--other--model/blobs" / ours.name
    other_file = ours.with_name("0123abcd.00000000.incomplete")
    resumable = ours.with_name(ours.name.partition(".")[0] + ".incomplete")
    other_model.parent.mkdir(parents=True)
    for path in (other_model, other_file, resumable):
        path.write_bytes(b"theirs")
    assert_whole()
    assert partial_files(tmp_path) == {other_model, other_file, resumable}


def test_a_live_download_is_spared_and_a_dead_one_goes_with_no_request(hub, tmp_path):
    weights = MODEL.fetch()
    blob = weights.resolve().rename(tmp_path / "set aside")
    link = weights.readlink()
    weights.unlink()
    with halfway_through_a_download():
        blob.rename(weights.parent / link)
        weights.symlink_to(link)
        hub.asked.clear()
        assert_whole()
        assert len(partial_files(tmp_path)) == 1
    assert_whole()
    assert (partial_files(tmp_path), hub.asked) == (set(), [])


def test_killed_downloads_of_the_samples_photos_leave_nothing_in_the_end(tmp_path):
    folder = tmp_path / "photos"
    with hosting(archive_of(LAYOUT)) as url:
        for _ in range(2):
            assert killed_by_writing(50_000, lambda: download_photos(MANIFEST, folder, quiet, url))
            assert len({path.name for path in folder.iterdir()} - set(MANIFEST)) == 1
        download_photos(MANIFEST, folder, quiet, url)
    assert {path.name for path in folder.iterdir()} == set(MANIFEST)


def test_a_cancel_is_heard_before_the_archive_comes_to_its_photos(tmp_path):
    reports = []

    def cancel(stage, done, total):
        reports.append(done)
        if len(reports) > 1:
            raise KeyboardInterrupt

    with hosting(archive_of(LAYOUT)) as url, pytest.raises(KeyboardInterrupt):
        download_photos(MANIFEST, tmp_path / "photos", cancel, url)
    assert reports == [0, 0]
