"""Conversion of a file's colours to sRGB, by its ICC profile or its CICP codes."""

import io
from contextlib import suppress
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms

Samples = NDArray[np.floating]  # (height, width, 3)
Matrix = NDArray[np.float64]  # (3, 3)

# ITU-T H.273's codes. Red, green, blue and white are CIE x and y.
_D65 = (0.3127, 0.329)
_P3 = (0.68, 0.32), (0.265, 0.69), (0.15, 0.06)
_SRGB = (0.64, 0.33), (0.3, 0.6), (0.15, 0.06), _D65
_WIDE = {
    9: ((0.708, 0.292), (0.17, 0.797), (0.131, 0.046), _D65),
    11: (*_P3, _D65),
    12: (*_P3, _D65),
}
_LINEAR, _PQ, _HLG = 8, 16, 18
_WHITE_NITS = 203  # of a white shirt in an HDR picture, by ITU-R BT.2408
_KNEE = 0.8  # of white; above it, light is squeezed to make room for the highlights


def to_plain_mode(image: Image.Image) -> Image.Image:
    """Convert an image to L, RGB or CMYK, with anything transparent on white."""
    if image.mode.startswith("I"):
        return Image.fromarray((np.asarray(image) >> 8).clip(0, 255).astype(np.uint8))
    if image.mode == "F":
        return _to_8_bit(np.asarray(image))
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        return Image.alpha_composite(white, image.convert("RGBA")).convert("RGB")
    return image if image.mode in ("L", "RGB", "CMYK") else image.convert("RGB")


def differs_from_srgb(cicp: tuple[int, int] | None) -> bool:
    """Return whether (primaries, transfer curve) codes mean a wide gamut, linear light or HDR."""
    return cicp is not None and (cicp[0] in _WIDE or cicp[1] in (_LINEAR, _PQ, _HLG))


def to_srgb(image: Image.Image, profile: bytes | None, cicp: tuple[int, int] | None) -> Image.Image:
    """Convert an image to sRGB, by its ICC profile or its CICP codes.

    The profile comes first, unless the picture is HDR, which a profile describes only roughly.
    """
    if cicp and differs_from_srgb(cicp) and (not profile or cicp[1] in (_PQ, _HLG)):
        light = _linear_light(np.asarray(image.convert("RGB")), cicp[1])
        return _tone_map(light, _to_xyz(_WIDE.get(cicp[0], _SRGB)), _to_xyz(_SRGB))
    if profile:
        with suppress(OSError, ImageCms.PyCMSError):  # viewers ignore a broken profile too
            return _srgb_transform(profile, image.mode).apply(image)
    return image.convert("RGB")


def floats_to_srgb(samples: Samples, profile: bytes | None) -> Image.Image:
    """Convert (height, width, 3) samples, with white at 1, to an sRGB image.

    An editor's profile may say that they are linear light.
    """
    with suppress(OSError, ImageCms.PyCMSError):
        grey = Image.new("RGB", (1, 1), (128,) * 3)
        if profile and np.asarray(_srgb_transform(profile, "RGB").apply(grey)).min() > 180:
            source = ImageCms.getOpenProfile(io.BytesIO(profile)).profile
            srgb = ImageCms.createProfile("sRGB")
            return _tone_map(samples, _colourants(source), _colourants(srgb))
    return to_srgb(_to_8_bit(samples), profile, None)


@lru_cache(maxsize=16)
def _srgb_transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform:
    source, target = io.BytesIO(profile), ImageCms.createProfile("sRGB")
    # Without its one-pixel cache, a transform can be shared between threads.
    return ImageCms.buildTransform(source, target, mode, "RGB", flags=ImageCms.Flags.NOCACHE)


def _linear_light(codes: NDArray[np.uint8], transfer: int) -> Samples:
    """Decode 8-bit values to linear light with white at 1, by a curve of ITU-R BT.2100 or sRGB."""
    x = np.arange(256, dtype=np.float32) / 255
    if transfer == _PQ:
        root = x ** (32 / 2523)
        ratio = (root - 107 / 128).clip(0) / (2413 / 128 - 2392 / 128 * root)
        return (ratio ** (8192 / 1305) * 10_000 / _WHITE_NITS)[codes]
    if transfer == _HLG:
        bright = (np.exp((x - 0.55991073) / 0.17883277) + 0.28466892) / 12
        scene = np.where(x <= 0.5, x**2 / 3, bright)[codes]
        luminance = scene @ np.array([0.2627, 0.678, 0.0593], np.float32)
        return scene * luminance[..., None] ** 0.2 * (1000 / _WHITE_NITS)
    curve = np.where(x <= 0.04045, x / 12.92, ((x + 0.055) / 1.055) ** 2.4)
    return (x if transfer == _LINEAR else curve)[codes]


def _tone_map(light: Samples, source_to_xyz: Matrix, srgb_to_xyz: Matrix) -> Image.Image:
    """Convert (height, width, 3) linear light to an sRGB image, compressing any highlights."""
    light = (light @ np.linalg.solve(srgb_to_xyz, source_to_xyz).T.astype(np.float32)).clip(0)
    peak = light.max(2, keepdims=True)
    if (top := float(np.quantile(peak[::4, ::4], 0.999))) > 1.5:
        # Reinhard's curve on the brightest channel, which keeps the hue.
        over, most = (peak - _KNEE).clip(0) / (1 - _KNEE), (top - _KNEE) / (1 - _KNEE)
        squeezed = _KNEE + (1 - _KNEE) * over * (1 + over / most**2) / (1 + over)
        light *= squeezed / peak.clip(_KNEE)
    return _to_8_bit(
        np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    )


def _to_xyz(primaries: tuple[tuple[float, float], ...]) -> Matrix:
    """Return the (3, 3) RGB-to-XYZ matrix for the x and y of red, green, blue and white."""
    *colours, white = (np.array([x, y, 1 - x - y]) / y for x, y in primaries)
    matrix = np.array(colours).T
    return matrix * np.linalg.solve(matrix, white)


def _colourants(profile: ImageCms.core.CmsProfile) -> Matrix:
    """Return a profile's (3, 3) RGB-to-XYZ matrix."""
    colourants = profile.red_colorant, profile.green_colorant, profile.blue_colorant
    return np.array([colourant[0] for colourant in colourants if colourant]).T


def _to_8_bit(values: NDArray[np.floating]) -> Image.Image:
    """Convert values from 0 to 1 to an 8-bit image."""
    return Image.fromarray((values.clip(0, 1) * 255).round().astype(np.uint8))
