"""Suggestions for an album, each with its reason, as the user has pinned, dropped and swapped."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from stylekit.albums import Album
from stylekit.browse.mixing import BLEND
from stylekit.browse.tiles import Tile
from stylekit.core.draft import BLANK, Draft
from stylekit.core.pieces import is_in_full_view, pieces_of
from stylekit.core.ranking import Flags, best
from stylekit.core.wording import count
from stylekit.selecting import narrow
from stylekit.wardrobe import Gap, Wardrobe, wearing

FOR_GAPS = "To fill the gaps"

_PER_HEADING = 4


def advise(album: Album, source: Album, draft: Draft = BLANK) -> dict[str, list[Tile]]:
    """By heading. All are from `source`, and none is a picture that the album has."""
    wardrobe, taken = Wardrobe(album), np.zeros(len(source), bool)
    gaps = [(FOR_GAPS, _filling(album, source, gap, taken), 1) for gap in wardrobe.gaps]
    styles = [
        (title, (replace(tile, reason=_reason(wardrobe, tile)) for tile in offers), _PER_HEADING)
        for title, offers in album.offers(source, taken).items()
    ]
    # Each place keeps its queue, so that a swap changes that place alone.
    places = [
        (title, tile, queue) for title, queue, n in gaps + styles for tile in islice(queue, n)
    ]
    refused = {digest for _, digest in draft.changes}
    for action, digest in draft.changes:
        for at, (title, tile, queue) in enumerate(places):
            if tile.outfit.digest == digest:
                places[at : at + 1] = [
                    (title, new, queue) for new in islice(queue, action == "swap")
                ]
    found: dict[str, list[Tile]] = {title: [] for title, *_ in gaps + styles}
    for title, tile, _ in places:
        found[title] += [tile] * (
            tile.outfit.digest not in refused or draft.is_pinned(tile.outfit.digest)
        )
    shown = {tile.outfit.digest for tiles in found.values() for tile in tiles}
    for digest, title, reason in draft.pins[::-1]:
        for tile in _pinned(source, digest) if digest not in shown else ():
            found.setdefault(title, []).insert(0, replace(tile, reason=reason))
    return found


def _filling(album: Album, source: Album, gap: Gap, taken: Flags) -> Iterator[Tile]:
    indices = np.flatnonzero(wearing(source, [gap.piece], len(source)))
    indices = source.surest_first(
        gap.piece.words, indices[best(source.theta[indices, gap.style.column], len(indices))]
    )
    in_style = source.theta[indices, gap.style.column] >= 0.5
    region = gap.piece.words[0].region
    reason = f"{gap.piece.name.capitalize()}: {gap.why}."
    for tile in album.new_to_it(source, indices[best(in_style.astype(int), len(indices))], taken):
        if region in _regions_offered(tile):
            yield replace(tile, reason=reason)


def _reason(wardrobe: Wardrobe, tile: Tile) -> str:
    """Its styles, a piece that ties it to the wardrobe, and one that it would add."""
    album, outfit = wardrobe.album, tile.outfit
    seen = _regions_offered(tile)
    words = {word for word in outfit.words if word.region in seen}
    own = [(piece, n) for piece, n in wardrobe.counts.items() if set(piece.words) <= words]
    own.sort(key=lambda pair: (-len(pair[0].words), -pair[1]))
    known = [f"Echoes your {piece.name} ({count(n, 'outfit')})." for piece, n in own if n > 1]
    new = [f"New to you: {piece.name}." for piece, _ in own if piece in wardrobe.lacks]
    mixture = [
        (s, share) for s, share in album.lookbook.mixture(outfit.theta)[:2] if share >= BLEND
    ]
    styles = " and ".join(f"{share:.0%} {style.name}" for style, share in mixture)
    is_main = len(mixture) == 1 and mixture[0][0] in album.dominant
    tie = ", one of your main styles" * (is_main and not known)
    return " ".join([f"{styles}{tie}."] * bool(styles) + known[:1] + new[:1])


def _regions_offered(tile: Tile) -> set[str]:
    outfit, is_for_sale = tile.outfit, bool(tile.about.price)
    return {"global", *(r for r in pieces_of(outfit) if is_in_full_view(outfit, r, is_for_sale))}


def _pinned(source: Album, digest: str) -> list[Tile]:
    """Within the source's folder, whatever else now narrows it."""
    if not source.stored:
        return source.find(digest)
    folder = narrow(source.stored.whole, source.stored.selection.album)
    return folder.tiles(folder.distinct(folder.rows_of([digest])))
