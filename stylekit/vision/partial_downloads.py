"""Delete the partial files that killed downloads leave in the Hugging Face cache.

The hub's client writes each try to `blobs/<etag>.<random>.incomplete`, and never resumes or deletes
an earlier try's file. It holds `.locks/<repo>/<etag>.lock` for as long as it writes.
"""

from contextlib import suppress
from pathlib import Path

from huggingface_hub import constants
from huggingface_hub.file_download import repo_folder_name
from huggingface_hub.utils import WeakFileLock


def any_in(repo: str) -> bool:
    """Return whether the cache holds a partial download of any of a model's files."""
    return bool(_partial_files(repo))


def delete_abandoned(repo: str, etag: str | None) -> None:
    """Delete the partial downloads of one file, unless a live process is downloading it."""
    files = [path for path in _partial_files(repo) if path.name.partition(".")[0] == etag]
    if not files:
        return
    lock = Path(constants.HF_HUB_CACHE, ".locks", _folder_name(repo), f"{etag}.lock")
    # A lock that is held times out with an OSError. A cache that is read-only raises one too.
    with suppress(OSError), WeakFileLock(lock, timeout=0.1):
        for path in files:
            path.unlink(missing_ok=True)


def _partial_files(repo: str) -> list[Path]:
    """List them, without `<etag>.incomplete`, which another program's older client can resume."""
    return list(Path(constants.HF_HUB_CACHE, _folder_name(repo), "blobs").glob("*.*.incomplete"))


def _folder_name(repo: str) -> str:
    return repo_folder_name(repo_id=repo, repo_type="model")
