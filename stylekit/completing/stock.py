"""The pieces that a lookbook can offer: those in full view or, in a shop, the products."""

import weakref
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from stylekit.compatibility.stored import baseline_of
from stylekit.compatibility.traits import Traits, traits_of
from stylekit.compatibility.visibility import clarity, in_full_view, sureness
from stylekit.compatibility.weights import shipped_weights
from stylekit.completing.rack import Rack
from stylekit.core.looks import dot_products
from stylekit.core.pieces import BAG, DRESS, KINDS, LOWER, OUTER, SHOES, UPPER, region_of
from stylekit.core.ranking import Flags, Rows, Theta, top_k
from stylekit.lookbook import Lookbook
from stylekit.lookbook.items import Item
from stylekit.searching.departments import served_by
from stylekit.searching.products import is_shop, products_of
from stylekit.styles.scheme import Scheme
from stylekit.tables.table import EMPTY

OFFERED = (OUTER, UPPER, LOWER, DRESS, SHOES, BAG)

_SAMPLED, _NEAREST = 1500, 100  # of each kind, from a stock that has more
_KEPT = 6  # stocks of one lookbook
_STOCKS: "weakref.WeakKeyDictionary[Lookbook, Callable[..., Stock]]" = weakref.WeakKeyDictionary()


