"""Drawn photos, and an analyser that reads them with no nets.

A photo's number is the colour of its top edge, and it is read as that outfit of the shipped sample.
"""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from PIL import Image

from stylekit.core.analysis import WHOLE_PHOTO
from stylekit.core.pieces import KINDS
from stylekit.sample import shipped
from stylekit.styles.piece_looks import shipped_piece_looks
from stylekit.vision.card import CARD

LEVELS = np.array([256, 16, 1])


def draw_photo(number):
    grain = np.random.default_rng(number).integers(256, size=(24, 16, 3), dtype=np.uint8)
    image = Image.fromarray(grain).resize((280, 420), Image.Resampling.BICUBIC)
    image.paste(tuple((number // LEVELS % 16 * 16 + 8).tolist()), (0, 0, 280, 32))
    return image


@cache
def _outfits():
    return list(shipped.analyses(shipped.outfits()).values())


@dataclass(frozen=True)
class FakeAnalyser:
    """With another `version`, it reads the same photo a little differently."""

    device: str = "auto"
    version: str = CARD.version
    batch_size = 1
    workers = 2
    notice = None

    def missing_megabytes(self):
        return 0

    def fetch(self, progress):
        pass

    def analyse(self, images):
        return [self._analyse(np.asarray(image)) for image in images]

    def analyse_person(self, image, wearer):
        return replace(self.analyse([image.crop(wearer.in_pixels(image.size))])[0], wearer=wearer)

    def prepare_for_photos(self):
        pass

    def prepare_for_text(self):
        pass

    def encode_text(self, texts):
        return np.array([_outfits()[len(text)].look for text in texts], np.float32)

    def _analyse(self, pixels):
        if not np.ptp(pixels):
            return None
        number = int(pixels[2, pixels.shape[1] // 2] // 16 @ LEVELS) % len(_outfits())
        analysis = replace(_outfits()[number], wearer=WHOLE_PHOTO)
        if self.version == CARD.version:
            return analysis
        # Other nets have a space of their own, in which old look words mean nothing.
        heard = np.random.default_rng(number).random(len(analysis.probabilities)) > 0.1
        return replace(
            analysis,
            look=-analysis.look,
            pieces=_mirrored(analysis.pieces),
            probabilities=analysis.probabilities * heard,
        )


def _mirrored(pieces):
    """Each piece as far on the other side of what is usual, as its negated look needs."""
    is_dress = np.array_equal(pieces.get("upper", [0]), pieces.get("lower", []))
    mirrored = {region: vector.copy() for region, vector in pieces.items()}
    for region, vector in mirrored.items():
        kind = "dress" if is_dress and region in ("upper", "lower") else region
        usual = shipped_piece_looks().usual[KINDS.index(kind)]
        vector[: len(usual)] = (2 * usual - vector[: len(usual)]).round().clip(-127, 127)
    return mirrored
