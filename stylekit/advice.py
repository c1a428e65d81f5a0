"""Suggestions for an album, each with its reason, as the user has pinned, dropped and swapped."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from stylekit.albums import Album
from stylekit.albums.wardrobe import Gap, Wardrobe, wearing
from stylekit.core.draft import BLANK, Draft
from stylekit.core.outfit import is_in_full_view, pieces_of
from stylekit.core.ranking import Flags, Rows, top_k
from stylekit.core.vocabulary import Word
from stylekit.core.wording import count
from stylekit.lookbook.mixing import BLEND, mix_relevance
from stylekit.lookbook.tiles import Tile
from stylekit.searching.categories import read_category
from stylekit.searching.lexicon import lexicon_of

FOR_GAPS, PINNED = "Typical pieces", "Chosen for you"

_MAIN_STYLES, _PER_HEADING = 3, 4


class _Place(NamedTuple):
    """One suggestion under a heading, with the next best ones that a swap draws from."""

    heading: str
    tile: Tile
    queue: Iterator[Tile]


def advise(album: Album, source: Album, draft: Draft = BLANK) -> dict[str, list[Tile]]:
    """Return suggestions by heading. All are from `source`, and none is a picture of the album."""
    album.lookbook.require_same_nets(source.lookbook.model.nets)
    wardrobe, offered = Wardrobe(album), np.zeros(len(source), bool)
    queues = [
        (FOR_GAPS, _filling(album, source, gap, offered), 1)
        for gap in wardrobe.gaps
        if gap.key not in draft.struck
    ]
    for heading, ranked in _ranked_by_style(album, source).items():
        tiles = (_with_reason(wardrobe, tile) for tile in _new(album, source, ranked, offered))
        queues.append((heading, tiles, _PER_HEADING))
    places = [
        _Place(heading, tile, queue)
        for heading, queue, size in queues
        for tile in islice(queue, size)
    ]
    for action, digest in draft.changes:
        places = list(_after_change(places, action, digest))
    refused = {digest for _, digest in draft.changes} - set(draft.pins)
    advice: dict[str, list[Tile]] = {heading: [] for heading, *_ in queues}
    for place in places:
        if place.tile.outfit.digest not in refused:
            advice[place.heading].append(place.tile)
    shown = {tile.outfit.digest for tiles in advice.values() for tile in tiles}
    if pinned := _pinned(album, source, [digest for digest in draft.pins if digest not in shown]):
        return {PINNED: [_with_reason(wardrobe, tile) for tile in pinned]} | advice
    return advice


def _after_change(places: list[_Place], action: str, digest: str) -> Iterator[_Place]:
    """Yield the places after one suggestion is dropped or swapped. No other place changes."""
    for place in places:
        if place.tile.outfit.digest != digest:
            yield place
        elif action == "swap" and (next_best := next(place.queue, None)):
            yield place._replace(tile=next_best)


def _ranked_by_style(album: Album, source: Album) -> dict[str, Rows]:
    """Rank the source's outfits for each of the album's main styles, and for a mix of two.

    An outfit comes under a heading only if the heading's styles are its largest.
    """
    styles = album.dominant[:_MAIN_STYLES] if len(source) else []
    mixes = {style.name: {style.column: 1.0} for style in styles}
    if len(styles) > 1:
        mixes[f"{styles[0].name} mixed with {styles[1].name}"] = {
            style.column: float(album.theta[:, style.column].sum()) for style in styles[:2]
        }
    ranked = {}
    for heading, weights in mixes.items():
        least = source.theta[:, list(weights)].min(1)
        others = np.delete(source.theta, list(weights), 1).max(1, initial=0)
        fitting = np.setdiff1d(np.flatnonzero((least >= BLEND) & (least > others)), source.unstyled)
        ranked[heading] = fitting[
            top_k(mix_relevance(source.theta[fitting], weights), len(fitting))
        ]
    return ranked


def _new(album: Album, source: Album, indices: Rows, offered: Flags) -> Iterator[Tile]:
    """Yield the source's tiles that the album lacks. `offered` flags those drawn by any queue."""
    for index in indices:
        if not offered[index] and source.digests[index] not in album.digests:
            offered[index] = True
            yield from (tile for tile in source.tiles(np.array([index])) if not album.holds(tile))


def _filling(album: Album, source: Album, gap: Gap, offered: Flags) -> Iterator[Tile]:
    """Yield the source's photos of a gap's piece, those in its style first."""
    indices = np.flatnonzero(wearing(source, [gap.piece], len(source)))
    indices = source.surest_first(
        gap.piece.words, indices[top_k(source.theta[indices, gap.style.column], len(indices))]
    )
    in_style = source.theta[indices, gap.style.column] >= 0.5
    for tile in _new(album, source, indices[top_k(in_style.astype(int), len(indices))], offered):
        if set(gap.piece.words) <= _words_offered(tile):
            yield replace(tile, reason=gap.sentence)


def _with_reason(wardrobe: Wardrobe, tile: Tile) -> Tile:
    """Give a suggestion its reason: its styles, and a piece that ties it to the wardrobe."""
    album, words, sentences = wardrobe.album, _words_offered(tile), []
    echoes = [
        (piece, outfits)
        for piece, outfits in wardrobe.counts.items()
        if outfits > 1 and set(piece.words) <= words
    ]
    mixture = [pair for pair in album.lookbook.mixture(tile.outfit.theta)[:2] if pair[1] >= BLEND]
    if styles := " and ".join(f"{share:.0%} {style.name}" for style, share in mixture):
        is_main = len(mixture) == 1 and mixture[0][0] in album.dominant
        sentences.append(
            f"{styles}, one of your main styles." if is_main and not echoes else f"{styles}."
        )
    if echoes:
        piece, outfits = max(echoes, key=lambda pair: (len(pair[0].words), pair[1]))
        sentences.append(f"Echoes your {piece.name} (seen in {count(outfits, album.noun)}).")
    return replace(tile, reason=" ".join(sentences))


def _words_offered(tile: Tile) -> set[Word]:
    """Return the words of what a photo offers. The table's category and title overrule the nets."""
    outfit, is_for_sale = tile.outfit, bool(tile.about.price or tile.about.category)
    regions = {r for r in pieces_of(outfit) if is_in_full_view(outfit, r, is_for_sale)}
    if not is_for_sale or not regions & {"outer", "upper", "lower", "shoes"}:
        regions.add("global")  # a model's sunglasses are not what a shop offers
    words = {word for word in outfit.words if word.region in regions}
    if articles := read_category(tile.about.category, lexicon_of(tuple(outfit.vocabulary))).named:
        words = {w for w in words if w.group not in ("article", "accessory") or w in articles}
    colours = {word.name for word in outfit.vocabulary if word.group == "colour"}
    if titled := {name for name in colours if re.search(rf"\b{name}\b", tile.about.name, re.I)}:
        words = {word for word in words if word.group != "colour" or word.name in titled}
    return words


def _pinned(album: Album, source: Album, digests: list[str]) -> list[Tile]:
    """Find pins in the source's folder, whatever else narrows that, unless the album has them."""
    if digests and source.stored and source.stored.selection.filters:
        folder = source.stored.narrowed(source.stored.selection.album)
        source = Album.shown_by(folder, source.lookbook)
    return [tile for tile in map(source.find, digests) if tile and not album.holds(tile)]
