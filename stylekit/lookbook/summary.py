"""Summing up many outfits by the influence of each style."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from stylekit.core.ranking import Rows, Theta, top_k

_MINOR_SHARE = 0.06
_MOST_SLICES = 8
_ACCOUNTED_FOR = 0.8  # a slice shows enough outfits to make up this much of it


@dataclass(frozen=True)
class Slice:
    """One slice of an album's pie of styles."""

    style: int | None  # its column; None for the minor styles taken together
    share: float
    percent: int  # those of a pie sum to 100
    members: Rows  # indices in the album of the outfits that give it its size, the largest first
    parts: NDArray[np.float64]  # how much of each member belongs to the slice
    leads: int  # the members whose leading style is here; those of a pie sum to the album's size


def summarise(theta: Theta) -> list[Slice]:
    """Slice (outfits, styles) mixtures into a pie: the main styles by size, then the rest."""
    if not len(theta):
        return []
    influence = theta.sum(0, dtype=np.float64)
    shares, top = influence / influence.sum(), theta.argmax(1)
    minor = min(_MINOR_SHARE, 1 / len(shares), shares.max())
    dominant = [int(style) for style in top_k(shares, _MOST_SLICES) if shares[style] >= minor]
    groups: dict[int | None, list[int]] = {style: [style] for style in dominant}
    if rest := [style for style in np.flatnonzero(shares).tolist() if style not in dominant]:
        groups[None if len(rest) > 1 else rest[0]] = rest
    sizes = [float(shares[styles].sum()) for styles in groups.values()]
    slices = []
    for (style, styles), size, percent in zip(
        groups.items(), sizes, whole_percents(sizes), strict=True
    ):
        parts, leads = theta[:, styles].sum(1, dtype=np.float64), np.isin(top, styles)
        order = top_k(parts, len(parts))
        needed = parts[order].cumsum() - parts[order] < _ACCOUNTED_FOR * parts.sum()
        members = order[needed | leads[order]]
        slices.append(Slice(style, size, percent, members, parts[members], int(leads.sum())))
    return slices


def whole_percents(shares: ArrayLike) -> list[int]:
    """Round shares to percents that sum to 100, and round one to 0 only if it must be."""
    exact = 100 * np.asarray(shares, np.float64)
    if not exact.any():
        return [0] * len(exact)
    exact *= 100 / exact.sum()
    percents = exact.astype(int)
    claims = exact - percents + ((exact > 0) & (percents == 0))  # what would show as 0 goes first
    percents[top_k(claims, 100 - percents.sum())] += 1
    return percents.tolist()
