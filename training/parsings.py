"""The parsings of the training photos, from backbone passes that are kept in the cache."""

import io
from functools import cache

import numpy as np
import torch
from PIL import Image, ImageOps

from stylekit.core.analysis import WHOLE_PHOTO, Box
from stylekit.core.vocabulary import BODY, load_vocabulary
from stylekit.photos.thumbnails import jpeg_bytes
from stylekit.vision import redrawing
from stylekit.vision.garments import find_garments
from stylekit.vision.hardware import choose_hardware
from stylekit.vision.parser import OutfitParser, Parsing
from stylekit.vision.products import ProductFinder, parse_products
from stylekit.vision.subject import apply_layers, apply_layout
from stylekit.vision.wearer import WearerFinder
from training.closet import ClosetPhoto, closet_photos
from training.crops import painted, view_crops
from training.fashionpedia import Labels
from training.fitting import Example, cached, on_every_core
from training.labelling import allowed

CLOSET_VIEWS = 2

_ARRAYS = ("pixels", "mask", "certainty", "support")  # of a parsing, in its order


@cache
def shared_parser() -> OutfitParser:
    """Return the one parser, with its backbones, that training uses."""
    return OutfitParser(choose_hardware("cpu"))


def worn_parsing(index: int) -> tuple[Parsing, tuple[int, int]] | None:
    """Return the parser's own reading of one of `views`, and the size of its photo."""
    if not (crop := worn_crops()[index]):
        return None
    return _parsing_of(crop, Box(*crop["frame"].tolist())), tuple(crop["size"].tolist())


def closet_parsing(index: int) -> Parsing:
    """Return the parsing of a view of `closet`. The first views are of the photos as they are."""
    return _parsing_of(closet_crops()[index], WHOLE_PHOTO)


def as_labelled(parsing: Parsing, size: tuple[int, int], labels: Labels) -> Parsing:
    """Redraw a mask by the labels, so that garments are learned from as they truly are."""
    parsing = redrawing.settle_layers(parsing, bare_arms=False)
    questions = {q.group: q for q in load_vocabulary().questions if q.garment == BODY}
    for group, redraw in (("layers", apply_layers), ("layout", apply_layout)):
        true = np.compress(allowed(questions[group], labels), list(questions[group].answers))
        if len(true) == 1 and (group == "layers" or find_garments(parsing, size).shows_legs):
            parsing = redraw(parsing, true[0])
    return parsing


@cache
def worn_crops() -> list[Example]:
    """Return each view's tokens, pixels and mask, from the cache if it has them."""
    crops, parser = painted("views", view_crops()), shared_parser()

    def parse(crop: Example) -> Example:
        if not crop:
            return {}
        tokens = crop["dino"].flatten(0, 1).float(), crop["siglip"].float(), crop["kept"]
        parsing = parser.parse(WHOLE_PHOTO, crop["pixels"].numpy(), *tokens)
        return {key: torch.tensor(getattr(parsing, key)) for key in _ARRAYS[1:]}

    masks = cached("masks", lambda: on_every_core(parse, crops, "Masks"))
    return [crop | mask for crop, mask in zip(crops, masks, strict=True)]


def closet_views() -> list[tuple[ClosetPhoto, int]]:
    """Return each training photo of `closet` as it is, and then mirrored and saved again."""
    return [(photo, view) for view in range(CLOSET_VIEWS) for photo in closet_photos("train")]


@cache
def closet_crops() -> list[Example]:
    """Return the same for each of `closet_views`."""

    def make() -> list[Example]:
        finder = WearerFinder(choose_hardware("cpu"))
        products, siglip = ProductFinder(finder), shared_parser().siglip

        def crop(photo_and_view: tuple[ClosetPhoto, int]) -> Example:
            image = photo_and_view[0].image()
            if photo_and_view[1]:
                image = Image.open(io.BytesIO(jpeg_bytes(ImageOps.mirror(image), 80)))
            outline = products.outline(image, finder.glance([image], [WHOLE_PHOTO])[0])
            (parsing,) = parse_products(siglip, [image], [outline])
            arrays = {key: getattr(parsing, key) for key in _ARRAYS}
            tokens = {"siglip": parsing.tokens.half(), "kept": parsing.kept}
            return tokens | {key: torch.tensor(array) for key, array in arrays.items()}

        return on_every_core(crop, closet_views(), "Garments at home")

    return cached("closet-crops", make)


def _parsing_of(crop: Example, frame: Box) -> Parsing:
    pixels, mask, certainty, support = (crop[key].numpy() for key in _ARRAYS)
    return Parsing(frame, pixels, mask, certainty, support, crop["siglip"].float(), crop["kept"])
