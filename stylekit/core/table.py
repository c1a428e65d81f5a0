"""The user's table: typed columns, one of which names the photos."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Kind = Literal["number", "date", "category", "text", "link"]
Value = str | int | float

EMPTY = -1
WEB_ADDRESS = re.compile(r"https?://[^\s/<>\"]+[^\s<>\"]*", re.IGNORECASE)

_NAMES = (
    "name",
    "product name",
    "title",
    "product title",
    "item name",
    "product",
    "item",
    "artikel",
    "bezeichnung",
    "nom",
    "nombre",
    "nome",
)
_PRICES = ("price", "retail price", "sale price", "rrp", "preis", "prix", "precio", "prezzo")
_LINKS = ("link", "url", "product url", "product link", "web address", "page")
_NOT_FOR_CLIENTS = re.compile("cost|wholesale|purchase|buy|trade|supplier|image|photo|img")


class About(NamedTuple):
    """What a tile and a report say of a row. `link` is a web address, or empty."""

    caption: tuple[str, ...] = ()
    name: str = ""
    price: str = ""
    link: str = ""


UNLISTED = About()


@dataclass(frozen=True, eq=False)
class Column:
    """A date is ISO text. In a column of numbers or dates, a cell that is neither stays text."""

    name: str
    kind: Kind
    values: list[Value]  # the distinct ones
    codes: NDArray[np.int32]  # each row's place in `values`, or EMPTY
    unit: str = ""  # how a number is shown, such as "${}" or "{} kr"

    def value(self, row: int) -> Value | None:
        return None if row == EMPTY or self.codes[row] == EMPTY else self.values[self.codes[row]]

    def shown(self, value: Value | None) -> str:
        if value is None or isinstance(value, str):
            return value or ""
        if not self.is_money:
            return (self.unit or "{}").format(value)
        return self.unit.format(f"{value:,}" if isinstance(value, int) else f"{value:,.2f}")

    @property
    def is_money(self) -> bool:
        return bool(self.unit) and "%" not in self.unit

    @cached_property
    def numbers(self) -> NDArray[np.float64]:
        """Of `values`, with NaN for text."""
        return np.array([np.nan if isinstance(v, str) else v for v in self.values], np.float64)


@dataclass(frozen=True, eq=False)
class Table:
    """`captions` are the columns that the user has chosen to show under the tiles."""

    file_name: str
    columns: list[Column]
    key: str  # the column that names the photos
    lines: NDArray[np.int32]  # each row's number in the file
    captions: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.lines)

    def column(self, name: str) -> Column | None:
        """ "Price" also finds "Price (EUR)", if nothing else could be meant."""
        found = [own for own in self.columns if folded(own.name) == folded(name)]
        found = found or [own for own in self.columns if _bare(own.name) == folded(name)]
        return found[0] if len(found) == 1 else None

    def cells(self, row: int) -> dict[str, Value | None]:
        return {column.name: column.value(row) for column in self.columns}

    def about(self, row: int) -> About:
        name, price, link, *caption = (
            column.shown(column.value(row)) if column else "" for column in self._shown
        )
        link = link if WEB_ADDRESS.fullmatch(link) else ""
        return About(tuple(filter(None, caption)), name, price, link)

    @cached_property
    def _shown(self) -> list[Column | None]:
        captions = map(self.column, self.captions)
        return [self.name_column, self.price_column, self.link_column, *captions]

    def as_visitors_see_it(self) -> "Table":
        """A table may hold costs and notes, so only what the tiles show is in it."""
        public = set(self.captions) - {self.key}
        kept = [column for column in self.columns if column.name in public]
        return replace(self, columns=kept, file_name="")

    @property
    def name_column(self) -> Column | None:
        return self._called(_NAMES, ("text", "category"))

    @property
    def price_column(self) -> Column | None:
        money = (column for column in self._for_clients(["number"]) if column.is_money)
        return self._called(_PRICES, ["number"]) or next(money, None)

    @property
    def link_column(self) -> Column | None:
        return self._called(_LINKS, ["link"]) or next(iter(self._for_clients(["link"])), None)

    def _called(self, names: Iterable[str], kinds: Iterable[str]) -> Column | None:
        """With or without a unit after it, as in "Price (EUR)"."""
        bare = {_bare(c.name): c for c in self._for_clients(kinds)[::-1]}
        return next((bare[name] for name in names if name in bare), None)

    def _for_clients(self, kinds: Iterable[str]) -> list[Column]:
        return [
            column
            for column in self.columns
            if column.kind in kinds and column.name != self.key
            if not _NOT_FOR_CLIENTS.search(column.name.casefold())
        ]


def _bare(name: str) -> str:
    return folded(re.sub(r"[(\[].*", "", name))


def folded(name: str) -> str:
    """A column's name as conditions know it, without the signs that they are made of."""
    return " ".join(re.sub("[<>=!_]", " ", name).casefold().split())
