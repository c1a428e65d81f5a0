"""Worn garments that are cut out of their photos, to stand for garments alone."""

import numpy as np
import torch
from PIL import Image
from scipy import ndimage

from stylekit.core.analysis import GARMENTS, Part, outfit_frame
from stylekit.vision.areas import embed_product
from stylekit.vision.garments import TOPS, find_garments
from stylekit.vision.parser import Parsing
from stylekit.vision.products import Outline, parse_products
from training.boxes import box_around
from training.crops import views
from training.examples import Labelled, placed, see_alone
from training.fitting import Example, cached, on_every_core
from training.labelling import labels_of
from training.parsings import as_labelled, shared_parser, worn_crops, worn_parsing

_CUT_OUT_SHARE = 0.3  # it has a body's shape, and holes where arms and straps were
# The least pixels of a crop that a worn part must have, for its cut-out to look like a product.
_WHOLE_ENOUGH = {Part.OUTER: 9000, Part.UPPER: 7000, Part.DRESS: 11000, Part.LOWER: 7000}
_WHOLE_ENOUGH |= {Part.BAG: 2200, Part.SHOES: 1900}


def cut_out_examples() -> list[Labelled]:
    """Return the worn garments that are in full view, cut out and read as if they were alone."""
    examples = []
    for areas in cached("cut-out-areas", _see_cut_outs):
        photo, part = views()[int(areas["index"])].photo, Part(int(areas["part"]))
        garments = {part.name.lower(), *(["arms"] if part in TOPS else [])}
        labels = placed(labels_of(photo), areas)
        labels = {name: labels[name] for name in garments}
        examples.append(Labelled(photo, 0, areas, labels, _CUT_OUT_SHARE))
    return examples


def cropped_outfit_examples() -> list[Labelled]:
    """Return outfits that are cut out and often headless, which at a glance pass for one piece."""
    seen = cached("cropped-outfit-areas", _see_cropped_outfits)
    return [Labelled(views()[int(areas["index"])].photo, 0, areas, {}, 1) for areas in seen]


def _see_cut_outs() -> list[Example]:
    def cut_outs(index: int) -> list[Example]:
        if not (found := worn_parsing(index)):
            return []
        parsing, size = found
        parsing = as_labelled(parsing, size, labels_of(views()[index].photo))
        areas, cut_off = np.bincount(parsing.mask.ravel()), find_garments(parsing, size).cut_off
        parts = [
            part
            for part, least in _WHOLE_ENOUGH.items()
            if part < len(areas) and areas[part] > least and part not in cut_off
            if part in (Part.OUTER, Part.BAG, Part.SHOES) or not _is_covered(part, areas)
        ]
        where = {"index": torch.tensor(index)}
        return [
            see_alone(_cut_out(parsing, size, _pixels_of(parsing, part)), part)
            | where
            | {"part": torch.tensor(int(part))}
            for part in parts
        ]

    firsts = [index for index, view in enumerate(views()) if not view.number]
    worn_crops()
    return [example for some in on_every_core(cut_outs, firsts, "Cut-outs") for example in some]


def _is_covered(part: Part, areas: np.ndarray) -> bool:
    return bool(areas[Part.OUTER] > (0.9 if part == Part.LOWER else 0.1) * areas[part])


def _see_cropped_outfits() -> list[Example]:
    def cropped(index: int) -> Example:
        if not (found := worn_parsing(index)):
            return {}
        (parsing, size), random = found, np.random.default_rng([7, index])
        mask = as_labelled(parsing, size, labels_of(views()[index].photo)).mask.copy()
        top, *_, bottom = np.flatnonzero(np.isin(mask, GARMENTS).any(1)).tolist() or (0, 0)
        if random.random() < 0.8:
            mask[:top] = mask[round(top + random.uniform(0.5, 1.1) * (bottom - top)) :] = 0
        areas = np.bincount(mask.ravel(), minlength=len(Part))
        is_several = (areas[list(GARMENTS)] > 0.15 * areas[Part.OUTER :].sum()).sum() > 1
        if not is_several and areas[Part.SKIN] <= 0.12 * areas[Part.SKIN :].sum():
            return {}
        inside = mask >= (Part.OUTER if is_several and random.random() < 0.5 else Part.SKIN)
        vectors = embed_product(shared_parser().siglip, _cut_out(parsing, size, inside))
        return {name: torch.tensor(array) for name, array in (vectors | {"index": index}).items()}

    firsts = [index for index, view in enumerate(views()) if not view.number]
    worn_crops()
    return [example for example in on_every_core(cropped, firsts[::3], "Crops") if example]


def _pixels_of(parsing: Parsing, part: Part) -> np.ndarray:
    """Flag a part's pixels. An open jacket is closed, or it would fall into two halves."""
    inside = parsing.mask == part
    if part != Part.OUTER:
        return inside
    return ndimage.binary_closing(np.pad(inside, 20), np.ones((1, 39)))[20:-20, 20:-20]


def _cut_out(parsing: Parsing, size: tuple[int, int], inside: np.ndarray) -> Parsing:
    """Return the parsing of some pixels of an outfit, as if they had been photographed alone."""
    true_size = np.multiply(size, (parsing.frame.width, parsing.frame.height)).round().astype(int)
    image = Image.fromarray(parsing.pixels).resize(true_size.tolist())
    box, edge = box_around(inside), ndimage.gaussian_filter(inside * np.float32(18) - 10, 1.2)
    window = outfit_frame(box)
    framed = np.ceil(true_size * (window.width, window.height)).astype(int).tolist()
    logits = Image.fromarray(edge).resize(framed, box=window.in_pixels(inside.shape[::-1]))
    return parse_products(shared_parser().siglip, [image], [Outline(box, logits)])[0]
