"""The interface through which the rest of the program uses the nets. No tensor crosses it."""

from collections.abc import Callable, Sequence
from typing import Protocol

from PIL import Image

from stylekit.core.analysis import Analysis, Box
from stylekit.core.style import StyleModel
from stylekit.core.wording import READ_AGAIN
from stylekit.errors import StylekitError
from stylekit.progress import Progress
from stylekit.vision import Float32s
from stylekit.vision.nets import Nets


class Analyser(Protocol):
    """A source of analyses of photos. It is cheap to make, and safe to share between threads."""

    @property
    def version(self) -> str:
        """A string that changes whenever the same photo would get another analysis."""

    @property
    def batch_size(self) -> int:
        """The best number of photos to give `analyse` at once."""

    @property
    def workers(self) -> int:
        """The number of batches that may be in progress at once."""

    @property
    def notice(self) -> str | None:
        """A message for the user if the GPU could not be used in full. It is logged too."""

    def missing_megabytes(self) -> int:
        """Return how much `fetch` has yet to download."""

    def fetch(self, progress: Progress) -> None:
        """Download any weights that are missing."""

    def analyse(self, images: Sequence[Image.Image]) -> list[Analysis | None]:
        """Return the analysis of each sRGB photo, or None for one that shows no outfit."""

    def analyse_person(self, image: Image.Image, wearer: Box) -> Analysis | None:
        """Analyse one of an analysis's `others`, in the photo as that analysis turned it."""

    def prepare_for_photos(self) -> None:
        """Load what `analyse` needs. The weights must have been fetched."""

    def prepare_for_text(self) -> None:
        """Load what `encode_text` needs, if that takes no download."""

    def encode_text(self, texts: Sequence[str]) -> Float32s:
        """Return unit vectors, (texts, 768), that can be compared with look vectors."""


backend: Callable[[str], Analyser] = Nets  # from a device's name


def get_analyser(device: str = "auto") -> Analyser:
    """Return the analyser for a device: `auto`, `cpu`, `cpu-fp32`, `mps` or `cuda[:N]`."""
    return backend(device)


def nets_version() -> str:
    """Return the version that new analyses are stored under."""
    return get_analyser().version


def require_current_nets(model: StyleModel) -> None:
    """Raise unless the model was fitted on analyses by today's nets."""
    if model.nets != nets_version():
        raise StylekitError(f"This needs the collection to be read by this version. {READ_AGAIN}")
