"""Uploaded photos. They stay in memory, for the browser that sent them, under a token."""

import secrets
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache

import streamlit as st
from PIL import Image
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.uploaded_file_manager import UploadedFile

from stylekit.albums import Album
from stylekit.collection import Collection
from stylekit.core.analysis import rotated
from stylekit.core.reading import Reading
from stylekit.core.wording import NO_OUTFIT, count
from stylekit.errors import StylekitError
from stylekit.photos.decoding import decode
from stylekit.photos.thumbnails import jpeg_bytes
from stylekit.progress import Progress
from stylekit.ui import access, address, text
from stylekit.ui.views import View
from stylekit.vision.analyser import get_analyser
from stylekit.vision.card import CARD

MOST_UPLOADS = 500
KEPT_HOURS = 2
GONE = f"Uploads are kept for {KEPT_HOURS} hours, for the browser that sent them. Add them again."

_MOST_KEPT_WHOLE = 24
_PREVIEW_SIZE = 600, 900
_MOST_BYTES = 10**9
_ANALYSIS_BYTES = 50_000
_ROUND_KEY = "uploads taken"


@dataclass
class Upload:
    """One uploaded file, and what the nets read in it once they have."""

    name: str
    data: bytes
    reading: Reading | None = None


@dataclass
class Batch:
    """The files that one browser has sent for an album or a search."""

    uploads: list[Upload]
    browser: str = field(default_factory=access.browser)
    used: float = field(default_factory=time.monotonic)
    _album: Album | None = None

    def read(self, collection: Collection) -> list[Reading]:
        """Return each file's reading under a collection's styles. The nets see a file only once."""
        if new := [(upload, upload.data) for upload in self.uploads if not upload.reading]:
            require_weights_or_owner()
            slot = st.empty()
            progress = progress_in(slot)
            progress("Getting ready", 0, 1)
            readings = collection.describe([data for _, data in new], progress=progress)
            for (upload, _), reading in zip(new, readings, strict=True):
                upload.reading = upload.reading or replace(reading, path=upload.name)
            slot.empty()
        return collection.describe_again([u.reading for u in self.uploads if u.reading])

    def album(self, collection: Collection) -> Album:
        """Return the photos as an album under a collection's styles. Many lose their files."""
        lookbook = collection.lookbook()
        if self._album is None or self._album.lookbook is not lookbook:
            self._album = Album.of_photos("Uploaded photos", lookbook, self.read(collection))
            if len(self.uploads) > _MOST_KEPT_WHOLE:
                for upload in self.uploads:
                    upload.data = b""  # their tiles will do
        return self._album

    def show_uncounted(self, collection: Collection) -> None:
        """Say which of the photos are not in their album, and why."""
        readings = self.read(collection)
        for reading in readings:
            if not reading.outfit:
                st.caption(text.plain(f"Skipped {reading.path}: {reading.reason or NO_OUTFIT}"))
        copies = sum(bool(reading.outfit) for reading in readings) - len(self.album(collection))
        if copies > 0:
            repeats = count(copies, "near copy or repeated take", "near copies or repeated takes")
            st.caption(f"Not counted: {repeats}.")

    def preview(self) -> bytes | None:
        """Return a JPEG of the first photo that has yet to be read, if it can be decoded."""
        for upload in [upload for upload in self.uploads if not upload.reading][:1]:
            with suppress(StylekitError):  # reading it will say what is wrong
                (image := decode(upload.data).image).thumbnail(_PREVIEW_SIZE)
                return jpeg_bytes(image)
        return None

    def image(self, number: int) -> Image.Image | None:
        """Return one of the photos, upright, if an outfit was read in it and its file is kept."""
        upload = self.uploads[number]
        if not (upload.data and upload.reading and upload.reading.outfit):
            return None
        return rotated(decode(upload.data).image, upload.reading.outfit.analysis.turn)


_batches: dict[str, Batch] = {}
_lock = threading.Lock()


def find(token: str) -> Batch | None:
    """Return the batch with this token, if it is still kept and this browser sent it."""
    batch = _batches.get(token)
    if batch is None or batch.browser != access.browser():
        return None
    batch.used = time.monotonic()
    return batch


def key(name: str) -> str:
    """Return a key for a widget that takes files. `clear_widgets` changes it."""
    return f"{name}-{st.session_state.get(_ROUND_KEY, 0)}"


def clear_widgets() -> None:
    """Make every widget that has a `key` drop its files."""
    st.session_state[_ROUND_KEY] = st.session_state.get(_ROUND_KEY, 0) + 1


def take(files: Sequence[UploadedFile], view_of: Callable[[str], View], after: str = "") -> None:
    """Keep files as a batch, with any of the token `after`, and go to `view_of` its token."""
    earlier = batch.uploads if (batch := find(after)) else []
    check_count(len(earlier) + len(files))
    token, new = secrets.token_hex(8), [Upload(file.name, file.getvalue()) for file in files]
    with _lock:
        _batches[token] = Batch([*earlier, *new])
    clear_widgets()
    address.go(view_of(token))


def forget_old() -> None:
    """Drop the batches that have long been unused, and the oldest while there are too many."""
    with _lock:
        held = 0
        for token, batch in sorted(_batches.items(), key=lambda item: -item[1].used):
            if held > _MOST_BYTES or time.monotonic() > batch.used + KEPT_HOURS * 3600:
                del _batches[token]
            held += sum(len(upload.data) + _ANALYSIS_BYTES for upload in batch.uploads)


@cache
def _warming() -> threading.Thread:
    thread = threading.Thread(target=get_analyser().prepare_for_photos, name="warm", daemon=True)
    thread.start()
    return thread


def warm_up() -> None:
    """Start to load the nets in the background, once, unless that would take a download."""
    if not get_analyser().missing_megabytes():
        _warming()


def announce_download() -> None:
    """Say so if the first analysis would download the weights."""
    if megabytes := get_analyser().missing_megabytes():
        st.caption(
            f"The first analysis downloads {megabytes / 1000:.1f} GB of model weights from "
            "huggingface.co. Your photos and words never leave this machine."
        )


def announce_tokenizer_download() -> None:
    """Say so if the weights are here, but a sentence would first download the tokenizer."""
    if CARD.siglip.cached() and not CARD.siglip.cached("tokenizer.json"):
        st.caption("The first sentence downloads a 34 MB tokenizer from huggingface.co.")


def fetch_weights() -> None:
    """Download any weights that are missing, with a progress bar. Only the owner may."""
    require_weights_or_owner()
    get_analyser().fetch(progress_in(st.empty()))


def require_weights_or_owner() -> None:
    """Refuse a visitor whose request would download the weights."""
    if get_analyser().missing_megabytes() and not access.is_owner():
        raise StylekitError("This server has no model weights yet. Ask its owner to match a photo.")


def check_count(files: int) -> None:
    """Refuse more than `MOST_UPLOADS` files."""
    if files > MOST_UPLOADS:
        raise StylekitError(
            f"That is {files:,} photos, and {MOST_UPLOADS} at once is the limit. "
            "Put them in a folder and add that as a collection."
        )


def progress_in(slot: DeltaGenerator) -> Progress:
    """Return a progress callback that draws its bar in `slot`."""

    def progress(stage: str, done: float, total: float) -> None:
        slot.progress(min(1.0, done / max(total, 1)), text.plain(stage))

    return progress
