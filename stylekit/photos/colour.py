"""From a file's own colours to sRGB."""

import io
from contextlib import suppress
from functools import lru_cache

import numpy as np
from PIL import Image, ImageCms


def plain_mode(image: Image.Image) -> Image.Image:
    """L, RGB or CMYK, with anything transparent on white."""
    if image.mode.startswith("I"):
        return Image.fromarray((np.asarray(image) >> 8).clip(0, 255).astype(np.uint8))
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        return Image.alpha_composite(white, image.convert("RGBA")).convert("RGB")
    return image if image.mode in ("L", "RGB", "CMYK") else image.convert("RGB")


def in_srgb(image: Image.Image, info: dict) -> Image.Image:
    if profile := info.get("icc_profile"):
        with suppress(OSError, ImageCms.PyCMSError):  # viewers ignore a broken profile too
            return _to_srgb(profile, image.mode).apply(image)
    return image.convert("RGB")


@lru_cache(maxsize=16)
def _to_srgb(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform:
    source, target = io.BytesIO(profile), ImageCms.createProfile("sRGB")
    # Without its one-pixel cache, a transform can be shared between threads.
    return ImageCms.buildTransform(source, target, mode, "RGB", flags=ImageCms.Flags.NOCACHE)
