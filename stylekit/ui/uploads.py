"""Reading uploaded photos. They stay in this visitor's session, in memory."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.uploaded_file_manager import UploadedFile

from stylekit.collection import Collection
from stylekit.errors import StylekitError
from stylekit.outfit import Description
from stylekit.progress import Progress
from stylekit.ui import safety, text
from stylekit.vision.backbones import missing_backbones

MOST_UPLOADS = 500


def announce_download() -> None:
    if megabytes := sum(backbone.megabytes for backbone in missing_backbones()):
        st.caption(
            f"The first analysis downloads {megabytes / 1000:.1f} GB of model weights from "
            "huggingface.co. Your photos and words never leave this machine."
        )


def require_weights_or_owner() -> None:
    if missing_backbones() and not safety.is_owner():
        raise StylekitError("This server has no model weights yet. Ask its owner to match a photo.")


def check_count(files: Sequence[UploadedFile]) -> None:
    if len(files) > MOST_UPLOADS:
        raise StylekitError(
            f"That is {len(files):,} photos, and {MOST_UPLOADS} at once is the limit. "
            "Put them in a folder and add that as a collection."
        )


def progress_in(slot: DeltaGenerator) -> Progress:
    def progress(stage: str, done: float, total: float) -> None:
        slot.progress(min(1.0, done / max(total, 1)), text.plain(stage))

    return progress


def read(files: Sequence[UploadedFile], collection: Collection, key: str) -> list[Description]:
    """Each file is analysed once, however often the page is drawn."""
    check_count(files)
    style_set = collection.lookbook().style_set
    read_under, known = st.session_state.get(key, (None, {}))
    known = {
        f.file_id: known[f.file_id] for f in files if f.file_id in known and read_under is style_set
    }
    st.session_state[key] = style_set, known
    slot = st.empty()
    if new := [file for file in files if file.file_id not in known]:
        require_weights_or_owner()
        progress = progress_in(slot)
        progress("Getting the nets ready", 0, 1)
        descriptions = collection.describe([file.getvalue() for file in new], progress=progress)
        for file, description in zip(new, descriptions, strict=True):
            known[file.file_id] = replace(description, path=file.name)
        slot.empty()
    return [known[file.file_id] for file in files]
