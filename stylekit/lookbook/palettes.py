"""The palette of some outfits: named swatches, with the neutrals apart from the accents.

A swatch is one of the colour words that filters and search use. Its count is that word's, and its
hex code is measured on the garments that have the word, so a palette and its text cannot disagree.
"""

import tomllib
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from stylekit.core.analysis import Swatches
from stylekit.core.ranking import Flags, Rows, top_k
from stylekit.core.text import listed
from stylekit.core.vocabulary import Word
from stylekit.core.wording import Noun
from stylekit.locations import bundled
from stylekit.sketch.colours import NAMED, cloth_colour, mix

_GARMENTS = ("outer", "upper", "lower")
_MOST_NEUTRALS, _MOST_ACCENTS = 5, 6
# Shares of all the colours worn. Accents are worn less than neutrals, and say more when they are.
_LEAST_NEUTRAL, _LEAST_ACCENT = 0.045, 0.035
_FEW_OUTFITS = 12  # among no more than these, a colour that is worn once counts
_MEASURED = 12  # the most outfits that a swatch's hex code is taken from
_DENIM_BLUES = ("blue", "light blue")  # neutrals where they are mostly denim, and else accents


class Swatch(NamedTuple):
    """One colour of a palette."""

    name: str  # a colour word, such as "camel"
    hex: str  # "#rrggbb"
    outfits: int  # how many have a garment of this colour
    share: float  # of the outfits. An outfit may have several colours, so shares sum to over 1.


@dataclass(frozen=True)
class Palette:
    """The main colours of some outfits' clothes, each kind with the most worn first.

    Shoes and bags count only where they are all that a photo shows. It is false if it is empty.
    """

    neutrals: tuple[Swatch, ...] = ()
    accents: tuple[Swatch, ...] = ()
    outfits: int = 0  # how many it was made from

    def __bool__(self) -> bool:
        return bool(self.neutrals or self.accents)

    @property
    def swatches(self) -> list[Swatch]:
        """The neutrals and the accents together, the most worn first."""
        return sorted(self.neutrals + self.accents, key=lambda swatch: -swatch.outfits)

    @property
    def summary(self) -> str:
        """A phrase such as "black, white and grey, with accents of red and pink"."""
        kinds = self.neutrals, self.accents
        neutrals, accents = (listed([swatch.name for swatch in kind[:3]]) for kind in kinds)
        if not (neutrals and accents):
            return neutrals or accents
        if self.accents[0].outfits > self.neutrals[0].outfits:
            return f"{accents}, with {neutrals}"
        return f"{neutrals}, with accents of {accents}"

    def sentence(self, noun: Noun = "outfit") -> str:
        """Return the summary with the count of the commonest colour, or "" if there is none."""
        if not self:
            return ""
        first, summary = self.swatches[0], f"{self.summary.capitalize()}."
        if first.outfits == 1:
            return summary
        how_many = f"{first.outfits:,} of {self.outfits:,} {noun}s"
        commonest = f"{first.name.capitalize()} is in {how_many}."
        return f"{summary} {commonest}" if len(self.swatches) > 1 else commonest

    def without(self, names: Container[str]) -> "Palette":
        """Return the palette with some colours left out, of its text too."""
        neutrals = tuple(swatch for swatch in self.neutrals if swatch.name not in names)
        accents = tuple(swatch for swatch in self.accents if swatch.name not in names)
        return Palette(neutrals, accents, self.outfits)

    def to_json(self) -> dict[str, list[dict[str, Any]]]:
        """Return the swatches of each kind as JSON."""
        return {
            kind: [swatch._asdict() | {"share": round(swatch.share, 4)} for swatch in swatches]
            for kind, swatches in (("neutrals", self.neutrals), ("accents", self.accents))
        }


