"""The findings of one album, which need no dates and no second album."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from stylekit.albums import Album
from stylekit.collection import Collection
from stylekit.comparing import MIN_GROUP_SIZE, PRODUCTS_ONLY, pieces
from stylekit.comparing.fixed import fixed_in
from stylekit.comparing.phrases import capitalised, quoted
from stylekit.comparing.pieces import Fact
from stylekit.comparing.survey import Feature, Survey
from stylekit.comparing.unusual import Unusual, unusual_outfits
from stylekit.core.ranking import Flags, Rows, top_k
from stylekit.core.style import NO_STYLE, Style, leading_style
from stylekit.core.text import listed
from stylekit.core.wording import count
from stylekit.errors import StylekitError
from stylekit.filters.conditions import STYLE
from stylekit.filters.selection import Where
from stylekit.lookbook.palettes import Palette
from stylekit.lookbook.tiles import Tile
from stylekit.sample import shipped

_FACTS, _KEY_PIECES = 6, 3
_LEAST_REFERENCE = 100  # outfits


@dataclass(frozen=True)
class StyleFinding:
    """One of an album's styles, with its share and what marks it."""

    style: Style
    indices: Rows  # in the album, of the outfits in which it leads, the most typical first
    total: int  # outfits in the album, without any filter on the style
    palette: Palette
    key_pieces: list[Fact]  # each held against all of those

    @property
    def share(self) -> float:
        """The share of the `total` in which it leads."""
        return len(self.indices) / self.total

    @property
    def tally(self) -> str:
        """Its size as text, such as "leads in 6 of 25". Only the pie gives a style a percentage."""
        return f"leads in {len(self.indices):,} of {self.total:,}"


@dataclass(frozen=True)
class Ranking:
    """A finding that ranks some pieces or combinations."""

    key: str
    title: str
    headline: str
    facts: list[Fact]
    tiles: list[list[Tile]]  # for each fact, up to `photos_each`
    photos_each: int  # so that few facts still fill a row
    against: str = ""  # what each fact's `usual` share is, such as "in street photos"


class Reference(NamedTuple):
    """The outfits that an album is held against."""

    album: Album
    counted: Flags  # those of its outfits that are not the album's own
    name: str


