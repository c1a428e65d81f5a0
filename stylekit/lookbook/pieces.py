"""Which style each piece of an outfit is in."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from stylekit.core.outfit import Outfit, phrase_for
from stylekit.core.style import Style
from stylekit.core.vocabulary import Word
from stylekit.styles.phrases import Phrases, phrases_of

_CLEAR = 0.5  # the least share of a style, for a piece to be said to be in it


class PieceStyle(NamedTuple):
    """A piece, and the style that it is clearly in."""

    region: str
    phrase: str  # such as "black leather jacket"
    style: Style
    share: float


def fits_name(
    style: Style, region: str, worn: Collection[str], words: Collection[Word], phrases: Phrases
) -> bool:
    """Tell whether a style's name can be said of a piece, as "Leopard" cannot of a plain coat.

    The coat may still hold much of that style, from a scarf over it. `worn` are the regions of all
    the outfit's pieces, and `words` are the outfit's.
    """
    regions = {region}
    if len(worn) == 1:
        regions.add("global")
    if region == "lower" and "upper" not in worn:  # a dress has words in both
        regions.add("upper")
    return phrases.fits_piece(words, regions, style.name)


def styles_of_pieces(outfit: Outfit, styles: Sequence[Style]) -> list[PieceStyle]:
    """Return each piece that is clearly in one of `styles`, which are in the order of theta."""
    phrases, found = phrases_of(tuple(outfit.vocabulary)), []
    for region, theta in outfit.piece_theta.items():
        style, share = styles[int(theta.argmax())], float(theta.max())
        if share >= _CLEAR and fits_name(style, region, outfit.piece_theta, outfit.words, phrases):
            found.append(PieceStyle(region, phrase_for(outfit, region), style, share))
    return found
