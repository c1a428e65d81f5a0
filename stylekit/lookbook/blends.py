"""The results of a mix: which of them blend its styles, and which piece brings which style."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from stylekit.core.fit import Fit
from stylekit.core.ranking import Rows, Theta, top_k
from stylekit.core.style import Style
from stylekit.core.wording import Noun, count
from stylekit.lookbook.mixing import blend_threshold, mix_relevance
from stylekit.lookbook.pieces import fits_name
from stylekit.styles.phrases import phrases_of

_BRINGS = 0.3  # the least share of a style that a piece must hold, to be said to bring it
_WORTH_NAMING = 0.08  # of the outfit; no piece is named for less of a style


class MixHit(NamedTuple):
    """An outfit that a mix found."""

    row: int
    relevance: float  # its MixRelevance
    is_blend: bool  # whether it holds enough of every style that has a weight
    brings: dict[Style, list[str]]  # the regions of each style's pieces, the main one first


@dataclass(frozen=True)
class MixResults:
    """The best outfits for some weights of styles. The blends come first."""

    weights: Mapping[Style, float]
    hits: list[MixHit]
    blend_count: int  # among all the outfits, and not only `hits`

    @property
    def rows(self) -> Rows:
        """The rows of the hits."""
        return np.array([hit.row for hit in self.hits], np.int64)

    def summary(self, noun: Noun) -> str:
        """Say how many outfits blend the styles. With none, say that the hits only come near."""
        wanted = [style for style, weight in self.weights.items() if weight]
        if blend_threshold(self.weights.values()) >= 1:
            least = min(wanted, key=lambda style: self.weights[style])
            return f"That is too little of {least.name} to make a blend. These come nearest."
        is_alone, is_one = len(wanted) == 1, self.blend_count == 1
        if not self.blend_count:
            what = f"much of {wanted[0].name}" if is_alone else "enough of each to count as a blend"
            return f"No {noun} here holds {what}. These come nearest."
        verb = ("hold" if is_alone else "blend") + ("s" if is_one else "")
        what = f"much of {wanted[0].name}" if is_alone else "these styles"
        best = (
            f" These are the best {len(self.hits)}."
            if self.blend_count > len(self.hits) > 1
            else ""
        )
        return f"{count(self.blend_count, noun)} {verb} {what}.{best}"

    @property
    def end_notice(self) -> str:
        """A sentence to show after the last blend, if other hits follow it. Else it is empty."""
        if not 0 < self.blend_count < len(self.hits):
            return ""
        is_alone = sum(weight > 0 for weight in self.weights.values()) == 1
        end = "The clear examples end here." if is_alone else "The blends end here."
        return f"{end} The rest come nearest."


def rank(
    fit: Fit, rows: Rows, theta: Theta, weights: Mapping[Style, float], most: int
) -> MixResults:
    """Return the best of a fit's `rows` for a mix. `theta` is theirs, (rows, styles)."""
    relevance = mix_relevance(theta, {style.column: w for style, w in weights.items()})
    is_blend = relevance >= blend_threshold(weights.values())
    hits = [
        MixHit(int(rows[i]), float(relevance[i]), bool(is_blend[i]), brings(fit, rows[i], weights))
        for i in top_k(relevance, most)
    ]
    return MixResults(dict(weights), hits, int(is_blend.sum()))


def brings(fit: Fit, row: int, styles: Iterable[Style]) -> dict[Style, list[str]]:
    """Return the regions of the pieces that hold each style, by how much of it they add."""
    mixtures = fit.pieces_of(row)
    if not mixtures:
        return {style: [] for style in styles}
    pieces = fit.features.pieces
    regions, piece_theta = list(mixtures), np.array(list(mixtures.values()))
    added = piece_theta * pieces.weights[pieces.span(row), None]
    vocabulary = fit.model.words
    accepted = np.unpackbits(fit.features.word_bits[row], count=len(vocabulary))
    words, phrases = set(compress(vocabulary, accepted)), phrases_of(tuple(vocabulary))
    return {
        style: [
            regions[piece]
            for piece in top_k(added[:, style.column], len(regions))
            if piece_theta[piece, style.column] >= _BRINGS
            and fit.theta[row, style.column] >= _WORTH_NAMING
            and fits_name(style, regions[piece], regions, words, phrases)
        ]
        for style in styles
    }
