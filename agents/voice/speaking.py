"""Sums, dates and numbers in words that a synthetic voice can read only one way."""

import re
from collections.abc import Sequence
from datetime import date

from babel.dates import format_date
from babel.numbers import get_currency_name

from compliance.money import exponent

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_SCALES = ((10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred"))
_COINS = {
    **dict.fromkeys(("USD", "CAD", "AUD", "NZD", "EUR"), ("cent", "cents")),
    "GBP": ("penny", "pence"),
}


def in_words(number: int) -> str:
    if number < 20:
        return _SMALL[number]
    if number < 100:
        return _TENS[number // 10 - 2] + (f"-{_SMALL[number % 10]}" if number % 10 else "")
    size, name = next(scale for scale in _SCALES if number >= scale[0])
    count, rest = divmod(number, size)
    return f"{in_words(count)} {name}" + (f" {in_words(rest)}" if rest else "")


def spoken_amount(minor: int, currency: str) -> str:
    whole, fraction = divmod(minor, 10 ** exponent(currency))
    name = get_currency_name(currency, count=whole, locale="en").removeprefix("US ")
    if not fraction:
        return f"{in_words(whole)} {name}"
    if coins := _COINS.get(currency):
        return f"{in_words(whole)} {name} and {in_words(fraction)} {coins[fraction > 1]}"
    decimals = " ".join(_SMALL[int(digit)] for digit in f"{fraction:0{exponent(currency)}}")
    return f"{in_words(whole)} point {decimals} {name}"


def spoken_date(day: date, today: date) -> str:
    suffix = "th" if 10 < day.day < 14 else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th")
    year = "" if day.year == today.year else f", {day.year}"
    return f"{format_date(day, 'EEEE, MMMM d', locale='en')}{suffix}{year}"


def spelt_out(reference: str) -> str:
    """INV-1042 is "I N V, 1 0 4 2", and never a thousand and something."""
    if north_american := re.fullmatch(r"\+1(\d{3})(\d{3})(\d{4})", reference):
        reference = "-".join(north_american.groups())
    groups = [" ".join(group) for group in re.findall(r"[^\W_]+", reference)]
    return "plus " * reference.startswith("+") + ", ".join(groups)


def listed(parts: Sequence[str]) -> str:
    return parts[0] if len(parts) == 1 else f"{'; '.join(parts[:-1])}; and {parts[-1]}"
