"""A report's shopping list, with a total for each currency."""

from collections.abc import Iterable, Sequence
from functools import cache

from stylekit.albums.clients import OpenCollection
from stylekit.core.draft import Draft
from stylekit.core.wording import count
from stylekit.lookbook.items import Item
from stylekit.report.parts import Entry, Line, Offer
from stylekit.tables.numbers import with_unit

TOTAL = "total"  # the group of the entries that sum the others up


class Pricer:
    """Prices the pieces of any collections."""

    def __init__(self, open_collection: OpenCollection) -> None:
        @cache
        def unit_of(collection: str) -> str:
            table = open_collection(collection).lookbook().table
            return column.unit if (column := table and table.role("price")) else ""

        self._unit_of = unit_of

    def offer(self, item: Item, name: str) -> Offer:
        """Return what the table says of a piece. A price that is no amount stays as written."""
        if item.price is None:
            return Offer(item, name, item.tile.about.price)
        return Offer(item, name, _amount(item.price, self._unit_of(item.key.collection)))

    def list_of(self, offers: Iterable[Offer], draft: Draft, apart: int) -> list[Entry]:
        """Return an entry for each different piece, and then the totals of those not struck.

        `apart` counts the suggestions that are in the report and not on the list.
        """
        rows = [
            Entry(Line.of(draft, f"buy {key.digest} {key.region}", offer.name), offers=[offer])
            for key, offer in {offer.item.key: offer for offer in offers}.items()
        ]
        kept = [row.offers[0].item for row in rows if not row.title.is_struck]
        return rows + self._totals(kept, draft, apart)

    def _totals(self, items: Sequence[Item], draft: Draft, apart: int) -> list[Entry]:
        """Sum the prices by currency. Two tables that name none may not have the same one."""
        sums: dict[tuple[str, str], float] = {}
        for item in items:
            if item.price is not None:
                unit = self._unit_of(item.key.collection)
                currency = unit, "" if unit else item.key.collection
                sums[currency] = sums.get(currency, 0) + item.price
        if not sums:
            return []
        label = "Total" if len(sums) == 1 else "Totals, each in its own currency"
        unpriced = sum(item.price is None for item in items)
        caveat = f"Leaves out {count(unpriced, 'piece')} without a price."
        notes = [Line.of(draft, "unpriced", caveat)] if unpriced else []
        if apart:
            caveat = f"Does not include {count(apart, 'further suggestion')}."
            notes.append(Line.of(draft, "apart", caveat))
        amounts = " + ".join(_amount(total, unit) for (unit, _), total in sums.items())
        return [Entry(Line.of(draft, TOTAL, label), notes, figure=amounts, group=TOTAL)]


def is_listed(item: Item) -> bool:
    """Tell whether a table says anything by which a piece could be bought."""
    about = item.tile.about
    return bool(about.name or about.price or about.link or item.code)


def _amount(number: float, unit: str) -> str:
    number = round(number, 2)
    if number == int(number):
        return with_unit(int(number), unit) if unit else f"{number:,.0f}"
    return with_unit(number, unit) if unit else f"{number:,.2f}"
