"""All that the rest of the program knows of the nets. No tensor crosses it."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from stylekit.core.analysis import Analysis, Box
from stylekit.core.style import StyleModel
from stylekit.core.wording import READ_AGAIN
from stylekit.errors import StylekitError
from stylekit.progress import Progress
from stylekit.vision.nets import Nets


class Analyser(Protocol):
    """Cheap to make, and safe to share between threads."""

    @property
    def version(self) -> str:
        """Changes whenever the same photo would get another analysis."""

    @property
    def batch_size(self) -> int:
        """The photos that `analyse` takes best at once."""

    @property
    def workers(self) -> int:
        """The batches that may be in progress at once."""

    @property
    def notice(self) -> str | None:
        """What the user should know, if a device has had to give way. It is logged too."""

    def missing_megabytes(self) -> int:
        """What `fetch` has yet to download."""

    def fetch(self, progress: Progress) -> None: ...

    def analyse(self, images: Sequence[Image.Image]) -> list[Analysis | None]:
        """Of sRGB photos. None for one that shows no outfit."""

    def analyse_person(self, image: Image.Image, wearer: Box) -> Analysis | None:
        """One of an analysis's `others`, in the photo as that analysis turned it."""

    def prepare_for_text(self) -> None:
        """Load what `encode_text` needs, if that takes no download."""

    def encode_text(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Unit vectors, comparable with look vectors."""


backend: Callable[[str], Analyser] = Nets  # from a device's name


def get_analyser(device: str = "auto") -> Analyser:
    return backend(device)


def nets_version() -> str:
    return get_analyser().version


def require_current_nets(model: StyleModel) -> None:
    if model.nets != nets_version():
        raise StylekitError(f"This needs the collection to be read by the new nets. {READ_AGAIN}")
