"""Picking an outfit's hidden piece from four of the same region, on CCP's test split.

python -m benchmarks.goes_with

The nets see a whole photo at once, so its pieces' vectors would give each other away. So the
hidden piece is painted out of the photo and cut out on white, and both pictures are read anew.

A cut-out that is not read counts as a guess.
"""

import io
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter, ImageOps

from benchmarks.common import analyse, show, with_interval
from stylekit import Collection
from stylekit.compatibility.scorer import OutfitScorer
from stylekit.compatibility.traits import Baseline, Traits, traits_of
from stylekit.core.analysis import Analysis, Part
from stylekit.core.fit import Features
from stylekit.core.pieces import region_of
from stylekit.styles.lens import unit_vectors
from training.ccp import ccp_photos

CHOICES = 4
REGIONS = {"outer": Part.OUTER, "upper": Part.UPPER, "lower": Part.LOWER, "shoes": Part.SHOES}
GIVEN = ("outer", "lower", "upper", "shoes", "bag")  # the first that is there
LEAST_PIXELS = 1500

Scores = NDArray[np.floating]


class Question(NamedTuple):
    region: str
    rest: Analysis | None
    piece: Analysis | None


def questions(split: str) -> list[Question]:
    book, random = Collection().lookbook(), np.random.default_rng(0)
    regions, files = list[str](), list[bytes]()
    for photo in ccp_photos(split):
        for row in book.rows_of([book.picture_at(photo.path.name) or ""]):
            image = photo.image()
            parts = np.asarray(book.outfit(row).analysis.mask(image.size))
            if worn := [r for r, part in REGIONS.items() if (parts == part).sum() >= LEAST_PIXELS]:
                regions.append(region := str(random.choice(worn)))
                files += map(_saved, _apart(image, Image.fromarray(parts == REGIONS[region])))
    read = analyse(files)
    return list(map(Question, regions, read[::2], read[1::2]))


def _apart(image: Image.Image, mask: Image.Image) -> tuple[Image.Image, Image.Image]:
    wide = mask.convert("L").filter(ImageFilter.MaxFilter(9))
    rest = Image.composite(Image.new("RGB", image.size, "grey"), image, wide)
    piece = Image.composite(image, Image.new("RGB", image.size, "white"), mask).crop(mask.getbbox())
    return rest, ImageOps.pad(ImageOps.expand(piece, 20, "white"), (400, 520), color="white")


def _saved(image: Image.Image) -> bytes:
    image.save(file := io.BytesIO(), "JPEG", quality=92)
    return file.getvalue()


def chances(
    asked: Sequence[Question], score: Callable[[Question, list[Analysis]], Scores]
) -> Scores:
    """For each, that its own piece beats three others drawn at random. If unread, it is a guess."""
    right = np.full(len(asked), 1 / CHOICES)
    for number, question in enumerate(asked):
        others = [
            q.piece for q in asked if q.region == question.region and q.piece and q is not question
        ]
        if question.rest and question.piece:
            hidden, *rest = score(question, [question.piece, *others])
            right[number] = np.mean(np.sign(hidden - np.array(rest)) / 2 + 0.5) ** (CHOICES - 1)
    return right


def _largest_piece(analysis: Analysis, baseline: Baseline) -> Traits:
    features = Features.of([analysis])
    return traits_of(features, baseline)[[int(features.pieces.areas.argmax())]]


def main() -> None:
    asked = questions("test")
    usual = np.mean([q.rest.look for q in asked if q.rest], 0, np.float32)
    worn = Baseline.of(Features.of([q.rest for q in asked if q.rest]))
    alone = Baseline.of(Features.of([q.piece for q in asked if q.piece]))
    largest = {id(q.piece): _largest_piece(q.piece, alone) for q in asked if q.piece}

    def by_pieces(most: int, question: Question, offered: list[Analysis]) -> Scores:
        rest = traits_of(Features.of([question.rest]), worn)
        regions = [region_of(kind) for kind in rest.kinds]
        given = [regions.index(r) for r in GIVEN if r in regions and r != question.region][:most]
        pieces = Traits.joined([largest[id(analysis)] for analysis in offered])
        return OutfitScorer().pairs(rest[given], pieces).values.sum(0)

    def by_look(is_centred: bool, question: Question, offered: list[Analysis]) -> Scores:
        assert question.rest
        looks = np.array([analysis.look for analysis in offered], np.float32)
        return unit_vectors(looks - is_centred * looks.mean(0)) @ (
            question.rest.look - is_centred * usual
        )

    methods = {
        "Ours, from one piece, as the app asks": partial(by_pieces, 1),
        "Ours, from all the other pieces": partial(by_pieces, len(GIVEN)),
        "The look of all the rest": partial(by_look, False),
        "The same, with the means removed": partial(by_look, True),
    }
    read = np.array([bool(q.rest and q.piece) for q in asked])
    table = [
        [name, with_interval(np.mean, right := chances(asked, score)), float(right[read].mean())]
        for name, score in methods.items()
    ]
    header = ["method", f"all {len(asked)}", f"the {read.sum()} whose cut-out was read"]
    show("Share of pieces picked rightly", header, [*table, ["Chance", *[1 / CHOICES] * 2]])


if __name__ == "__main__":
    main()
