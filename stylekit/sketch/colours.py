"""Colour arithmetic, to turn the dull colours measured in a photo into those of the cloth."""

import colorsys
import re
from collections.abc import Sequence
from functools import lru_cache
from math import dist

WHITE, BLACK = "#ffffff", "#000000"
GOLD = "#c9a45c"
NAMED = {
    "black": "#1c1b1f",
    "white": "#fcfbf8",
    "grey": "#94959a",
    "beige": "#e2d2b6",
    "camel": "#c09561",
    "brown": "#6b4630",
    "red": "#c62b30",
    "burgundy": "#722238",
    "pink": "#eea5b8",
    "orange": "#e47a35",
    "yellow": "#eec643",
    "green": "#347d58",
    "olive": "#6a6e40",
    "teal": "#1f8a8c",
    "light blue": "#a3c6e2",
    "blue": "#40669f",
    "navy": "#222f52",
    "purple": "#734a96",
}
# Beyond this distance a colour word names another part of the print, not the measured cloth.
SAME_CLOTH = 0.52


def is_colour(text: object) -> bool:
    """Return whether this is a "#rrggbb" string, and so is safe to put in markup."""
    return isinstance(text, str) and re.fullmatch("#[0-9a-fA-F]{6}", text) is not None


@lru_cache(maxsize=1024)
def _channels(colour: str) -> tuple[float, ...]:
    return tuple(channel / 255 for channel in bytes.fromhex(colour[1:]))


def _to_hex(channels: Sequence[float]) -> str:
    return "#" + bytes(round(channel * 255) for channel in channels).hex()


@lru_cache(maxsize=1024)
def mix(colour: str, other: str, share: float) -> str:
    """Blend two colours, taking `share` of the second."""
    pairs = zip(_channels(colour), _channels(other), strict=True)
    return _to_hex([start + (end - start) * share for start, end in pairs])


def brightness(colour: str) -> float:
    """Return the colour's luma, from 0 to 1."""
    red, green, blue = _channels(colour)
    return 0.3 * red + 0.59 * green + 0.11 * blue


def _distance(colour: str, other: str) -> float:
    return dist(_channels(colour), _channels(other))


def _brightened(colour: str) -> str:
    """Return the colour a little lighter and more saturated."""
    hue, light, saturation = colorsys.rgb_to_hls(*_channels(colour))
    light += 0.7 * light * light * (1 - light) + 0.02 * (1 - light)
    return _to_hex(colorsys.hls_to_rgb(hue, light, min(1, saturation * 1.12)))


def cloth_colour(measured: str, word: str) -> str:
    """Return a measured colour, brightened and drawn towards its colour word if that is near."""
    lifted = _brightened(measured)
    named = NAMED.get(word)
    if named is None or _distance(lifted, named) > SAME_CLOTH:
        return lifted
    # A tint in black or white cloth is nearly always the light's.
    return mix(lifted, named, {"white": 0.85, "black": 0.65}.get(word, 0.4))


def ink_colours(cloth: str, others: Sequence[str], word: str) -> tuple[str, str]:
    """Return two colours to print with. Swatches close to the cloth are only its shadows."""
    candidates = [*map(_brightened, others), NAMED.get(word, cloth)]
    inks = [ink for ink in candidates if _distance(ink, cloth) > 0.4]
    if not inks:
        is_dark = brightness(cloth) < 0.6
        inks = [mix(cloth, "#fbf6ea", 0.8) if is_dark else mix(cloth, "#1c2033", 0.7)]
    return inks[0], inks[1] if len(inks) > 1 else mix(inks[0], cloth, 0.4)


def line_colour(cloth: str) -> str:
    """Return the outline's colour: chalk on dark cloth, and else a deeper tone of the cloth."""
    return mix(cloth, WHITE, 0.24) if brightness(cloth) < 0.22 else mix(cloth, "#1d1612", 0.42)
