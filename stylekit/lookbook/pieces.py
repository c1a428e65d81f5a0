"""Which style each piece of an outfit is in."""

from collections.abc import Sequence
from typing import NamedTuple

from stylekit.core.outfit import Outfit, phrase_for
from stylekit.core.style import Style

_CLEAR = 0.5  # the least share of a style, for a piece to be said to be in it


class PieceStyle(NamedTuple):
    """A piece, and the style that it is clearly in."""

    region: str
    phrase: str  # such as "black leather jacket"
    style: Style
    share: float


def styles_of_pieces(outfit: Outfit, styles: Sequence[Style]) -> list[PieceStyle]:
    """Return each piece that is clearly in one of `styles`, which are in the order of theta."""
    return [
        PieceStyle(region, phrase_for(outfit, region), styles[int(theta.argmax())], share)
        for region, theta in outfit.piece_theta.items()
        if (share := float(theta.max())) >= _CLEAR
    ]
