"""Outfits as the backbones see them: staged scenes with masks, and views of real photos."""

import io
from functools import cache, partial
from typing import NamedTuple

import numpy as np
import torch
from PIL import Image, ImageOps

from stylekit.core.analysis import Box, outfit_frame
from stylekit.photos.thumbnails import jpeg_bytes
from stylekit.vision.card import CARD, Grid
from stylekit.vision.encoders import Dino, Siglip
from stylekit.vision.framing import crop_to_grid, nearest_grid
from stylekit.vision.hardware import choose_hardware
from stylekit.vision.heads import load_head, silhouette_head
from stylekit.vision.parser import paint_out
from stylekit.vision.wearer import WearerFinder
from training.boxes import box_around
from training.ccp import CcpPhoto, ccp_photos
from training.fashionpedia import FashionpediaPhoto, fashionpedia_photos
from training.fitting import Example, cached, on_every_core
from training.scenes import Stage

SCENES_PER_PHOTO = {"train": 8, "clutter": 3, "validation": 1}
EXPERT_VIEWS = 4  # of each Fashionpedia photo, since they are few


class View(NamedTuple):
    """The first is the photo as it is. The others are smaller copies, less exactly framed."""

    photo: CcpPhoto | FashionpediaPhoto
    number: int

    @property
    def is_mirrored(self) -> bool:
        return self.number % 2 == 1


@cache
def views() -> list[View]:
    experts = [View(p, n) for n in range(EXPERT_VIEWS) for p in fashionpedia_photos("train")]
    return [*(View(photo, 0) for photo in ccp_photos("train")), *experts]


def staged_crops(kind: str) -> list[Example]:
    return cached(f"crops-{kind}", partial(_stage, kind))


def view_crops() -> list[Example]:
    """One for each view. It is empty where no wearer was found."""
    return cached("crops-views", _frame_views)


def painted(name: str, crops: list[Example]) -> list[Example]:
    """With SigLIP's tokens added, once the silhouette head has painted the scenery out."""
    more = cached(f"painted-{name}", partial(_read_painted, crops))
    return [crop | own for crop, own in zip(crops, more, strict=True)]


def _stage(kind: str) -> list[Example]:
    """Each photo once as it is, and then in random scenes with an imperfect box."""
    stage, dino = (
        Stage("validation" if kind == "validation" else "train"),
        Dino(choose_hardware("cpu")),
    )
    draw = stage.cluttered if kind == "clutter" else stage.outfit

    def example(seed: int) -> Example:
        view, number = divmod(seed, len(stage.photos))
        random = np.random.default_rng([2, seed])
        scene = draw(number, random) if view or kind == "clutter" else stage.photos[number]
        if (scene.parts > 0).sum() < 2000:
            scene = stage.photos[number]
        frame = outfit_frame(_slipped(box_around(scene.parts > 0), bool(view), random))
        stretched = scene.image.width * np.exp(random.normal(0.08, 0.18) * bool(view))
        rows, columns = grid = nearest_grid(
            (stretched, scene.image.height), frame, CARD.outfit_grids
        )
        parts = Image.fromarray(scene.parts).resize(
            (columns * 8, rows * 8), Image.Resampling.NEAREST, frame.in_pixels(scene.image.size)
        )
        return _crop(dino, scene.image, frame, grid) | {"parts": torch.from_numpy(np.array(parts))}

    seeds = range(SCENES_PER_PHOTO[kind] * len(stage.photos))
    return on_every_core(example, seeds, f"Scenes ({kind})")


def _frame_views() -> list[Example]:
    hardware, every = choose_hardware("cpu"), views()
    finder, dino = WearerFinder(hardware), Dino(hardware)

    def example(seed: int) -> Example:
        view, random = every[seed], np.random.default_rng([4, seed])
        image = ImageOps.mirror(view.photo.image()) if view.is_mirrored else view.photo.image()
        if view.number:
            image = ImageOps.scale(image, random.uniform(0.6, 1))
            image = Image.open(io.BytesIO(jpeg_bytes(image, int(random.integers(70, 95)))))
        if not (found := finder([image], may_turn=False)[0]):
            return {}
        frame = outfit_frame(_slipped(found.wearer, 0.3 * bool(view.number), random))
        crop = _crop(dino, image, frame, nearest_grid(image.size, frame, CARD.outfit_grids))
        return crop | {"frame": torch.tensor(frame), "size": torch.tensor(image.size)}

    return on_every_core(example, range(len(every)), "Views")


def _slipped(box: Box, amount: float, random: np.random.Generator) -> Box:
    slip = amount * random.normal(0, [0.07 * box.width, 0.025 * box.height] * 2)
    return Box(*(np.array(box) + slip).clip(0, 1).tolist())


def _crop(dino: Dino, image: Image.Image, frame: Box, grid: Grid) -> Example:
    tokens = dino([crop_to_grid(image, frame, grid, Dino.backbone.patch)])[0]
    pixels = crop_to_grid(image, frame, grid, Siglip.backbone.patch)
    return {"dino": tokens.view(*grid, -1).bfloat16(), "pixels": torch.from_numpy(pixels)}


def _read_painted(crops: list[Example]) -> list[Example]:
    siglip = Siglip(choose_hardware("cpu"))
    silhouette = load_head(silhouette_head(), "silhouette", siglip.device)

    def example(crop: Example) -> Example:
        if not crop:
            return {}
        logits = silhouette(crop["dino"][None].float(), crop["pixels"][None])[0]
        pixels, kept = paint_out(crop["pixels"], logits)
        return {"siglip": siglip([pixels], [kept])[0].half(), "kept": kept}

    return on_every_core(example, crops, "Painted crops")
