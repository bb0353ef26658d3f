"""The age that a heading such as `31 - 60` or `< 1 Month` stands for."""

import re

from intake.readers.sheets import Row
from intake.readers.text import clean, fold
from intake.readers.values import AgeBucket

UNKNOWN_AGE = AgeBucket("Balance", None, None)

_NOISE = re.compile(
    r"\b(?:days?|d|past due|overdue|late|old|aged?|amount|balance|due|tagen?|jours?|j|dias?"
    r"|uberfallig|vencidos?|de|usd|eur|gbp|cad|aud)\b|[()$£€]"
)
_NOT_DUE = re.compile(
    r"current(?: due| amount)?|future|not (?:yet )?(?:over)?due(?: yet)?|at date|coming due"
    r"|(?:noch )?nicht fallig|aktuell|non echue?s?|a echoir|courant|por vencer|no vencido|corriente"
)
_OLDER = re.compile(r"older|alter|plus ancien|anterieur|mas antiguos?")
_OVERDUE = re.compile(r"overdue|past due|uberfallig|echu|vencido")
_RANGE = re.compile(r"(\d{1,3})(?: ?(?:-|to|bis|a) ?| )(\d{1,3})")
_ABOVE = re.compile(r"(?:>|over|above|more than|older than|uber|plus|mas|\+) ?(\d{1,3})")
_FROM = re.compile(r"(?:>=|ab )? ?(\d{1,3}) ?(?:\+|plus|(?:and|or|&) (?:over|more|older|above|up))")
_UP_TO = re.compile(r"(?:<=?|under|up to|less than|bis)? ?(\d{1,3})(?: or less)?")
_PERIODS = re.compile(r"(<|>)? ?(\d{1,2})(\+?) ?(month|week)s?(\+?)|period (\d)")

# An end that the heading leaves open is None, to be filled from the other buckets.
_Span = tuple[int | None, int | None]
_CURRENT: _Span = (None, 0)


def is_bucket_label(text: str) -> bool:
    return _span(text) is not None and not text.isdigit()


def find_buckets(headers: Row) -> dict[int, AgeBucket]:
    """By column. One bucket alone is some other column."""
    spans = {column: span for column, header in enumerate(headers) if (span := _span(header))}
    if set(spans.values()) == {_CURRENT}:
        spans |= {
            at: (1, None) for at, cell in enumerate(headers) if _OVERDUE.fullmatch(fold(cell))
        }
    if len(spans) < 2 or all(headers[column].isdigit() for column in spans):
        return {}
    ends = [oldest for _, oldest in spans.values() if oldest is not None]
    buckets = {}
    for column, (youngest, oldest) in spans.items():
        if (youngest, oldest) != _CURRENT:
            before = max((end for end in ends if oldest is None or end < oldest), default=None)
            if youngest is None or youngest == before:
                youngest = (before or 0) + 1
        buckets[column] = AgeBucket(clean(headers[column]), youngest, oldest)
    return buckets


def _span(header: str) -> _Span | None:
    if len(header) > 40:
        return None
    text = fold(header).replace("_", " ").replace("–", "-").replace("—", "-").lstrip("'*")
    if _NOT_DUE.fullmatch(re.sub(r" ?\(.*\)", "", text)):
        return _CURRENT
    # Excel takes a heading of "1-30" for a date.
    if text in ("jan-30", "30-jan"):
        return 1, 30
    text = " ".join(_NOISE.sub(" ", re.sub(r"(?<=\d)(?=[a-z])", " ", text)).split())
    if _OLDER.fullmatch(text):
        return None, None
    if found := _RANGE.fullmatch(text):
        return (int(found[1]), int(found[2])) if int(found[1]) < int(found[2]) else None
    if found := _ABOVE.fullmatch(text):
        return int(found[1]) + 1, None
    if found := _FROM.fullmatch(text):
        return int(found[1]), None
    if found := _UP_TO.fullmatch(text):
        return None, int(found[1])
    if found := _PERIODS.fullmatch(text):
        if found[6]:
            return None, int(found[6]) * 30
        length = 30 if found[4] == "month" else 7
        days = int(found[2]) * length
        if found[1] == "<":
            return None, days
        return days + 1, None if found[1] or found[3] or found[5] else days + length
    return None
