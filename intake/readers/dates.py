"""Dates as people and programs write them."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from datetime import date, timedelta
from functools import cache, lru_cache
from typing import Literal

from babel.dates import get_day_names, get_month_names

from intake.readers.text import BadCell, fold, quoted, words
from intake.readers.values import ReadOptions

DateOrder = Literal["dmy", "mdy"]

_ORDERS: dict[DateOrder, str] = {"dmy": "day/month/year", "mdy": "month/day/year"}
_MONTH_FIRST_COUNTRIES = frozenset({"AS", "FM", "GU", "MH", "MP", "PH", "PR", "PW", "US", "VI"})
_LANGUAGES = ("en", "de", "fr", "es", "nl", "it", "pt")
_USUAL_TERMS = frozenset({7, 10, 14, 15, 20, 21, 28, 29, 30, 31, 45, 60, 90})
_EXCEL_EPOCH = date(1899, 12, 30)

_TIME = re.compile(r"(?:(?<=\d)t|,? (?:at )?)\d{1,2}:\d{2}.*|(?<=\d{8})t\d{4,6}z?|(?<=\d)z$")
_NUMERIC = re.compile(r"(\d{1,2}) ?([-/. ]) ?(\d{1,2}) ?\2 ?(\d{4}|\d{2})\.?")
_YEAR_FIRST = re.compile(r"(\d{4})[-/. 年] ?(\d{1,2})[-/. 月] ?(\d{1,2})[.日]?")
_COMPACT = re.compile(r"(\d{4})(\d{2})(\d{2})(?:\.0+)?")
_SERIAL = re.compile(r"(\d{5})(?:[.,]\d+)?")
_FILLERS = frozenset({"st", "nd", "rd", "th", "er", "of", "the", "de", "del", "le", "den"})
_DUE_AT_ONCE = re.compile(r"receipt|immediate|sofort|reception|comptant|contado|^cod$|^cash$")
_TERMS = re.compile(r"\b(?:net|netto|n) ?(\d{1,3})\b|\b(\d{1,3}) ?(?:days?|tagen?|jours?|dias)\b")
_MONTH_END = re.compile(r"\beom\b|month|\bmois\b|\bmes\b|monat")


@lru_cache(maxsize=16_384)
def parse_date(text: str, order: DateOrder) -> date:
    written = _without_time(text)
    try:
        day = _read(written, order)
    except (ValueError, OverflowError):
        day = None
    if day is None or not 1970 <= day.year <= 2100:
        style = f" in this file's {_ORDERS[order]} order" if _NUMERIC.fullmatch(written) else ""
        raise BadCell(f"{quoted(text)} is not a date{style}")
    return day


def date_or_none(text: str, order: DateOrder) -> date | None:
    try:
        return parse_date(text, order)
    except BadCell:
        return None


def looks_like_date(text: str) -> bool:
    return any(date_or_none(text, order) for order in _ORDERS)


def _without_time(text: str) -> str:
    return _TIME.sub("", fold(text).strip("'=\""))


def _read(text: str, order: DateOrder) -> date | None:
    if found := _YEAR_FIRST.fullmatch(text) or _COMPACT.fullmatch(text):
        return date(int(found[1]), int(found[2]), int(found[3]))
    if found := _NUMERIC.fullmatch(text):
        day, month = (found[1], found[3]) if order == "dmy" else (found[3], found[1])
        return date(_year(found[4]), int(month), int(day))
    if found := _SERIAL.fullmatch(text):
        return _EXCEL_EPOCH + timedelta(days=int(found[1]))
    return _spelled(text)


def _spelled(text: str) -> date | None:
    numbers = re.findall(r"\d+", text)
    names = [name for name in re.findall(r"[^\W\d_]+", text) if name not in _FILLERS]
    # "mar" is both a Tuesday and March, so a weekday is only ever the first of two names.
    if len(names) == 2 and names[0] in _weekdays():
        del names[0]
    if len(numbers) != 2 or len(names) != 1 or names[0] not in _months():
        return None
    day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
    return date(_year(year), _months()[names[0]], int(day)) if len(year) in (2, 4) else None


def _year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) == 4 else year + (2000 if year < 70 else 1900)


@cache
def _months() -> dict[str, int]:
    months = {"sept": 9, "mrz": 3, "maerz": 3, "fev": 2}
    for language in _LANGUAGES:
        for names in (
            get_month_names("wide", locale=language),
            get_month_names("abbreviated", locale=language),
        ):
            months |= {words(name): number for number, name in names.items()}
    return months


@cache
def _weekdays() -> frozenset[str]:
    return frozenset(
        words(name)
        for language in _LANGUAGES
        for names in (
            get_day_names("wide", locale=language),
            get_day_names("abbreviated", locale=language),
        )
        for name in names.values()
    ) | {"tues", "thur", "thurs"}


def due_by_terms(terms: str, issued: date) -> date | None:
    """None where the terms are not a plain number of days, counted from issue or month end."""
    text = words(terms)
    if _DUE_AT_ONCE.search(text):
        return issued
    found = [int(net or days) for net, days in _TERMS.findall(text)]
    if text.isdecimal() and len(text) <= 3:
        found = [int(text)]
    if not found:
        return None
    if _MONTH_END.search(text):
        issued = (issued.replace(day=28) + timedelta(days=4)).replace(day=1) - timedelta(days=1)
    return issued + timedelta(days=max(found))


def choose_date_order(
    cells: Iterable[str],
    *,
    spans: Collection[tuple[str, str]] = (),
    decimal_mark: str = ".",
    options: ReadOptions,
) -> tuple[DateOrder, str | None]:
    """One order for the whole file, and a note if no date in it settles the choice.

    `spans` are pairs of an invoice date and its due date.
    """
    votes: Counter[DateOrder] = Counter()
    separators = set()
    for cell, count in Counter(cells).items():
        if found := _NUMERIC.fullmatch(_without_time(cell)):
            readings = {order: day for order in _ORDERS if (day := date_or_none(cell, order))}
            if len(readings) == 1:
                votes[next(iter(readings))] += count
            elif len(set(readings.values())) == 2:
                separators.add(found[2])
    if votes["dmy"] != votes["mdy"]:
        return votes.most_common(1)[0][0], None
    order: DateOrder
    if options.date_order:
        order, reason = options.date_order, "as asked"
    elif by_terms := _order_by_spans(spans):
        order, reason = by_terms, "which fits the time from each invoice to its due date"
    elif separators == {"."} or decimal_mark == ",":
        order, reason = "dmy", "which fits the file's punctuation"
    else:
        order = "mdy" if options.country.upper() in _MONTH_FIRST_COUNTRIES else "dmy"
        reason = f"as is usual in {options.country.upper()}"
    note = f"The dates are ambiguous; they were read as {_ORDERS[order]}, {reason}."
    return order, note if separators else None


def _order_by_spans(spans: Collection[tuple[str, str]]) -> DateOrder | None:
    gaps: dict[DateOrder, list[int]] = {order: [] for order in _ORDERS}
    for first, last in set(spans):
        for order, days in gaps.items():
            issued, due = date_or_none(first, order), date_or_none(last, order)
            if issued and due and issued != due:
                days.append((due - issued).days)
    possible = [order for order, days in gaps.items() if days and min(days) > 0]
    if len(possible) == 2:
        possible = [order for order, days in gaps.items() if _USUAL_TERMS.issuperset(days)]
    return possible[0] if len(possible) == 1 else None
