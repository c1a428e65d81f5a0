"""Downloading the sample's photos from their authors' repository, when the user asks."""

import http.client
import ssl
import tarfile
import urllib.request
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

import truststore
from filelock import FileLock

from stylekit.errors import StylekitError
from stylekit.photos.decoding import digest_of
from stylekit.progress import Progress

REPOSITORY = "github.com/bearpaw/clothing-co-parsing"
ARCHIVE = f"https://{REPOSITORY}/archive/fe34fb77721a9973fbae92c05f7f12b664d10110.tar.gz"

_TIMEOUT_SECONDS = 30


def download_photos(
    manifest: Mapping[str, tuple[str, int]], folder: Path, progress: Progress, url: str = ARCHIVE
) -> None:
    """Download the photos that `manifest` names, and keep only those whose hashes match."""
    stage, missing = f"Downloading the sample's photos from {REPOSITORY}", set(manifest)
    progress(stage, 0, len(manifest))
    trust = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # Python's own store is empty on macOS
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with (
            urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS, context=trust) as response,
            tarfile.open(fileobj=response, mode="r|gz") as archive,
        ):
            for member in archive:
                progress(stage, len(manifest) - len(missing), len(manifest))  # which hears a cancel
                path = PurePosixPath(member.name)
                if path.parent.name != "photos" or path.name not in missing or not member.isfile():
                    continue
                digest, size = manifest[path.name]
                file = archive.extractfile(member)
                data = file.read() if file and member.size == size else None
                if data is not None and digest_of(data) == digest:
                    _save(folder / path.name, data)
                    missing.remove(path.name)
                    progress(stage, len(manifest) - len(missing), len(manifest))
    except (OSError, tarfile.TarError, http.client.HTTPException) as error:
        raise StylekitError(
            f"Could not download the photos: {error}. Check the connection and the free disk "
            "space, then try again. The photos that arrived are kept."
        ) from error
    if missing:
        raise StylekitError(
            f"{len(missing)} of the photos, such as {min(missing)}, were missing from the "
            "download or did not match their hashes, and were not kept. Try again later."
        )


def _save(path: Path, data: bytes) -> None:
    """Write a photo whole or not at all. What a kill left of it is written over.

    The archive is never on disk, so that one partial photo is all that can be left.
    """
    unfinished = path.with_name(f".{path.name}")
    with FileLock(path.parent.with_name(f".{path.parent.name}.lock")):  # two apps share the folder
        try:
            unfinished.write_bytes(data)
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)
