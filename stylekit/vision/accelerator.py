"""A GPU, driven by one thread, with smaller batches and then the CPU to fall back on."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from PIL import Image

from stylekit.core.analysis import Analysis

Read = Callable[[Sequence[Image.Image]], list[Analysis | None]]


class Accelerator:
    """Torch's MPS backend crashes when two threads use it, so every call waits its turn here."""

    def __init__(self, name: str, load: Callable[[], Read], on_cpu: Read, batch_size: int) -> None:
        self._name, self._load, self._on_cpu, self._batch_size = name, load, on_cpu, batch_size
        self._thread = ThreadPoolExecutor(1, "gpu")
        self._read: Read | None = None
        self.notice: str | None = None

    def __call__(self, images: Sequence[Image.Image]) -> list[Analysis | None]:
        done = self._thread.submit(self._as_many_as_it_can, images).result()
        return done + [found for image in images[len(done) :] for found in self._on_cpu([image])]

    def _as_many_as_it_can(self, images: Sequence[Image.Image]) -> list[Analysis | None]:
        done: list[Analysis | None] = []
        while self._batch_size and (batch := images[len(done) :][: self._batch_size]):
            try:
                self._read = self._read or self._load()
                done += self._read(batch)
            except (RuntimeError, AssertionError) as error:  # the latter where it lacks CUDA
                self._fall_back(str(error).strip().partition("\n")[0], len(batch))
        return done

    def _fall_back(self, cause: str, tried: int) -> None:
        full = "out of memory" in cause.lower() or "ALLOC_FAILED" in cause
        self._batch_size = tried // 2 if full and self._read else 0
        why = "ran out of memory" if full else f"cannot be used by this build of torch ({cause})"
        instead = f"{self._batch_size} at a time" if self._batch_size else "on the CPU"
        self.notice = f"The GPU ({self._name}) {why}, so photos are read {instead}."
        logging.getLogger(__name__).warning(self.notice)
        if not self._batch_size:
            self._read = None  # which frees its memory
