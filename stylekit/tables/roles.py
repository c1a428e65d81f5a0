"""The roles that a table's columns can have, and the names that leave no doubt of one.

A role puts a column before clients and visitors, so it is never guessed from the cells.
"""

import re
from typing import Literal, get_args

Role = Literal["title", "price", "link", "product", "department", "category"]
ROLES: tuple[Role, ...] = get_args(Role)

PURPOSES: dict[Role, str] = {
    "title": "The product's name, under tiles and in reports.",
    "price": "What a client pays. It shows under tiles and in reports, and answers 'under 150'.",
    "link": "The product's page, which reports link to.",
    "product": "The code that all rows of one product share.",
    "department": "Such as Women or Men. It answers 'a ladies top'.",
    "category": "Such as Tops or Dresses. It overrules what we read in the photo.",
}

_NAMES: dict[Role, str] = {
    "title": "name|title|(product|item|display) ?(display ?)?(name|title)|(artikel)?bezeichnung"
    "|(produkt|artikel)name|titel|nom|titre|nombre|título|nome|titolo",
    "price": "((selling|retail|sales?|regular|variant|shop|our|product) ?)?price|rrp|mrp|msrp"
    "|(verkaufs|laden)?preis|prix( de vente)?|precio( de venta)?|pvp|prezzo|preço|prijs|pris",
    "link": "((product|shop|store|public) ?)?(link|url)|product page|permalink|web address",
    "product": "handle|sku|item group id|product (id|code)|artikelnummer",
    "department": "department|dept|gender|abteilung|rayon|departamento",
    "category": "(product )?category|(product|article|garment) ?type"
    "|kategorie|catégorie|categor[ií]a",
}
# What may follow a price's name and leave it the price that a client pays.
_PRICE_NOTE = re.compile(
    r"\b(in )?(usd|eur|gbp|inr|chf|jpy|cny|cad|aud|nzd|sek|nok|dkk|pln|czk|brl|mxn|zar|rs|kr|zł)\b"
    r"|(\bin )?[$€£¥₹₩]|\b(incl?|including|inkl|with) (vat|tax|gst|mwst)\b|\b(ttc|brutto)\b"
)


def role_named(column_name: str) -> Role | None:
    """Return the role that a column's name states outright, if it states one."""
    name = " ".join(re.sub(r"[-_.,:()\[\]]", " ", column_name).casefold().split())
    if re.fullmatch(_NAMES["price"], _PRICE_NOTE.sub("", name).strip()):
        return "price"
    return next((role for role, names in _NAMES.items() if re.fullmatch(names, name)), None)
