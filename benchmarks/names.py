"""Draw contact sheets on which the styles' names can be judged by eye.

python -m benchmarks.names FOLDER [COLLECTION ...] [--stored] [--seed N]

Each row is a style's name over a random draw from its whole gallery, since the first photos of a
gallery are chosen to bear its name out. Without a COLLECTION, all of STYLEKIT_HOME are drawn.

A name misleads if a stylist would expect other clothes from it.
"""

import argparse
import io
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from benchmarks.common import show
from stylekit import Collection
from stylekit.core.ranking import Rows
from stylekit.lookbook import Lookbook
from stylekit.styles.naming import NAMING_OUTFITS, name_styles

PHOTOS, STYLES = 14, 8  # in a row, and rows on a sheet
WIDTH, HEIGHT, TITLE = 82, 106, 18  # of a photo and of the line over it, in pixels


def fresh_names(lookbook: Lookbook) -> list[str]:
    """Name a collection's galleries as a first fit would, in the order of its styles."""
    rows = lookbook.shown[:NAMING_OUTFITS]
    features, top = lookbook.features[rows], lookbook.leading[rows]
    return [n.name for n in name_styles(features, top, len(lookbook.styles), lookbook.words)]


def contact_sheet(lookbook: Lookbook, draws: Sequence[tuple[str, Rows]]) -> Image.Image:
    """Draw each title over a row of its outfits."""
    sheet = Image.new("RGB", (PHOTOS * WIDTH, len(draws) * (TITLE + HEIGHT)), "white")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(TITLE - 3)
    for line, (title, rows) in enumerate(draws):
        top = line * (TITLE + HEIGHT)
        pen.text((2, top), title, "black", font)
        for place, tile in enumerate(lookbook.tiles(rows)):
            if tile.photo:
                photo = ImageOps.contain(Image.open(io.BytesIO(tile.photo)), (WIDTH - 2, HEIGHT))
                sheet.paste(photo, (place * WIDTH, top + TITLE))
    return sheet


def write_sheets(lookbook: Lookbook, names: Sequence[str], folder: Path, seed: int) -> None:
    """Write a collection's sheets. A seed draws the same photos whatever the names are."""
    random, draws = np.random.default_rng(seed), []
    for style in lookbook.by_share:
        rows = random.permutation(np.sort(lookbook.gallery(style)))[:PHOTOS]
        draws.append((f"{names[style.column]} ({style.size})", rows))
    for number, first in enumerate(range(0, len(draws), STYLES), 1):
        sheet = contact_sheet(lookbook, draws[first : first + STYLES])
        sheet.save(folder / f"{lookbook.name}-{number}.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the sheets, outside the repository")
    parser.add_argument("collections", nargs="*")
    parser.add_argument("--stored", action="store_true", help="the names that the app shows now")
    parser.add_argument("--seed", type=int, default=0, help="of the draw")
    options, table = parser.parse_args(), []
    options.folder.mkdir(parents=True, exist_ok=True)
    for name in options.collections or Collection.names():
        lookbook, start = Collection(name).lookbook(), time.perf_counter()
        names = [s.name for s in lookbook.styles] if options.stored else fresh_names(lookbook)
        seconds = time.perf_counter() - start
        write_sheets(lookbook, names, options.folder, options.seed)
        table.append([name, ", ".join(names[s.column] for s in lookbook.by_share), seconds])
    show(f"The sheets are in {options.folder}", ["collection", "names", "seconds"], table)


if __name__ == "__main__":
    main()
