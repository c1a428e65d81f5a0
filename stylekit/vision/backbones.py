"""The pretrained backbones: where they come from and how they reach this machine.

The hub's client writes each try to `blobs/<etag>.<random>.incomplete`, and never resumes or deletes
an earlier try's file. It holds `.locks/<repo>/<etag>.lock` for as long as it writes.
"""

import io
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub import constants
from tqdm import tqdm

from stylekit.errors import StylekitError
from stylekit.progress import Progress, quiet

_WEIGHTS_FILE = "model.safetensors"
# Xet reports its progress from a thread of its own, where a cancel is lost.
_HUB_SETTINGS = {
    "HF_HUB_DISABLE_XET": True,
    "HF_HUB_DISABLE_TELEMETRY": True,
    "DOWNLOAD_CHUNK_SIZE": 1 << 20,
}

_downloading = threading.Lock()


def delete_abandoned(repo: str, etag: str | None) -> None:
    """Delete the partial downloads of one file, unless a live process is downloading it."""
    files = [path for path in _partial_files(repo) if path.name.partition(".")[0] == etag]
    if not files:
        return
    from huggingface_hub.utils import WeakFileLock  # browsing starts without the HTTP client

    lock = Path(constants.HF_HUB_CACHE, ".locks", _folder_name(repo), f"{etag}.lock")
    # A lock that is held times out with an OSError. A cache that is read-only raises one too.
    with suppress(OSError), WeakFileLock(lock, timeout=0.1):
        for path in files:
            path.unlink(missing_ok=True)


def _partial_files(repo: str) -> list[Path]:
    """List partial downloads, but not `<etag>.incomplete`, which older clients can resume."""
    return list(Path(constants.HF_HUB_CACHE, _folder_name(repo), "blobs").glob("*.*.incomplete"))


def _folder_name(repo: str) -> str:
    from huggingface_hub.file_download import repo_folder_name

    return repo_folder_name(repo_id=repo, repo_type="model")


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
    companions: tuple[str, ...] = ()  # the files that transformers needs beside the weights

    def cached(self, name: str = _WEIGHTS_FILE) -> Path | None:
        """Return the path of a file of the model, if it is on this machine. Makes no request."""
        path = hub.try_to_load_from_cache(self.repo, name, revision=self.revision)
        return Path(path) if isinstance(path, str) else None

    def fetch(self, progress: Progress = quiet) -> Path:
        """Return the path of the weights. The first time, download the whole model."""
        if weights := self.cached():
            self._delete_partials_of(weights)
            return weights
        return self.folder(progress) / _WEIGHTS_FILE

    def folder(self, progress: Progress = quiet) -> Path:
        """Return the model's folder, after downloading any of its files that are missing.

        The weights come last, so that having them means having the rest.
        """
        for name in (*self.companions, _WEIGHTS_FILE):
            path = self.cached(name) or self._download(name, progress)
            self._delete_partials_of(path)
        return path.parent

    def _delete_partials_of(self, cached: Path) -> None:
        """Delete what killed tries at this file left. The cache links it to a blob of its ETag."""
        if cached.is_symlink():
            delete_abandoned(self.repo, cached.readlink().name)

    def _download(self, name: str, progress: Progress) -> Path:
        part = f"{self.megabytes} MB, once" if name == _WEIGHTS_FILE else name
        bar = _reporting_bar(f"Downloading {self.repo} from huggingface.co ({part})", progress)
        try:
            with _our_hub_settings():
                if _partial_files(self.repo):  # first, since the disk may need the room
                    url = hub.hf_hub_url(self.repo, name, revision=self.revision)
                    etag = hub.get_hf_file_metadata(url, token=False).etag
                    delete_abandoned(self.repo, etag)
                path = hub.hf_hub_download(
                    self.repo, name, revision=self.revision, tqdm_class=bar, token=False
                )
                return Path(path)
        except Exception as error:  # the hub client lets its HTTP library's errors through
            raise StylekitError(
                f"Could not download {self.repo} ({self.megabytes} MB) from huggingface.co. "
                "Check the connection and the free disk space, then try again. For a machine "
                "with no network, copy the Hugging Face cache folder (HF_HOME) from one that "
                f"has the weights. The cause: {' '.join(str(error).split())}"
            ) from error


@contextmanager
def _our_hub_settings() -> Iterator[None]:
    """Apply our settings to the hub's client for one download, and then restore them.

    The hub reads its environment variables once, on import, which the caller's program may have
    done already.
    """
    with _downloading:
        before = {name: getattr(constants, name) for name in _HUB_SETTINGS}
        vars(constants).update(_HUB_SETTINGS)
        try:
            yield
        finally:
            vars(constants).update(before)


def _reporting_bar(stage: str, progress: Progress) -> Any:
    """Return a tqdm class that reports to `progress` and prints nothing."""
    progress(stage, 0, 1)

    class Bar(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"file": io.StringIO()})

        def update(self, n: float = 1) -> None:
            self.n += n
            progress(stage, self.n, self.total or 1)

    return Bar
