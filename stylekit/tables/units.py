"""Currencies and other units, and how a number is written with one."""

import re

CURRENCY = (
    r"[A-Z]{0,3}[$€£¥₹₩₽₺₪₫₱₦฿￥]|Rs\.?|kr\.?|zł|Kč|Ft|Fr\.|lei|円|元|(?i:USD|EUR|GBP|INR|CHF"
    r"|JPY|CNY|RMB|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|AED|SGD|HKD|KRW|TRY|euros?)"
)


def is_currency(unit: str) -> bool:
    """Tell whether a unit is money, as against such as kg or %."""
    return bool(re.fullmatch(CURRENCY, unit))


def with_unit(number: float, unit: str) -> str:
    """Write a number where its unit usually puts it: $1,299.50, 80 kr, 12% or 0.4 kg."""
    if not is_currency(unit):
        return f"{number}{unit}" if unit in ("", "%") else f"{number} {unit}"
    amount = f"{number:,}" if isinstance(number, int) else f"{number:,.2f}"
    if unit in ("円", "元"):
        return amount + unit
    if unit.startswith(("kr", "zł", "Kč", "Ft", "lei", "euro")):
        return f"{amount} {unit}"
    return f"{unit} {amount}" if unit[-1].isalpha() or unit[-1] == "." else unit + amount
