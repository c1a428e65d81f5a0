"""The offer to download the sample's photos, while sketches stand in for them."""

import os

import streamlit as st

from stylekit.sample import shipped
from stylekit.ui import jobs, safety, text


def offer_download() -> None:
    folder, manifest = shipped.photo_folder(), shipped.manifest()
    if folder.is_dir() and manifest.keys() <= {path.name for path in folder.iterdir()}:
        return
    from stylekit.sample.download import ARCHIVE, REPOSITORY, download_photos

    megabytes = sum(size for _, size in manifest.values()) / 1e6
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        st.caption(
            text.plain(
                "The sample's outfits are shown as sketches, drawn from what the nets read. The "
                f"photos ({megabytes:.0f} MB) come from {REPOSITORY}: {shipped.CREDIT}."
            )
        )
        busy = jobs.is_running(shipped.NAME)
        if safety.is_owner() and st.button(
            "Download the photos", icon=":material/download:", disabled=busy
        ):
            url = os.environ.get("STYLEKIT_SAMPLE_URL", ARCHIVE)
            jobs.start(
                shipped.NAME, lambda progress: download_photos(manifest, folder, progress, url)
            )
            st.rerun()
