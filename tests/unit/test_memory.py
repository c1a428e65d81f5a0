import io
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from stylekit import Collection
from stylekit.errors import UnreadablePhotoError
from stylekit.photos import decoding
from stylekit.photos.decoding import NO_MEMORY, MemoryBudget, decode
from tests.unit.fake import FakeAnalyser


def saved(form, side, **options):
    Image.new("RGB", (side, side)).save(file := io.BytesIO(), form, **options)
    return file.getvalue()


@pytest.mark.parametrize(("megabytes", "together"), [(60, 1), (100, 2)])
def test_threads_share_one_bound(monkeypatch, megabytes, together):
    busy, seen, real = set(), [], decoding.read_pixels

    def watched(*arguments):
        busy.add(threading.get_ident())
        time.sleep(0.05)
        seen.append(len(busy))
        busy.remove(threading.get_ident())
        return real(*arguments)

    monkeypatch.setattr(decoding, "read_pixels", watched)
    monkeypatch.setattr(decoding, "DECODING", MemoryBudget(megabytes * 10**6))
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(decode, [saved("PNG", 1000)] * 6))
    assert max(seen) == together


def test_what_would_not_fit_is_refused_by_its_header(monkeypatch):
    monkeypatch.setattr(decoding, "DECODING_BYTES", 5 * 10**6)
    assert decode(saved("JPEG", 2000)).size == (2000, 2000)
    monkeypatch.setattr(decoding, "read_pixels", None)
    for data in (saved("JPEG", 2000, progressive=True), saved("WEBP", 600), saved("JXL", 600)):
        with pytest.raises(UnreadablePhotoError, match="GB to decode; export it smaller"):
            decode(data)


@pytest.mark.parametrize(
    ("where", "name", "error", "reason"),
    [
        (decoding, "read_pixels", MemoryError(), NO_MEMORY),
        (decoding, "read_pixels", RuntimeError("Memory allocation error"), NO_MEMORY),
        (decoding, "read_pixels", OSError(5, "I/O error"), "cannot read the file: I/O error"),
        (FakeAnalyser, "analyse", MemoryError(), NO_MEMORY),
    ],
)
def test_a_passing_failure_is_tried_again(home, folder, monkeypatch, where, name, error, reason):
    real, failures = getattr(where, name), [error]

    def failing_once(*arguments):
        if failures:
            raise failures.pop()
        return real(*arguments)

    monkeypatch.setattr(where, name, failing_once)
    mine = Collection.from_folder(folder)
    assert [why for _, why in mine.skipped()] == [reason]
    assert (mine.index().analysed, mine.skipped()) == (1, [])
