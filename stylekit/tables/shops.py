"""Recognises the exports of Shopify, WooCommerce and Google Merchant Center by their headers.

Each is rearranged so that a row is something to buy, with its title, its price and all its images.
A format is recognised only by names that it alone uses together, since it sets the roles.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

from stylekit.tables.grid import Grid, plain_header
from stylekit.tables.roles import Role
from stylekit.tables.sheets import Sheet

_PRODUCT_CODE = "Product code"
_OF_A_VARIANT = (
    r"^variant |^id$|price|cost|\bsku\b|barcode|gtin|mpn|inventory|stock|weight|image|^parent$"
)
# Their values, such as "simple", "active" and "new", are everyday words in a sentence.
_BOOKKEEPING = re.compile(
    r"status|published|visibility|inventory|stock|\btax|fulfillment|shipping|condition"
    r"|availability|description|^body|^seo|handle|gift card|\bunit\b|age group|backorders"
)
_IMAGE_COLUMN = (
    r"((main|additional|extra|other|product) )*(image|photo|picture|img)s? ?\d*"
    r" ?(link|url|src|file|name)?s? ?\d*"
)

Roles = dict[Role, str]  # each role's column, by its plain name


@dataclass(frozen=True)
class Arranged:
    """A sheet that is ready to pair, with what its format says of its columns."""

    sheet: Sheet
    shop: str = ""
    images: str = ""  # the column that lists a shop's images
    roles: Mapping[str, str] = field(default_factory=dict)
    plain_text: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Shop:
    """A shop's format. `rearrange` changes a grid in place, and returns the roles."""

    name: str
    signature: frozenset[str]  # the columns that it is recognised by
    images: str
    rearrange: Callable[[Grid], Roles]
    bookkeeping: tuple[str, ...] = ()  # beside those that `_BOOKKEEPING` matches


def _shopify(
    grid: Grid, handle: str, price: str, sku: str, image: str, variant_image: str
) -> Roles:
    """Rearrange a file in which only a product's first row describes it.

    Later rows share its handle. Each adds a variant, an image or both, and the two are unrelated.
    """
    handles, titles, first = grid.texts(handle), grid["title"], dict[str, int]()
    for row in sorted(range(len(grid)), key=lambda row: titles[row] == ""):
        first.setdefault(handles[row], row)
    heads = [first[name] if name else row for row, name in enumerate(handles)]
    marks = zip(grid[price], grid[sku], grid["option1 value"], strict=True)
    variants = {row for row, cells in enumerate(marks) if any(cells)}
    bare_products = set(heads) - {heads[row] for row in variants}
    grid.share_images(image, heads, grid.texts(image), grid.texts(variant_image))
    grid.drop([variant_image, "image position", "image alt text"])
    grid.name_options(heads, r"option\d name", "value")
    grid.inherit(heads, _OF_A_VARIANT)
    grid.keep(sorted(variants | bare_products))
    return {
        "title": "title",
        "price": price,
        "product": handle,
        "category": _fullest(grid, "product category", "type"),
        "department": "google shopping / gender",
    }


def _woocommerce(grid: Grid) -> Roles:
    """Rearrange a file in which a variation names its parent, by its SKU or as "id:12".

    The parent has the name, the categories and the gallery, and the variations have the prices.
    """
    ids, skus = [f"id:{number}" if number else "" for number in grid.texts("id")], grid.texts("sku")
    row_of = {code: row for codes in (ids, skus) for row, code in enumerate(codes) if code}
    parents, images = grid.texts("parent"), grid.texts("images")
    heads = [row_of.get(parent, row) for row, parent in enumerate(parents)]
    variations = {row for row, head in enumerate(heads) if head != row}
    galleries = ["" if row in variations else cell for row, cell in enumerate(images)]
    chosen = [cell if row in variations else "" for row, cell in enumerate(images)]
    grid.share_images("images", heads, galleries, chosen)
    grid.name_options(heads, r"attribute \d+ name", "value(s)")
    grid.drop(grid.matching(r"attribute \d+ (visible|global|default)"))
    grid.inherit(heads, _OF_A_VARIANT)
    names = grid["name"]  # a variation's own, such as "Hoodie - Red", is not true of the gallery
    grid["name"] = [names[head] for head in heads]
    periods = zip(
        grid.texts("date sale price starts"), grid.texts("date sale price ends"), strict=True
    )
    price = grid.add_current_price("regular price", list(periods))
    product = grid.add(_PRODUCT_CODE, [parents[h] or skus[h] or ids[h] for h in heads])
    grid.keep(sorted(set(range(len(grid))) - {heads[row] for row in variations}))
    return {"title": "name", "price": price, "product": product, "category": "categories"}


