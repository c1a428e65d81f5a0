"""The shipped nets as an `Analyser`. Torch takes seconds to import, so it waits until needed."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from stylekit.core.analysis import Analysis, Box
from stylekit.progress import Progress
from stylekit.vision.backbones import Backbone
from stylekit.vision.card import CARD

if TYPE_CHECKING:
    from stylekit.vision.hardware import Hardware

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


_gpus: dict[str, Accelerator] = {}


@dataclass(frozen=True)
class Nets:
    device: str

    @property
    def version(self) -> str:
        return CARD.version

    @property
    def batch_size(self) -> int:
        return self._hardware.batch_size

    @property
    def workers(self) -> int:
        return self._hardware.workers

    def missing_megabytes(self) -> int:
        return sum(backbone.megabytes for backbone in _missing_backbones())

    def fetch(self, progress: Progress) -> None:
        for backbone in _missing_backbones():
            backbone.fetch(progress=progress)

    @property
    def notice(self) -> str | None:
        return next((gpu.notice for gpu in list(_gpus.values()) if gpu.notice), None)

    def analyse(self, images: Sequence[Image.Image]) -> list[Analysis | None]:
        if (hardware := self._hardware).on_cpu:
            return _on_cpu(images, self.device)
        from stylekit.vision.reader import OutfitReader

        load, name = partial(OutfitReader, hardware), str(hardware.device)
        gpu = _gpus.get(name) or _gpus.setdefault(
            name, Accelerator(name, load, _on_cpu, hardware.batch_size)
        )
        return gpu(images)

    def analyse_person(self, image: Image.Image, wearer: Box) -> Analysis | None:
        from stylekit.vision.reader import load_reader

        return load_reader("cpu")([image], wearer)[0]  # one photo is not worth a turn on the GPU

    def prepare_for_text(self) -> None:
        from stylekit.vision.text import load_tokenizer

        if all(map(CARD.siglip.cached, CARD.siglip.companions)) and CARD.siglip.cached():
            load_tokenizer()

    def encode_text(self, texts: Sequence[str]) -> NDArray[np.float32]:
        from stylekit.vision.text import encode_text

        return encode_text(texts)

    @property
    def _hardware(self) -> "Hardware":
        from stylekit.vision.hardware import choose_hardware

        return choose_hardware(self.device)


def _on_cpu(images: Sequence[Image.Image], device: str = "cpu") -> list[Analysis | None]:
    from stylekit.vision.reader import load_reader

    try:
        return [analysis for image in images for analysis in load_reader(device)([image])]
    except RuntimeError as error:
        if "DefaultCPUAllocator" in str(error):  # torch's way of saying so
            raise MemoryError from error
        raise


def _missing_backbones() -> list[Backbone]:
    return [backbone for backbone in (CARD.dino, CARD.siglip) if backbone.cached() is None]
