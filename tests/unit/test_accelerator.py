"""The decisions for a GPU, with a stand-in that fails as torch's devices do."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from stylekit.vision.nets import Accelerator

CUDA_FULL = "CUDA out of memory. Tried to allocate 20.00 MiB."
MPS_FULL = "MPS backend out of memory (MPS allocated: 8.9 GB)"
TOO_OLD = "CUDA error: no kernel image is available for execution on the device\nCompile with..."


class Gpu:
    def __init__(self, room=8, error=CUDA_FULL, loads=True):
        self.room, self.error, self.loads, self.threads, self.tries = room, error, loads, set(), []
        self.read = Accelerator("cuda:0", self.load, lambda one: [(*one, "cpu")], 8)

    def load(self):
        self.threads.add(threading.get_ident())
        if not self.loads:
            raise RuntimeError(self.error)
        return self.run

    def run(self, batch):
        self.threads.add(threading.get_ident())
        self.tries.append(len(batch))
        if len(batch) > self.room:
            raise RuntimeError(self.error)
        return [(photo, "gpu") for photo in batch]


def test_one_thread_loads_and_drives_it():
    gpu = Gpu()
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(gpu.read, [[n, -n] for n in range(100)]))
    assert results == [[(n, "gpu"), (-n, "gpu")] for n in range(100)]
    assert (len(gpu.threads), gpu.read.notice) == (1, None)


@pytest.mark.parametrize("error", [CUDA_FULL, MPS_FULL])
def test_batches_shrink_until_they_fit_and_then_the_cpu_takes_over(error, caplog):
    gpu = Gpu(room=3, error=error)
    assert gpu.read(range(9)) == [(n, "gpu") for n in range(9)]
    assert gpu.tries == [8, 4, 2, 2, 2, 2, 1]
    assert "ran out of memory, so photos are read 2 at a time" in gpu.read.notice
    gpu.room = 0
    assert gpu.read(range(3)) == [(n, "cpu") for n in range(3)]
    assert gpu.read.notice.endswith("on the CPU.")
    assert gpu.read.notice in caplog.text


@pytest.mark.parametrize("loads", [True, False])
def test_a_card_that_torch_cannot_use_is_tried_once(loads):
    gpu = Gpu(room=0, error=TOO_OLD, loads=loads)
    assert [gpu.read([1, 2]) for _ in range(2)] == [[(1, "cpu"), (2, "cpu")]] * 2
    assert len(gpu.tries) == loads
    assert "no kernel image is available for execution on the device), so" in gpu.read.notice
