"""Simulated takes: an outfit cut out of a CCP photo, in another pose, on a shared backdrop."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image, ImageEnhance, ImageFilter, ImageOps
from scipy.ndimage import map_coordinates

from stylekit.core.analysis import GARMENTS
from stylekit.photos.thumbnails import jpeg_bytes

_SIZE = 600, 900


def take(image: Image.Image, parts: NDArray[np.uint8], random: Generator) -> bytes:
    """Bent, turned, moved and lit anew. Half are mirrored, and a fifth are cut at the shins."""
    figure = image.convert("RGB")
    figure.putalpha(Image.fromarray(np.uint8(255) * (parts > 0)).filter(ImageFilter.BoxBlur(1)))
    figure = _bent(figure, random).rotate(random.uniform(-6, 6), Image.Resampling.BICUBIC)
    figure = ImageOps.mirror(figure) if random.random() < 0.5 else figure
    height = round(_SIZE[1] * random.uniform(0.7, 1))
    width = round(figure.width * height / figure.height * random.uniform(0.8, 1.05))
    figure, photo = figure.resize((width, height)), _backdrop()
    left, top = (_SIZE[0] - width) // 2 + random.integers(-50, 50), _SIZE[1] - height
    photo.paste(figure, (int(left), top), figure)
    if random.random() < 0.2:
        photo = photo.crop((0, 0, _SIZE[0], top + round(0.8 * height)))
    photo = ImageEnhance.Brightness(photo).enhance(random.uniform(0.8, 1.2))
    return jpeg_bytes(photo.filter(ImageFilter.GaussianBlur(random.uniform(0, 1.2))), 85)


def with_other_colour(
    image: Image.Image, parts: NDArray[np.uint8], random: Generator
) -> Image.Image:
    """With one of its two largest garments dyed: a colourway, or a change of one piece."""
    areas = np.bincount(parts.ravel(), minlength=max(GARMENTS) + 1)
    largest = sorted(GARMENTS, key=lambda part: -areas[part])[:2]
    part = random.choice([part for part in largest if 3 * areas[part] > areas[largest[0]]])
    pixels = np.array(image.convert("RGB"), float)
    cloth = pixels[parts == part]
    dyes = np.array([(170, 30, 40), (40, 120, 60), (50, 80, 170), (210, 180, 60), (35, 35, 35)])
    dye = random.choice(dyes[np.linalg.norm(dyes - cloth.mean(0), axis=1) > 100])
    pixels[parts == part] = dye + 0.7 * (cloth.mean(1, keepdims=True) - cloth.mean())
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def _bent(figure: Image.Image, random: Generator) -> Image.Image:
    """Each part moved by up to a few hundredths of its height, as between two steps."""
    shifts = random.normal(0, 0.018 * figure.height, (2, 6, 4)).astype(np.float32)
    smooth = [Image.fromarray(s).resize(figure.size, Image.Resampling.BICUBIC) for s in shifts]
    places = np.indices(figure.size[::-1]) + np.array(smooth)
    bands = [map_coordinates(np.asarray(band), places, order=1) for band in figure.split()]
    return Image.fromarray(np.dstack(bands))


def _backdrop() -> Image.Image:
    return ImageOps.colorize(Image.linear_gradient("L").resize(_SIZE), "#77736e", "#d8d4cc")
