"""The training photos as the probes meet them: what each area shows, and what is true of it."""

import zlib
from dataclasses import dataclass

import numpy as np
import torch

from stylekit.core.analysis import Part
from stylekit.vision import redrawing
from stylekit.vision.areas import embed_body, embed_garments, embed_product
from stylekit.vision.colour import pixels_of
from stylekit.vision.garments import TOPS, find_garments
from stylekit.vision.parser import Parsing
from training.ccp import CcpPhoto
from training.closet import ClosetPhoto
from training.colour import PIXELS_PER_GARMENT
from training.crops import EXPERT_VIEWS, views
from training.fashionpedia import FashionpediaPhoto, Labels
from training.fitting import Example, cached, on_every_core
from training.labelling import TOP_HALF, Photo, labels_of
from training.parsings import (
    CLOSET_VIEWS,
    as_labelled,
    closet_crops,
    closet_parsing,
    closet_views,
    shared_parser,
    worn_crops,
    worn_parsing,
)
from training.probes import FOLDS


@dataclass(frozen=True)
class Labelled:
    """One view of a photo, or of a garment that was cut out of it."""

    photo: Photo
    view: int
    seen: Example  # by area, and "<garment> pixels"
    labels: Labels
    share: float  # how much of a photo it counts as

    @property
    def is_street(self) -> bool:
        """Whether the photo is one of CCP's."""
        return isinstance(self.photo, CcpPhoto)

    @property
    def is_expert(self) -> bool:
        """Whether Fashionpedia's annotators labelled it."""
        return isinstance(self.photo, FashionpediaPhoto)


def fold_of(photo: Photo) -> int:
    """Return the fold that holds a photo out. One owner's garments stay together."""
    key = photo.owner if isinstance(photo, ClosetPhoto) else photo.path.name
    return zlib.crc32(key.encode()) % FOLDS


def worn_examples() -> list[Labelled]:
    """Return every view of the training photos of people."""
    worn_crops()  # before the threads ask for them
    seen = cached("areas", lambda: on_every_core(_see_worn, range(len(views())), "Areas"))
    shares = (1 if isinstance(view.photo, CcpPhoto) else 1 / EXPERT_VIEWS for view in views())
    return [
        Labelled(*view, areas, placed(labels_of(view.photo), areas), share)
        for view, areas, share in zip(views(), seen, shares, strict=True)
        if areas
    ]


def closet_examples() -> list[Labelled]:
    """Return every view of the garments that were photographed at home."""
    seen = cached("closet-areas", _see_closet)
    return [
        Labelled(photo, view, areas, labels_of(photo), 1 / CLOSET_VIEWS)
        for (photo, view), areas in zip(closet_views(), seen, strict=True)
        if areas
    ]


def placed(labels: Labels, seen: Example) -> Labels:
    """Give the labels of the top half to the garment that covers most of it."""
    for part in TOPS:
        if f"{part.name.lower()} leads" in seen:
            labels[part.name.lower()] |= labels[TOP_HALF]
    return labels


def _with_garments(
    areas: dict[str, np.ndarray], parsing: Parsing, size: tuple[int, int]
) -> Example:
    """Add each garment's vector and some of its pixels to the vectors of the body's areas."""
    garments, random = find_garments(parsing, size), np.random.default_rng(0)
    vectors = areas | embed_garments(shared_parser().siglip, parsing, garments)
    seen = {name: torch.tensor(vector) for name, vector in vectors.items()}
    for part in garments.worn.values():
        some = random.choice(pixels_of(parsing, part), PIXELS_PER_GARMENT)
        seen[f"{part.name.lower()} pixels"] = torch.tensor(some)
        if part in TOPS and garments.share_of_top(part) > 0.5:
            seen[f"{part.name.lower()} leads"] = torch.tensor(True)
    return seen


def _see_worn(index: int) -> Example:
    if not (found := worn_parsing(index)):
        return {}
    parsing, size = found
    true = as_labelled(parsing, size, labels_of(views()[index].photo))
    return _with_garments(embed_body(shared_parser().siglip, parsing), true, size)


def see_alone(parsing: Parsing, part: Part) -> Example:
    """Return the vectors of a garment alone, which is known to be this part."""
    areas = embed_product(shared_parser().siglip, parsing)
    return _with_garments(areas, redrawing.as_single_item(parsing, part), (1, 1))


def _see_closet() -> list[Example]:
    parts = [Part[photo.region.upper()] for photo, _ in closet_views()]
    closet_crops(), shared_parser()  # before the threads ask for them
    return on_every_core(
        lambda n: see_alone(closet_parsing(n), parts[n]), range(len(parts)), "Areas"
    )
