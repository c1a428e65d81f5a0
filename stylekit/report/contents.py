"""Decides what a client's report says and shows, section by section."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from stylekit.advice import Suggested
from stylekit.albums import Album
from stylekit.albums.certainty import sure_name
from stylekit.albums.clients import Added, OpenCollection
from stylekit.collection import Collection
from stylekit.core.draft import BLANK, Draft
from stylekit.core.ranking import Rows
from stylekit.core.text import listed
from stylekit.core.wording import count, label
from stylekit.errors import StylekitError
from stylekit.handover.titles import filter_phrase, filters_of
from stylekit.lookbook.items import Item
from stylekit.lookbook.palettes import Swatch
from stylekit.lookbook.tiles import Tile
from stylekit.report.casting import cast, photo_key
from stylekit.report.facts import Facts, capitalised, plural
from stylekit.report.outfits import added_to, put_together
from stylekit.report.parts import Board, Entry, Line, Offer, ReportPhoto, Section
from stylekit.report.shopping import Pricer, is_listed
from stylekit.report.styles import featured_styles, leaning

SECTIONS = {
    "about": "Your style in short",
    "pie": "Your mix",
    "styles": "Your styles",
    "palette": "Your palette",
    "signatures": "Signature pieces",
    "outfits": "Outfits",
    "pieces": "Chosen for you",
    "suggestions": "Suggestions",
    "shopping": "Shopping list",
}

_COVER = "cover"
_PHOTOS_PER_STYLE, _SIGNATURES = 3, 3
_FOR_A_FULL_COVER = 12  # photos; a smaller album has one on its cover, and not three


class Report:
    """A client's report, as its draft has it. Struck lines are still here, to be brought back."""

    def __init__(
        self,
        album: Album,
        suggestions: Mapping[str, Sequence[Tile]],
        draft: Draft = BLANK,
        open_collection: OpenCollection = Collection,
    ) -> None:
        if not len(album):
            raise StylekitError("This album has no photos to report on.")
        self.album, self.draft, self._shop = album, draft, Pricer(open_collection)
        added = added_to(album, open_collection)
        self._added = [outfit for outfit in added if outfit.items]
        self.incomplete = [outfit for outfit in added if outfit.missing]
        chosen = {item.key.digest for outfit in self._added for item in outfit.items}
        offered = {tile.outfit.digest: tile for tiles in suggestions.values() for tile in tiles}
        self._suggested = [tile for digest, tile in offered.items() if digest not in chosen]
        self._chances = chances = album.probabilities()
        self._facts, self._styles = Facts(album, chances), featured_styles(album, chances)
        self._signatures = self._facts.signatures()[:_SIGNATURES]

    @property
    def title(self) -> str:
        """The draft's title, or else the album's name."""
        return self.draft.title or usual_title(self.album)

    @property
    def notice(self) -> str:
        """A sentence for the user on what was added to the client and cannot be shown, or ""."""
        if not (missing := sum(outfit.missing for outfit in self.incomplete)):
            return ""
        return (
            f"The report leaves out {count(missing, 'added piece')}. A photo may have been deleted "
            "or left out, or its folder may no longer be a source for this client."
        )

    @cached_property
    def cover(self) -> Section:
        """The cover. Its heading stands above the title, and its line says what it covers."""
        outfits = count(len(self.album), self.album.noun)
        if filters := filters_of(self.album):
            outfits = f"a selection of {outfits} {filter_phrase(self.album, filters)}".strip()
        lead = self._line("lead", f"Style summary of {outfits}.")
        return Section(_COVER, self._line("heading cover", "Lookbook"), [lead])

    @property
    def cover_photos(self) -> list[ReportPhoto]:
        """One to three photos, the large one first. Of garments alone, up to six of one size."""
        photos = self._photos[_COVER]
        return photos if len(photos) == 6 else photos[:3]

    @cached_property
    def sections(self) -> list[Section]:
        """Every section after the cover, whether or not it is hidden or empty."""
        outfits, pieces = self._chosen()
        sections = [
            self._section("about", list(self._about())),
            self._mix(),
            self._section("styles", entries=list(self._style_entries())),
            self._palette(),
            self._section("signatures", entries=list(self._signature_entries())),
            self._section("outfits", entries=outfits or self._new_outfits()),
            self._section("pieces", entries=pieces),
            self._section("suggestions", entries=list(map(self._suggestion, self._suggested))),
        ]
        return [*sections, self._shopping(sections)]

    @property
    def shown(self) -> list[Section]:
        """The sections that the client sees."""
        return [s for s in self.sections if s.name not in self.draft.hidden and not s.is_empty]

    @property
    def lines(self) -> dict[str, Line]:
        """Every line, by the key that `Draft.strike` and `Draft.reword` take."""
        lines = []
        for section in (self.cover, *self.sections):
            lines += [section.heading, *section.lines]
            lines += [line for entry in section.entries for line in (entry.title, *entry.notes)]
        return {line.key: line for line in lines}

    # The wardrobe

    def _about(self) -> Iterator[Line]:
        """Yield the description: the main styles, the usual pieces, and the commonest colour."""
        main = leaning(self.album, self._styles)
        if names := [f"“{text}”" for s in main if (text := self._line(s.key, s.name).text)]:
            yield self._line("about styles", f"You lean towards {listed(names)}.")
        for subject, sentence in self._facts.description().items():
            yield self._line(f"about {subject}", sentence)
        first, second = [*self.album.palette.swatches, None, None][:2]
        if first and first.outfits > max(1, second.outfits if second else 0):
            name, where = self._swatch_line(first).text, count(first.outfits, self.album.noun)
            if name:
                yield self._line("about colour", f"{name} is your commonest colour, in {where}.")

    def _mix(self) -> Section:
        """Return a bar that counts the album by style, if the styles cover half."""
        parts = [
            Entry(name, figure=str(len(style.members)))
            for style in self._styles
            if style.is_style and (name := self._line(style.key, style.name)).text
        ]
        rest = len(self.album) - sum(int(part.figure) for part in parts)
        if why := _why_no_mix(self.album, len(parts), rest):
            return replace(self._section("pie"), why_empty=why)
        if rest:
            line = self._line("other styles", "Everything else")
            parts.append(Entry(line, figure=str(rest), group="rest"))
        return self._section("pie", entries=parts)

    def _style_entries(self) -> Iterator[Entry]:
        for style in self._styles:
            if photos := self._photos[style.key]:
                notes = [self._line(f"note {style.key}", style.note)]
                yield Entry(self._line(style.key, style.name), notes, photos)

    def _palette(self) -> Section:
        palette = self.album.palette
        entries = [
            Entry(
                self._swatch_line(swatch),
                figure=swatch.hex.upper(),
                colour=swatch.hex,
                group="Neutrals" if swatch in palette.neutrals else "Accents",
            )
            for swatch in palette.neutrals + palette.accents
        ]
        struck = {s.name for s in palette.swatches if self._swatch_line(s).is_struck}
        summary = capitalised(palette.without(struck).summary)
        lines = [self._line("colours", f"{summary}.")] if summary else []
        return self._section("palette", lines, entries)

    def _swatch_line(self, swatch: Swatch) -> Line:
        return self._line(f"swatch {swatch.name}", capitalised(swatch.name))

    def _signature_entries(self) -> Iterator[Entry]:
        for tally in self._signatures:
            key, noun = f"signature {' '.join(map(label, tally.words[::-1]))}", self.album.noun
            name = plural(tally.name) if noun == "piece" else tally.name
            note = f"{tally.outfits:,} of your {noun}s."
            if photos := self._photos[tally.name]:
                notes = [self._line(f"note {key}", note if noun == "piece" else f"In {note}")]
                yield Entry(self._line(key, capitalised(name)), notes, photos)

    @cached_property
    def _photos(self) -> dict[Hashable, list[ReportPhoto]]:
        """The album's photos for the cover, each style and each signature piece."""
        members = [style.members for style in self._styles]
        others = np.setdiff1d(
            np.arange(len(self.album)), np.concatenate([np.zeros(0, int), *members])
        )

        def for_cover(rank: int) -> tuple[Hashable, Rows]:
            """Take from the style of this rank if it can spare a photo, or else from any."""
            spare = [rows for rows in members if len(rows) > _PHOTOS_PER_STYLE]
            return _COVER, np.concatenate([*spare[rank:], *spare[:rank], others, *members])

        for_styles = [(style.key, style.members) for style in self._styles]
        places = [for_cover(0), *for_styles, *((t.name, t.surest) for t in self._signatures)]
        places += for_styles * (_PHOTOS_PER_STYLE - 1)
        if len(self.album) >= _FOR_A_FULL_COVER:
            places += map(for_cover, range(1, 6 if self.album.noun == "piece" else 3))
        # A cut-out of a worn piece is a new picture, but that of a piece alone is the same one.
        outfits = [*(outfit.items for outfit in self._added), *self._put_together]
        taken = [
            item.key.digest
            for items in outfits
            for item in items
            if _is_whole_photo(items) or item.tile.outfit.is_alone
        ]
        return cast(self.album, self._chances, places, taken, self.draft.struck)

    # Outfits and purchases

    def _chosen(self) -> tuple[list[Entry], list[Entry]]:
        """Return what the user added, as (outfits, single pieces)."""
        outfits: list[Entry] = []
        pieces: list[Entry] = []
        pictured = set()
        for added in self._added:
            first = added.items[0]
            if len(added.items) == 1:
                pieces.append(self._piece(added))
                continue
            is_new_photo = _is_whole_photo(added.items) and first.key.digest not in pictured
            picture = ReportPhoto(first.tile, first.images) if is_new_photo else Board(added.items)
            if is_new_photo:
                pictured.add(first.key.digest)
            key, number = f"outfit {added.number}", _number_after(outfits)
            outfits.append(self._outfit(key, number, added.items, picture, added.number))
        return outfits, pieces

    @cached_property
    def _put_together(self) -> list[tuple[Item, ...]]:
        """Outfits of the album's own pieces, which stand in until the user adds one."""
        has_added = any(len(outfit.items) > 1 for outfit in self._added)
        return [] if has_added else put_together(self.album)

    def _new_outfits(self) -> list[Entry]:
        entries: list[Entry] = []
        for items in self._put_together:
            if not any(photo_key(item.key.digest) in self.draft.struck for item in items):
                key = " ".join(["outfit", *(item.key.digest[:8] for item in items)])
                entries.append(self._outfit(key, _number_after(entries), items, Board(items)))
        return entries

    def _outfit(
        self,
        key: str,
        number: int,
        items: Sequence[Item],
        picture: ReportPhoto | Board,
        added: int = 0,
    ) -> Entry:
        owned = [str(sure_name(item)) for item in items if item.owned]
        offers = [self._shop.offer(item, _name_of(item)) for item in items if not item.owned]
        note = f"Your {listed(owned)}. " if owned else ""
        note += f"New: {'; '.join(offer.name for offer in offers)}." if offers else ""
        notes = [self._line(f"note {key}", note.strip())]
        return Entry(self._line(key, f"Look {number}"), notes, [picture], offers, added=added)

    def _piece(self, added: Added) -> Entry:
        (item,) = added.items
        title = self._line(f"piece {added.number}", _name_of(item))
        note = (
            "From your wardrobe." if item.owned else "" if is_listed(item) else "One to look for."
        )
        notes = [self._line(f"note {title.key}", note)]
        offers = [] if item.owned else [self._offer(item, title)]
        return Entry(title, notes, [_picture_of(item)], offers, added=added.number)

    def _suggestion(self, tile: Tile) -> Entry:
        item, digest = tile.item if isinstance(tile, Suggested) else None, tile.outfit.digest
        title = self._line(f"suggestion {digest}", _name_of(item) if item else tile.about.name)
        return Entry(
            title,
            [self._line(f"reason {digest}", tile.reason)],
            [_picture_of(item) if item else ReportPhoto(tile, None)],
            [self._offer(item, title)] if item else [],
            suggested=tile,
        )

    def _shopping(self, sections: Sequence[Section]) -> Section:
        """List what the user added or pinned. Until there is any, list the suggestions."""
        chosen: list[Offer] = []
        suggested: list[Offer] = []
        for entry in (e for s in sections if s.name not in self.draft.hidden for e in s.kept):
            is_pinned = entry.suggested and entry.suggested.outfit.digest in self.draft.pins
            (chosen if entry.added or is_pinned else suggested).extend(
                offer for offer in entry.offers if is_listed(offer.item)
            )
        apart = len(suggested) if chosen else 0
        entries = self._shop.list_of(chosen or suggested, self.draft, apart)
        return self._section("shopping", entries=entries)

    def _offer(self, item: Item, title: Line) -> Offer:
        return self._shop.offer(item, title.text or title.usual)

    def _section(
        self, name: str, lines: Sequence[Line] = (), entries: Sequence[Entry] = ()
    ) -> Section:
        return Section(name, self._line(f"heading {name}", SECTIONS[name]), lines, entries)

    def _line(self, key: str, usual: str) -> Line:
        return Line.of(self.draft, key, usual)


