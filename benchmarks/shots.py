"""Opening a large collection whose photos are shots of products or bursts, by processor time.

python -m benchmarks.shots [PHOTOS]

Groups are found at the first opening after the files, the table or its roles change. Few of the
timed photos are of one outfit.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from datetime import datetime, timedelta

from benchmarks.common import show
from benchmarks.synthetic import lifelike_collection
from stylekit import Collection
from stylekit.core.dates import PhotoDate
from stylekit.store.database import Database
from stylekit.store.files import Files
from stylekit.store.layout import folder_of

NAME, SHOTS = "shots", 4


def processor_seconds(work: Callable[[], object]) -> str:
    start = time.process_time()
    work()
    return f"{time.process_time() - start:.2f}"


def measure(case: str) -> list[str]:
    """Time the first opening, a later one, a narrowing and a heart."""
    first = processor_seconds(lambda: Collection(NAME).lookbook())
    collection = Collection(NAME)
    later, book = processor_seconds(collection.lookbook), collection.lookbook()
    narrowed = processor_seconds(lambda: collection.lookbook(collection.select("word=skirt")))
    digest = book.outfit(0).digest
    collection.set_favourite(digest, digest not in collection.favourites())
    heart = processor_seconds(collection.lookbook)
    return [case, f"{len(book.shown):,}", first, later, narrowed, heart]


def give_times() -> list[str]:
    """As if a photo had been taken every ten seconds. Returns the paths."""
    with closing(Database(folder_of(NAME))) as database:
        paths, start = [path for path, _ in Files(database).named()], datetime(2024, 5, 1)
        times = (start + timedelta(seconds=10 * n) for n in range(len(paths)))
        Files(database).set_times(
            (path, PhotoDate(f"{at:%F}", "original"), f"{at:%T}")
            for path, at in zip(paths, times, strict=True)
        )
    return paths


def main(photos: int) -> None:
    collection = lifelike_collection(NAME, photos)
    collection.detach_table()
    rows = [measure("No table and no times")]
    paths = give_times()
    rows.append(measure("A photo every ten seconds"))
    lines = (f"{path},P{n // SHOTS},{20 + n % 300}" for n, path in enumerate(paths))
    collection.attach_table(("shop.csv", "\n".join(["photo,sku,price", *lines]).encode()))
    rows.append(measure("Four shots of each product"))
    header = ["", "Shown", "First opening", "Later opening", "A filter", "After a heart"]
    show(f"Processor seconds, with {photos:,} photos", header, rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["STYLEKIT_HOME"] = home
        main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