class Stock:
    """The pieces of a lookbook, under the styles of `scheme`, that are `owned` or are for sale.

    A piece is known by its place in the fit's list of pieces. With a `department`, those that the
    table puts in another one are left out.
    """

    def __init__(
        self, lookbook: "weakref.ref[Lookbook]", scheme: Scheme, owned: bool, department: str
    ) -> None:
        self._lookbook, self._scheme = lookbook, scheme  # weak, so that a cache does not keep it
        self.owned, self._department = owned, department
        self._pieces = self.lookbook.features.pieces
        baseline_of(self.lookbook)  # which refuses older nets

    @property
    def lookbook(self) -> Lookbook:
        """The lookbook that it is of, which its user keeps."""
        lookbook = self._lookbook()
        assert lookbook
        return lookbook

    @cached_property
    def places(self) -> Rows:
        """The places of all that it offers."""
        flags = self._is_offered & self._in_department[self._pieces.outfits]
        return np.flatnonzero(flags)

    @cached_property
    def departments(self) -> list[str]:
        """The departments that its pieces are in."""
        if not (column := self.lookbook.table and self.lookbook.table.role("department")):
            return []
        codes = column.codes_at(self.lookbook.files.records[self._pieces.outfits[self.places]])
        return sorted(str(column.values[code]) for code in np.unique(codes[codes != EMPTY]))

    @property
    def has_prices(self) -> bool:
        """Whether the table gives a price for any photo that is shown."""
        return bool(np.isfinite(self._prices[self.lookbook.shown]).any())

    def department_of(self, item: Item) -> str:
        """Return the department that the table gives an item of this collection, or ""."""
        column = self.lookbook.table and self.lookbook.table.role("department")
        rows = self.lookbook.rows_of([item.key.digest])
        if not (column and len(rows) and item.key.collection == self.lookbook.name):
            return ""
        return column.text(self.lookbook.files.records[rows[0]])

    @cached_property
    def sample(self) -> Rack:
        """All its pieces or, of a large stock, a fair sample of each kind."""
        return self.rack(self._sampled)

    @cached_property
    def _sampled(self) -> Rows:
        return self._first(self.places, _SAMPLED)

    def near(
        self, others: Traits, kinds: Sequence[int] = OFFERED, rows: Flags | None = None
    ) -> Rack:
        """Return the sample, and from the rest what has most in common with some other pieces.

        Only these `kinds` are wanted, and only from the outfits that `rows` flags, if it is given.
        """
        is_wanted = np.isin(self._pieces.kinds, kinds)
        if rows is not None:
            is_wanted &= rows[self._pieces.outfits]
        places = self.places[is_wanted[self.places]]
        sample = self.sample[np.flatnonzero(is_wanted[self.sample.places])]
        is_wanted[self._sampled] = False
        if not len(rest := places[is_wanted[places]]):
            return sample
        weights = shipped_weights()
        axes = np.hstack([_scaled(weights.mood_axes), _scaled(weights.worn_axes)])
        common = dot_products(self._pieces.vectors, axes @ others.points.mean(0), rest)
        of_kind = (np.flatnonzero(self._pieces.kinds[rest] == kind) for kind in OFFERED)
        nearest = np.concatenate([some[top_k(common[some], _NEAREST)] for some in of_kind])
        return Rack.joined([sample, self.rack(rest[nearest])])

    def within(self, budget: float) -> Rack:
        """Return a sample of the pieces that cost at most so much, with the cheapest among them."""
        prices = self._prices[self._pieces.outfits[self.places]]
        affordable = self.places[prices <= budget]
        if len(affordable) == len(self.places) == len(self._sampled):
            return self.sample
        by_price = affordable[np.argsort(prices[prices <= budget], kind="stable")]
        fair, cheapest = self._first(affordable, _SAMPLED // 3), self._first(by_price, _NEAREST)
        return self.rack(np.union1d(fair, cheapest))

    def rack(self, places: Rows) -> Rack:
        """Return the pieces at these places, but for those that may have been misread."""
        rows = self._pieces.outfits[places]
        photos = np.unique(rows)
        features, among = self.lookbook.features[photos], self._among(photos, places)
        traits = traits_of(features, baseline_of(self.lookbook))
        sure, traits = sureness(features, traits.articles)[among], traits[among]
        rack = Rack(
            traits,
            self._theta(places),
            clarity(features.pieces)[among] * sure * traits.is_named,
            self.lookbook.digests[rows],
            np.full(len(places), self.owned),
            np.zeros(len(places)) if self.owned else self._prices[rows],
            np.full(len(places), self.item, object),
            places,
        )
        is_known = rack.traits.is_named | ~rack.is_garment
        return rack[np.flatnonzero(is_known & (sure > 0))]

    def item(self, place: int) -> Item:
        """Return the piece at a place, with its photo and what the table says of it."""
        book, row, kind = self.lookbook, self._pieces.outfits[place], self._pieces.kinds[place]
        (tile,), price = book.tiles(np.array([row])), float(self._prices[row])
        codes = book.table and book.table.role("product")
        return Item(
            tile,
            region_of(kind),
            KINDS[kind],
            self._theta(np.array([place]))[0],
            self.owned,
            None if self.owned or np.isnan(price) else price,
            codes.text(book.files.records[row]) if codes else "",
            book.snapshot.images,
        )

    def _first(self, places: Rows, per_kind: int) -> Rows:
        """Return the first places of each kind. A fit's order makes them a fair sample."""
        kinds = self._pieces.kinds[places]
        return np.concatenate([places[kinds == kind][:per_kind] for kind in OFFERED])

    def _among(self, rows: Rows, places: Rows) -> Rows:
        """Return where these places are among the pieces of some sorted rows."""
        return np.searchsorted(self._pieces.indices(rows), places)

    def _theta(self, places: Rows) -> Theta:
        book = self.lookbook
        if self._scheme is book.scheme:
            return book.snapshot.fit.piece_theta[places]
        if not len(rows := np.unique(self._pieces.outfits[places])):
            return np.zeros((0, len(self._scheme.style_edits.styles)), np.float32)
        fit = self._scheme.infer(book.stored_fit.features[rows], book.digests[rows])
        return fit.piece_theta[self._among(rows, places)]

    @cached_property
    def _prices(self) -> NDArray[np.float64]:
        """For each outfit of the fit, its price, or NaN if it has none above 0."""
        if not (column := self.lookbook.table and self.lookbook.table.role("price")):
            return np.full(len(self.lookbook.theta), np.nan)
        prices = np.append(column.numbers, np.nan)[column.codes_at(self.lookbook.files.records)]
        return np.where(prices > 0, prices, np.nan)

    @cached_property
    def _in_department(self) -> Flags:
        """For each outfit of the fit, whether it may go with the department's pieces.

        One of no department may if it is owned, but is not offered for sale on a guess.
        """
        column = self.lookbook.table and self.lookbook.table.role("department")
        if not (column and self._department):
            return np.ones(len(self.lookbook.theta), bool)
        fits = [is_for(str(value), self._department) for value in column.values]
        return np.array([*fits, self.owned])[column.codes_at(self.lookbook.files.records)]

    @property
    def _is_offered(self) -> Flags:
        """For each piece of the fit, whether it is shown well enough, and in a shop is for sale."""
        book, pieces = self.lookbook, self._pieces
        flags = in_full_view(pieces)
        if is_shop(book):  # the other pieces on the model are not the product
            allowed = np.zeros(pieces.worn.shape, bool)
            for kind in OFFERED:
                allowed[:, kind] = products_of(book).may_be_in(region_of(kind))
            areas = np.where(allowed[pieces.worn] & flags, pieces.areas, 0)
            largest = np.maximum.reduceat(areas, pieces.starts[:-1])
            is_listed = (book.files.records != EMPTY)[pieces.outfits]  # a client's photo is not
            flags = np.where(is_listed, (areas > 0) & (areas == largest[pieces.outfits]), flags)
        return flags & np.isin(pieces.kinds, OFFERED) & book.mask.flags[pieces.outfits]


def stock_of(lookbook: Lookbook, scheme: Scheme, owned: bool, department: str = "") -> Stock:
    """Return a lookbook's stock. The last few that were asked for are kept with the lookbook."""
    if lookbook not in _STOCKS:
        _STOCKS[lookbook] = lru_cache(_KEPT)(partial(Stock, weakref.ref(lookbook)))
    return _STOCKS[lookbook](scheme, owned, department)


def is_for(department: str, wanted: str) -> bool:
    """Tell whether a department's pieces go with another's, as "Unisex" ones do with "Men"."""
    return department.casefold() == wanted.casefold() or _also_serves(department, wanted)


def _also_serves(wide: str, narrow: str) -> bool:
    return bool(served_by(narrow)) and served_by(narrow) < served_by(wide)


def _scaled(axes: NDArray[np.float32]) -> NDArray[np.float32]:
    return axes / np.linalg.norm(axes)