def usual_title(album: Album) -> str:
    """Return the title of a report whose draft has none: "Ann" for the folder "ann"."""
    return capitalised(album.name)


def _why_no_mix(album: Album, styles: int, rest: int) -> str:
    """Say why a bar of some styles, which leave `rest` outfits over, says little, or return ""."""
    if len(album) < _FOR_A_FULL_COVER:
        return f"A bar of the styles needs at least {count(_FOR_A_FULL_COVER, album.noun)}."
    if styles < 2:
        return "A bar needs two named styles, and the report has fewer."
    if 2 * rest > len(album):
        return (
            f"The report's styles lead only {len(album) - rest:,} of the "
            f"{count(len(album), album.noun)}, so most of the bar would be “Everything else”."
        )
    return ""


def _name_of(item: Item) -> str:
    """Return the table's name for a piece that is for sale, or else what it surely is."""
    return (not item.owned and item.tile.about.name) or capitalised(str(sure_name(item)))


def _picture_of(item: Item) -> ReportPhoto:
    """Return a piece's cut-out, so that it is plain which is meant, or a shop's photo of it."""
    is_product_photo = not item.owned and (item.tile.outfit.is_alone or is_listed(item))
    return ReportPhoto(item.tile, item.images, cut_out=None if is_product_photo else item)


def _is_whole_photo(items: Sequence[Item]) -> bool:
    """Tell whether some pieces are an outfit that one photo shows."""
    return len(items) > 1 and len({item.key.digest for item in items}) == 1


def _number_after(outfits: Sequence[Entry]) -> int:
    return 1 + sum(not outfit.title.is_struck for outfit in outfits)
