"""The pretrained backbones: where they come from and how they reach this machine."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from tqdm import tqdm

from stylekit.errors import StylekitError
from stylekit.progress import Progress

_WEIGHTS_FILE = "model.safetensors"
TEXT_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json")


@dataclass(frozen=True)
class Backbone:
    """One model on Hugging Face. The revision is pinned because our heads are trained on it."""

    repo: str
    revision: str
    megabytes: int
    licence: str
    patch: int
    mean: tuple[float, float, float]
    std: tuple[float, float, float]

    def cached(self, name: str = _WEIGHTS_FILE) -> Path | None:
        """One of the model's files, if it is on this machine. Makes no request."""
        found = hub.try_to_load_from_cache(self.repo, name, revision=self.revision)
        return Path(found) if isinstance(found, str) else None

    def text_folder(self) -> Path:
        """The folder from which transformers loads the text tower and its tokenizer."""
        for name in TEXT_FILES:
            self.fetch(name)
        return self.fetch().parent

    def fetch(self, name: str = _WEIGHTS_FILE, progress: Progress | None = None) -> Path:
        """One of the model's files, downloaded with a progress bar the first time."""
        if found := self.cached(name):
            return found
        stage = f"Downloading {self.repo} from huggingface.co ({self.megabytes} MB, once)"
        bar = _reporting_bar(stage, progress) if progress else None
        try:
            return Path(
                hub.hf_hub_download(self.repo, name, revision=self.revision, tqdm_class=bar)
            )
        except Exception as error:  # the hub client lets its HTTP library's errors through
            raise StylekitError(
                f"Could not download {self.repo} ({self.megabytes} MB) from huggingface.co. "
                "Check the connection and the free disk space, then try again. For a machine "
                "with no network, copy the Hugging Face cache folder (HF_HOME) from one that "
                f"has the weights. The cause: {error}"
            ) from error


def _reporting_bar(stage: str, progress: Progress) -> Any:
    progress(stage, 0, 1)

    class Bar(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"file": io.StringIO()})

        def update(self, n: float = 1) -> None:
            self.n += n
            progress(stage, self.n, self.total or 1)

    return Bar
