"""A sheet by its columns, with the steps that rearrange a shop's export."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from stylekit.core.wording import count
from stylekit.tables.cells import Cell, text_of
from stylekit.tables.numbers import typed_number
from stylekit.tables.pairing import names_in
from stylekit.tables.sheets import Sheet
from stylekit.tables.table import normalised_name

CURRENT_PRICE = "Current price"

_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_MOST_OPTIONS = 40


def plain_header(name: str) -> str:
    """Return a column's name as the formats are written here: "g:image_link" is "image link"."""
    return normalised_name(name).removeprefix("g:")


class Grid:
    """A sheet's columns, by their plain names. One that the sheet lacks reads as empty.

    Where a step takes `heads`, they are for each row the one that describes its product.
    """

    def __init__(self, sheet: Sheet) -> None:
        self._sheet, self._lines = sheet, [line for line, _ in sheet.rows]
        self._columns: dict[str, list[Cell]] = {}
        self.names: dict[str, str] = {}  # as the user sees them
        self.notes: list[str] = []
        for index, name in enumerate(sheet.header):
            self.add(name, sheet.cells(index))

    def __len__(self) -> int:
        return len(self._lines)

    def __getitem__(self, name: str) -> list[Cell]:
        return self._columns.get(name) or [""] * len(self)

    def __setitem__(self, name: str, cells: Sequence[Cell]) -> None:
        self.names.setdefault(name, name)
        self._columns[name] = list(cells)

    def texts(self, name: str) -> list[str]:
        """Return a column's cells as plain text."""
        return list(map(text_of, self[name]))

    def matching(self, pattern: str) -> list[str]:
        """Return the plain names that match a regular expression."""
        return [name for name in self.names if re.fullmatch(pattern, name)]

    def add(self, name: str, cells: Sequence[Cell]) -> str:
        """Add a column, with a number after its name if that is taken. Return its plain name."""
        while plain_header(name) in self.names:
            name = f"{name} {len(self.names) + 1}"
        self.names[plain_header(name)] = name
        self[plain_header(name)] = cells
        return plain_header(name)

    def drop(self, names: Sequence[str]) -> None:
        """Take out these columns, where they are there."""
        for name in names:
            self.names.pop(name, None)
            self._columns.pop(name, None)

    def keep(self, rows: Sequence[int]) -> None:
        """Take out all other rows."""
        self._lines = [self._lines[row] for row in rows]
        self._columns = {n: [cells[row] for row in rows] for n, cells in self._columns.items()}

    def as_sheet(self) -> Sheet:
        """Return the sheet as it now is."""
        cells = map(list, zip(*self._columns.values(), strict=True))
        rows, notes = list(zip(self._lines, cells, strict=True)), (*self._sheet.notes, *self.notes)
        return replace(self._sheet, header=list(self.names.values()), rows=rows, notes=notes)

    def inherit(self, heads: Sequence[int], of_a_variant: str) -> None:
        """Fill empty cells from their heads, except in columns that match `of_a_variant`."""
        for name, cells in self._columns.items():
            if any(cells) and not re.search(of_a_variant, name):
                self._columns[name] = [c or cells[h] for c, h in zip(cells, heads, strict=True)]

    def name_options(self, heads: Sequence[int], names: str, value: str) -> None:
        """Turn pairs of columns, such as one with "Size" and one with "M", into a column "Size".

        `names` matches the first of each pair, whose name ends in "name". In the second, `value`
        stands in place of that.
        """
        pairs = {name: name.removesuffix("name") + value for name in self.matching(names)}
        options: dict[str, tuple[str, dict[int, Cell]]] = {}
        for name_column, value_column in pairs.items():
            labels = self.texts(name_column)
            for row, cell in enumerate(self[value_column]):
                if cell not in ("", "Default Title"):  # Shopify's, for a product with no options
                    label = labels[row] or labels[heads[row]] or self.names[value_column]
                    options.setdefault(label.casefold(), (label, {}))[1][row] = cell
        if len(options) <= _MOST_OPTIONS and all(map(plain_header, options)):
            self.drop([*pairs, *pairs.values()])
            for label, cells in options.values():
                self.add(label, [cells.get(row, "") for row in range(len(self))])

    def join_images(self, names: Sequence[str]) -> None:
        """List the images of several columns in the first, and take out the others."""
        in_rows = zip(*map(self.texts, names), strict=True)
        self[names[0]] = [", ".join(dict.fromkeys(filter(None, cells))) for cells in in_rows]
        self.drop(names[1:])

    def share_images(
        self,
        name: str,
        heads: Sequence[int],
        of_products: Sequence[str],
        of_variants: Sequence[str],
    ) -> None:
        """List under `name` the images of each row: its variant's, and then its product's.

        An image that some variants have for their own, as a colour has, is not of the others.
        """
        galleries: dict[int, dict[str, str]] = defaultdict(dict)  # addresses, by those less a query
        taken: dict[int, set[str]] = defaultdict(set)
        for head, of_product, of_variant in zip(heads, of_products, of_variants, strict=True):
            galleries[head] |= {image.partition("?")[0]: image for image in names_in(of_product)}
            taken[head] |= {image.partition("?")[0] for image in names_in(of_variant)}
        common = {
            head: [image for bare, image in gallery.items() if bare not in taken[head]]
            for head, gallery in galleries.items()
        }
        self[name] = [
            ", ".join([*names_in(of_variant), *common[head]] or galleries[head].values())
            for head, of_variant in zip(heads, of_variants, strict=True)
        ]

    def add_current_price(self, regular: str, periods: Sequence[tuple[str, str]]) -> str:
        """Add a column of the sale price where a row has one today, and else the regular price.

        `periods` holds the start and end of each row's sale, either of which may be empty.
        """
        today, prices, dated = date.today().isoformat(), [], 0
        for price, sale, period in zip(self[regular], self["sale price"], periods, strict=True):
            if sale == "" or not typed_number(text_of(sale)):  # feeds write 0.00 for no sale
                prices.append(price)
                continue
            start, end = (day[0] if (day := _ISO_DAY.search(text)) else today for text in period)
            prices.append(sale if start <= today <= end else price)
            dated += any(period)
        if dated:
            self.notes.append(
                f"A sale has dates in {count(dated, 'row')}, so {CURRENT_PRICE!r} is as of "
                f"{today}. Attach the file again when one starts or ends."
            )
        return self.add(CURRENT_PRICE, prices)
