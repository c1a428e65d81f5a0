"""When a new folder's styles appear, from a cold start with the weights downloaded.

python -m benchmarks.first_styles
"""

import os
import tempfile
import time
from contextlib import suppress

from benchmarks.common import show
from stylekit import Collection
from stylekit.locations import datasets
from stylekit.pipeline.indexing import ANALYSING

FITS = 2


def main() -> None:
    start, street = time.perf_counter(), Collection("street", create=True)
    fits: list[list[int]] = []

    def watch(stage: str, done: float, total: float) -> None:
        if stage == ANALYSING and street.has_styles:
            book = street.lookbook()
            if not fits or fits[-1][1] != len(book.theta):
                fits.append([round(time.perf_counter() - start), len(book.theta), len(book.styles)])
            if len(fits) == FITS:
                raise KeyboardInterrupt

    with suppress(KeyboardInterrupt):
        street.index(datasets() / "ccp/photos", progress=watch, provisional=True)
    show("The first fits of 2,098 photos", ["seconds", "outfits", "styles"], fits)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as store:
        os.environ["STYLEKIT_HOME"] = store
        main()
