"""A labelled folder of which the cloud has evicted a photo since it was cached."""

import shutil

import numpy as np

from stylekit.evaluation import labelled
from stylekit.photos.cloud import IN_CLOUD
from stylekit.progress import quiet
from tests.unit.test_cloud import Cloud


def test_an_evicted_photo_is_reported_and_not_opened(photos, tmp_path, monkeypatch):
    for number, photo in enumerate(photos[:22]):
        (label := tmp_path / "set" / "ab"[number % 2]).mkdir(parents=True, exist_ok=True)
        shutil.copy(photo, label)
    monkeypatch.setattr(labelled, "whole_photo_vectors", lambda _, files, *__: np.eye(len(files)))
    cloud, arguments = Cloud("macOS", monkeypatch), (tmp_path / "set", "cpu", quiet, tmp_path / "c")
    assert labelled.read_labelled(*arguments).unreadable == []
    cloud.evict(tmp_path / "set" / "a" / photos[0].name)
    data = labelled.read_labelled(*arguments)
    assert all(source.tile() for source in data.sources)
    assert (data.unreadable, cloud.downloads) == ([(f"a/{photos[0].name}", IN_CLOUD)], [])
