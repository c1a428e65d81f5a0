"""The user's table: typed columns, one of which names the photos."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from stylekit.tables.numbers import is_currency, with_unit
from stylekit.tables.roles import ROLES, Role, role_named

ColumnKind = Literal["number", "date", "category", "text", "link"]
Value = str | int | float

EMPTY = -1
WEB_ADDRESS = re.compile(r"https?://[^\s/<>\"]+[^\s<>\"]*", re.IGNORECASE)

_NOT_A_SHOP_PAGE = re.compile(r"[/.-]admin\b|\.(jpe?g|png|webp|avif|gif)(\?|$)", re.IGNORECASE)


class ProductInfo(NamedTuple):
    """What a tile and a report say of a row. `link` is a web address, or empty."""

    caption: tuple[str, ...] = ()
    name: str = ""
    price: str = ""
    link: str = ""
    category: str = ""


UNLISTED = ProductInfo()


@dataclass(frozen=True, eq=False)
class Column:
    """One column, with each different cell kept once.

    A date's value is ISO text. Among numbers or dates, a cell that is neither stays text.
    """

    name: str
    kind: ColumnKind
    values: list[Value]
    codes: NDArray[np.int32]  # each row's place in `values`, or EMPTY
    unit: str = ""  # such as "$", "kg" or "%"
    texts: Sequence[str] = ()  # of numbers and dates: each of `values` as the sheet shows it

    def value(self, row: int) -> Value | None:
        """Return a row's value, or None for an empty cell."""
        return None if row == EMPTY or self.codes[row] == EMPTY else self.values[self.codes[row]]

    def codes_at(self, rows: NDArray[np.int64]) -> NDArray[np.int64]:
        """Return the code of each of these rows, where a row may be EMPTY too."""
        return np.append(self.codes, EMPTY)[rows]

    def text(self, row: int) -> str:
        """Return a row's cell as the sheet shows it."""
        if (value := self.value(row)) is None:
            return ""
        return self.texts[self.codes[row]] if self.texts else self.format(value)

    def format(self, value: Value) -> str:
        """Write any value, such as a limit, with this column's unit."""
        return value if isinstance(value, str) else with_unit(value, self.unit)

    def refusal_of(self, role: Role) -> str | None:
        """Return why this column cannot have a role, or None if it can."""
        if role == "price" and self.kind != "number":
            return "does not hold amounts in one currency"
        if role == "link" and self.kind != "link":
            return "does not hold web addresses"
        return None

    @cached_property
    def numbers(self) -> NDArray[np.float64]:
        """The `values` as numbers, with NaN for text."""
        return np.array([np.nan if isinstance(v, str) else v for v in self.values], np.float64)


@dataclass(frozen=True, eq=False)
class Table:
    """The columns of the user's file. `as_chosen` fills in their roles and the captions."""

    file_name: str
    columns: list[Column]
    key: str  # the column that names the photos
    lines: NDArray[np.int32]  # each row's number in the file
    shop: str = ""  # whose export it is, such as "Shopify"
    usual_roles: Mapping[str, str] = field(default_factory=dict)  # the columns that its format sets
    roles: Mapping[Role, Column] = field(default_factory=dict)
    captions: tuple[Column, ...] = ()  # shown under the tiles
    product_codes: Column | None = None  # the product role's column, which visitors' tables keep

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def key_column(self) -> Column:
        """The column that names the photos. A cell may list several. Visitors' tables lack it."""
        return next(column for column in self.columns if column.name == self.key)

    def as_chosen(self, roles: Mapping[str, str], captions: Sequence[str] | None = None) -> "Table":
        """Return the table with the user's choices, which are exact column names.

        A role that is chosen as "" stays empty. One that was not chosen, or whose column has gone,
        is filled only by the file's format or by a name that leaves no doubt. The usual captions
        are the title and price.
        """
        by_name = {column.name: column for column in self.columns}
        filled: dict[Role, Column] = {}
        for role in ROLES:
            column = by_name.get(roles.get(role, ""))
            if not column and roles.get(role) != "":
                column = self._column_named_for(role)
            if column and not column.refusal_of(role):
                filled[role] = column
        if captions is None:
            shown = [filled.get("title"), filled.get("price")]
        else:
            shown = [by_name.get(name) for name in captions]
        in_use = tuple(filter(None, shown))
        return replace(self, roles=filled, captions=in_use, product_codes=filled.get("product"))

    def as_visitors_see_it(self) -> "Table":
        """Return the table with only its captions, since the rest may be costs and notes."""
        public = [column for column in self.captions if column.name != self.key]
        roles = {role: column for role, column in self.roles.items() if column in public}
        return replace(self, file_name="", columns=public, roles=roles, captions=tuple(public))

    @cached_property
    def products(self) -> NDArray[np.int64]:
        """A number for each row, which the rows of one product share.

        A row with no product code is a product by itself.
        """
        alone, column = np.arange(len(self)), self.product_codes
        if column is None:
            return alone
        return np.where(column.codes == EMPTY, len(column.values) + alone, column.codes)

    def role(self, role: Role) -> Column | None:
        """Return the column that has a role, if one has."""
        return self.roles.get(role)

    def column(self, name: str) -> Column | None:
        """Find a column as a user names it: by its name, its role, or its name less a unit."""
        wanted = normalised_name(name)
        matches = (
            [column for column in self.columns if normalised_name(column.name) == wanted]
            or [column for role, column in self.roles.items() if role == wanted]
            or [column for column in self.columns if _bare(column.name) == wanted]
        )
        return matches[0] if len(matches) == 1 else None

    def cells(self, row: int) -> dict[str, Value | None]:
        """Return a row's values, by column."""
        return {column.name: column.value(row) for column in self.columns}

    def about(self, row: int) -> ProductInfo:
        """Return what may be said of a row to a client."""
        texts = {role: column.text(row) for role, column in self.roles.items()}
        link = texts.get("link", "")
        return ProductInfo(
            tuple(filter(None, (column.text(row) for column in self.captions))),
            texts.get("title", ""),
            texts.get("price", ""),
            link if WEB_ADDRESS.fullmatch(link) else "",
            texts.get("category", ""),
        )

    def _column_named_for(self, role: Role) -> Column | None:
        """Return the one column that has a role by format or by name, unless its cells belie it."""
        if role in self.usual_roles:
            named = [column for column in self.columns if column.name == self.usual_roles[role]]
        else:
            named = [column for column in self.columns if role_named(column.name) == role]
        if role != "product":  # a product's code often names its photo too
            named = [column for column in named if column.name != self.key]
        if len(named) != 1:
            return None
        (column,) = named
        if role == "price" and column.unit and not is_currency(column.unit):
            return None
        if role == "link" and any(_NOT_A_SHOP_PAGE.search(str(v)) for v in column.values[:100]):
            return None
        return column


def _bare(name: str) -> str:
    """Return a column's normalised name without a unit in brackets."""
    return normalised_name(re.sub(r"[(\[].*", "", name))


def normalised_name(name: str) -> str:
    """Return a column's name as conditions know it, without the signs that they are made of."""
    return " ".join(re.sub("[<>=!_]", " ", name).casefold().split())
