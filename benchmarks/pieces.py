"""What a piece's vector keeps: the garment, whether worn or alone, and what goes with it.

python -m benchmarks.pieces

Garments are cut out of CCP's test photos by their masks, and read alone. The hidden piece is of a
stylist's outfit in `outfits`, and is picked from four by cosine.
"""

import csv
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from sklearn.preprocessing import normalize

from benchmarks.attributes import baseline_vectors
from benchmarks.common import analyse, show, with_interval
from benchmarks.garments import Products
from stylekit.core.analysis import PIECE_LOOKS, Analysis, Part
from stylekit.locations import datasets
from stylekit.photos.thumbnails import jpeg_bytes
from training.ccp import CcpPhoto, ccp_photos

Vectors = NDArray[np.floating]

REGION_OF = {Part.OUTER: "outer", Part.UPPER: "upper", Part.LOWER: "lower", Part.DRESS: "lower"}
LEAST_SHARE = 0.2  # of the figure, for a garment to be worth cutting out
RIVALS = 3


def on_white(photo: CcpPhoto, part: Part) -> bytes:
    """Cut a garment out by the data set's mask, as a shop would show it."""
    inside = Image.fromarray(photo.mask() == part)
    image = Image.composite(photo.image(), Image.new("RGB", inside.size, "white"), inside)
    left, top, right, bottom = inside.getbbox() or (0, 0, 1, 1)
    framed = Image.new("RGB", (right - left + 80, bottom - top + 80), "white")
    framed.paste(image, (40 - left, 40 - top))
    return jpeg_bytes(framed, 92)


def worn_and_alone() -> None:
    """Let each cut-out look for its own photo, among the test split's pieces of its region."""
    photos = ccp_photos("test")
    worn = dict(zip(photos, analyse([photo.path for photo in photos]), strict=True))
    asked = [
        (photo, part)
        for photo in photos
        if photo.has_mask
        and (areas := np.bincount(photo.mask().ravel(), minlength=len(Part))).any()
        for part in REGION_OF
        if areas[part] > LEAST_SHARE * areas[Part.SKIN :].sum()
    ]

    def finds(photo: CcpPhoto, region: str, alone: Analysis | None) -> list[bool]:
        among = {other: a for other, a in worn.items() if a and region in a.pieces}
        if not alone:
            return [False, False]
        piece = alone.pieces.get(region, next(iter(alone.pieces.values()))) / 127
        by_piece = max(among, key=lambda other: among[other].pieces[region] @ piece)
        by_look = max(among, key=lambda other: among[other].look @ alone.look.astype(float))
        return [by_piece == photo, by_look == photo]

    read = zip(asked, analyse([on_white(*pair) for pair in asked]), strict=True)
    found = np.array([finds(photo, REGION_OF[part], alone) for (photo, part), alone in read])
    row = [len(found), *(with_interval(np.mean, column) for column in found.T)]
    show("A cut-out finds itself worn", ["cut-outs", "by piece vector", "by look vector"], [row])


def fills_the_blank(vectors: Vectors, regions: list[str], outfits: list[list[int]]) -> Vectors:
    """Hide each piece of each outfit, and pick it by cosine from four that are used as often."""
    vectors, random, used = vectors.copy(), np.random.default_rng(0), defaultdict(list)
    for region in set(regions):
        vectors[np.equal(regions, region)] -= vectors[np.equal(regions, region)].mean(0)
    vectors, right = normalize(vectors), []
    for piece in (piece for outfit in outfits for piece in outfit):
        used[regions[piece]].append(piece)
    for outfit in outfits:
        for hidden in outfit:
            rivals = random.choice([p for p in used[regions[hidden]] if p != hidden], RIVALS)
            rest = vectors[[piece for piece in outfit if piece != hidden]].mean(0)
            right.append(vectors[hidden] @ rest > (vectors[rivals] @ rest).max())
    return np.array(right, float)


def what_goes_together() -> None:
    """Score plain cosines on the stylists' outfits, as far as they are of the test rows."""
    shop = Products.read("outfits", "test", 1)
    number = {row["file"]: index for index, row in enumerate(shop.rows)}
    by_outfit = defaultdict(list)
    with (datasets() / "outfits" / "outfits.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            if row["file"] in number:
                by_outfit[row["outfit"]].append(number[row["file"]])
    outfits = [pieces for pieces in by_outfit.values() if len(pieces) > 1]
    ours = np.zeros((len(number), PIECE_LOOKS))
    for vector, analysis in zip(ours, shop.analyses, strict=True):
        vector[:] = next(iter(analysis.pieces.values()))[:PIECE_LOOKS] if analysis else 0
    plain = baseline_vectors("outfits", [datasets() / "outfits/images" / file for file in number])
    regions = [row["region"] for row in shop.rows]
    marks = [fills_the_blank(vectors, regions, outfits) for vectors in (ours, plain)]
    figures = [len(marks[0]), *(with_interval(np.mean, right) for right in marks)]
    show(
        "The missing piece, of four", ["questions", "by piece vector", "plain SigLIP 2"], [figures]
    )


if __name__ == "__main__":
    worn_and_alone()
    what_goes_together()
