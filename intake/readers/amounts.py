"""Amounts as people and programs write them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, lru_cache

from babel import Locale, UnknownLocaleError
from babel.numbers import get_decimal_symbol

from compliance.money import exponent, known_currencies
from intake.readers.sheets import NumberCell
from intake.readers.text import BadCell, clean, quoted
from intake.readers.values import ReadOptions

# A sign that several currencies share means the merchant's own if that is one, else the first.
_SIGNS = {
    "$": "USD AUD BBD BMD BND BSD BZD CAD FJD GYD HKD JMD KYD LRD NAD NZD SBD SGD SRD TTD TWD XCD",
    "£": "GBP",
    "¥": "JPY CNY",
    "KR": "? SEK NOK DKK ISK",
    "RS": "INR PKR LKR NPR",
    **dict.fromkeys(["€", "EURO", "EUROS"], "EUR"),
    **dict.fromkeys(["C$", "CA$", "CAN$"], "CAD"),
    **dict.fromkeys(["A$", "AU$"], "AUD"),
    **dict.fromkeys(["FR", "SFR"], "CHF"),
    **dict.fromkeys(["US$", "$US"], "USD"),
    **{"NZ$": "NZD", "HK$": "HKD", "S$": "SGD", "R$": "BRL", "MX$": "MXN", "NT$": "TWD"},
    **{"₹": "INR", "₩": "KRW", "₪": "ILS", "₺": "TRY", "₱": "PHP", "₦": "NGN", "฿": "THB"},
    **{"₫": "VND", "₴": "UAH", "ZŁ": "PLN", "KČ": "CZK", "FT": "HUF", "R": "ZAR", "RM": "MYR"},
    **{"円": "JPY", "元": "CNY"},
}
_PLAIN = {
    ".": re.compile(r"-?[0-9]{1,18}(?:\.[0-9]+)?"),
    ",": re.compile(r"-?[0-9]{1,18}(?:,[0-9]+)?"),
}
_PARTS = re.compile(
    r"(\D*?)((?:(?<![^\W\d])[.,])?\d(?:[\d.,'’ ]*\d)?)(?:[.,]-{1,2}|\.(?!\S))?(\D*)"
)
# From 1E+11 on, spreadsheets write this form in place of digits that they have dropped.
_EXPONENT = re.compile(r"-?\d(?:[.,]\d{1,20})?e(?:\+?(?:0?\d|10)|-\d\d?)", re.IGNORECASE)
_GROUPED = re.compile(r"\d*|[1-9]\d{0,2}(\D)(?:\d{2,3}\1)*\d{3}")
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_SIDE = re.compile(r"(?<![A-Z])(CR|DR)(?![A-Z])\.?")
_MINUSES = str.maketrans("−–—‒‐", "-----")
_SHAPE = str.maketrans("12345678", "99999999")


@lru_cache(maxsize=1024)
def currency_named(text: str, home: str) -> str | None:
    """The currency that a code or sign stands for, to a merchant whose own is `home`."""
    name = unicodedata.normalize("NFKC", text).upper().replace(" ", "").rstrip(".")
    if name in _SIGNS:
        currencies = _SIGNS[name].split()
        found = home if home in currencies else currencies[0]
    else:
        found = name.strip("$£€¥")
    return found if found in known_currencies() else None


@dataclass(frozen=True, slots=True)
class Amount:
    value: Decimal
    sign: str = ""  # the currency sign or code written beside it


def plain_amount(text: str, decimal_mark: str) -> Decimal | None:
    """The quick way, for bare digits; None where `parse_amount` is needed."""
    if _PLAIN[decimal_mark].fullmatch(text) or isinstance(text, NumberCell):
        return Decimal(text.replace(",", "."))
    return None


def parse_amount(text: str, decimal_mark: str) -> Amount:
    if (plain := plain_amount(text, decimal_mark)) is not None:
        return Amount(plain)
    written = clean(unicodedata.normalize("NFKC", text)).translate(_MINUSES)
    written = written.removeprefix("'").removeprefix("=").strip('"')
    if _EXPONENT.fullmatch(written):
        return Amount(Decimal(written.replace(",", ".")))
    parts = _PARTS.fullmatch(written)
    if parts is None:
        # Accounting formats show zero as a dash.
        if re.fullmatch(r"[$£€ ]*-{1,2}[$£€ ]*", written):
            return Amount(Decimal(0))
        raise BadCell(f"{quoted(text)} is not an amount")
    before, digits, after = parts.groups()
    surroundings = _surroundings(before, after)
    if surroundings is None or len(digits) > 40:
        raise BadCell(f"{quoted(text)} is not an amount")
    whole, mark, fraction = digits.partition(decimal_mark)
    if not _GROUPED.fullmatch(whole) or (mark and not fraction.isdecimal()):
        raise BadCell(f'{quoted(text)} is not an amount where the decimal mark is "{decimal_mark}"')
    value = Decimal(re.sub(r"\D", "", whole) + "." + fraction)
    is_negative, sign = surroundings
    return Amount(-value if is_negative else value, sign)


@lru_cache(maxsize=256)
def _surroundings(before: str, after: str) -> tuple[bool, str] | None:
    """Whether the text around the digits makes them negative, and the currency that it names."""
    around = f"{before} {after}".upper()
    sides = _SIDE.findall(around)
    around = _SIDE.sub("", around)
    brackets = ("(" in before and ")" in after) or ("<" in before and ">" in after)
    if brackets:
        around = re.sub(r"[()<>]", "", around)
    negatives = brackets + around.count("-") + sides.count("CR")
    sign = re.sub(r"[-+ ]", "", around)
    is_known = not sign or sign.rstrip(".") in _SIGNS or currency_named(sign, "USD")
    if not is_known or negatives > 1 or (negatives and "DR" in sides):
        return None
    return bool(negatives), sign


def looks_like_amount(text: str) -> bool:
    for decimal_mark in ".,":
        try:
            parse_amount(text, decimal_mark)
        except BadCell:
            continue
        return True
    return False


def choose_decimal_mark(
    cells: Iterable[str], *, separator: str, options: ReadOptions
) -> tuple[str, str | None]:
    """One mark for the whole file, and a note if no amount in it settles the choice."""
    # Amounts that differ only in their digits are judged once.
    texts = "\0".join([cell for cell in cells if type(cell) is str])
    shapes = Counter(texts.translate(_SHAPE).split("\0"))
    votes: Counter[str] = Counter()
    unsettled: set[str] = set()
    for shape, count in shapes.items():
        parts = _PARTS.fullmatch(clean(shape))
        if not parts or not (marks := re.findall("[.,]", parts[2])):
            continue
        if _AMBIGUOUS.fullmatch(parts[2]):
            unsettled.add(marks[0])
        elif looks_like_amount(shape):
            votes[_other(marks[-1]) if marks.count(marks[-1]) > 1 else marks[-1]] += count
    if votes["."] != votes[","]:
        return votes.most_common(1)[0][0], None
    is_continental = separator == ";" or _decimal_mark_of(options.country) == ","
    mark = "," if is_continental else "."
    if len(unsettled) != 1:
        return mark, None
    (seen,) = unsettled
    if exponent(options.currency) < 3 and (seen == "," or "€" in "".join(shapes)):
        mark = _other(seen)
    meaning = "a decimal mark" if mark == seen else "a thousands mark"
    return mark, f'No amount shows what "{seen}" means in 1{seen}234; it was read as {meaning}.'


def _other(mark: str) -> str:
    return "," if mark == "." else "."


@cache
def _decimal_mark_of(country: str) -> str:
    try:
        return get_decimal_symbol(Locale.parse(f"und_{country.upper()}"))
    except (UnknownLocaleError, ValueError):
        return "."
