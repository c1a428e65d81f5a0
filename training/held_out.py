"""The training photos as they are read by probes that did not learn from them."""

from functools import cache

import numpy as np
from PIL import Image

from stylekit.core.analysis import Analysis, Box
from stylekit.vision.describer import Describer
from stylekit.vision.products import Outline
from stylekit.vision.questions import ALONE_FILE, WORN_FILE
from stylekit.vision.wearer import Sighting
from training.closet import closet_photos
from training.crops import views
from training.examples import fold_of
from training.fitting import on_every_core
from training.labelling import Photo
from training.parsings import closet_parsing, shared_parser, worn_parsing
from training.probes import FOLDS
from training.words import fold_file


@cache
def _describers() -> list[Describer]:
    files = ([fold_file(file, fold) for file in (WORN_FILE, ALONE_FILE)] for fold in range(FOLDS))
    return [Describer(shared_parser().siglip, *pair) for pair in files]


def held_out_worn(kind: type = object) -> dict[Photo, Analysis | None]:
    """Return the analysis of each training photo of a person, or of those of one `kind`.

    The parser is the shipped one, which has learned from these photos' masks, tags and boxes.
    """
    firsts: dict[Photo, int] = {
        v.photo: n for n, v in enumerate(views()) if not v.number and isinstance(v.photo, kind)
    }
    describers = _describers()
    worn_parsing(0)  # loads them all, before the threads ask

    def read(photo: Photo) -> Analysis | None:
        if not (found := worn_parsing(firsts[photo])):
            return None
        return describers[fold_of(photo)].outfit(photo.image(), Sighting(found[0].frame), found[0])

    return dict(zip(firsts, on_every_core(read, list(firsts), "Worn"), strict=True))


def held_out_alone() -> dict[Photo, Analysis | None]:
    """Return the words of each training photo of `closet`. The boxes and masks mean nothing."""
    photos, describers = closet_photos("train"), _describers()
    outline = Outline(Box(0.15, 0.15, 0.85, 0.85), Image.fromarray(np.ones((8, 8), np.float32)))
    closet_parsing(0)

    def read(index: int) -> Analysis | None:
        photo = photos[index]
        piece = describers[fold_of(photo)].piece(photo.image(), outline, closet_parsing(index), 1.0)
        return piece.analysis if piece else None

    return dict(zip(photos, on_every_core(read, range(len(photos)), "Alone"), strict=True))
