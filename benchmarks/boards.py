"""Writes numbered sheets of the first fifty outfits of a closet and of a shop, to judge by eye.

python -m benchmarks.boards FOLDER
"""

import argparse
from pathlib import Path

from PIL import Image, ImageDraw

from benchmarks.wardrobes import indexed
from stylekit.completing import Stylist
from stylekit.handover.boards import board

SETS, OUTFITS, COLUMNS = ("closet", "outfits"), 50, 10
WIDTH, HEIGHT = 320, 400


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in SETS:
        sheet = Image.new("RGB", (COLUMNS * WIDTH, OUTFITS // COLUMNS * HEIGHT), "white")
        with indexed(name) as collection:
            for number, outfit in enumerate(Stylist(collection.lookbook()).outfits(count=OUTFITS)):
                corner = number % COLUMNS * WIDTH, number // COLUMNS * HEIGHT
                sheet.paste(board(outfit.items, (WIDTH - 4, HEIGHT - 4)), corner)
                ImageDraw.Draw(sheet).text(corner, str(number + 1), "red", font_size=20)
        sheet.save(folder / f"{name}.png")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path)
    main(parser.parse_args().folder)
