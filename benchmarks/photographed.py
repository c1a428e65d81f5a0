"""Whatever people photograph: dress from around the world, products, sideways and grey photos.

python -m benchmarks.photographed

The sideways and grey photos are made from the test splits of CCP and Fashionpedia.
"""

import csv

import numpy as np

from benchmarks.attributes import share
from benchmarks.common import analyse, show
from benchmarks.fashionpedia import said
from stylekit.core.analysis import REGIONS, rotated
from stylekit.core.fit import Features
from stylekit.core.vocabulary import load_vocabulary
from stylekit.locations import datasets
from stylekit.photos.decoding import decode
from stylekit.photos.thumbnails import jpeg_bytes
from stylekit.sample import shipped
from stylekit.styles.recipes import FittedRecipe
from training.ccp import ccp_photos
from training.fashionpedia import fashionpedia_photos

SHOES = ("Casual Shoes", "Sports Shoes", "Formal Shoes", "Flats", "Sandals", "Flip Flops", "Heels")
PRODUCTS = {
    "shoes": SHOES,
    "bag": ("Handbags", "Laptop Bag"),
    "hat": ("Caps",),
    "accessory": ("Watches", "Ties", "Belts", "Scarves"),
}


def world() -> None:
    rare = {word for q in load_vocabulary().questions if q.rare for word in q.words}
    rows, known = [], []
    for folder in sorted((datasets() / "world").iterdir()):
        words = [set(said(a, REGIONS, "article")) & rare for a in analyse(sorted(folder.iterdir()))]
        right = [folder.name in own for own in words]
        rows.append([folder.name, share(right), share([own - {folder.name} for own in words])])
        known += right * (folder.name in rare)
    rows.append(["the kinds that have a word", share(known), ""])
    street = analyse([photo.path for photo in ccp_photos("test")])
    for group in ("article", "accessory"):
        rows.append(
            [
                f"CCP's test split, {group}",
                "",
                share([set(said(a, REGIONS, group)) & rare for a in street]),
            ]
        )
    show("Dress from around the world", ["", "its word", "another of these words"], rows)


def products() -> None:
    with (datasets() / "catalogue" / "products.csv").open(encoding="utf-8") as file:
        table = list(csv.DictReader(file))
    rows = []
    for piece, categories in PRODUCTS.items():
        found = analyse(
            [
                datasets() / "catalogue" / row["image"]
                for row in table
                if row["category"] in categories
            ]
        )
        rows.append([piece, share([a and list(a.swatches) == [piece] for a in found])])
    show("Products read as that piece and nothing else", ["piece", "share"], rows)


def sideways_and_grey() -> None:
    paths = [photo.path for photo in ccp_photos("test")[::8]]
    paths += [photo.path for photo in fashionpedia_photos("test")[::4]]
    images, upright = [decode(path).image for path in paths], analyse(paths)
    turns = [1 + 2 * (number % 2) for number in range(len(paths))]
    found = analyse(
        [
            jpeg_bytes(rotated(image, 4 - turn), 92)
            for image, turn in zip(images, turns, strict=True)
        ]
    )
    grey = analyse([jpeg_bytes(image.convert("L"), 92) for image in images])
    fitted = FittedRecipe.of(shipped.model())
    own, greyed = (fitted.theta(Features.of(each)).argmax(1) for each in (upright, grey))
    gains = [np.mean(greyed == style) - np.mean(own == style) for style in set(greyed)]
    rows = [
        [
            "sideways photos read upright",
            share([a and a.turn == t for a, t in zip(found, turns, strict=True)]),
        ],
        ["upright photos turned", share([a and a.turn for a in upright])],
        ["grey photos with a colour word", share([said(a, REGIONS, "colour") for a in grey])],
        ["their originals with none", share([not said(a, REGIONS, "colour") for a in upright])],
        ["grey photos in their original's style", share((own == greyed).tolist())],
        ["the most that a style's share grows by", f"{max(gains):.3f}"],
    ]
    show("Sideways and grey photos", ["measure", "share"], rows)


if __name__ == "__main__":
    world()
    products()
    sideways_and_grey()
