"""An album as the influence of each style (the paper's section 3.4 and figure 11)."""

from dataclasses import dataclass

import numpy as np

from stylekit.browse.ranking import Rows, Theta, best

_MINOR_SHARE = 0.06
_MOST_SLICES = 8


@dataclass(frozen=True)
class Slice:
    """`style` is None for the minor styles taken together."""

    style: int | None
    share: float
    members: Rows  # places in the album, the most typical first


def summarise(theta: Theta) -> list[Slice]:
    """The dominant styles, the largest first, and then the rest as one slice."""
    if not len(theta):
        return []
    influence = theta.sum(0, dtype=np.float64)
    shares, top = influence / influence.sum(), theta.argmax(1)
    minor = min(_MINOR_SHARE, 1 / len(shares))
    dominant = [int(style) for style in best(shares, _MOST_SLICES) if shares[style] >= minor]
    slices = []
    for style in dominant:
        # A style that leads in no photo is still shown by the photo with the most of it.
        members = np.flatnonzero((top == style) | (theta[:, style] == theta[:, style].max()))
        order = best(theta[members, style], len(members))
        slices.append(Slice(style, float(shares[style]), members[order]))
    if len(dominant) < len(shares):
        rest = np.flatnonzero(~np.isin(top, dominant))
        order = best(theta[rest].max(1), len(rest))
        slices.append(Slice(None, float(np.delete(shares, dominant).sum()), rest[order]))
    return slices
