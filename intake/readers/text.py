"""Cells as clean text, and text in a form fit for comparing."""

import re
import unicodedata

MAX_NAME = 200
MAX_NUMBER = 100

_BREAKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
# Joiners stay: they are part of the spelling in Persian and Indic scripts.
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|'(\d.*)|(\d+)\.0""")
_IN_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[ ,]\d{3})+")
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d+)?e\+\d+", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+")


class BadCell(ValueError):
    """A value that cannot be read. The message quotes it and says why."""


def clean(text: str) -> str:
    if text.isascii() and text.isprintable() and "  " not in text:
        return text.strip()
    return unicodedata.normalize("NFC", _BREAKS.sub(" ", _INVISIBLE.sub("", text)).strip())


def fold(text: str) -> str:
    """Lower case, with no accents."""
    text = clean(text).casefold()
    if text.isascii():
        return text
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


def words(text: str) -> str:
    """Folded, with one space for any run of punctuation."""
    return " ".join(_WORD.findall(fold(text)))


def identifier(text: str) -> str:
    """A number or id, without the wrapping that spreadsheets put on it."""
    text = clean(text)
    if "+" in text and _SCIENTIFIC.fullmatch(text):
        mantissa, _, power = text.lower().partition("e")
        digits = re.sub(r"\D", "", mantissa)
        return digits if len(power) < 4 and len(digits) == int(power) + 1 else text
    if _IN_THOUSANDS.fullmatch(text):
        return re.sub("[ ,]", "", text)
    wrapped = _KEPT_AS_TEXT.fullmatch(text)
    return wrapped[wrapped.lastindex or 0] if wrapped else text


def has_lost_digits(number: str) -> bool:
    """Spreadsheets turn a long id into `4.6E+18`, after which different ids look the same."""
    return "+" in number and _SCIENTIFIC.fullmatch(number) is not None


def quoted(text: str) -> str:
    text = clean(text)
    return f'"{text}"' if len(text) <= 60 else f'"{text[:57]}..."'


def check_length(what: str, text: str, limit: int) -> None:
    if len(text) > limit:
        raise BadCell(f"the {what} {quoted(text)} is longer than {limit} characters")


def some_rows(rows: list[int]) -> str:
    """`row 4`, or `rows 4, 9, 12, 13, 20 and 6 more`."""
    listed = ", ".join(str(row) for row in rows[:5])
    more = f" and {len(rows) - 5:,} more" if len(rows) > 5 else ""
    return f"row{'s' if len(rows) > 1 else ''} {listed}{more}"
