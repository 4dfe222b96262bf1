"""The parts in which shops draw an amount of money."""

import re

from extractors._patterns import lazy_pattern

CURRENCIES = "$€£¥₹₽₩₺₴"
CURRENCY = lazy_pattern(
    rf"""(?x:
      [A-Z]{{0,2}} [{CURRENCIES}] | [元円￥]
    | (?<![a-zA-Z]) (?: EUR | USD | GBP | CHF | PLN | SEK | TL | kr | zł | Kč | lei | руб | грн | лв ) \b \.?
    )"""
)
AMOUNT = lazy_pattern(
    rf"(?<![\d.,])(?P<currency>{CURRENCY.pattern}\s?)?\d{{1,3}}(?:(?P<group>[.,\s]?)\d{{3}})*\Z",
)
"""The whole units, at the end of a text."""
CENTS = lazy_pattern(rf"\d\d(?P<currency>\s?{CURRENCY.pattern})?")
CENTS_WORDS = frozenset(
    {"cents", "cent", "fraction", "decimal", "decimals", "dec", "minor", "pence", "penny", "centavos", "kopecks"}
)


def decimal_mark_after(amount: re.Match[str]) -> str:
    return "," if amount["group"] == "." else "."
