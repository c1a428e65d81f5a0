"""Suggestions for an album, each with its reason, as the user has pinned, dropped and swapped."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from stylekit.albums import Album
from stylekit.albums.wardrobe import Gap, Wardrobe, wearing
from stylekit.core.draft import BLANK, Draft
from stylekit.core.outfit import is_in_full_view, pieces_of
from stylekit.core.ranking import Flags, top_k
from stylekit.core.vocabulary import Word
from stylekit.core.wording import count
from stylekit.lookbook.mixing import BLEND
from stylekit.lookbook.tiles import Tile
from stylekit.searching.categories import articles_in_category

FOR_GAPS, PINNED = "Typical pieces", "Chosen for you"

_PER_HEADING = 4


def advise(album: Album, source: Album, draft: Draft = BLANK) -> dict[str, list[Tile]]:
    """Return suggestions by heading. All are from `source`, and none is a picture of the album."""
    wardrobe, taken = Wardrobe(album), np.zeros(len(source), bool)
    gaps = [
        (FOR_GAPS, _filling(album, source, gap, taken), 1)
        for gap in wardrobe.gaps
        if gap.key not in draft.struck
    ]
    styles = [
        (title, (_with_reason(wardrobe, tile) for tile in offers), _PER_HEADING)
        for title, offers in album.offers(source, taken).items()
    ]
    # Each place keeps its queue, so that a swap changes that place alone.
    places = [
        (title, tile, queue) for title, queue, n in gaps + styles for tile in islice(queue, n)
    ]
    refused = {digest for _, digest in draft.changes} - set(draft.pins)
    for action, digest in draft.changes:
        for at, (title, tile, queue) in enumerate(places):
            if tile.outfit.digest == digest:
                places[at : at + 1] = [
                    (title, new, queue) for new in islice(queue, action == "swap")
                ]
    found: dict[str, list[Tile]] = {title: [] for title, *_ in gaps + styles}
    for title, tile, _ in places:
        if tile.outfit.digest not in refused:
            found[title].append(tile)
    shown = {tile.outfit.digest for tiles in found.values() for tile in tiles}
    pinned = _pinned(album, source, [digest for digest in draft.pins if digest not in shown])
    return {PINNED: [_with_reason(wardrobe, tile) for tile in pinned]} | found if pinned else found


def _filling(album: Album, source: Album, gap: Gap, taken: Flags) -> Iterator[Tile]:
    """Yield the source's photos of a gap's piece, those in its style first."""
    indices = np.flatnonzero(wearing(source, [gap.piece], len(source)))
    indices = source.surest_first(
        gap.piece.words, indices[top_k(source.theta[indices, gap.style.column], len(indices))]
    )
    in_style = source.theta[indices, gap.style.column] >= 0.5
    for tile in album.new_to_it(source, indices[top_k(in_style.astype(int), len(indices))], taken):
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
        sentences.append(f"Echoes your {piece.name} (seen in {count(outfits, 'outfit')}).")
    return replace(tile, reason=" ".join(sentences))


def _words_offered(tile: Tile) -> set[Word]:
    """Return the words of what a photo offers. The table's category overrules the nets."""
    outfit, is_for_sale = tile.outfit, bool(tile.about.price or tile.about.category)
    regions = {r for r in pieces_of(outfit) if is_in_full_view(outfit, r, is_for_sale)}
    if not is_for_sale or not regions & {"outer", "upper", "lower", "shoes"}:
        regions.add("global")  # a model's sunglasses are not what a shop offers
    words = {word for word in outfit.words if word.region in regions}
    if listed := articles_in_category(tile.about.category, outfit.vocabulary):
        return {w for w in words if w.group not in ("article", "accessory") or w in listed}
    return words


def _pinned(album: Album, source: Album, digests: list[str]) -> list[Tile]:
    """Find pins in the source's folder, whatever else narrows that, unless the album has them."""
    if digests and source.stored and source.stored.selection.filters:
        folder = source.stored.narrowed(source.stored.selection.album)
        source = Album.shown_by(folder, source.lookbook)
    return [tile for digest in digests for tile in source.find(digest) if not album.holds(tile)]
