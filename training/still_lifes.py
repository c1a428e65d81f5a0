"""Photos of garments with nobody in them, staged from cut-outs: in shops and at home."""

import numpy as np
from PIL import Image, ImageFilter, ImageOps
from scipy import ndimage

from stylekit.core.analysis import Box, Part
from training.boxes import box_around
from training.outlines import outlined_photos, sam_outlines
from training.scenes import Random, Scene, Size, Stage, relit

_GOOD_OUTLINE = 0.88  # by SAM's own estimate
_RAGGED = 9.0  # the outline's length, in square roots of the area
_SIZES = ((230, 320), (240, 320), (200, 340), (300, 300), (320, 240))
_SIZE_SHARES = (0.35, 0.25, 0.1, 0.17, 0.13)
_LEAST_PIXELS = 2500  # of a bag, a hat or shoes in a street photo


class StillLifes:
    """A source of random scenes of the garments in `closet`, and of CCP's accessories."""

    def __init__(self, stage: Stage) -> None:
        self.photos = [
            Scene(photo.image(), Image.fromarray(mask * np.uint8(Part[photo.region.upper()])))
            for photo, outline in zip(outlined_photos(), sam_outlines(), strict=True)
            if outline["quality"] > _GOOD_OUTLINE and _is_clean(mask := outline["mask"].numpy())
        ]
        self._garments = [scene.piece(Part(scene.parts.max())) for scene in self.photos]
        self._accessories = [
            scene.piece(part)
            for scene in stage.photos
            for part in (Part.SHOES, Part.BAG, Part.HAT)
            if (scene.parts == part).sum() > _LEAST_PIXELS
        ]

    def at_home(self, random: Random) -> Scene:
        """Return a real photo, framed and lit anew."""
        scene = _one_of(self.photos, random)
        box = box_around(scene.parts > 0).grown(*random.uniform(-0.03, 0.35, 2))
        scene = scene.cropped(box.in_pixels(scene.image.size))
        if random.random() < 0.1:
            scene = Scene(*(image.rotate(90, expand=True) for image in (scene.image, scene.mask)))
        return _finished(scene, random)

    def on_cloth(self, random: Random) -> Scene:
        """Return a garment on a bedspread, which is made of another garment's cloth."""
        size = _SIZES[random.choice(len(_SIZES), p=_SIZE_SHARES)]
        piece = _one_of(self._garments, random).rotated(random.normal(0, 4))
        scene = _placed(piece, self._bedspread(size, random), random.uniform(0.55, 1), random)
        return _finished(scene, random)

    def in_a_shop(self, random: Random) -> Scene:
        """Return a garment or an accessory on a plain backdrop, which may be of its own colour."""
        size = _SIZES[random.choice(len(_SIZES), p=_SIZE_SHARES)]
        piece = _one_of(self._accessories if random.random() < 0.25 else self._garments, random)
        backdrop = _studio(size, random)
        colour = np.array(backdrop.getpixel((0, 0)))
        if colour.any() and random.random() < 0.3:
            piece = _dyed(piece, colour + random.normal(-3, 7) + random.normal(0, 4, 3))
        scene = _placed(piece, backdrop, random.uniform(0.35, 0.95), random)
        return scene.mirrored() if random.random() < 0.5 else scene

    def flat_lay(self, random: Random) -> Scene:
        """Return a top and a bottom that are laid out as an outfit."""
        top, bottom = (
            _one_of([piece for piece in self._garments if piece.parts.max() in parts], random)
            for parts in ((Part.UPPER, Part.OUTER), (Part.LOWER,))
        )
        width = round(top.image.width * random.uniform(0.55, 0.85))
        bottom = bottom.resized((width, bottom.image.height * width // bottom.image.width))
        if random.random() < 0.65:
            at = (
                (top.image.width - width) // 2,
                round(top.image.height * random.uniform(0.75, 1.05)),
            )
        else:
            at = round(top.image.width * random.uniform(0.7, 1.05)), top.image.height // 4
        size = (
            max(top.image.width, at[0] + width),
            max(top.image.height, at[1] + bottom.image.height),
        )
        both = Scene(Image.new("RGB", size), Image.new("L", size))
        both = both.with_figure(bottom, at).with_figure(top)
        backdrop = (_studio if random.random() < 0.6 else self._bedspread)((250, 320), random)
        return _placed(both, backdrop, random.uniform(0.75, 1), random)

    def _bedspread(self, size: Size, random: Random) -> Image.Image:
        """Return the middle of one of the busier garments, tiled and mirrored."""
        middle = Box(0.3, 0.2, 0.7, 0.6)
        pieces = (_one_of(self._garments, random).image for _ in range(4))
        swatches = [image.crop(middle.in_pixels(image.size)) for image in pieces]
        swatch = max(swatches, key=lambda image: np.asarray(image).std((0, 1)).sum())
        tile = np.asarray(ImageOps.scale(swatch, random.uniform(0.8, 3)))
        tiled = np.pad(tile, ((0, size[1]), (0, size[0]), (0, 0)), "symmetric")
        return Image.fromarray(tiled[: size[1], : size[0]])


def _one_of(scenes: list[Scene], random: Random) -> Scene:
    return scenes[random.integers(len(scenes))]


def _is_clean(mask: np.ndarray) -> bool:
    """Tell whether a mask has the short outline of a garment, and has not run into the floor."""
    rim = mask & ~ndimage.binary_erosion(mask)
    return bool(0.03 < mask.mean() < 0.9 and rim.sum() < _RAGGED * mask.sum() ** 0.5)


def _studio(size: Size, random: Random) -> Image.Image:
    """Return a shop's backdrop: mostly near white, with a faint tint and uneven light."""
    shade = random.choice(
        [255, random.uniform(215, 250), 0, random.uniform(60, 215)], p=[0.25, 0.6, 0.05, 0.1]
    )
    uneven = (random.normal(0, 3, 3) + random.normal(0, 4, (2, 2, 1))) * (0 < shade < 255)
    corners = Image.fromarray((shade + uneven).clip(0, 255).astype(np.uint8))
    return corners.resize(size, Image.Resampling.BICUBIC)


def _dyed(piece: Scene, colour: np.ndarray) -> Scene:
    """Return a piece in one pale colour, with its folds kept."""
    grey = np.asarray(piece.image.convert("L"), float)
    cloth = grey[piece.parts > 0]
    folds = ((grey - np.median(cloth)) / (cloth.std() + 3)).clip(-4, 1.5)
    pixels = (colour + 7 * folds[..., None]).clip(0, 255).astype(np.uint8)
    return Scene(Image.fromarray(pixels), piece.mask)


def _placed(piece: Scene, backdrop: Image.Image, share: float, random: Random) -> Scene:
    """Lay a piece on a backdrop, across this share of it, with a soft shadow."""
    scale = share * min(np.divide(backdrop.size, piece.image.size))
    width, height = (max(2, round(side * scale)) for side in piece.image.size)
    piece = piece.resized((width, height))
    if random.random() < 0.5:  # this drops a rim of the old floor, but thin straps too
        piece = Scene(piece.image, piece.mask.filter(ImageFilter.MinFilter(3)))
    spare = np.subtract(backdrop.size, (width, height))
    left, top = (spare * random.normal(0.5, [0.1, 0.25]).clip(0, 1)).astype(int).tolist()
    shadow, (across, down) = Image.new("L", backdrop.size), random.integers(-6, 7, 2).tolist()
    shadow.paste(int(random.uniform(0, 9) ** 2), (left + across, top + down), piece.opacity)
    shadow = shadow.filter(ImageFilter.GaussianBlur(random.uniform(1, 7)))
    shaded = Image.composite(Image.new("RGB", backdrop.size), backdrop, shadow)
    return Scene(shaded, Image.new("L", backdrop.size)).with_figure(piece, (left, top))


def _finished(scene: Scene, random: Random) -> Scene:
    scene = scene.mirrored() if random.random() < 0.5 else scene
    return Scene(relit(scene.image, random), scene.mask)
