"""The shipped nets as an `Analyser`. Torch takes seconds to import, so it waits until needed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from stylekit.core.analysis import Analysis
from stylekit.progress import Progress
from stylekit.vision.backbones import Backbone
from stylekit.vision.card import CARD

if TYPE_CHECKING:
    from stylekit.vision.hardware import Hardware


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

    def analyse(self, images: Sequence[Image.Image]) -> list[Analysis | None]:
        from stylekit.vision.reader import load_reader

        reader, size = load_reader(self.device), self.batch_size  # a cluster sends more at once
        return [a for i in range(0, len(images), size) for a in reader(images[i : i + size])]

    def encode_text(self, texts: Sequence[str]) -> NDArray[np.float32]:
        from stylekit.vision.text import encode_text

        return encode_text(texts)

    @property
    def _hardware(self) -> "Hardware":
        from stylekit.vision.hardware import choose_hardware

        return choose_hardware(self.device)


def _missing_backbones() -> list[Backbone]:
    return [backbone for backbone in (CARD.dino, CARD.siglip) if backbone.cached() is None]
