"""Turning a parsed photo into its analysis: its words, colours and vectors."""

import io
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from stylekit.core.analysis import Analysis, Part, empty_mask
from stylekit.vision import colour, light
from stylekit.vision.areas import POOLED, embed_body, embed_garments, embed_product
from stylekit.vision.attributes import WordReader
from stylekit.vision.encoders import Siglip
from stylekit.vision.garments import find_garments
from stylekit.vision.parser import Parsing
from stylekit.vision.phones import without_phone
from stylekit.vision.products import Outline
from stylekit.vision.projections import Projections
from stylekit.vision.questions import ALONE_FILE, WORN_FILE, QuestionHeads
from stylekit.vision.subject import doubt_of_a_piece, find_outfit, find_piece
from stylekit.vision.wearer import Sighting

_BEYOND_DOUBT = -6.3  # log odds, under which 99 in 100 of `closet`'s training photos lie


class PieceReading(NamedTuple):
    """A photo's reading as one piece alone."""

    analysis: Analysis
    is_sure: bool  # if not, the photo is worth reading as an outfit too


class Describer:
    """The heads that read SigLIP's tokens. Cross-validation gives it other files of weights."""

    def __init__(self, siglip: Siglip, worn: Path = WORN_FILE, alone: Path = ALONE_FILE) -> None:
        self._siglip, self._projections = siglip, Projections()
        self.worn, self.alone = QuestionHeads(worn, False), QuestionHeads(alone, True)
        self._worn_words, self._alone_words = WordReader(self.worn), WordReader(self.alone)

    def outfit(self, image: Image.Image, sighting: Sighting, parsing: Parsing) -> Analysis | None:
        """Describe what somebody wears, unless the photo shows no outfit."""
        vectors = embed_body(self._siglip, parsing)
        if cleared := without_phone(self._siglip, self.worn, parsing, vectors):
            parsing, vectors = cleared, embed_body(self._siglip, cleared)
        if not (subject := find_outfit(self.worn, parsing, vectors, image.size)):
            return None
        parsing = subject.parsing
        garments = find_garments(parsing, image.size)
        if not garments.worn:
            return None
        vectors |= embed_garments(self._siglip, parsing, garments)
        look, parts = vectors["look"][POOLED], set(garments.worn.values())
        pieces = {part: self._projections.piece(self.worn, part, vectors) for part in parts}
        if light.is_monochrome(image):
            look, parts = self._projections.as_in_colour(look), set()
        lit = replace(parsing, pixels=light.white_balance(parsing.pixels, image, sighting.wearer))
        pixels = {part: colour.cluster_colours(colour.pixels_of(lit, part)) for part in parts}
        worn = garments.worn.items()
        return Analysis(
            sighting.wearer,
            _as_png(parsing.mask),
            {region: colour.swatches(pixels.get(part, [])) for region, part in worn},
            self._worn_words(subject, garments, vectors, pixels),
            look.astype(np.float16),
            {region: pieces[part] for region, part in worn},
            sighting.turn,
            sighting.others,
            {region: int(np.count_nonzero(parsing.mask == part)) for region, part in worn},
        )

    def piece(
        self, image: Image.Image, outline: Outline, parsing: Parsing, chance_of_nobody: float
    ) -> PieceReading | None:
        """Describe a piece with nobody in it, unless the photo shows something else.

        It keeps its colour in a photo that has none, since a shoe on white may really be black.
        """
        if not parsing.mask.any():
            return None
        vectors = embed_product(self._siglip, parsing)
        doubt = doubt_of_a_piece(self.alone, vectors, chance_of_nobody)
        if doubt > 0 or not (subject := find_piece(self.alone, parsing, vectors)):
            return None
        part, garments = (
            Part(subject.parsing.mask.max()),
            find_garments(subject.parsing, image.size),
        )
        if not garments.worn:
            return None
        vectors[part.name.lower()] = vectors["outfit"]
        lit = replace(
            subject.parsing, pixels=light.white_balance(parsing.pixels, image, outline.box)
        )
        pixels = colour.cluster_colours(colour.pixels_of(lit, part))
        analysis = Analysis(
            outline.box,
            _as_png(outline.mask * np.uint8(part)),
            dict.fromkeys(garments.worn, colour.swatches(pixels)),
            self._alone_words(subject, garments, vectors, {part: pixels}),
            vectors["look"][POOLED].astype(np.float16),
            dict.fromkeys(garments.worn, self._projections.piece(self.alone, part, vectors)),
            piece_areas=dict.fromkeys(garments.worn, int(np.count_nonzero(outline.mask))),
        )
        return PieceReading(analysis, doubt < _BEYOND_DOUBT)


def _as_png(parts: NDArray[np.uint8]) -> bytes:
    mask, file = empty_mask(parts.shape[::-1]), io.BytesIO()
    mask.frombytes(parts.tobytes())
    mask.save(file, "PNG")
    return file.getvalue()
