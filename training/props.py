"""Bold things to stand behind a wearer, which a silhouette must not take for clothes."""

import numpy as np
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageOps

from stylekit.core.analysis import Box


def with_prop(
    image: Image.Image, wearer: Box, texture: Image.Image, random: np.random.Generator
) -> Image.Image:
    """A heap, ring or row of like shapes, in one hue. `texture` gives them light and shade."""
    width, height = image.size
    middle = random.normal([(wearer.left + wearer.right) / 2, 0.5], [0.1, 0.15]) * image.size
    size = height * random.uniform(0.18, 0.55)
    hue, strength = random.uniform(0, 256), random.uniform(0, 1) ** 0.4
    shade = ImageOps.autocontrast(texture.convert("L")).resize(image.size)
    sheen, gloss = random.uniform(0, 0.7, 2)
    layout, corners = random.choice(["heap", "ring", "row"]), random.choice([4, 5, 24, 24])
    count, slim = int(np.exp(random.uniform(0.5, 4))), random.uniform(0.1, 0.8)
    tilt, image = random.choice([0, np.pi / 2, random.uniform(0, np.pi)]), image.copy()
    for number in range(count):
        angle = tilt if layout == "row" else random.uniform(0, 2 * np.pi)
        along = np.array([np.cos(angle), np.sin(angle)])
        across, reach = along[::-1] * [-1, 1], size * (1 - 0.7 * number / count)
        offset = {
            "heap": random.normal(0, size / 3, 2),
            "ring": along * reach / 2,
            "row": across * size * (2 * number / count - 1),
        }[layout]
        turns = (np.arange(corners)[:, None] + 0.5) * 2 * np.pi / corners
        outline = (
            middle + offset + (np.cos(turns) * along + slim * np.sin(turns) * across) * reach / 2
        )
        shape = Image.new("L", (width, height))
        ImageDraw.Draw(shape).polygon(outline.ravel().tolist(), 255)
        if box := shape.getbbox():
            tint = random.normal(hue, 6) % 256, 255 * strength, random.uniform(110, 255)
            colour = np.array(Image.new("HSV", (1, 1), tuple(map(int, tint))).convert("RGB"))[0, 0]
            slope = Image.linear_gradient("L").rotate(90 * int(random.integers(4)))
            grain = shade.crop(box)
            light = Image.blend(grain, slope.resize(grain.size), sheen)
            tones = np.array([0.3 * colour, colour + gloss * (255 - colour), colour], int)
            dark, pale, own = map(tuple, tones.tolist())
            fill = ImageOps.colorize(light, dark, pale, own)
            image.paste(fill, box, shape.crop(box).filter(ImageFilter.BoxBlur(1)))
    return image


def with_heap(
    image: Image.Image, wearer: Box, cut_out: Image.Image, random: np.random.Generator
) -> Image.Image:
    """Many copies of one RGBA picture. Made of real cloth, only its shape gives a heap away."""
    middle = random.normal([(wearer.left + wearer.right) / 2, 0.55], [0.08, 0.12]) * image.size
    reach = image.height * random.uniform([0.12, 0.15], [0.35, 0.45])
    count, image = int(np.exp(random.uniform(1.8, 5))), image.copy()
    size = random.uniform(2.5, 4.5) * np.sqrt(reach.prod() / count)
    cut_out = cut_out.resize((int(size * random.uniform(0.4, 1)) + 2, int(size) + 2))
    fans_out = random.random() < 0.6
    for distance in np.sort(random.random(count) ** 0.5)[::-1]:
        angle = random.uniform(0, 2 * np.pi)
        degrees = 90 - np.degrees(angle) if fans_out else random.normal(0, 25)
        copy = cut_out.rotate(degrees, Image.Resampling.BILINEAR, expand=True)
        at = middle + distance * reach * [np.cos(angle), np.sin(angle)] - np.divide(copy.size, 2)
        lit = ImageEnhance.Brightness(copy).enhance(random.uniform(0.7, 1.25))
        image.paste(lit, tuple(at.astype(int).tolist()), copy)
    return image
