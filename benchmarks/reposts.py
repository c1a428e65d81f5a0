"""A photo as people pass it on, and look-alikes that are other pictures."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageOps

from stylekit.photos.thumbnails import jpeg_bytes


def cropped(image: Image.Image, random: Generator) -> Image.Image:
    """To 70-90% of its height and 80-100% of its width, anywhere, and scaled to a feed's width."""
    width, height = random.uniform((0.8, 0.7), (1.0, 0.9)) * image.size
    left, top = random.uniform(0, (image.width - width, image.height - height))
    return image.resize(
        (640, round(640 * height / width)), box=(left, top, left + width, top + height)
    )


def mirrored(image: Image.Image, random: Generator) -> Image.Image:
    return ImageOps.mirror(image)


def padded(image: Image.Image, random: Generator) -> Image.Image:
    """To a square, on white, black or a colour."""
    side = round(max(image.size) * random.uniform(1, 1.2))
    canvas = Image.new("RGB", (side, side), str(random.choice(["white", "black", "#e8c8c0"])))
    canvas.paste(image, ((side - image.width) // 2, (side - image.height) // 2))
    return canvas


def screenshot(image: Image.Image, random: Generator) -> Image.Image:
    """Of a phone's feed, in a light or a dark theme."""
    paper, ink = random.permutation(["white", "black"]).tolist()
    width = int(random.choice([750, 1080]))
    canvas = Image.new("RGB", (width, round(width * 2.16)), paper)
    picture, top = (
        ImageOps.contain(image, (width, width * 3 // 2)),
        round(width * random.uniform(0.2, 0.35)),
    )
    canvas.paste(picture, ((width - picture.width) // 2, top))
    draw, below = ImageDraw.Draw(canvas), top + picture.height
    for y, line in (
        (20, "9:41"),
        (top - 60, "outfits"),
        (below + 20, "96 likes"),
        (below + 70, "Seen today"),
    ):
        draw.text((30, y), line, ink, font_size=width // 24)
    return canvas


def reduced(image: Image.Image, random: Generator) -> Image.Image:
    return image.reduce(2)


KINDS: dict[str, Callable[[Image.Image, Generator], Image.Image]] = {
    kind.__name__: kind for kind in (cropped, mirrored, padded, screenshot, reduced)
}


def repost(image: Image.Image, kind: str, seed: int) -> bytes:
    random = np.random.default_rng(seed)
    return jpeg_bytes(KINDS[kind](image, random), int(random.integers(65, 90)))
