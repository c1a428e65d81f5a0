"""The one object that puts outfits together, for pages, commands and scripts."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

import numpy as np

from stylekit.compatibility.clashes import are_rivals
from stylekit.compatibility.scorer import OutfitScorer
from stylekit.compatibility.stored import baseline_of, places_of, scorer_of, verdicts_of
from stylekit.compatibility.traits import Baseline, Floats
from stylekit.compatibility.visibility import in_full_view
from stylekit.completing import shopping
from stylekit.completing.composing import compose
from stylekit.completing.ensembles import Ensemble
from stylekit.completing.partners import best_partners
from stylekit.completing.rack import Rack, StyleMix, style_weights
from stylekit.completing.restyling import Restyling, restyle
from stylekit.completing.shopping import Capsule, Suggestion
from stylekit.completing.stock import Stock, is_for, stock_of
from stylekit.core.fit import DIGEST, Features
from stylekit.core.items import ItemKey
from stylekit.core.outfit import Outfit, region_called
from stylekit.core.pieces import KINDS, WHOLE, region_of
from stylekit.core.style import Style
from stylekit.errors import DepartmentNeededError, StylekitError
from stylekit.lookbook import Lookbook
from stylekit.lookbook.items import Item
from stylekit.lookbook.mixing import mix_relevance
from stylekit.lookbook.tiles import Tile
from stylekit.tables.numbers import with_unit

FEWEST_IN_CAPSULE, MOST_IN_CAPSULE = 3, 30
MOST_OUTFITS = 200

_CLEARLY_IN_STYLE = 0.4


class Stylist:
    """Makes outfits, capsules and changes of style from a wardrobe, and a source to buy from.

    The wardrobe is what `lookbook` shows or, if they are given, the `uploads`. Its styles are the
    ones that are meant. With no source, a wardrobe whose photos have prices is taken for a shop.
    """

    def __init__(
        self,
        lookbook: Lookbook,
        source: Lookbook | None = None,
        department: str = "",
        uploads: Sequence[Tile] | None = None,
    ) -> None:
        self.lookbook, self.source, self._uploads = lookbook, source, uploads
        is_alone = not source and uploads is None
        self.is_shop = is_alone and stock_of(lookbook, lookbook.scheme, False).has_prices
        known = [name for stock in self._stocks("") for name in stock.departments]
        self.department = next((n for n in known if n.casefold() == department.casefold()), "")
        if department and not self.department:
            there = f"There are: {', '.join(dict.fromkeys(known))}." if known else "None is named."
            raise StylekitError(f"There is no department called {department!r}. {there}")

    # Pieces

    @cached_property
    def departments(self) -> list[str]:
        """The departments that must be chosen among, if there are several."""
        names = {n.casefold(): n for stock in self._stocks("") for n in stock.departments}
        apart = [
            n for n in names.values() if not any(is_for(n, o) for o in names.values() if o != n)
        ]
        return sorted(apart) if len(apart) > 1 else []

    @property
    def scorer(self) -> OutfitScorer:
        """The scorer, with all that it has learned by now."""
        return scorer_of(self.lookbook, self.source)

    def items_in(self, photo: Outfit | Tile, piece: str = "") -> list[Item]:
        """Return a photo's pieces that are in full view, or the one `piece` that is named."""
        tile = self._tile_of(photo)
        items, features = self._worn(tile)
        if piece:
            region = region_called(piece, tile.outfit)
            return [item for item in items if item.region == region][:1]
        in_view = [
            item
            for item, is_seen in zip(items, in_full_view(features.pieces), strict=True)
            if is_seen
        ]
        return [item for item in in_view if self._is_offered(item)] or in_view

    def find(self, key: ItemKey) -> Item | None:
        """Return the piece with this key, if the wardrobe or the source shows its photo."""
        for stock in self._stocks(""):
            (place,), book = places_of(stock.lookbook, [key]), stock.lookbook
            if place >= 0 and len(book.distinct(book.rows_of([key.digest]))):
                return stock.item(place)
        return next((item for item in self._uploaded if item.key == key), None)

    def pieces(self, kind: str = "", count: int | None = None, start: int = 0) -> list[Item]:
        """Return some of the wardrobe's pieces, of one kind or of all, from the `start`th."""
        rack = self._wardrobe(self.department)
        indices = np.flatnonzero(rack.kinds == KINDS.index(kind)) if kind else np.arange(len(rack))
        return list(map(rack.item, indices[start:][:count]))

    def tally(self) -> dict[str, int]:
        """Count the pieces that `pieces` can return, by kind."""
        counts = np.bincount(self._wardrobe(self.department).kinds, minlength=len(KINDS))
        return {kind: int(number) for kind, number in zip(KINDS, counts, strict=True) if number}

    def style_meant(self, text: str) -> Style:
        """Return the style that "Edgy", "more edgy" or "make it more striped" names, or refuse."""
        styles = self.lookbook.styles
        asked = re.sub(
            r"^(make (it|me|this) )?((a (bit|little)|much) )?more ", "", text.strip(), flags=re.I
        )
        if style := self.lookbook.style_called(text) or self.lookbook.style_called(
            asked.strip(" .!")
        ):
            return style
        stems = _stems(asked)
        named = [s for s in styles if stems and stems <= _stems(f"{s.name} {s.look_name or ''}")]
        if len(named) == 1:
            return named[0]
        listed = ", ".join(style.name for style in named or styles)
        raise StylekitError(f"There is no style called {asked!r}. Choose one of: {listed}.")

    def price_text(self, amount: float | None) -> str:
        """Write an amount in the currency of the table of prices, if there is one."""
        table = (self.source or self.lookbook).table
        if amount is None or not (column := table and table.role("price")):
            return ""
        return with_unit(int(amount) if amount == int(amount) else amount, column.unit)

    # Outfits

    def ensemble(self, items: Sequence[Item]) -> Ensemble:
        """Score some pieces as one outfit, and give the reason for each pair."""
        return Ensemble.of(self._rack_of(items), self.scorer, items)

    def outfits(
        self, around: Sequence[Item] = (), styles: Style | StyleMix | None = None, count: int = 12
    ) -> list[Ensemble]:
        """Return up to `count` complete, varied outfits that have all the pieces `around`.

        With `styles`, a style or a weight for each of several, their garments are in that mix.
        """
        if not 0 < count <= MOST_OUTFITS:
            raise StylekitError(f"Ask for 1 to {MOST_OUTFITS} outfits.")
        rack, scorer = self._candidates(around), self.scorer
        verdicts = verdicts_of(self.lookbook, self.source) if scorer.disliked else []
        rejected = [set(outfit.keys) for outfit in verdicts if outfit.verdict == "rejected"]
        racks = compose(rack, len(around), scorer, self._weights(styles))
        made = (
            Ensemble.of(r, scorer, [*around, *map(r.item, range(len(around), len(r)))])
            for r in racks
        )
        new = (e for e in made if not any(_repeats(e, keys) for keys in rejected))
        return list(islice(new, count))

    def alternatives(
        self,
        items: Sequence[Item],
        kind: str,
        styles: Style | StyleMix | None = None,
        count: int = 8,
    ) -> list[Item]:
        """Return the best other pieces of a kind for an outfit, to swap for its own or to add."""
        staying = [item for item in items if item.kind != kind]
        if not staying:
            return []
        rack = self._candidates(staying)
        given, rack = rack[range(len(staying))], rack[range(len(staying), len(rack))]
        is_new = ~rack.twins(self._rack_of(items)).any(1)
        rack = rack[np.flatnonzero((rack.kinds == KINDS.index(kind)) & is_new)]
        weights = self._weights(styles)
        in_style = 0 if weights is None else rack.theta @ weights
        return list(map(rack.item, best_partners(rack, given, self.scorer, count, in_style)))

    def restyle(self, photo: Outfit | Tile, toward: Style, changes: int | None = None) -> Restyling:
        """Return up to so many changes that move an outfit toward a style, or the fewest that do.

        The pieces come from the source or, if there is none, from the wardrobe.
        """
        if not self.lookbook.model.reads_pieces:
            raise StylekitError(
                f"The styles of {self.lookbook.name!r} are of whole outfits, so they cannot say "
                "what one piece changes. Find them again, with the default recipe."
            )
        items, features = self._worn(self._tile_of(photo))
        worn, department = self._rack_of(items), self._department_for(items)
        if self.source:
            rack = self._stocks(department)[-1].near(worn.traits)
        else:
            rack = self._wardrobe(department)
        found = restyle(items, worn, features.pieces.areas, rack, self.scorer, toward)
        return found.first(found.enough if changes is None else changes)

    # Capsules and shopping

    def capsule(
        self, pieces: int, styles: Style | StyleMix | None = None, budget: float | None = None
    ) -> Capsule:
        """Choose so many pieces that make the most good outfits, and cover the wardrobe's styles.

        With a source, some may be purchases, which together cost at most `budget`.
        """
        if not FEWEST_IN_CAPSULE <= pieces <= MOST_IN_CAPSULE:
            raise StylekitError(f"A capsule has {FEWEST_IN_CAPSULE} to {MOST_IN_CAPSULE} pieces.")
        rack, weights = self.capsule_rack(budget), self._weights(styles)
        if weights is None:
            weights = _usual_styles(self._wardrobe(self._department_for([])), rack)
        limit = np.inf if budget is None else budget
        return shopping.capsule_of(rack, pieces, self.scorer, weights, limit)

    def capsule_rack(self, budget: float | None = None) -> Rack:
        """Return all that a capsule is chosen from."""
        department = self._department_for([])
        if budget is None:
            return self._candidates([])
        if not 0 <= budget < np.inf:
            raise StylekitError("A budget is an amount from 0 up.")
        shop = self._stocks(department)[-1] if self.source or self.is_shop else None
        if not (shop and shop.lookbook.table and shop.lookbook.table.role("price")):
            raise StylekitError("A budget needs a source whose table has prices.")
        owned = [] if self.is_shop else [self._wardrobe(department)]
        return Rack.joined([*owned, shop.within(budget)])

    def suggestions(self, styles: Style | StyleMix | None = None) -> Iterator[Suggestion]:
        """Yield the source's pieces that go with the wardrobe's garments, the best first.

        With `styles`, each is clearly in that style, or has some of every style of the mix.
        """
        if not self.source:
            return iter(())
        department = self._department_for([])
        owned, offered = self._wardrobe(department), self._stocks(department)[-1].sample
        if (weights := self._weights(styles)) is None:
            in_style = np.sqrt(offered.theta) @ np.sqrt(_usual_styles(owned, offered))
        else:
            in_style = mix_relevance(offered.theta, dict(enumerate(weights.tolist())))
            in_style[in_style < _CLEARLY_IN_STYLE] = 0
        return shopping.suggestions(owned, offered, self.scorer, in_style)

    # Its parts

    def _stocks(self, department: str) -> list[Stock]:
        """Return the wardrobe's stock, unless that is uploads, and then the source's."""
        scheme, stocks = self.lookbook.scheme, []
        if self._uploads is None:
            stocks.append(stock_of(self.lookbook, scheme, not self.is_shop, department))
        if self.source:
            stocks.append(stock_of(self.source, scheme, False, department))
        return stocks

    def _wardrobe(self, department: str) -> Rack:
        if self._uploads is None:
            return self._stocks(department)[0].sample
        return self._uploaded_rack

    @cached_property
    def _uploaded(self) -> list[Item]:
        return [item for tile in self._uploads or () for item in self.items_in(tile)]

    @cached_property
    def _uploaded_rack(self) -> Rack:
        if not self._uploaded:
            raise StylekitError("No piece is in full view in these photos.")
        return self._rack_of(self._uploaded)

    def _candidates(self, given: Sequence[Item]) -> Rack:
        """Return a rack of the given pieces, and after them all that may join them."""
        department = self._department_for(given)
        stocks = self._stocks(department)
        uploaded = [] if self._uploads is None else [self._uploaded_rack]
        if not given:
            return Rack.joined([*uploaded, *(stock.sample for stock in stocks)])
        rack = self._rack_of(given)
        if rivals := np.argwhere(np.triu(are_rivals(rack.traits, rack.traits), 1)).tolist():
            first, second = (given[index].phrase for index in rivals[0])
            raise StylekitError(f"The {first} and the {second} take the same place in an outfit.")
        return Rack.joined([rack, *uploaded, *(stock.near(rack.traits) for stock in stocks)])

    def _department_for(self, given: Iterable[Item]) -> str:
        """Return the chosen department, or that of the given pieces. If it matters, ask."""
        stocks = self._stocks("")
        theirs = {name for stock in stocks for item in given if (name := stock.department_of(item))}
        options = [self.department] if self.department else self.departments
        fitting = [option for option in options if all(is_for(name, option) for name in theirs)]
        if options and not fitting:
            named = " and ".join(sorted(theirs | set(options if self.department else ())))
            raise StylekitError(f"An outfit does not mix departments, and this would have {named}.")
        if len(fitting) > 1:
            raise DepartmentNeededError(fitting)
        return fitting[0] if fitting else ""

    def _rack_of(self, items: Sequence[Item]) -> Rack:
        return Rack.of_items(items, self._baseline_for)

    def _baseline_for(self, item: Item) -> Baseline:
        is_of_source = self.source and item.key.collection == self.source.name
        return baseline_of(self.source if self.source and is_of_source else self.lookbook)

    def _tile_of(self, photo: Outfit | Tile) -> Tile:
        """Return a photo's tile: the wardrobe's or the source's, if one of them shows it."""
        outfit = photo.outfit if isinstance(photo, Tile) else photo
        self.lookbook.require_same_nets(outfit.nets)
        for stock in self._stocks(""):
            book = stock.lookbook
            for tile in book.tiles(book.distinct(book.rows_of([outfit.digest]))):
                if tile.outfit.analysis.mask_png == outfit.analysis.mask_png:  # the same person
                    return tile
        return photo if isinstance(photo, Tile) else Tile(outfit, None)

    def _worn(self, tile: Tile) -> tuple[list[Item], Features]:
        """Return every piece of a photo, however little of it shows, and the photo's features."""
        features = Features.of([tile.outfit.analysis])
        if WHOLE in features.pieces.kinds:
            raise StylekitError("No piece was found in this photo.")
        fit = self.lookbook.scheme.infer(features, np.array([tile.outfit.digest], DIGEST))
        items = []
        for kind, theta in zip(features.pieces.kinds.tolist(), fit.piece_theta, strict=True):
            loose = Item(tile, region_of(kind), KINDS[kind], theta)
            stored = self.find(loose.key) if tile.collection else None
            items.append(replace(stored, kind=loose.kind, theta=theta) if stored else loose)
        return items, features

    def _is_offered(self, item: Item) -> bool:
        """Tell whether a stock offers an item, as a shop does its product but not the model's."""
        stocks = self._stocks("")
        return any(places_of(stock.lookbook, [item.key])[0] in stock.places for stock in stocks)

    def _weights(self, styles: Style | StyleMix | None) -> Floats | None:
        if not styles:
            return None
        mix = {styles: 1.0} if isinstance(styles, Style) else styles
        if min(mix.values()) < 0 or not 0 < sum(mix.values()) < np.inf:
            raise StylekitError("Weights must not be negative, and at least one must be above 0.")
        return style_weights(mix, len(self.lookbook.styles))


def _usual_styles(wardrobe: Rack, others: Rack) -> Floats:
    """Return the mean mixture of a wardrobe's garments or, if it has none, of the other pieces."""
    theta = wardrobe.theta[wardrobe.is_garment] if wardrobe.is_garment.any() else others.theta
    return theta.sum(0) / max(1, len(theta))


def _repeats(ensemble: Ensemble, rejected: set[ItemKey]) -> bool:
    """Tell whether an outfit has every piece of one that was rejected."""
    return rejected <= {item.key for item in ensemble.items}


def _stems(text: str) -> set[str]:
    """Return a text's words without their endings, so that "striped" finds "Stripes"."""
    return {re.sub(r"(es|ed|s|e|y)$", "", word) for word in re.findall(r"\w+", text.casefold())}
