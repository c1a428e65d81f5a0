"""Data sets as collections that are indexed once, and then kept between runs."""

import os

from benchmarks.common import cache
from stylekit import Collection
from stylekit.locations import datasets

_FOLDERS = {"outfits": "outfits/images"}  # whose tables name a photo without its folder


def indexed(name: str) -> Collection:
    """Return a data set's collection. Only photos that the store lacks are analysed."""
    os.environ["STYLEKIT_HOME"] = str(cache("collections"))
    return Collection.from_folder(datasets() / _FOLDERS.get(name, name), name)
