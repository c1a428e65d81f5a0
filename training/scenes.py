"""Everyday situations made from CCP, whose photos are all centred, full-length and upright."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageFilter, ImageOps
from torchvision.transforms import InterpolationMode, v2

from stylekit.core.analysis import GARMENTS, WHOLE_PHOTO, Box, Part
from training.boxes import box_around
from training.ccp import ccp_photos
from training.props import with_heap, with_prop

Random = np.random.Generator
Size = tuple[int, int]

BYSTANDER = 100  # in a mask, 100 + n marks the nth other person


@dataclass(frozen=True)
class Scene:
    image: Image.Image
    mask: Image.Image  # the wearer's parts, and bystanders

    @property
    def parts(self) -> NDArray[np.uint8]:
        mask = np.asarray(self.mask)
        return np.where(mask < BYSTANDER, mask, 0)

    @property
    def opacity(self) -> Image.Image:
        return self.mask.point([0] + [255] * 255).filter(ImageFilter.BoxBlur(1))

    def resized(self, size: Size) -> "Scene":
        return self._moved(partial(v2.functional.resize, size=size[::-1]))

    def mirrored(self) -> "Scene":
        return Scene(*map(v2.functional.horizontal_flip, (self.image, self.mask)))

    def cropped(self, box: tuple[float, float, float, float]) -> "Scene":
        return Scene(self.image.crop(box), self.mask.crop(box))

    def piece(self, part: Part) -> "Scene":
        """One part alone, closely cropped."""
        own = Scene(self.image, self.mask.point([value * (value == part) for value in range(256)]))
        return own.cropped(own.mask.getbbox() or (0, 0, 9, 9))

    def rotated(self, degrees: float, centre: tuple[float, float] | None = None) -> "Scene":
        return self._moved(partial(v2.functional.rotate, angle=degrees, center=centre))

    def with_figure(self, figure: "Scene", at: tuple[int, int] = (0, 0)) -> "Scene":
        image, mask = self.image.copy(), self.mask.copy()
        image.paste(figure.image, at, figure.opacity)
        mask.paste(figure.mask, at, figure.mask.point([0] + [255] * 255))
        return Scene(image, mask)

    def _moved(self, transform: Callable[..., Image.Image]) -> "Scene":
        return Scene(
            transform(self.image, interpolation=InterpolationMode.BILINEAR),
            transform(self.mask, interpolation=InterpolationMode.NEAREST),
        )


class Stage:
    """Draws random scenes from the photos of one split that have a mask."""

    def __init__(self, split: str) -> None:
        self.photos = [
            Scene(photo.image(), Image.fromarray(photo.mask()))
            for photo in ccp_photos(split)
            if photo.has_mask
        ]
        self.boxes = [box_around(scene.parts > 0) for scene in self.photos]

    def outfit(self, number: int, random: Random) -> Scene:
        """One photo's outfit, perhaps seated, laid flat, moved, in company or partly shown."""
        scene, box = self.photos[number], self.boxes[number]
        kind = random.choice(
            ["real", "moved", "seated", "flat", "alone"], p=[0.48, 0.25, 0.11, 0.12, 0.04]
        )
        if kind == "alone":
            return self._product(scene, random)
        if kind == "seated":
            scene = _seated(scene, box, random)
        elif kind == "flat":
            scene = _laid_flat(scene, random)
        if kind != "real":
            behind = self.backdrop(scene.image.size, random, 0.8 if kind == "flat" else 0.3)
            if kind != "flat" and random.random() < 0.6:
                behind = self._with_prop(behind, box, random)
            scene = behind.with_figure(scene)
        elif random.random() < 0.25:
            scene = self._with_prop(scene, box, random).with_figure(scene)
        if kind != "flat" and random.random() < 0.18:
            scene = self._in_company(scene, box, random)
        if random.random() < 0.3:
            scene = scene.rotated(random.normal(0, 10))
        if random.random() < 0.42:
            scene = _partly_shown(scene, random)
        if random.random() < 0.5:
            scene = scene.mirrored()
        return Scene(relit(scene.image, random), scene.mask)

    def cluttered(self, number: int, random: Random) -> Scene:
        """Before things in sharp focus, of which CCP's own streets have few."""
        scene, box = self.photos[number], self.boxes[number]
        behind = (
            scene.image if random.random() < 0.3 else self._sharp_street(scene.image.size, random)
        )
        if behind is scene.image or random.random() < 0.5:
            other = self.photos[int(random.integers(len(self.photos)))]
            part = max(GARMENTS, key=lambda part: (other.parts == part).sum() * random.random())
            piece = other.piece(part)
            cloth = piece.image
            if random.random() < 0.6:  # most clothes are dark, and most things are not
                dye = tuple(random.integers(256, size=3).tolist())
                cloth = ImageOps.colorize(
                    ImageOps.equalize(cloth.convert("L")), "#111", "#eee", dye
                )
            cloth.putalpha(piece.opacity)
            behind = with_heap(behind, box, cloth, random)
        scene = Scene(behind, scene.mask).with_figure(scene)
        scene = _partly_shown(scene, random) if random.random() < 0.2 else scene
        return scene.mirrored() if random.random() < 0.5 else scene

    def photo(self, number: int, random: Random) -> Scene:
        """A whole photo: an outfit near or far, several people, or nobody."""
        width, height = size = [(280, 420), (420, 280), (350, 350), (210, 480), (480, 210)][
            random.choice(5, p=[0.42, 0.32, 0.14, 0.06, 0.06])
        ]
        kind = random.choice(["near", "placed", "empty"], p=[0.48, 0.4, 0.12])
        if kind == "near":
            scene = self.outfit(number, random)
            if random.random() < 0.3 and scene.parts.any():
                margins = random.uniform(0, 0.25), random.uniform(0, 0.06)
                close = box_around(scene.parts > 0).grown(*margins)
                scene = scene.cropped(close.in_pixels(scene.image.size))
            return scene
        scene = self.backdrop(size, random, plain=0.2)
        if random.random() < 0.4:
            # A pasted patch of street, so that a pasted edge alone does not mean "person".
            shape = self._figure(int(random.integers(len(self.photos))), height * 0.7, random)
            patch = Scene(self.backdrop(shape.image.size, random, 0.1).image, shape.mask)
            at = int(random.uniform(0, 0.8) * width), int(random.uniform(0, 0.4) * height)
            scene = Scene(scene.with_figure(patch, at).image, scene.mask)
        people = 0 if kind == "empty" else random.choice([1, 2, 3, 4], p=[0.62, 0.22, 0.1, 0.06])
        if people and random.random() < 0.3:
            scene = self._with_prop(scene, WHOLE_PHOTO, random)
        tallest = height * np.exp(random.uniform(np.log(0.13 if people == 1 else 0.5), np.log(1.7)))
        for person in range(people, 0, -1):
            source = number if person == 1 else int(random.integers(len(self.photos)))
            figure = self._figure(source, tallest * random.uniform(0.6, 1) ** (person > 1), random)
            if person > 1:
                figure = _as_bystander(figure, person)
            spare = width - figure.image.width, height - figure.image.height
            top = random.uniform(0, spare[1] if spare[1] > 0 else 0.15 * height)
            scene = scene.with_figure(figure, (int(random.random() * spare[0]), int(top)))
        return Scene(relit(scene.image, random), scene.mask)

    def backdrop(self, size: Size, random: Random, plain: float) -> Scene:
        """Street from beside the wearers or, with probability `plain`, a studio background."""
        if random.random() < plain:
            shade = random.choice([0, 255, int(random.integers(256))], p=[0.35, 0.3, 0.35])
            tint = random.normal(0, 45, (random.integers(1, 4), 2, 3)) * (0 < shade < 255)
            swatch = Image.fromarray((shade + tint + np.zeros(3)).clip(0, 255).astype(np.uint8))
            return Scene(swatch.resize(size, Image.Resampling.BICUBIC), Image.new("L", size))
        image, left = Image.new("RGB", size), 0
        while left < size[0]:
            number = int(random.integers(len(self.photos)))
            photo, box = self.photos[number].image, self.boxes[number]
            start, end = (0, box.left) if box.left > 1 - box.right else (box.right, 1)
            shown = random.uniform(0.15, 0.8)
            top = random.uniform(0, 1 - shown)
            window = Box(min(start, 0.9), top, max(end, 0.1), top + shown)
            strip = photo.crop(window.in_pixels(photo.size))
            width = round(strip.width * size[1] / strip.height * random.uniform(1, 2))
            strip = v2.functional.resize(strip, [size[1], width])
            image.paste(strip, (left, 0))
            image.paste(v2.functional.horizontal_flip(strip), (left + width, 0))
            left += 2 * width
        return Scene(image, Image.new("L", size))

    def _sharp_street(self, size: Size, random: Random) -> Image.Image:
        """Tiles of street, reduced until their blur is gone."""
        across, down = int(random.integers(1, 5)), int(random.integers(1, 5))
        tile = -(-size[0] // across), -(-size[1] // down)
        image, tiles = (
            Image.new("RGB", size),
            [self.backdrop(tile, random, 0).image for _ in range(3)],
        )
        for x, y in np.ndindex(across, down):
            image.paste(tiles[random.integers(len(tiles))], (x * tile[0], y * tile[1]))
        vivid = v2.functional.adjust_saturation(image, random.uniform(1, 3))
        return vivid.filter(ImageFilter.UnsharpMask(3, int(random.uniform(50, 400)), 0))

    def _with_prop(self, scene: Scene, box: Box, random: Random) -> Scene:
        other = int(random.integers(len(self.photos)))
        texture = self.photos[other].image
        cloth = Box(0.25, 0.25, 0.75, 0.55).within(self.boxes[other])
        texture = texture.crop(
            (cloth if random.random() < 0.6 else Box(0, 0, 0.3, 0.4)).in_pixels(texture.size)
        )
        return Scene(with_prop(scene.image, box, texture, random), scene.mask)

    def _product(self, scene: Scene, random: Random) -> Scene:
        """Its shoes, bag or hat alone, as a shop shows them."""
        areas = np.bincount(scene.parts.ravel(), minlength=len(Part))
        if not (pieces := [p for p in (Part.SHOES, Part.BAG, Part.HAT) if areas[p] > 1200]):
            return scene
        piece = scene.piece(random.choice(pieces))
        scale = random.uniform(170, 290) / max(piece.image.size)
        width, height = (max(2, round(side * scale)) for side in piece.image.size)
        at = (300 - width) // 2, (400 - height) // 2
        return self.backdrop((300, 400), random, 1).with_figure(piece.resized((width, height)), at)

    def _figure(self, number: int, height: float, random: Random) -> Scene:
        scene = self.photos[number]
        if (pose := random.random()) < 0.25:
            scene = _seated(scene, self.boxes[number], random)
        elif pose < 0.35:
            scene = _laid_flat(scene, random)
        scene = scene.rotated(random.normal(0, 7))
        scene = scene.cropped(scene.mask.getbbox() or (0, 0, 1, 1))
        width = height * scene.image.width / scene.image.height * random.uniform(0.85, 1.3)
        return scene.resized((max(2, round(width)), round(height)))

    def _in_company(self, scene: Scene, box: Box, random: Random) -> Scene:
        width, height = scene.image.size
        together = scene
        for person, side in enumerate(random.permutation([-1, 1])[: random.integers(1, 3)]):
            number = int(random.integers(len(self.photos)))
            figure = self._figure(number, box.height * height * random.uniform(0.7, 1.05), random)
            middle = (box.left + box.right) / 2 + side * box.width * random.uniform(0.55, 1.1)
            at = int(middle * width - figure.image.width / 2), int(box.top * height)
            together = together.with_figure(_as_bystander(figure, person + 2), at)
        return together.with_figure(scene)


def _as_bystander(figure: Scene, person: int) -> Scene:
    return Scene(figure.image, figure.mask.point([0] + [BYSTANDER + person] * 255))


def _seated(scene: Scene, box: Box, random: Random) -> Scene:
    """Swings the legs out at the hips, and back at the knees."""
    width, height = scene.image.size
    scene = scene.cropped((-width // 3, 0, width + width // 3, height))
    middle = (box.left + box.right) / 2 * width + width // 3
    hips, knees = ((box.top + share * box.height) * height for share in (0.48, 0.72))
    angle = random.choice([-1, 1]) * random.uniform(35, 90)
    for joint, degrees in ((knees, -angle * random.uniform(0.3, 1.2)), (hips, angle)):
        above, below = scene.mask.copy(), scene.mask.copy()
        above.paste(0, (0, int(joint) + 25, above.width, height))
        below.paste(0, (0, 0, below.width, int(joint) - 25))
        limb = Scene(scene.image, below).rotated(degrees, (middle, joint))
        scene = Scene(scene.image, above).with_figure(limb)
    return scene


def _laid_flat(scene: Scene, random: Random) -> Scene:
    """The clothes without the person: all of them, or one half."""
    tops, bottoms = [Part.OUTER, Part.UPPER, Part.DRESS], [Part.LOWER, Part.DRESS]
    everything = list(Part)[Part.OUTER :]
    shown = [everything, tops + bottoms, tops, bottoms][random.choice(4, p=[0.4, 0.3, 0.2, 0.1])]
    mask = scene.mask.point([value if value in shown else 0 for value in range(256)])
    return Scene(scene.image, mask) if mask.getbbox() else scene


def _partly_shown(scene: Scene, random: Random) -> Scene:
    if not scene.parts.any():
        return scene
    box = box_around(scene.parts > 0)
    start, end = [
        (random.uniform(-0.1, 0.03), random.uniform(0.27, 0.75)),
        (random.uniform(0.08, 0.18), random.uniform(0.5, 0.95)),
        (random.uniform(0.35, 0.5), 1.05),
    ][random.choice(3, p=[0.72, 0.22, 0.06])]
    window = Box(box.left, box.top + start * box.height, box.right, box.top + end * box.height)
    return scene.cropped(window.grown(random.uniform(0, 0.35), 0).in_pixels(scene.image.size))


def relit(image: Image.Image, random: Random) -> Image.Image:
    if random.random() < 0.25:
        cast = tuple(int(value) for value in random.uniform(165, 256, 3))
        image = ImageChops.multiply(image, Image.new("RGB", image.size, cast))
    if random.random() < 0.6:
        gamma, gain = np.exp(random.normal(0, 0.25)), random.uniform(0.65, 1.2)
        image = v2.functional.adjust_brightness(v2.functional.adjust_gamma(image, gamma), gain)
    if random.random() < 0.15:
        image = v2.functional.adjust_saturation(image, random.choice([0, 0.5, 1.6]))
    if random.random() < 0.15 and min(image.size) > 20:
        image = v2.functional.resize(image.reduce(int(random.integers(2, 6))), image.size[::-1])
    return image
