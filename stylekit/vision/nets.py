"""The shipped nets as an `Analyser`. Torch takes seconds to import, so it waits until needed."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PIL import Image

from stylekit.core.analysis import Analysis, Box
from stylekit.progress import Progress
from stylekit.vision import Float32s
from stylekit.vision.backbones import Backbone
from stylekit.vision.card import CARD

if TYPE_CHECKING:
    from stylekit.vision.hardware import Hardware

Analyse = Callable[[Sequence[Image.Image]], list[Analysis | None]]

_gpus: dict[str, "Accelerator"] = {}


class Accelerator:
    """A GPU that reads photos, and falls back to smaller batches and then to the CPU.

    Torch's MPS backend crashes when two threads use it, so every call waits its turn here.
    """

    def __init__(
        self, name: str, load: Callable[[], Analyse], on_cpu: Analyse, batch_size: int
    ) -> None:
        self._name, self._load, self._on_cpu, self._batch_size = name, load, on_cpu, batch_size
        self._thread = ThreadPoolExecutor(1, "gpu")
        self._read: Analyse | None = None
        self.notice: str | None = None

    def __call__(self, images: Sequence[Image.Image]) -> list[Analysis | None]:
        """Analyse the photos, on the CPU for those that the GPU cannot do."""
        done = self._thread.submit(self._read_on_gpu, images).result()
        return done + [self._on_cpu([image])[0] for image in images[len(done) :]]

    def _read_on_gpu(self, images: Sequence[Image.Image]) -> list[Analysis | None]:
        """Analyse photos in order, until all are done or the GPU is given up."""
        done: list[Analysis | None] = []
        while self._batch_size and len(done) < len(images):
            batch = images[len(done) :][: self._batch_size]
            try:
                self._read = self._read or self._load()
                done += self._read(batch)
            except (RuntimeError, AssertionError) as error:  # the latter where it lacks CUDA
                self._fall_back(str(error).strip().partition("\n")[0], len(batch))
        return done

    def _fall_back(self, cause: str, tried: int) -> None:
        """Halve the batch if it ran out of memory, or else give up the GPU, and tell the user."""
        full = "out of memory" in cause.lower() or "ALLOC_FAILED" in cause
        self._batch_size = tried // 2 if full and self._read else 0
        why = "ran out of memory" if full else f"cannot be used by this build of torch ({cause})"
        instead = f"{self._batch_size} at a time" if self._batch_size else "on the CPU"
        self.notice = f"The GPU ({self._name}) {why}, so photos are read {instead}."
        logging.getLogger(__name__).warning(self.notice)
        if not self._batch_size:
            self._read = None  # which frees its memory


@dataclass(frozen=True)
class Nets:
    """The `Analyser` that runs the shipped nets on the named device."""

    device: str

    @property
    def version(self) -> str:
        """The model card's version."""
        return CARD.version

    @property
    def batch_size(self) -> int:
        """The best number of photos to analyse at once on this device."""
        return self._hardware.batch_size

    @property
    def workers(self) -> int:
        """The number of batches that may be in progress at once on this device."""
        return self._hardware.workers

    def missing_megabytes(self) -> int:
        """Return the size of the backbones that are not yet downloaded."""
        return sum(backbone.megabytes for backbone in _missing_backbones())

    def fetch(self, progress: Progress) -> None:
        """Download the backbones that are missing."""
        for backbone in _missing_backbones():
            backbone.fetch(progress=progress)

    @property
    def notice(self) -> str | None:
        """Why a GPU of this process has fallen back, if one has."""
        return next((gpu.notice for gpu in list(_gpus.values()) if gpu.notice), None)

    def analyse(self, images: Sequence[Image.Image]) -> list[Analysis | None]:
        """Return each photo's analysis, or None if it shows no outfit. Loads the nets once."""
        hardware = self._hardware
        if hardware.on_cpu:
            return _on_cpu(images, self.device)
        from stylekit.vision.reader import OutfitReader

        load, name = partial(OutfitReader, hardware), str(hardware.device)
        if name not in _gpus:  # `setdefault`, since two threads may get here at once
            _gpus.setdefault(name, Accelerator(name, load, _on_cpu, hardware.batch_size))
        return _gpus[name](images)

    def analyse_person(self, image: Image.Image, wearer: Box) -> Analysis | None:
        """Analyse the person in this box, on the CPU."""
        from stylekit.vision.reader import load_reader

        return load_reader("cpu")([image], wearer)[0]  # one photo is not worth a turn on the GPU

    def prepare_for_photos(self) -> None:
        """Load the nets and their kernels, by reading a blank photo."""
        self.analyse([Image.new("RGB", (400, 600))])

    def prepare_for_text(self) -> None:
        """Load the tokenizer, if that takes no download."""
        from stylekit.vision.text import load_tokenizer

        if all(map(CARD.siglip.cached, CARD.siglip.companions)) and CARD.siglip.cached():
            load_tokenizer()

    def encode_text(self, texts: Sequence[str]) -> Float32s:
        """Return SigLIP's unit vectors for the texts, (texts, 768)."""
        from stylekit.vision.text import encode_text

        return encode_text(texts)

    @property
    def _hardware(self) -> "Hardware":
        from stylekit.vision.hardware import choose_hardware

        return choose_hardware(self.device)


def _on_cpu(images: Sequence[Image.Image], device: str = "cpu") -> list[Analysis | None]:
    """Analyse photos one at a time, and raise MemoryError if torch runs out of memory."""
    from stylekit.vision.reader import load_reader

    try:
        return [analysis for image in images for analysis in load_reader(device)([image])]
    except RuntimeError as error:
        if "DefaultCPUAllocator" in str(error):  # torch's way of saying so
            raise MemoryError from error
        raise


def _missing_backbones() -> list[Backbone]:
    return [backbone for backbone in (CARD.dino, CARD.siglip) if backbone.cached() is None]
