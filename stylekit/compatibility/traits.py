"""What the scorer knows of each piece, read from the arrays of a fit."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from stylekit.compatibility.dress_code import dress_code
from stylekit.compatibility.weights import shipped_weights
from stylekit.core.fit import Features
from stylekit.core.looks import LOOK_SCALE
from stylekit.core.outfit import ACCESSORIES
from stylekit.core.pieces import BAG, GARMENT_KINDS, KINDS, SHOES
from stylekit.core.ranking import Flags, Rows
from stylekit.core.vocabulary import load_vocabulary
from stylekit.styles.piece_looks import shipped_piece_looks

Floats = NDArray[np.float32]

FORMALITY, WARMTH, _PRINT, _SMALLNESS = range(4)
UNNAMED = -1  # of a print

_SHIFT = np.array([0.5, 0.35], np.float32)  # of the ranges, for each unit of a level
# However far a range is moved, a hoodie still suits jeans, and a gown still suits heels.
_FLOORS, _CEILINGS = np.array([[[0, 0.9], [0, 0.7]], [[2.9, 4], [2.5, 3]]], np.float32)
# The levels of worn pieces spread more widely than products' do. We never read a wearer's size.
_WORN_SCALE = (0.7, 0.55, 0.5, 0)
_PRINTED = 0.6  # the level from which shoes or a bag have a print
_BASELINE_OUTFITS = 3000
_PRIOR_PIECES = 10  # how many pieces the street's baseline counts for, beside a collection's
_BAGS, _HATS = ACCESSORIES["bag"], ACCESSORIES["hat"]


@dataclass(frozen=True)
class Traits:
    """A row in each array for each of some pieces."""

    kinds: Rows  # indices in KINDS
    articles: Rows  # indices in the dress code's articles
    is_named: Flags  # its article was read; if not, `articles` may have its kind's entry
    colours: Floats  # (pieces, colours), 1 for each that it has. Denim has none.
    prints: Rows  # indices in the dress code's prints, or UNNAMED
    is_busy: Flags  # it has a print, or is a garment that was not seen to be plain
    is_denim: Flags
    ranges: Floats  # (pieces, 2, 2): the formality and the warmth that it suits, from and to
    smallness: Floats  # about 0 in adults' sizes and 3 in children's; NaN if it is worn
    vectors: Floats  # (pieces, STYLE_SIZE): unit vectors, less its collection's baseline
    points: Floats  # (pieces, d): their dot product is how much two pieces have in common

    def __len__(self) -> int:
        return len(self.kinds)

    def __getitem__(self, indices: Rows | Sequence[int]) -> "Traits":
        rows = np.asarray(indices, np.int64)
        return Traits(*(array[rows] for array in vars(self).values()))

    @classmethod
    def joined(cls, parts: Sequence["Traits"]) -> "Traits":
        """Return the pieces of one or more lists, one list after the other."""
        return cls(*map(np.concatenate, zip(*(vars(p).values() for p in parts), strict=True)))


@dataclass(frozen=True, eq=False)
class Baseline:
    """What the pieces of one collection have in common, which is mostly how it was photographed.

    The first index of each array is 1 for pieces that are alone in their photos, and 0 for others.
    """

    vectors: Floats  # (2, kinds, STYLE_SIZE)
    warmth: Floats  # (2,)

    @classmethod
    def of(cls, features: Features) -> "Baseline":
        """Measure a collection by its first outfits, which are a fair sample."""
        features = features[:_BASELINE_OUTFITS]
        pieces, street = features.pieces, shipped_piece_looks().usual.astype(np.float32)
        alone = pieces.are_alone.astype(int)
        in_group = alone * len(KINDS) + pieces.kinds == np.arange(2 * len(KINDS))[:, None]
        totals = in_group.astype(np.float32) @ pieces.vectors + _PRIOR_PIECES * np.tile(
            street, (2, 1)
        )
        means = totals / (in_group.sum(1, keepdims=True) + _PRIOR_PIECES)
        weights = shipped_weights()
        levels = levels_of(features, weights.level_axes)
        warmth = (levels - weights.usual_levels[articles_of(features)[0]])[:, WARMTH]
        usual = np.bincount(alone, warmth, 2) / (np.bincount(alone, minlength=2) + _PRIOR_PIECES)
        return cls(means.reshape(2, len(KINDS), -1).astype(np.float32), usual.astype(np.float32))


def traits_of(features: Features, baseline: Baseline) -> Traits:
    """Return the traits of all the pieces of some outfits."""
    pieces, code, weights = features.pieces, dress_code(), shipped_weights()
    alone = pieces.are_alone.astype(int)
    articles, is_named = articles_of(features)
    levels = levels_of(features, weights.level_axes)
    unusual = (levels - weights.usual_levels[articles])[:, [FORMALITY, WARMTH]]
    unusual[:, WARMTH] -= baseline.warmth[alone]
    prints = _having(features, "pattern", tuple(code.prints))
    is_plain = _having(features, "pattern", tuple(code.textures)).any(1)
    is_garment = np.isin(pieces.kinds, GARMENT_KINDS)
    is_printed = np.isin(pieces.kinds, [SHOES, BAG]) & (levels[:, _PRINT] > _PRINTED)
    is_denim = _having(features, "material", ("denim",))[:, 0]
    is_denim |= articles == code.articles.index("jeans")
    colours = _having(features, "colour", tuple(code.colours))
    colours[np.ix_(is_denim, np.isin(code.colours, ["light blue", "blue", "navy"]))] = False
    vectors = unit(pieces.vectors - baseline.vectors[alone, pieces.kinds])
    points = [unit(vectors @ axes) for axes in (weights.mood_axes, weights.worn_axes)]
    return Traits(
        kinds=pieces.kinds,
        articles=articles,
        is_named=is_named,
        colours=colours.astype(np.float32),
        prints=np.where(prints.any(1), prints.argmax(1), UNNAMED),
        is_busy=prints.any(1) | np.where(is_garment, ~is_plain & ~is_denim, is_printed),
        is_denim=is_denim,
        ranges=(code.ranges[articles] + (_SHIFT * unusual)[:, :, None]).clip(_FLOORS, _CEILINGS),
        smallness=np.where(pieces.are_alone, levels[:, _SMALLNESS], np.nan),
        vectors=vectors,
        points=np.hstack(points) / np.float32(2**0.5),
    )


def articles_of(features: Features) -> tuple[Rows, Flags]:
    """Return each piece's index in the dress code's articles, and whether its article was read."""
    listed = dress_code().articles
    named = _having(features, "article", _article_names())
    # What the dress code lacks, such as a sari or a handbag, has the ranges of its kind.
    by_kind = np.array([listed.index(kind if kind in listed else "accessory") for kind in KINDS])
    by_name = np.array([listed.index(n) if n in listed else -1 for n in _article_names()])
    articles = np.where(named.any(1), by_name[named.argmax(1)], -1)
    return np.where(articles < 0, by_kind[features.pieces.kinds], articles), np.any(named, axis=1)


def levels_of(features: Features, axes: Floats) -> Floats:
    """Return how formal, warm, printed and small each piece looks, along (look, 4) axes."""
    axes = axes / np.float32(LOOK_SCALE)
    pieces = features.pieces
    levels = (features.looks @ axes)[pieces.outfits] + shipped_piece_looks().offsets(pieces, axes)
    return np.where(pieces.are_alone[:, None], levels, levels * _WORN_SCALE).astype(np.float32)


def _having(features: Features, group: str, names: tuple[str, ...]) -> Flags:
    """Return whether each piece has each of these words, as (pieces, names)."""
    pieces = features.pieces
    columns = _columns(group, names)[pieces.are_alone.astype(int), pieces.kinds]
    bits = features.word_bits[pieces.outfits[:, None], columns // 8] & (128 >> columns % 8)
    return (bits > 0) & (columns >= 0)


@cache
def _columns(group: str, names: tuple[str, ...]) -> Rows:
    """Return the vocabulary's column for each name, or -1, as (worn or alone, kinds, names).

    A bag has no region in the vocabulary, so only a bag that is alone has colours: its photo's.
    """
    column_of = {tuple(word): column for column, word in enumerate(load_vocabulary().words)}

    def column(is_alone: bool, kind: str, name: str) -> int:
        if group == "article" and name in {"bag": _BAGS, "hat": _HATS}.get(kind, ()):
            return column_of.get(("global", "accessory", name), -1)
        if kind in ("bag", "hat", "accessory"):
            return column_of.get(("global", group, name), -1) if is_alone else -1
        return column_of.get(("lower" if kind == "dress" else kind, group, name), -1)

    return np.array(
        [[[column(a, kind, name) for name in names] for kind in KINDS] for a in (False, True)]
    )


@cache
def _article_names() -> tuple[str, ...]:
    articles = (word.name for word in load_vocabulary().words if word.group == "article")
    return (*dict.fromkeys(articles), *_BAGS, *_HATS)


def unit(vectors: Floats) -> Floats:
    """Scale each row to length 1, unless it is all zeros."""
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
