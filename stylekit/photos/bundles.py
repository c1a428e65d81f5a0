"""Folders that belong to another program: its previews and caches are not the user's photos."""

import os
from pathlib import Path

EXPORT_THEM = (
    "this library holds no original that can be read: they may be in the cloud, or the system may "
    "keep other programs out. In its own app, export the photos to a folder, and add that"
)

# Apple Photos, iPhoto, Aperture, Lightroom and Capture One, and where each keeps its originals.
_LIBRARIES = (".photoslibrary", ".photolibrary", ".migratedphotolibrary", ".aplibrary",
              ".lrlibrary", ".cocatalog")  # fmt: skip
_ORIGINALS = ("[Oo]riginals", "Masters", "*/originals")
_CACHE_SUFFIXES = (".lrdata", ".lrcat-data", ".app", ".imovielibrary", ".fcpbundle")
_CACHES = {"@eadir", "#recycle", "#snapshot", "@recycle", "@__thumb", "__macosx", "$recycle.bin",
           "system volume information", "lost+found", "captureone", "ipod photo cache",
           "node_modules", "site-packages"}  # fmt: skip


def is_cache(name: str) -> bool:
    return (name := name.lower()) in _CACHES or name.endswith(_CACHE_SUFFIXES)


def system_folders() -> list[Path]:
    """Those that macOS and Windows hide in a home folder, and fill with caches."""
    return [Path.home().resolve() / name for name in ("Library", "AppData")]


def is_library(folder: Path) -> bool:
    return folder.name.lower().endswith(_LIBRARIES)


def originals_in(library: Path) -> list[Path]:
    """Its folders of originals that hold any file."""
    found = (folder for pattern in _ORIGINALS for folder in library.glob(pattern))
    return [folder for folder in found if any(names for _, _, names in os.walk(folder))]
