"""A collection's fit, with the user's edits, ready to browse. Outfits are rows of it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from stylekit.core.fit import Copies
from stylekit.core.lessons import FIRST_MADE_ID
from stylekit.core.outfit import ONE_PIECE, Outfit
from stylekit.core.ranking import Flags, RowMask, Rows, Theta, top_k
from stylekit.core.shots import Shots
from stylekit.core.style import NO_STYLE, Style, leading_style
from stylekit.core.text import clean_name
from stylekit.core.vocabulary import Word
from stylekit.core.wording import READ_AGAIN, Noun, count
from stylekit.errors import StylekitError
from stylekit.filters.listing import Folders, ShownFiles
from stylekit.filters.selection import WHOLE, Selection
from stylekit.index.nearest import Vector
from stylekit.index.reranking import CANDIDATES, DEFAULT_ALIKE, extend_with_nearest, most_similar
from stylekit.lookbook import blends, contrast, mixing, notices
from stylekit.lookbook.galleries import Galleries
from stylekit.lookbook.palettes import Palette, palette_of
from stylekit.lookbook.snapshot import Snapshot
from stylekit.lookbook.summary import whole_percents
from stylekit.lookbook.tiles import File, Tile, html_strip
from stylekit.store.edits import EditState
from stylekit.styles.naming import distinct_names
from stylekit.styles.scheme import Scheme
from stylekit.tables.table import UNLISTED, ProductInfo, Table

_NOTICEABLE_SHARE = 0.05
_MOST_WEIGHT = 100
_PAIRS_TRIED = 10  # whose results are ranked, to choose the pair that Mix opens on


class Lookbook:
    """A selection of a collection at one moment. Later hearts, lessons and tables are not in it.

    An outfit is a row of `digests`, `theta` (outfits, styles) and `looks` (outfits, 768). Those
    arrays are of the whole collection. `photos` has the selection's rows, with near copies once and
    none that is left out. `shown` has one of those for each product or burst, and `mask` flags it.
    """

    def __init__(
        self,
        snapshot: Snapshot,
        edits: EditState,
        selection: Selection = WHOLE,
        whole: "Lookbook | None" = None,
    ) -> None:
        fit, table = snapshot.fit, snapshot.file_index.table
        self.snapshot, self.selection, self._edits, self._whole = snapshot, selection, edits, whole
        self.name, self.scheme, self.leading = snapshot.name, snapshot.scheme, snapshot.leading
        self.model, self.stored_fit, self.words = (
            snapshot.stored_fit.model,
            snapshot.stored_fit,
            fit.model.words,
        )
        self.digests, self.theta = fit.digests, fit.theta
        self.features, self.looks = fit.features, fit.features.looks
        self.favourites, self.for_visitors = self.rows_of(edits.favourites), edits.for_visitors
        if table and not whole:
            table = table.as_chosen(edits.roles, edits.captions)
        copies = whole.copies if whole else snapshot.shot_finder.copies(table, fit.copies)
        self.copies: Copies = copies if whole else copies.separated(self.rows_of(edits.not_copies))
        self.shots: Shots = (
            whole.shots if whole else snapshot.shot_finder.shots(table, self.copies, edits)
        )
        if table and not whole and edits.for_visitors:
            table = table.as_visitors_see_it()
        self.table: Table | None = whole.table if whole else table

        self._selected, entries = snapshot.present, None
        if whole:
            self._selected, entries = selection.evaluate(whole, snapshot.present)
        self._wanted = self._selected & ~self.copies.with_copies(self.rows_of(edits.left_out))
        self.photos = self.copies.best_of(np.flatnonzero(self._wanted))
        self.shown = self.shots.covers(self.photos)
        self.mask = RowMask(np.bincount(self.shown, minlength=len(self.theta)) > 0)
        self.files = ShownFiles(
            snapshot.file_index,
            self.table,
            self.copies,
            self.shots,
            selection.folder,
            self.photos,
            self.shown,
            self._wanted,
            entries,
        )

        leading = self.leading[self.shown]
        self.styled = self.shown[leading != NO_STYLE]
        self.unstyled = self.shown[leading == NO_STYLE]
        self._styled_theta = np.asfortranarray(self.theta[self.styled])  # mixes read it by column
        self.galleries: Galleries = Galleries(
            fit, self.shown, leading, whole.galleries if whole else None
        )
        self.styles: list[Style] = self._measured_styles()
        self._last_inferred: tuple[Scheme, Theta] | None = None
        self._palettes: dict[int, Palette] = {}

    @property
    def whole(self) -> "Lookbook":
        """The whole collection at the same moment."""
        return self._whole or self

    def narrowed(self, selection: Selection) -> "Lookbook":
        """Return a selection of the whole collection at the same moment."""
        return Lookbook(self.snapshot, self._edits, selection, self.whole)

    # Outfits and their files

    @cached_property
    def noun(self) -> Noun:
        """What to call the shown outfits. With none, it is what the whole collection's are."""
        if self._whole and not len(self.shown):
            return self._whole.noun
        return self.snapshot.noun_of(self.shown)

    @property
    def folders(self) -> Folders:
        """The collection's folders that have outfits."""
        return self.snapshot.file_index.folders

    @property
    def left_out(self) -> Rows:
        """The selection's outfits that the user has left out, with near copies once."""
        return self.copies.best_of(np.flatnonzero(self._selected & ~self._wanted))

    def outfit(self, row: int) -> Outfit:
        """Return the outfit in a row."""
        return self.snapshot.outfit(row)

    def about(self, row: int, records: Rows | None = None) -> ProductInfo:
        """Return what the user's table says of an outfit. `records` is as for `tiles`."""
        if not self.table:
            return UNLISTED
        return self.table.about((self.files.records if records is None else records)[row])

    def tiles(self, rows: Rows, records: Rows | None = None) -> list[Tile]:
        """Return these outfits with their thumbnails, files and captions.

        `records` gives every outfit the row of the table to caption it by, in place of its first.
        """
        images, tiles = self.snapshot.images, []
        with self.snapshot.database.read_transaction():  # or each query would lock the file anew
            outfits = [self.outfit(row) for row in rows]
            thumbnails = [images.stored_thumbnail(outfit.digest) for outfit in outfits]
            copies = [self.files_of(row) for row in rows]
        for row, outfit, thumbnail, paths in zip(rows, outfits, thumbnails, copies, strict=True):
            files = tuple(File(path, self.digests[copy].decode()) for path, copy in paths)
            digests = tuple(self.digests[self.shots_of(row)].astype(str).tolist())
            shots = digests if len(digests) > 1 and self._wanted[row] else ()
            photo, about = thumbnail or images.thumbnail(outfit), self.about(row, records)
            tiles.append(
                Tile(outfit, photo, self.name, files, bool(self.hearts[row]), about, shots=shots)
            )
        return tiles

    def paths(self, row: int) -> list[str]:
        """Return the selection's files that hold a photo, relative to the collection's folder."""
        return self.files.paths(row)

    def files_of(self, row: int) -> list[tuple[str, int]]:
        """Return (path, row) for each selected file that an outfit stands for, its own first."""
        copies = dict.fromkeys([int(row), *self.copies.best_first(self.copies.group(row)).tolist()])
        return [(path, copy) for copy in copies for path in self.paths(copy)]

    def shots_of(self, row: int) -> Rows:
        """Return the selection's shots of an outfit's product or burst, the most useful first."""
        rows = self.shots.of(row)
        return rows[self.photo_mask.flags[rows]]

    @cached_property
    def photo_mask(self) -> RowMask:
        """The rows of `photos`."""
        return self.mask.only(self.photos)

    @cached_property
    def hearts(self) -> Flags:
        """Whether each outfit's group has a heart on one of the selection's files."""
        return self.shots.with_shots(self.favourites[self._selected[self.favourites]])

    def rows_of(self, digests: Iterable[str]) -> Rows:
        """Return the rows of those of these photos that the whole collection has."""
        rows = self.snapshot.fit.index.rows_of([digest.encode() for digest in digests])
        return rows[self.snapshot.present[rows]]

    def picture_at(self, path: str) -> str | None:
        """Return the digest of the photo at a path within the collection."""
        return self.snapshot.file_index.store.picture_at(path)

    def copies_of(self, *digests: str) -> list[str]:
        """Return the digests of some photos and their near copies, in the whole collection."""
        return self.digests[self.copies.with_copies(self.rows_of(digests))].astype(str).tolist()

    def distinct(self, rows: Rows) -> Rows:
        """Return those of `rows` that are selected and not left out, with each group once."""
        return self.shots.covers(self.copies.best_of(rows[self._wanted[rows]]))

    def has_word(self, word: Word) -> Flags:
        """Return, for every row, whether the outfit has a word."""
        return np.unpackbits(self.snapshot.has_any_word([word]), count=len(self.theta)).view(bool)

    def others(self, outfit: Outfit, every_shot: bool = False) -> RowMask:
        """Return the shown outfits or, with `every_shot`, the photos, but for this one's group."""
        self.require_same_nets(outfit.nets)
        flags = (self.photo_mask if every_shot else self.mask).flags.copy()
        for row in self.rows_of([outfit.digest]):
            flags[self.shots.of(row)] = False
        return RowMask(flags)

    def require_same_nets(self, nets: str) -> None:
        """Refuse vectors from another version of the nets than the one that read these outfits."""
        if nets != self.model.nets:
            older = repr(self.name) if self.nets_notice else "The other collection"
            raise StylekitError(
                f"{older} was read by older nets, so the two cannot be matched. {READ_AGAIN}"
            )

    # Styles

    @property
    def by_share(self) -> list[Style]:
        """The styles that lead in some outfit, the largest first."""
        return sorted((s for s in self.styles if s.size), key=lambda style: -style.share)

    @property
    def hidden(self) -> list[Style]:
        """The styles that the user has hidden. They have no column."""
        hidden = self.scheme.style_edits.hidden
        return [replace(s, name=self.typed_names.get(s.id, s.name)) for s in hidden]

    @property
    def typed_names(self) -> dict[int, str]:
        """The names that the user gave by renaming, by style id."""
        return self._edits.names

    @property
    def given_names(self) -> dict[int, str]:
        """All names that are the user's, typed or taught, by style id."""
        return self.scheme.style_edits.given_names | self.typed_names

    @property
    def spare_names(self) -> list[str]:
        """The names that the user gave to styles which a refit has since dissolved."""
        ids = {s.id for s in (*self.styles, *self.hidden)} | self.scheme.style_edits.absorbed.keys()
        return [n for id_, n in self.typed_names.items() if id_ not in ids and id_ < FIRST_MADE_ID]

    @property
    def origin_notice(self) -> str | None:
        """A sentence to show if the styles are borrowed or provisional."""
        return notices.of_origin(self.model, len(self.theta))

    @property
    def nets_notice(self) -> str | None:
        """A sentence to show if older nets read the collection."""
        return notices.of_nets(self.model)

    @property
    def notices(self) -> list[str]:
        """The sentences that the user should see about these styles."""
        number = None if self.nets_notice or self.origin_notice else notices.of_number(self.model)
        names = notices.of_names(self.spare_names)
        return list(filter(None, [self.nets_notice, self.origin_notice, number, names]))

    def caveats(self, outfit: Outfit) -> list[str]:
        """Return those of an outfit's caveats that hold under these styles."""
        are_of_outfits = self.model.origin == "borrowed" or self.whole.noun == "outfit"
        return [caveat for caveat in outfit.caveats if are_of_outfits or caveat != ONE_PIECE]

    def style(self, style_id: int | None) -> Style | None:
        """Return the style with this id, unless it is hidden or gone."""
        return next((style for style in self.styles if style.id == style_id), None)

    def style_called(self, name: str) -> Style | None:
        """Return the style with this name, in any case."""
        wanted = clean_name(name).casefold()
        return next((style for style in self.styles if style.name.casefold() == wanted), None)

    def style_of(self, theta: Theta) -> Style | None:
        """Return the style that leads in a mixture of shape (styles,), unless it fits none."""
        column = int(leading_style(theta))
        return None if column == NO_STYLE else self.styles[column]

    def successor(self, style_id: int | None) -> Style | None:
        """Return the style of an id that was saved earlier, following any merges since."""
        return None if style_id is None else self.style(self.scheme.style_edits.successor(style_id))

    def what_became_of(self, style_id: int | None) -> str:
        """Say why an id that was saved earlier is no longer a style's. Empty if it still is."""
        if style_id is None or self.style(style_id):
            return ""
        style_edits = self.scheme.style_edits
        last_id = style_edits.successor(style_id)
        hidden = next((style for style in self.hidden if style.id == last_id), None)
        if not (last := hidden or self.style(last_id)):
            return "A style in this link is no longer in this collection."
        if last_id == style_id:
            return f"{last.name} is hidden."
        name = self.typed_names.get(style_id, style_edits.absorbed[style_id].name)
        merged = "with another style" if name == last.name else f"into {last.name}"
        return f"{name} has been merged {merged}{', and is hidden' if hidden else ''}."

    def former_name(self, style: Style) -> str | None:
        """Return the name that a style was found with, if it lost that for being untrue here."""
        fitted = self.snapshot.fit.model.styles[style.column]
        was_replaced = fitted.name not in (style.name, style.name.rstrip(" 0123456789"))
        return fitted.name if was_replaced and style.id not in self.typed_names else None

    def mixture(self, theta: Theta) -> list[tuple[Style, float]]:
        """Return the noticeable shares of one mixture, the largest first, if it fits any style."""
        count = max(1, int((theta >= _NOTICEABLE_SHARE).sum())) if self.style_of(theta) else 0
        return [(self.styles[column], float(theta[column])) for column in top_k(theta, count)]

    def gallery(self, style: Style, with_words: Sequence[Word] = ()) -> Rows:
        """Return the outfits in which a style leads, the most typical first."""
        rows = self.galleries.of(style)
        for word in with_words:
            rows = rows[self.has_word(word)[rows]]
        return rows

    def palette(self, style: Style) -> Palette:
        """Return the colours of a style's outfits, in the shades of its most typical ones."""
        if style.column not in self._palettes:
            self._palettes[style.column] = self.palette_of(self.gallery(style))
        return self._palettes[style.column]

    def palette_of(self, rows: Rows) -> Palette:
        """Return the colours of the outfits in these rows."""
        return palette_of(
            self.features.word_bits[rows],
            self.words,
            lambda indices: self.snapshot.analyses.swatches(self.digests[rows[indices]]),
            np.unpackbits(self.snapshot.hem_only).view(bool)[rows],
        )

    def infer_theta(self, scheme: Scheme) -> Theta:
        """Return the (shown, styles) mixtures under a scheme, which may be another collection's."""
        if scheme is self.scheme:
            return self.theta[self.shown]
        self.require_same_nets(scheme.model.nets)
        last = self._last_inferred
        if not last or last[0] is not scheme:
            fit = scheme.infer(self.stored_fit.features[self.shown], self.digests[self.shown])
            self._last_inferred = last = scheme, fit.theta
        return last[1]

    # Mixing and matching

    @cached_property
    def blend_counts(self) -> NDArray[np.int64]:
        """How many outfits blend each pair of styles, as (styles, styles)."""
        return mixing.blend_counts(self._styled_theta)

    def partners(self, style: Style) -> list[tuple[Style, int]]:
        """Return the other styles, with how many outfits blend each with this, the most first."""
        counts = self.blend_counts[style.column]
        others = [(other, int(counts[other.column])) for other in self.by_share if other != style]
        return sorted(others, key=lambda partner: -partner[1])

    def related(self, style: Style, count: int) -> list[tuple[Style, int]]:
        """Return the first of a style's `partners` that some outfit does blend with it."""
        return [(other, blends) for other, blends in self.partners(style)[:count] if blends]

    def best_pair(self) -> list[Style]:
        """Return two styles that look different and have many blends, or as many as there are."""
        return list(self._best_pair)

    @cached_property
    def _best_pair(self) -> Sequence[Style]:
        styles = self.by_share
        if len(styles) < 3:
            return styles
        columns = [style.column for style in styles]
        examples = [self.mix({style: 1}, min(style.size, mixing.RESULTS)) for style in styles]
        contrasts = contrast.contrasts(self.snapshot, examples)
        filled = np.minimum(1, self.blend_counts[np.ix_(columns, columns)] / mixing.RESULTS)
        firsts, seconds = np.triu_indices(len(styles), 1)
        promising = top_k((contrasts * filled)[firsts, seconds], _PAIRS_TRIED)

        def appeal(pair: tuple[int, int]) -> float:
            results = self.mix_results({styles[k]: 1 for k in pair})
            return float(contrasts[pair] * contrast.richness(results))

        best = max(zip(firsts[promising], seconds[promising], strict=True), key=appeal)
        return [styles[k] for k in best]

    def weights(self, by_id: Sequence[tuple[int, int]] | None) -> dict[Style, int]:
        """Return a saved mix in today's styles, or else `best_pair` in equal parts."""
        mix: dict[Style, int] = {}
        for style_id, weight in (by_id or ())[: mixing.MOST_MIXED]:
            if style := self.successor(style_id):
                mix[style] = mix.get(style, 0) + weight
        most = max(mix.values(), default=0)
        if most > _MOST_WEIGHT:  # merged styles add up
            mix = {style: round(weight * _MOST_WEIGHT / most) for style, weight in mix.items()}
        return mix if mix or by_id == () else dict.fromkeys(self.best_pair(), mixing.EVEN_WEIGHT)

    def mix(self, weights: Mapping[Style, float], count: int) -> Rows:
        """Return the outfits with the highest weighted MixRelevance."""
        by_column = {style.column: weight for style, weight in weights.items()}
        return self.styled[top_k(mixing.mix_relevance(self._styled_theta, by_column), count)]

    def mix_results(
        self, weights: Mapping[Style, float], count: int = mixing.RESULTS
    ) -> blends.MixResults:
        """Return the outfits of `mix`, with which are blends and which piece brings each style."""
        return blends.rank(self.snapshot.fit, self.styled, self._styled_theta, weights, count)

    def slider_stops(self, first: Style, second: Style) -> dict[int, blends.MixResults]:
        """Return the results at each stop between two styles, by the second one's percentage."""
        return {p: self.mix_results({first: 100 - p, second: p}) for p in mixing.STOPS}

    def walk(self, first: Style, second: Style, steps: int = 8) -> Rows:
        """Return outfits that go by degrees from one style to the other."""
        return self.styled[mixing.walk(self._styled_theta, first.column, second.column, steps)]

    def similar(self, outfit: Outfit, count: int = 12, alike: float = DEFAULT_ALIKE) -> Rows:
        """Return other outfits, from the same style in varied pieces (0) to the most alike (1)."""
        look = outfit.analysis.look.astype(np.float32)
        return self.matches(outfit.theta, look, count, alike, self.others(outfit))

    def matches(
        self, theta: Theta, look: Vector, count: int, alike: float, mask: RowMask | None = None
    ) -> Rows:
        """Return the outfits of `mask` nearest to a mixture (styles,) and a look vector (768,)."""
        mask, looks = self.mask if mask is None else mask, self.snapshot.look_search
        by_style = self.snapshot.style_search.nearest(theta, CANDIDATES, mask)
        rows = np.union1d(by_style, looks.nearest(look, CANDIDATES, mask))
        first = rows[most_similar(theta, look, self.theta[rows], self.looks[rows], alike, count)]
        return extend_with_nearest(first, count, lambda more: looks.nearest(look, more, mask))

    def _measured_styles(self) -> list[Style]:
        """Return the styles with their names, and their shares and sizes in the selection."""
        fit = self.snapshot.fit
        styles = [replace(style, column=k) for k, style in enumerate(fit.model.styles)]
        if self._whole:
            names = [style.name for style in self._whole.styles]
        else:
            unrefined = Galleries(fit, self.shown, self.snapshot.unrefined_leading[self.shown])
            true_names = unrefined.true_names(styles, self.typed_names.values())
            renamed = [replace(s, name=name) for s, name in zip(styles, true_names, strict=True)]
            names = distinct_names(renamed, self.typed_names, self.given_names)
        shares = self._styled_theta.sum(0) / max(1, len(self.styled))
        sizes = np.bincount(self.leading[self.styled], minlength=len(styles))
        percents = whole_percents(shares)
        draw = partial(_gallery_html, self.snapshot, self.galleries)  # it does not hold `self`
        return [
            replace(
                s, name=names[k], share=float(shares[k]), size=int(sizes[k]), percent=percents[k]
            ).drawn_by(draw)
            for k, s in enumerate(styles)
        ]


def _gallery_html(snapshot: Snapshot, galleries: Galleries, style: Style) -> str:
    """Draw the start of a style's gallery for a notebook."""
    outfits = map(snapshot.outfit, galleries.of(style)[:6])
    tiles = (Tile(outfit, snapshot.images.thumbnail(outfit)) for outfit in outfits)
    noun = snapshot.noun_of(galleries.of(style))
    return html_strip(tiles, f"{style.name}, {count(style.size, noun)}")
