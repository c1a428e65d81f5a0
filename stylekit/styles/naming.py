"""Names for a collection's styles: each one's best candidate, and no two the same."""

import itertools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stylekit.core.fit import Features
from stylekit.core.ranking import Flags, Rows, top_k, weighted_lift
from stylekit.core.style import Style
from stylekit.core.vocabulary import Word
from stylekit.styles.candidates import Background, GalleryNames
from stylekit.styles.phrases import JOIN, MIXED, OFTEN, Phrases, unhedged

NAMING_OUTFITS = 20_000  # are enough to name styles by
BACKGROUND_OUTFITS = 5000  # are enough to tell what is usual in a collection

_MIN_OUTFITS = 3  # for a subtitle to say that they often wear something
_SUBTITLE_PHRASES = 3


@dataclass(frozen=True)
class Naming:
    """A style's name, and what it falls back on if that ceases to be true."""

    name: str
    look_name: str  # MIXED to be described anew, or "" for a name of the user's, which stays


def name_styles(
    features: Features,
    top: Rows,
    n_styles: int,
    words: Sequence[Word],
    previous: Mapping[int, Naming] | None = None,
    taken: Collection[str] = (),
) -> list[Naming]:
    """Give each style a different name. A `previous` name stays while it fits.

    `top` is each outfit's leading style, (outfits,).
    """
    background = Background(features[:: 1 + len(features) // BACKGROUND_OUTFITS], words)
    used = {name.casefold() for name in taken}
    galleries = {
        style: GalleryNames(features[np.flatnonzero(top == style)], background)
        for style in range(n_styles)
    }
    names = {}
    for style, old in (previous or {}).items():
        if old.name.casefold() not in used and galleries[style].still_fits(old.name):
            names[style] = old.name
            used.add(old.name.casefold())
            del galleries[style]
    names |= best_names(galleries, used)
    return [Naming(names[style], MIXED) for style in range(n_styles)]


def best_names(galleries: Mapping[int, GalleryNames], taken: Collection[str]) -> dict[int, str]:
    """Give each gallery its best name that is free. The best matches are made first."""
    used = {part for name in taken for part in _parts(name)}
    offers = [(key, *offer) for key, gallery in galleries.items() for offer in gallery.ranked]
    names: dict[int, str] = {}
    for key, name, _ in sorted(offers, key=lambda offer: -offer[2]):
        if key not in names and (name == MIXED or used.isdisjoint(_parts(name))):
            names[key] = _numbered(name, used)
            used.update(_parts(names[key]))
    return names


def _parts(name: str) -> list[str]:
    """Return what a name uses up: "Denim & boots" leaves neither word to another style."""
    return unhedged(name).casefold().split(JOIN)


def subtitle(phrases: Phrases, gallery: Flags, overall: NDArray[np.float64], name: str) -> str:
    """Return a line such as "Often leather jackets, boots and all black", or "".

    `gallery` is (outfits, phrases), and `overall` is each phrase's share of the whole collection.
    """
    shares = gallery.sum(0) / max(1, len(gallery))
    is_often = (gallery.sum(0) >= _MIN_OUTFITS) & (shares >= OFTEN)
    scores = np.where(is_often, weighted_lift(shares, overall) * phrases.weights, 0)
    covered = {subject for n in phrases.stated_by(name) for subject in phrases.all[n].about}
    parts: list[str] = []
    for phrase in (phrases.all[n] for n in top_k(scores, int((scores > 0.05).sum()))):
        if not (phrase.is_broad or phrase.about & covered) and len(parts) < _SUBTITLE_PHRASES:
            covered |= phrase.about
            parts.append(phrase.text)
    return f"Often {', '.join(parts)}" if parts else ""


def _numbered(name: str, taken: Collection[str]) -> str:
    """Return `name`, with the lowest number after it that sets it apart if it is taken."""
    options = itertools.chain([name], (f"{name} {number}" for number in itertools.count(2)))
    return next(option for option in options if option.casefold() not in taken)


def distinct_names(
    styles: Sequence[Style], typed: Mapping[int, str], given: Collection[int]
) -> list[str]:
    """Return the styles' names, with a number after any that another has a better right to.

    A `typed` name comes first, then those of the ids in `given`, and then ours.
    """
    names = {style.id: typed[style.id] for style in styles if style.id in typed}
    for style in sorted(styles, key=lambda style: style.id not in given):
        taken = {name.casefold() for name in names.values()}
        names.setdefault(style.id, _numbered(style.name, taken))
    return [names[style.id] for style in styles]