class Findings:
    """An album's styles, its most worn and most distinctive pieces, and its unusual outfits.

    Only words that are measured to be mostly right are used, and a piece or a combination is called
    distinctive only if that is clear of chance.
    """

    def __init__(self, album: Album) -> None:
        if not len(album):
            raise StylekitError(f"{album.title} has no {album.noun}s.")
        self.album, self.noun = album, album.noun
        self._worn = pieces.without_hems(album)
        self._leading, styles = leading_style(album.theta), len(album.lookbook.styles)
        self._by_style = Survey(
            [],
            album.theta,
            album.vocabulary,
            self._worn.word_bits(),
            np.where(self._leading == NO_STYLE, styles, self._leading),
            styles + 1,
            pieces.common_pieces(self._worn),
        )
        self._styles: dict[int, StyleFinding] = {}

    @classmethod
    def of(cls, collection: Collection, where: Where = ()) -> "Findings":
        """Return the findings of a collection, or of a selection of it."""
        return cls(Album.of(collection, collection.select(where)))

    @cached_property
    def sizes(self) -> dict[Style, int]:
        """The number of outfits in which each style leads, for those that do, the most first."""
        sizes, styles = self._by_style.sizes[:-1], self.album.lookbook.styles
        return {styles[k]: int(sizes[k]) for k in top_k(sizes, int((sizes > 0).sum()))}

    @cached_property
    def _in_any_style(self) -> "Findings":
        """The findings without the album's filters on the style, which its styles are set in."""
        if not (stored := self.album.stored):
            return self
        kept = tuple(any_of for any_of in stored.selection.filters if any_of[0].field != STYLE)
        if kept == stored.selection.filters:
            return self
        wider = stored.narrowed(replace(stored.selection, filters=kept))
        return Findings(Album.shown_by(wider, self.album.lookbook))

    @property
    def headline(self) -> str:
        """A sentence that names the largest styles, with the outfits in which each leads."""
        total = len(self._in_any_style.album)
        outfits = ("all " if total > len(self.album) else "") + count(total, self.noun)
        largest = [(quoted(style.name), size) for style, size in self.sizes.items()][:2]
        if not largest:
            return f"Hard to place: {len(self.album):,} of {outfits}"
        (name, size), *next_largest = largest
        second = "".join(f", and {other} in {its_size:,}" for other, its_size in next_largest)
        return f"{name} leads in {size:,} of {outfits}{second}"

    @property
    def colours(self) -> str:
        """A sentence on the palette, with no count of a colour that the filter asks for."""
        palette, fixed = self.album.palette, {word.name for word in fixed_in(self.album).words}
        if palette and palette.swatches[0].name in fixed:
            return f"{palette.summary.capitalize()}."
        return palette.sentence(self.noun)

    def of_style(self, style: Style) -> StyleFinding:
        """Return the finding about one of the styles of `sizes`."""
        if style.column not in self._styles:
            indices, among = self._typical_first(style), self._in_any_style
            self._styles[style.column] = StyleFinding(
                style,
                indices,
                len(among.album),
                self.album.palette_of(indices),
                pieces.key_pieces(among._by_style, style.column)[:_KEY_PIECES],
            )
        return self._styles[style.column]

    @cached_property
    def rankings(self) -> list[Ranking]:
        """The most worn and the most distinctive pieces and combinations, where there are any."""
        worn = "worn" if self.noun == "outfit" else "common"
        common, together = pieces.combinations(self._by_style, self.album.vocabulary)
        where = f"in {self.reference.name}" if self.reference else ""
        kinds = (
            ("pieces", f"Most {worn} pieces", pieces.most_worn(self._by_style), ""),
            ("distinctive", "Most distinctive pieces", self._distinctive(), where),
            ("combinations", f"Most {worn} combinations", common, ""),
            ("together", "Most distinctive combinations", together, "by chance"),
        )
        used = {outfit.tile.outfit.digest.encode() for outfit in self.unusual}
        rankings, fixed = [], fixed_in(self.album).words
        for key, title, facts, against in kinds:
            facts = [fact for fact in facts if not fixed.issuperset(fact.feature.words)]
            if facts := facts[:_FACTS]:
                headline, each = self._headline_of(facts, against), _FACTS // len(facts)
                tiles = [self._photos_of(fact.feature, each, used) for fact in facts]
                rankings.append(Ranking(key, title, headline, facts, tiles, each, against))
        return rankings

    @cached_property
    def unusual(self) -> list[Unusual]:
        """The most unusual outfits, if enough of the photos show a whole figure."""
        return unusual_outfits(self.album, _FACTS)

    @property
    def unusual_headline(self) -> str:
        """A sentence about the unusual outfits."""
        return (
            f"{count(len(self.unusual), 'outfit')} with rare colours or prints, and few look-alikes"
        )

    @cached_property
    def reference(self) -> Reference | None:
        """What its pieces are held against: the rest of its collection, or else street photos.

        Garments alone and products are never held against outfits, which have several pieces each.
        """
        album, stored = self.album, self.album.stored
        if stored:
            whole = stored.whole
            is_rest = ~np.isin(whole.shots.group[whole.shown], whole.shots.group[stored.shown])
            rest = whole.shown[is_rest]
            if len(rest) >= _LEAST_REFERENCE and whole.snapshot.noun_of(rest) == self.noun:
                return Reference(Album.shown_by(whole), is_rest, f"the rest of {whole.name}")
        if self.noun != "outfit" or album.has_products or (stored and stored.name == shipped.NAME):
            return None
        street = Album.of(Collection())
        if street.lookbook.model.nets != album.lookbook.model.nets:
            return None
        return Reference(street, ~np.isin(street.digests, album.digests), "street photos")

    @property
    def notices(self) -> list[str]:
        """Sentences that say what is counted, and why a kind of finding is missing."""
        keys, notices = {ranking.key for ranking in self.rankings}, []
        if not self.reference:
            notices.append(
                "With nothing else like it to hold it against, no piece is called distinctive. "
                "Choose an album or a filter to see what sets a part of a collection apart."
            )
        elif len(self.album) < MIN_GROUP_SIZE:
            notices.append(f"These are too few {self.noun}s to tell what is distinctive.")
        elif "distinctive" not in keys:
            notices.append(f"No piece is clearly commoner here than in {self.reference.name}.")
        if self.album.has_products:
            notices.append(PRODUCTS_ONLY)
        elif self.noun == "outfit" and not self.unusual:
            notices.append("Too few photos show a whole figure to tell which outfits are unusual.")
        return notices

    @property
    def how_to_read(self) -> str:
        """A paragraph on the method."""
        return (
            f"A style is counted in the {self.noun}s in which it leads. The pie measures something "
            "else: it divides each one among its styles, so its order can differ. Near copies "
            "count once, and what a filter fixes is left out. "
            "Only words that are measured to be right three times in four are counted, so some "
            "garments are never listed, and any count may miss a few. A distinctive piece is at "
            "least half as common again as in what it is held against. A distinctive combination "
            "is worn that much more than if its two pieces were chosen apart. Both pass Fisher's "
            "exact test at a false discovery rate of 5%, which takes the photos as independent. "
            "Unusual outfits are whole figures whose sure colours and prints are the rarest here, "
            "and whose look is far from the others."
        )

    def outfits_with(self, feature: Feature) -> Rows:
        """Return the indices in the album of the outfits with a piece or a combination."""
        return self.album.surest_first(feature.words, np.flatnonzero(self._by_style.has(feature)))

    def to_json(self) -> list[dict[str, Any]]:
        """Return a line of JSON output for each style, fact and unusual outfit."""
        lines: list[dict[str, Any]] = [
            {"kind": "style", "name": found.style.name, "outfits": len(found.indices)}
            | {"share": round(found.share, 4), "palette": found.palette.to_json()}
            | {"key_pieces": [fact.to_json() for fact in found.key_pieces]}
            for found in map(self.of_style, self.sizes)
        ]
        for ranking in self.rankings:
            about = {"against": ranking.against or None}
            lines += [{"kind": ranking.key} | fact.to_json() | about for fact in ranking.facts]
        for tile, caption in self.unusual:
            path = tile.files[0].path if tile.files else None
            lines.append({"kind": "unusual", "name": caption, "path": path})
        return lines

    def _typical_first(self, style: Style) -> Rows:
        album = self.album
        if album.stored and album.stored.scheme is album.lookbook.scheme:
            index_of = np.zeros(len(album.stored.theta), np.int64)
            index_of[album.stored.shown] = np.arange(len(album))
            return index_of[album.stored.gallery(style)]
        indices = np.flatnonzero(self._leading == style.column)
        return indices[top_k(album.theta[indices, style.column], len(indices))]

    def _distinctive(self) -> list[Fact]:
        if not self.reference:
            return []
        other = pieces.without_hems(self.reference.album)
        return pieces.distinctive(self._worn, other, self.reference.counted)

    def _headline_of(self, facts: Sequence[Fact], against: str) -> str:
        first, (share, usual) = facts[0], facts[0].figures
        share = f"{share} {'' if first.is_of_few else 'of '}{self.noun}s {first.among}".strip()
        if usual:
            return f"{first.feature.title} stand out: {share}, against {usual} {against}"
        tied = [fact.feature.phrase for fact in facts[:3] if fact.outfits == first.outfits]
        if tied[1:] and " with " in tied[0]:
            return f"{capitalised(tied[0])} share the lead, at {share}"
        return f"{capitalised(listed(tied))} lead, {'each ' if tied[1:] else ''}at {share}"

    def _photos_of(self, feature: Feature, most: int, used: set[bytes]) -> list[Tile]:
        """Return the surest photos of a feature, first those not in `used`, and add them there."""
        digests, surest = self.album.digests, self.outfits_with(feature)[: len(used) + most]
        indices = np.array(sorted(surest, key=lambda index: digests[index] in used)[:most])
        used.update(digests[indices].tolist())
        return self.album.tiles(indices)
