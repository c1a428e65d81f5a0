"""Ranks the shots of a group by how useful they are to show."""

import re
from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from stylekit.core.analysis import Box
from stylekit.core.pieces import DRESS, OUTER, SHOES, UPPER
from stylekit.core.ranking import Flags

_EDGE = 0.015  # of the photo; a box this near to its edge is cut by it
_FILLS_WIDTH = 0.7
_LESSER_VIEW = re.compile(
    r"(?<![a-z])(back|rear|details?|close.?up|zoom|swatch|label|size.?(chart|guide))(?![a-z])",
    re.IGNORECASE,
)


class Framing(IntEnum):
    """How much of its subject a photo shows, the best first."""

    FULL = 0  # a whole figure, or a piece with room all round it
    CUT = 1  # such as a half body
    CLOSE_UP = 2


def whole_figures(worn: Flags) -> Flags:
    """Flag the outfits that show both shoes and a top, given `Pieces.worn`."""
    return worn[:, SHOES] & worn[:, [OUTER, UPPER, DRESS]].any(1)


def framing_of(boxes: Sequence[Box]) -> NDArray[np.int8]:
    """Return the `Framing` of photos that are not of whole figures, given their subjects' boxes."""
    left, top, right, bottom = np.array(boxes).reshape(-1, 4).T
    is_cut = np.array([left, top, 1 - right, 1 - bottom]) < _EDGE
    is_close = is_cut[1] & is_cut[3] & (right - left > _FILLS_WIDTH)
    choices = [Framing.CLOSE_UP, Framing.CUT]
    return np.select([is_close, is_cut.any(0)], choices, Framing.FULL).astype(np.int8)


def is_named_as_lesser(path: str) -> bool:
    """Tell whether a file's name says that it shows the back, a detail or the like."""
    return bool(_LESSER_VIEW.search(path.rpartition("/")[2]))
