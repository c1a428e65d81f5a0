"""A real Dask scheduler with two worker processes, all on loopback."""

import shutil
import subprocess
import sys

import pytest
from distributed import Client

from stylekit import Collection, StylekitError
from stylekit.pipeline import workers
from stylekit.pipeline.indexing import ANALYSING
from tests.support import exported, free_port


@pytest.fixture
def cluster(tmp_path):
    port = free_port()
    address, dask = f"tcp://127.0.0.1:{port}", [sys.executable, "-m", "dask"]
    local = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
    worker = ["worker", address, "--no-nanny", "--nthreads=1", "--memory-limit=0"]
    processes = [
        subprocess.Popen([*dask, *role, *local], cwd=tmp_path)
        for role in (["scheduler", f"--port={port}"], worker, worker)
    ]
    try:
        with Client(address, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_local_collection(
    home, folder, photos, cluster, monkeypatch
):
    address, (_, doomed, _) = cluster
    monkeypatch.setattr(workers, "_CLUSTER_BATCH", 2)
    for photo in photos[4:14]:
        shutil.copyfile(photo, folder / photo.name)
    (folder / "empty.jpg").touch()

    def kill_a_worker(stage, done, total):
        if stage == ANALYSING and done >= 4:
            doomed.kill()

    spread = Collection("spread", create=True)
    spread.index(folder, progress=kill_a_worker, scheduler=address)
    assert doomed.poll() is not None
    assert exported(spread) == exported(Collection.from_folder(folder, "local"))


def test_an_unreachable_scheduler_gives_a_clear_error(home, folder, monkeypatch):
    monkeypatch.setattr(workers, "_PATIENCE_SECONDS", 1)
    with pytest.raises(StylekitError, match="Could not reach a Dask scheduler"):
        Collection("spread", create=True).index(folder, scheduler=f"127.0.0.1:{free_port()}")
