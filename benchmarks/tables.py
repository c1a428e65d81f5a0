"""Attaching a large shop's table, and pairing it again in a later process, by processor time.

python -m benchmarks.tables

The times leave out reading the list of files from the database.
"""

import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.common import show
from stylekit.store.table import pairing_of, put_pairing, put_table, stored_table
from stylekit.tables.attaching import read_table

SIZES, SHOTS = (10_000, 100_000), 4

Shop = Callable[[int], tuple[list[str], Iterator[str]]]  # the photos' paths, and the file's lines


def folder_per_product(photos: int) -> tuple[list[str], Iterator[str]]:
    paths = [f"SKU{n // SHOTS:06}/{1 + n % SHOTS}.jpg" for n in range(photos)]

    def lines() -> Iterator[str]:
        yield "photo,name,price"
        for n, path in enumerate(paths):
            yield f"{path},Piece {n // SHOTS},{20 + n // SHOTS % 300}.50"

    return paths, lines()


def with_small_numbers(photos: int) -> tuple[list[str], Iterator[str]]:
    """Add a stock count, each of whose numbers is the stem of a quarter of the photos."""
    paths, lines = folder_per_product(photos)
    return paths, (f"{line},{n % 9 if n else 'stock'}" for n, line in enumerate(lines))


def shopify(photos: int) -> tuple[list[str], Iterator[str]]:
    """A row for each size and image, with photos that were downloaded at another size."""

    def lines() -> Iterator[str]:
        yield "Handle,Title,Vendor,Type,Option1 Name,Option1 Value,Variant Price,Image Src"
        for n in range(photos):
            product, shot = divmod(n, SHOTS)
            about = ",,," if shot else f"Piece {product},Brand {product % 50},Tops,Size"
            image = f"https://cdn.example/s/files/1/products/shot-{n}.jpg?v=17"
            yield f"piece-{product},{about},{8 + 2 * shot},{20 + product % 300}.00,{image}"

    return [f"shot-{n}_2048x2048.webp" for n in range(photos)], lines()


def measure(shop: Shop, photos: int, folder: Path) -> list[float]:
    """Return the seconds to attach, to load the pairing, and to pair after a photo is added."""
    paths, lines = shop(photos)
    files, data = [(path, f"{n:032x}") for n, path in enumerate(paths)], "\n".join(lines).encode()
    start = time.process_time()
    report = read_table("shop.csv", data, files)
    put_table(folder, report.table)
    put_pairing(folder, report.table, files, report.pairing)
    seconds = [time.process_time() - start]
    assert report.paired_photos == photos
    for now in (files, [*files, ("new.jpg", "new")]):
        start = time.process_time()
        table = stored_table(folder)
        assert table
        assert len(pairing_of(folder, table, now).files) == len(report.pairing.files)
        seconds.append(time.process_time() - start)
    return seconds


def main(folder: Path) -> None:
    shops = {
        "a folder per product": folder_per_product,
        "and a column of small numbers": with_small_numbers,
        "Shopify, with sized photos": shopify,
    }
    measure(shopify, 100, folder)  # so that no import is timed
    show(
        "Processor seconds, with a row per photo",
        ["table", "photos", "attach", "each later process", "once after a new photo"],
        (
            [name, f"{photos:,}", *(f"{s:.2f}" for s in measure(shop, photos, folder))]
            for name, shop in shops.items()
            for photos in SIZES
        ),
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