def _google(grid: Grid) -> Roles:
    """Rearrange a feed, in which each row is whole and variants share an item group."""
    grid.join_images(["image link", *grid.matching(r"(additional|lifestyle) image link[ \d]*")])
    periods = [text.partition("/")[::2] for text in grid.texts("sale price effective date")]
    has_sales = any(grid["sale price"])
    codes = zip(grid.texts("item group id"), grid.texts("id"), strict=True)
    return {
        "title": "title",
        "price": grid.add_current_price("price", periods) if has_sales else "price",
        "link": "link",
        "product": grid.add(_PRODUCT_CODE, [group or item for group, item in codes]),
        "category": _fullest(grid, "product type", "google product category"),
        "department": "gender",
    }


def _fullest(grid: Grid, *names: str) -> str:
    """Return whichever column names a category in most rows. Google's may be mere numbers."""

    def filled(name: str) -> int:
        return sum(t not in ("", "Uncategorized") and not t.isdigit() for t in grid.texts(name))

    return max(names, key=filled)


def _shopify_shop(handle: str, price: str, sku: str, image: str, variant_image: str) -> Shop:
    """Return Shopify's format under one template's names for these columns."""
    rearrange = partial(
        _shopify, handle=handle, price=price, sku=sku, image=image, variant_image=variant_image
    )
    return Shop("Shopify", frozenset({handle, "title", image}), image, rearrange)


SHOPS = (
    _shopify_shop("handle", "variant price", "variant sku", "image src", "variant image"),
    # The same file, with the column names of its newer template.
    _shopify_shop("url handle", "price", "sku", "product image url", "variant image url"),
    Shop(
        "WooCommerce",
        frozenset({"name", "sale price", "regular price", "images"}),
        "images",
        _woocommerce,
        bookkeeping=("type",),
    ),
    Shop(
        "Google Merchant",
        frozenset({"id", "title", "link", "image link", "price"}),
        "image link",
        _google,
    ),
)


def arrange(sheet: Sheet, key: str | None = None) -> Arranged:
    """Rearrange a sheet as its format needs. `key` is the user's choice of the photos' column."""
    header = set(map(plain_header, sheet.header))
    shop = next((shop for shop in SHOPS if shop.signature <= header), None)
    if shop is None:
        return _arrange_any(sheet, header, key)
    grid = Grid(sheet)
    roles = _as_shown(shop.rearrange(grid), grid)
    plain_text = frozenset(
        name
        for plain, name in grid.names.items()
        if _BOOKKEEPING.search(plain) or plain in shop.bookkeeping
    )
    return Arranged(grid.as_sheet(), shop.name, grid.names[shop.images], roles, plain_text)


def _arrange_any(sheet: Sheet, header: set[str], key: str | None) -> Arranged:
    """Do what a table's names leave no doubt of: join "Image 1" and "Image 2", and apply sales."""
    images = [name for name in map(plain_header, sheet.header) if re.fullmatch(_IMAGE_COLUMN, name)]
    # Columns that differ in more than a number or "additional" may be a name and its address.
    kinds = {re.sub(r"[\d ]|main|additional|extra|other|s\b", "", name) for name in images}
    has_images, has_sales = (
        len(images) > 1 and len(kinds) == 1 and not key,
        {"regular price", "sale price"} <= header,
    )
    if not (has_images or has_sales):
        return Arranged(sheet)
    grid, roles = Grid(sheet), Roles()
    if has_images:
        grid.join_images(images)
    if has_sales:
        roles["price"] = grid.add_current_price("regular price", [("", "")] * len(grid))
    return Arranged(grid.as_sheet(), roles=_as_shown(roles, grid))


def _as_shown(roles: Roles, grid: Grid) -> dict[str, str]:
    """Return the roles whose columns the grid has, with the names that the user sees."""
    return {role: grid.names[name] for role, name in roles.items() if name in grid.names}
