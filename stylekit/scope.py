"""What may be shown from within an album: its outfits, and those of its source of suggestions."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from stylekit.albums import Album
from stylekit.albums.sources import Source, sources_for
from stylekit.collection import Collection
from stylekit.completing.saving import Saved, SavedOutfit
from stylekit.completing.stylist import Stylist
from stylekit.core.draft import Draft
from stylekit.core.outfit import Outfit
from stylekit.core.ranking import Rows
from stylekit.core.text import printable
from stylekit.core.wording import Noun
from stylekit.errors import StylekitError
from stylekit.filters.selection import WHOLE, Selection, Where
from stylekit.index.reranking import DEFAULT_ALIKE, most_similar
from stylekit.lookbook import Lookbook
from stylekit.lookbook.tiles import Tile

_SAME_STYLE_ALIKE = 0.1


@dataclass(frozen=True)
class Scope:
    """An album and its source. `within` is a selection of `collection`, or an album of uploads."""

    collection: Collection
    within: Selection | Album = WHOLE
    source: Album | None = None  # under the styles of `collection`

    def sources(self, open_collection: Callable[[str], Collection] = Collection) -> list[Source]:
        """Return the sources that may supply the album with suggestions."""
        album = self.within if isinstance(self.within, Selection) else None
        return sources_for(self.collection, album, open_collection)

    def supplied_by(self, source: Source, *conditions: Where) -> "Scope":
        """Return the scope with one of its `sources`, narrowed by `conditions`."""
        selection = Selection(source.folder) & Selection.of(*conditions)
        album = Album.of(source.collection, selection, self.collection.lookbook())
        return replace(self, source=album)

    def supplied_as(self, draft: Draft, *conditions: str) -> "Scope":
        """Return it with a draft's source, while that is offered, narrowed by `conditions`.

        A kept filter that no longer works is refused, since without it more would be offered.
        """
        if not draft.sources:
            return self
        for source in self.sources() if draft.source else []:
            if (source.collection.name, printable(source.folder)) == draft.source[:2]:
                try:
                    source.collection.lookbook(Selection.of(draft.source[2:]))
                except StylekitError as error:
                    cause = f"The report's filter on its source, {source.name}, no longer works."
                    raise StylekitError(f"{cause} {error}") from error
                return self.supplied_by(source, draft.source[2:], conditions)
        return replace(self, source=None)

    @property
    def stock(self) -> Lookbook | None:
        """Where pieces are looked for: in the source, or else in the album, if that is stored."""
        if self.source:
            return self.source.stored
        return self.lookbook if self.is_stored else None

    @property
    def lookbook(self) -> Lookbook:
        """The lookbook of the selection. Uploads have none, and raise."""
        if isinstance(self.within, Album):
            raise StylekitError("Uploaded photos are in no gallery. See them on the Albums page.")
        return self.collection.lookbook(self.within)

    @property
    def album(self) -> Album:
        """The selection or the uploads, as an album."""
        within = self.within
        return within if isinstance(within, Album) else Album.of(self.collection, within)

    @property
    def is_stored(self) -> bool:
        """Whether the album is part of the collection, and not uploads."""
        return isinstance(self.within, Selection)

    @property
    def noun(self) -> Noun:
        """What to call the album's outfits."""
        return self.lookbook.noun if self.is_stored else self.album.noun

    def stylist(self, department: str = "") -> Stylist:
        """Return a stylist for the album and its source. An unknown department counts as none."""
        source = self.source.stored if self.source else None
        if self.is_stored:
            lookbook, uploads = self.lookbook, None
        else:
            lookbook, uploads = self.album.lookbook, self.album.tiles(np.arange(len(self.album)))
        stylist = Stylist(lookbook, source, uploads=uploads)
        if department in stylist.departments:
            return Stylist(lookbook, source, department, uploads)
        return stylist

    def saved_outfits(
        self, open_collection: Callable[[str], Collection] = Collection
    ) -> list[tuple[SavedOutfit, Source | None]]:
        """Return a stored album's saved outfits, each with the source that it buys from, if any.

        An outfit may have been saved with any of the album's `sources`, not only with this one.
        """
        alone = Saved(replace(self, source=None).stylist()).all()
        best: dict[int, tuple[SavedOutfit, Source | None]] = {o.number: (o, None) for o in alone}
        named = {key.collection for outfit in alone for key in outfit.missing}
        for source in (s for s in self.sources(open_collection) if s.collection.name in named):
            for outfit in Saved(self.supplied_by(source).stylist()).all():
                known, _ = best.setdefault(outfit.number, (outfit, source))
                if len(outfit.missing) < len(known.missing):
                    best[outfit.number] = outfit, source
        return list(best.values())

    def tiles(self, rows: Rows) -> list[Tile]:
        """Return the tiles of these rows of the lookbook."""
        return self.lookbook.tiles(rows)

    def find(self, digest: str) -> Tile | None:
        """Return a photo's tile from the album or the source. None if elsewhere or left out."""
        if self.is_stored:
            rows = self.lookbook.distinct(self.lookbook.rows_of([digest]))
            tile = next(iter(self.tiles(rows)), None)
        else:
            tile = self.album.find(digest)
        return tile or (_find_shot(self.source, digest) if self.source else None)

    def lookbook_of(self, tile: Tile) -> Lookbook:
        """Return the selection that `find` took a stored tile from: the album's or the source's."""
        album = self.lookbook if self.is_stored else self.album.stored
        books = filter(None, [album, self.source.stored if self.source else None])
        return next(b for b in books if len(b.distinct(b.rows_of([tile.outfit.digest]))))

    def examples(self, count: int) -> list[Tile]:
        """Return the most typical outfit of each of the largest styles, or else the first ones."""
        if not self.is_stored:
            return self.album.tiles(np.arange(len(self.album))[:count])
        lookbook = self.lookbook
        typical = [lookbook.gallery(style)[0] for style in lookbook.by_share[:count]]
        return self.tiles(np.array(typical) if typical else lookbook.shown[:count])

    def more_in_style(self, outfit: Outfit, count: int) -> list[Tile]:
        """Return outfits in the same style as this one, in varied pieces."""
        return self.similar(outfit, count, _SAME_STYLE_ALIKE)

    def similar(self, outfit: Outfit, count: int, alike: float = DEFAULT_ALIKE) -> list[Tile]:
        """Return other outfits of the album and its source, as `Lookbook.similar` ranks them."""
        if self.is_stored and not self.source:
            return self.tiles(self.lookbook.similar(outfit, count, alike))
        album = self.album
        album.lookbook.require_same_nets(outfit.nets)
        pools = [pool for pool in (album, self.source) if pool]
        origins = [(pool, index) for pool in pools for index in range(len(pool))]
        looks = np.vstack([pool.looks() for pool in pools])
        thetas, look = np.vstack([pool.theta for pool in pools]), outfit.analysis.look
        ranked = most_similar(outfit.theta, look.astype("f4"), thetas, looks, alike, 3 * count)
        tiles: list[Tile] = []
        for pool, index in (origins[row] for row in ranked):
            (tile,) = pool.tiles(np.array([index]))
            is_query = outfit.digest in {
                tile.outfit.digest,
                *tile.shots,
                *(f.digest for f in tile.files),
            }
            if not is_query and (pool is album or not album.holds(tile)):
                tiles.append(tile)
            if len(tiles) == count:
                break
        return tiles


def _find_shot(album: Album, digest: str) -> Tile | None:
    """Return a photo's tile from an album, even if another shot of its group is the one shown."""
    if (tile := album.find(digest)) or not (stored := album.stored):
        return tile
    rows = stored.rows_of([digest])
    for tile in stored.tiles(rows[stored.photo_mask.flags[rows]]):
        fit = album.lookbook.scheme.infer(stored.stored_fit.features[rows], stored.digests[rows])
        return replace(tile, outfit=replace(tile.outfit, theta=fit.theta[0], piece_theta={}))
    return None
