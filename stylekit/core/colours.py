"""The colours that tell styles apart."""

import colorsys
import itertools
from collections.abc import Iterable, Iterator

_COLOURS = (
    "#c8553d", "#2f6f8f", "#d9a441", "#5b8c5a", "#8e5ea2", "#d77a9b", "#3aa6a0", "#9c6b3f",
    "#5c6bc0", "#a3a93c", "#e08a4c", "#a23b5a", "#6fa8d6", "#2e7d62", "#b494d6", "#c9a98a",
)  # fmt: skip


def free_colours(taken: Iterable[str]) -> Iterator[str]:
    used = set(taken)
    return (colour for colour in map(_colour, itertools.count()) if colour not in used)


def _colour(number: int) -> str:
    if number < len(_COLOURS):
        return _COLOURS[number]
    golden_turns = number * 0.618034 % 1
    shade = colorsys.hls_to_rgb(golden_turns, (0.38, 0.52, 0.66)[number % 3], 0.42)
    return "#" + bytes(round(255 * channel) for channel in shade).hex()
