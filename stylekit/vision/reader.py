"""The whole pipeline of the nets, from photos to analyses."""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import torch
from PIL import Image
from torch import Tensor

from stylekit.core.analysis import WHOLE_PHOTO, Analysis, Box, Part, rotated
from stylekit.vision.describer import Describer, PieceReading
from stylekit.vision.hardware import Hardware, choose_hardware, return_freed_memory
from stylekit.vision.parser import OutfitParser
from stylekit.vision.products import ProductFinder, parse_products
from stylekit.vision.subject import bare_share
from stylekit.vision.wearer import Sighting, WearerFinder

_loaded: dict[Hardware, "OutfitReader"] = {}
_loading = threading.Lock()

_MIN_HAIR = 0.01  # of the figure
_NOBODY = 0.02  # the share of skin and hair below which clothes may be unworn
_NEARLY_ALL = 0.85
# The chances of nobody from which a photo is first read as a piece alone, or is at all.
_PROBABLY_ALONE, _PERHAPS_ALONE = 0.3, 0.02


class _Photo(NamedTuple):
    """A photo with the first glance at it, from which both paths start."""

    image: Image.Image
    glance: Tensor
    chance_of_nobody: float


def load_reader(device: str = "auto") -> "OutfitReader":
    """Return the device's reader, which is loaded once per process and shared by its threads."""
    hardware = choose_hardware(device)
    with _loading:
        if hardware not in _loaded:
            _loaded[hardware] = OutfitReader(hardware)
            return_freed_memory()
        return _loaded[hardware]


class OutfitReader:
    """All of the nets, loaded on one device."""

    def __init__(self, hardware: Hardware) -> None:
        _keep_to_one_core()  # sums over the weights would round by the number of threads
        self.hardware, self.finder = hardware, WearerFinder(hardware)
        self.parser, self.products = OutfitParser(hardware), ProductFinder(self.finder)
        self.siglip, self.describer = self.parser.siglip, Describer(self.parser.siglip)

    @torch.inference_mode()
    def __call__(
        self, images: Sequence[Image.Image], wearer: Box | None = None
    ) -> list[Analysis | None]:
        """Return each photo's analysis, or None if it shows no clothes.

        A photo is read as a piece alone or as an outfit, whichever is likelier at a glance, and as
        the other if that leaves doubt. With `wearer`, that person is read.
        """
        _keep_to_one_core()
        if wearer:
            return self._read_outfits(images, [Sighting(wearer)] * len(images))
        glances = self.finder.glance(images, [WHOLE_PHOTO] * len(images))
        photos = list(map(_Photo, images, glances, map(self.products.chance_of_nobody, glances)))
        likely = [n for n, photo in enumerate(photos) if photo.chance_of_nobody >= _PROBABLY_ALONE]
        pieces = dict(zip(likely, self._read_pieces([photos[n] for n in likely]), strict=True))
        analyses = {n: piece.analysis for n, piece in pieces.items() if piece and piece.is_sure}
        rest = [number for number in range(len(photos)) if number not in analyses]
        for number, outfit in zip(rest, self._read_people([photos[n] for n in rest]), strict=True):
            if not outfit or _may_be_one_piece(outfit):
                if number not in pieces and photos[number].chance_of_nobody >= _PERHAPS_ALONE:
                    (pieces[number],) = self._read_pieces([photos[number]])
                if (piece := pieces.get(number)) and (piece.is_sure or outfit):
                    outfit = piece.analysis
            if outfit:
                analyses[number] = outfit
        return [analyses.get(number) for number in range(len(photos))]

    def _read_pieces(self, photos: Sequence[_Photo]) -> list[PieceReading | None]:
        """Read each photo as one piece with nobody in it. Where it is not that, give None."""
        images = [photo.image for photo in photos]
        outlines = [self.products.outline(photo.image, photo.glance) for photo in photos]
        parsings = parse_products(self.siglip, images, outlines) if photos else []
        chances = (photo.chance_of_nobody for photo in photos)
        return list(map(self.describer.piece, images, outlines, parsings, chances))

    def _read_people(self, photos: Sequence[_Photo]) -> list[Analysis | None]:
        """Read each photo as an outfit, and once more unturned if its turn is in doubt."""
        sightings = [self.finder.find(photo.image, photo.glance) for photo in photos]
        analyses = self._read_outfits([photo.image for photo in photos], sightings)
        for number, (photo, analysis) in enumerate(zip(photos, analyses, strict=True)):
            if analysis and analysis.turn and not _can_trust_turn(analysis):
                as_it_is = self.finder.find(photo.image, photo.glance, may_turn=False)
                (analyses[number],) = self._read_outfits([photo.image], [as_it_is])
        return analyses

    def _read_outfits(
        self, images: Sequence[Image.Image], sightings: Sequence[Sighting | None]
    ) -> list[Analysis | None]:
        """Turn, parse and describe the photos in which somebody was found. The rest get None."""
        people = {index: sighting for index, sighting in enumerate(sightings) if sighting}
        upright = [rotated(images[index], sighting.turn) for index, sighting in people.items()]
        parsings = self.parser(upright, [s.wearer for s in people.values()]) if people else []
        analyses = map(self.describer.outfit, upright, people.values(), parsings)
        return [next(analyses) if sighting else None for sighting in sightings]


def _may_be_one_piece(analysis: Analysis) -> bool:
    """Return whether what was read as an outfit has no wearer, and is nearly all one part."""
    areas = analysis.areas()
    clothes = areas[Part.OUTER :]
    return bare_share(areas) < _NOBODY and max(clothes) > _NEARLY_ALL * sum(clothes)


def _can_trust_turn(analysis: Analysis) -> bool:
    """Return whether the outfit shows enough to tell which way is up.

    A shoe does not. And legs with no head pass for a torso and arms that are upside down.
    """
    areas = analysis.areas()
    has_head = areas[Part.HAIR] > _MIN_HAIR * sum(areas[Part.SKIN :])
    return len(analysis.swatches) > 1 and (analysis.turn != 2 or has_head)


def _keep_to_one_core() -> None:
    """Limit torch to one core in this thread. Callers give each core a separate batch."""
    if (usual := torch.get_num_threads()) != 1:
        torch.set_num_threads(1)
        # That also set the default for every new thread of the program, so put it back.
        restore = threading.Thread(target=torch.set_num_threads, args=(usual,))
        restore.start()
        restore.join()