def palette_of(
    word_bits: NDArray[np.uint8],
    vocabulary: Sequence[Word],
    swatches_at: Callable[[Rows], list[Swatches]],
    hem_only: Flags | None = None,
) -> Palette:
    """Return the palette of some outfits, given their packed words as (outfits, words / 8).

    `swatches_at` gives the measured colours of the outfits at some indices. Every outfit is
    counted, and only the first few of each colour are measured. `hem_only` flags the photos of a
    top that show just the edge of a bottom, whose colour is then left out.
    """
    column = {word: index for index, word in enumerate(vocabulary)}

    def has(regions: Sequence[str], group: str, names: Sequence[str]) -> Flags:
        """Return (outfits, regions, names) flags."""
        at = np.array([[column.get(Word(r, group, n), -1) for n in names] for r in regions])
        masks = np.where(at < 0, 0, 128 >> at % 8).astype(np.uint8)
        return (word_bits[:, at // 8] & masks) > 0

    if not (outfits := len(word_bits)):
        return Palette()
    names = list(NAMED)
    by_garment = has(_GARMENTS, "colour", names)
    if hem_only is not None:
        by_garment[hem_only & by_garment[:, :-1].any((1, 2)), -1] = False
    worn = by_garment.any(1)
    worn |= has(["global"], "colour", names)[:, 0] & (worn.sum(1, keepdims=True) == 0)
    counts = worn.sum(0)

    is_neutral = np.isin(names, _neutrals())
    denim = has(_GARMENTS, "material", ["denim"]) | has(_GARMENTS, "article", ["jeans"])
    for blue in map(names.index, _DENIM_BLUES):
        is_neutral[blue] = 2 * (by_garment[..., blue] & denim[..., 0]).any(1).sum() > counts[blue]

    def main(is_kind: Flags, least_share: float, most: int) -> list[int]:
        least = max(1 if outfits <= _FEW_OUTFITS else 2, least_share * counts.sum())
        kept = counts * (is_kind & (counts >= least))
        return top_k(kept, min(most, int(np.count_nonzero(kept)))).tolist()

    neutrals = main(is_neutral, _LEAST_NEUTRAL, _MOST_NEUTRALS)
    accents = main(~is_neutral, _LEAST_ACCENT, _MOST_ACCENTS)
    examples = {k: np.flatnonzero(worn[:, k])[:_MEASURED].tolist() for k in neutrals + accents}
    indices = sorted({index for chosen in examples.values() for index in chosen})
    measured = dict(zip(indices, swatches_at(np.array(indices, np.int64)), strict=True))

    def swatch(k: int) -> Swatch:
        colours = []
        for index in examples[k]:
            regions = [r for r, on in zip(_GARMENTS, by_garment[index, :, k], strict=True) if on]
            pieces = (measured[index].get(region, []) for region in regions or measured[index])
            colours.append([colour for piece in pieces for colour, _ in piece])
        return Swatch(
            names[k], _shade(names[k], colours), int(counts[k]), float(counts[k] / outfits)
        )

    return Palette(tuple(map(swatch, neutrals)), tuple(map(swatch, accents)), outfits)


def hex_of(word: Word) -> str:
    """Return the usual "#rrggbb" of a colour word, or "" for any other word."""
    return NAMED.get(word.name, "") if word.group == "colour" else ""


def nearest_name(colour: str) -> str:
    """Return the colour word whose usual shade is nearest to a "#rrggbb"."""
    return list(NAMED)[int(_distances([colour], list(NAMED.values())).argmin())]


def _shade(name: str, outfits: Sequence[Sequence[str]]) -> str:
    """Return the shade in which a colour is worn, given each outfit's measured colours.

    Light and shadow dull a photo's colours, so the median is brightened, and then drawn towards
    the word's usual shade until it could not be taken for another word.
    """
    usual = NAMED[name]
    nearest = [seen[int(_distances(seen, [usual]).argmin())] for seen in outfits if seen]
    if not nearest:
        return usual
    median = "#" + np.median(_rgb(nearest), axis=0).round().astype(np.uint8).tobytes().hex()
    shades = (mix(cloth_colour(median, name), usual, share) for share in (0, 0.25, 0.5, 0.75, 1))
    return next(shade for shade in shades if nearest_name(shade) == name)


def _rgb(colours: Sequence[str]) -> NDArray[np.uint8]:
    return np.frombuffer(bytes.fromhex("".join(c[1:] for c in colours)), np.uint8).reshape(-1, 3)


def _distances(first: Sequence[str], second: Sequence[str]) -> NDArray[np.float64]:
    """Return (first, second) distances, in which lightness counts half, since shadows change it."""
    differences = _rgb(first)[:, None].astype(float) - _rgb(second)
    return np.linalg.norm(differences - 0.5 * differences.mean(2, keepdims=True), axis=2)


@cache
def _neutrals() -> list[str]:
    """Return the colours that the dress code lets go with any other."""
    rules = bundled("assets", "dress_code.toml").read_text(encoding="utf-8")
    return tomllib.loads(rules)["neutrals"]
