"""A collection's fit, with the user's edits, ready to browse. Outfits are rows of it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from stylekit.core.lessons import FIRST_MADE_ID
from stylekit.core.looks import unpack_looks
from stylekit.core.outfit import Outfit
from stylekit.core.ranking import RowMask, Rows, Theta, top_k
from stylekit.core.style import NO_STYLE, Style, leading_style
from stylekit.core.text import clean_name
from stylekit.core.vocabulary import Word
from stylekit.core.wording import count
from stylekit.errors import StylekitError
from stylekit.index.nearest import Vector
from stylekit.index.reranking import CANDIDATES, DEFAULT_ALIKE, extend_with_nearest, rank_matches
from stylekit.lookbook import mixing, notices
from stylekit.lookbook.galleries import Galleries
from stylekit.lookbook.shown import Narrowing, Shown
from stylekit.lookbook.snapshot import Snapshot
from stylekit.lookbook.summary import common_colours, whole_percents
from stylekit.lookbook.tiles import Tile, html_strip
from stylekit.store.edits import EditState
from stylekit.styles.naming import distinct_names
from stylekit.styles.scheme import Scheme

_TYPICAL = 40
_NOTICEABLE = 0.05
_MOST_WEIGHT = 100


class Lookbook(Shown):
    """It shows the outfits of `selection`, with the rows and styles of the `whole` collection."""

    def __init__(
        self,
        snapshot: Snapshot,
        edits: EditState,
        narrowing: Narrowing | None = None,
        whole: "Lookbook | None" = None,
    ) -> None:
        super().__init__(snapshot, edits, narrowing)
        self._whole, fit = whole, snapshot.fit
        self.model, self.found = snapshot.found.model, snapshot.found
        top = snapshot.leading[self.shown]
        self.styled, self.unstyled = self.shown[top != NO_STYLE], self.shown[top == NO_STYLE]
        self._styled_theta = np.asfortranarray(self.theta[self.styled])  # mixes read it by column
        self.galleries: Galleries = Galleries(
            fit, self.shown, top, whole.galleries if whole else None
        )
        self.styles: list[Style] = self._measured_styles(top[top != NO_STYLE])
        style_edits = self.scheme.style_edits
        ids = {s.id for s in (*self.styles, *style_edits.hidden)} | style_edits.absorbed.keys()
        # Names that the user gave to styles which a refit has since dissolved.
        self.spare_names = [
            name for id_, name in edits.names.items() if id_ not in ids and id_ < FIRST_MADE_ID
        ]
        self._last_read: tuple[Scheme, Theta] | None = None
        self._palettes: dict[int, list[tuple[str, float]]] = {}

    def narrowed(self, narrowing: Narrowing) -> "Lookbook":
        return Lookbook(self.snapshot, self._edits, narrowing, self)

    @property
    def whole(self) -> "Lookbook":
        return self._whole or self

    @property
    def by_share(self) -> list[Style]:
        """The styles that lead in some outfit, the largest first."""
        return sorted((s for s in self.styles if s.size), key=lambda style: -style.share)

    @property
    def typed_names(self) -> dict[int, str]:
        """The names that the user gave by renaming, by style id."""
        return self._edits.names

    @property
    def given_names(self) -> dict[int, str]:
        """All names that are the user's, typed or taught, by style id."""
        return self.scheme.style_edits.given_names | self.typed_names

    @property
    def hidden(self) -> list[Style]:
        """The styles that the user has hidden. They have no column."""
        return [
            replace(s, name=self.typed_names.get(s.id, s.name))
            for s in self.scheme.style_edits.hidden
        ]

    @property
    def origin_notice(self) -> str | None:
        """Unless the styles were found in the whole collection."""
        return notices.of_origin(self.model, len(self.theta))

    @property
    def nets_notice(self) -> str | None:
        """Unless it was read by this release's nets."""
        return notices.of_nets(self.model)

    @property
    def notices(self) -> list[str]:
        """What the user should know about these styles."""
        surprise = self.nets_notice or self.origin_notice
        number = None if surprise else notices.of_number(self.model)
        found = self.nets_notice, self.origin_notice, number, notices.of_names(self.spare_names)
        return [notice for notice in found if notice]

    def style(self, style_id: int | None) -> Style | None:
        return next((style for style in self.styles if style.id == style_id), None)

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
        """The name that it was found with, if that is not true enough of its outfits here."""
        found = self._fit.model.styles[style.column]
        has_given_way = style.name == found.look_name != found.name
        return found.name if has_given_way and style.id not in self.typed_names else None

    def style_called(self, name: str) -> Style | None:
        wanted = clean_name(name).casefold()
        return next((style for style in self.styles if style.name.casefold() == wanted), None)

    def style_of(self, theta: Theta) -> Style | None:
        """The one that leads in an outfit, unless it fits none."""
        return None if (column := int(leading_style(theta))) == NO_STYLE else self.styles[column]

    def mixture(self, theta: Theta) -> list[tuple[Style, float]]:
        """Those that an outfit has a noticeable share of, the largest first, if it fits any."""
        count = max(1, int((theta >= _NOTICEABLE).sum())) if self.style_of(theta) else 0
        columns = top_k(theta, count)
        return [(self.styles[k], float(theta[k])) for k in columns]

    def gallery(self, style: Style, with_words: Sequence[Word] = ()) -> Rows:
        """The outfits in which this style leads, the most typical first."""
        rows = self.galleries.of(style)
        for word in with_words:
            rows = rows[self.has_word(word)[rows]]
        return rows

    def palette(self, style: Style) -> list[tuple[str, float]]:
        if style.column not in self._palettes:
            typical = [self.outfit(row).analysis.swatches for row in self.gallery(style)[:_TYPICAL]]
            self._palettes[style.column] = common_colours(typical)
        return self._palettes[style.column]

    def infer_theta(self, scheme: Scheme) -> Theta:
        """The shown outfits' mixtures of these styles, which may be another collection's."""
        if scheme is self.scheme:
            return self.theta[self.shown]
        if scheme.model.nets != self.model.nets:
            raise StylekitError("The two collections were read by different nets. Rescan both.")
        if not (last := self._last_read) or last[0] is not scheme:
            theta = scheme.infer(self.found.features[self.shown], self.digests[self.shown])
            self._last_read = last = scheme, theta
        return last[1]

    @cached_property
    def blend_counts(self) -> NDArray[np.int64]:
        return mixing.blend_counts(self._styled_theta)

    def partners(self, style: Style) -> list[tuple[Style, int]]:
        """The other styles, with how many outfits blend each with this one, the most first."""
        counts = self.blend_counts[style.column]
        others = [(other, int(counts[other.column])) for other in self.by_share if other != style]
        return sorted(others, key=lambda partner: -partner[1])

    def related(self, style: Style, count: int) -> list[tuple[Style, int]]:
        """The first of its `partners` that some outfit does blend with it."""
        return [(other, blends) for other, blends in self.partners(style)[:count] if blends]

    def best_pair(self) -> list[Style]:
        """The two styles that most outfits blend, or as many as there are."""
        if not self.by_share:
            return []
        first = max(self.by_share, key=lambda style: self.blend_counts[style.column].max())
        return [first, *(partner for partner, _ in self.partners(first)[:1])]

    def weights(self, by_id: Sequence[tuple[int, int]] | None) -> dict[Style, int]:
        """Return a saved mix in today's styles, or else the pair that blends best."""
        mix: dict[Style, int] = {}
        for style_id, weight in (by_id or ())[: mixing.MOST_MIXED]:
            if style := self.successor(style_id):
                mix[style] = mix.get(style, 0) + weight
        if (most := max(mix.values(), default=0)) > _MOST_WEIGHT:  # merged styles add up
            mix = {style: round(weight * _MOST_WEIGHT / most) for style, weight in mix.items()}
        return mix if mix or by_id == () else dict.fromkeys(self.best_pair(), mixing.EVEN_WEIGHT)

    def any_blends(self, weights: Mapping[Style, float]) -> bool:
        """Whether `mix` has an outfit that really holds these styles."""
        return mixing.any_blends(self._styled_theta, {s.column: w for s, w in weights.items()})

    def mix(self, weights: Mapping[Style, float], count: int) -> Rows:
        """The outfits with the highest weighted MixRelevance."""
        by_column = {style.column: weight for style, weight in weights.items()}
        return self.styled[top_k(mixing.mix_relevance(self._styled_theta, by_column), count)]

    def walk(self, first: Style, second: Style, steps: int = 8) -> Rows:
        return self.styled[mixing.walk(self._styled_theta, first.column, second.column, steps)]

    def similar(
        self,
        outfit: Outfit,
        count: int = 12,
        alike: float = DEFAULT_ALIKE,
        among: RowMask | None = None,
    ) -> Rows:
        """Other outfits, from the same style in varied pieces (0) to the most alike (1)."""
        look = outfit.analysis.look.astype(np.float32)
        among = self.others(outfit) if among is None else among
        return self.matches(outfit.theta, look, count, alike, among)

    def matches(
        self,
        theta: Theta,
        same_look: Vector,
        count: int,
        alike: float,
        among: RowMask | None = None,
    ) -> Rows:
        """`same_look` is the vector that their looks should be near."""
        among, looks = self.among if among is None else among, self.snapshot.look_search
        by_style = self.snapshot.style_search.nearest(theta, CANDIDATES, among)
        rows = np.union1d(by_style, looks.nearest(same_look, CANDIDATES, among))
        vectors, same_style = (
            unpack_looks(self.looks[rows]),
            np.sqrt(self.theta[rows]) @ np.sqrt(theta),
        )
        first = rows[rank_matches(same_style, vectors @ same_look, vectors, alike, count)]
        return extend_with_nearest(first, count, lambda more: looks.nearest(same_look, more, among))

    def _measured_styles(self, top: Rows) -> list[Style]:
        styles = [replace(style, column=k) for k, style in enumerate(self._fit.model.styles)]
        if self._whole:
            names = [style.name for style in self._whole.styles]
        else:
            unrefined = Galleries(
                self._fit, self.shown, self.snapshot.unrefined_leading[self.shown]
            )
            true = [replace(style, name=unrefined.true_name(style)) for style in styles]
            names = distinct_names(true, self.typed_names, self.given_names)
        shares = self._styled_theta.sum(0) / max(1, len(self.styled))
        draw = partial(_drawn, self.snapshot, self.galleries)  # which does not hold the lookbook
        sizes, percents = np.bincount(top, minlength=len(styles)), whole_percents(shares)
        return [
            replace(
                s, name=names[k], share=float(shares[k]), size=int(sizes[k]), percent=percents[k]
            ).drawn_by(draw)
            for k, s in enumerate(styles)
        ]


def _drawn(snapshot: Snapshot, galleries: Galleries, style: Style) -> str:
    outfits = map(snapshot.outfit, galleries.of(style)[:6])
    tiles = (Tile(outfit, snapshot.images.thumbnail(outfit)) for outfit in outfits)
    return html_strip(tiles, f"{style.name}, {count(style.size, 'outfit')}")
