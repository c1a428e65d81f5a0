"""Chooses which of an album's photos goes in each place of a report, so that none shows twice."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from stylekit.albums import Album
from stylekit.albums.certainty import SURE
from stylekit.core.analysis import Part
from stylekit.core.fit import DIGEST
from stylekit.core.looks import unpack_looks
from stylekit.core.outfit import DRESS, is_whole_figure, pieces_of
from stylekit.core.ranking import Rows
from stylekit.core.wording import Noun
from stylekit.handover.photos import may_be_cropped
from stylekit.lookbook.items import Item
from stylekit.lookbook.tiles import Tile
from stylekit.report.parts import ReportPhoto
from stylekit.store.images import Images

_SAME_OUTFIT = 0.9  # the cosine of two looks from which they would seem one photo shown twice
_WEIGHED = 8  # the most fitting photos for a place, among which the best framed is taken
_TOUCHES_EDGE = 0.002  # of the photo's height


def photo_key(digest: str) -> str:
    """Return the key that a draft strikes a photo by."""
    return f"photo {digest}"


def cast(
    album: Album,
    chances: NDArray[np.float32],
    places: Sequence[tuple[Hashable, Rows]],
    taken: Iterable[str],
    struck: Iterable[str],
) -> dict[Hashable, list[ReportPhoto]]:
    """Fill places in order, and return the photos by owner. A place is (owner, candidates).

    `chances` is `album.probabilities()`, and `taken` are the digests that show elsewhere. A struck
    photo is replaced only after every place is filled, so that no other photo moves.
    """
    images = album.stored.snapshot.images if album.stored else None
    looks, refused, chosen = album.looks(), set(struck), list[int]()
    is_free = ~np.isin(album.digests, np.array(list(taken), DIGEST))
    # A photo in which no piece is sure is seldom one of an outfit.
    is_piece = [word.group in ("article", "accessory") for word in album.vocabulary]
    if (is_clear := (chances[:, is_piece] >= SURE).any(1)).any():
        is_free &= is_clear

    @cache
    def tile_at(index: int) -> Tile:
        return album.tiles(np.array([index]))[0]

    def choose(candidates: Rows) -> Tile | None:
        free = candidates[is_free[candidates]][: 2 * _WEIGHED]
        cosines = unpack_looks(looks[free]) @ unpack_looks(looks[chosen]).T
        if not (weighed := free[(cosines <= _SAME_OUTFIT).all(1)][:_WEIGHED].tolist()):
            return None
        best = max(weighed, key=lambda index: _framing(tile_at(index), album.noun))
        is_free[best] = False
        chosen.append(best)
        return tile_at(best)

    first_choices = [choose(candidates) for _, candidates in places]
    photos: dict[Hashable, list[ReportPhoto]] = {owner: [] for owner, _ in places}
    for (owner, candidates), tile in zip(places, first_choices, strict=True):
        while tile and photo_key(tile.outfit.digest) in refused:
            tile = choose(candidates)
        if tile:
            photos[owner].append(_picture(tile, images))
    return photos


def _picture(tile: Tile, images: Images | None) -> ReportPhoto:
    """Return a photo to show. A piece alone is cut out, since a floor or a bed is no backdrop."""
    outfit, cut_out = tile.outfit, None
    if outfit.is_alone and tile.photo:
        ((region, part),) = pieces_of(outfit).items()
        kind = DRESS if part == Part.DRESS else region
        cut_out = Item(tile, region, kind, outfit.theta, images=images)
    return ReportPhoto(tile, images, photo_key(outfit.digest), cut_out)


def _framing(tile: Tile, noun: Noun) -> tuple[bool, ...]:
    """Rank a photo by whether there is one, it has all of the head or piece, and is full length."""
    outfit = tile.outfit
    is_cut = not tile.collection and may_be_cropped(tile)  # an upload has only its thumbnail
    if noun == "piece":
        return bool(tile.photo), outfit.is_alone, not is_cut
    areas = outfit.analysis.areas()
    has_head = areas[Part.HAIR] + areas[Part.HAT] > 0 and outfit.analysis.wearer.top > _TOUCHES_EDGE
    return bool(tile.photo), has_head and not is_cut, is_whole_figure(outfit)
