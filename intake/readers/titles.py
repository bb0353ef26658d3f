"""What the rows above a table's header say."""

import re
from dataclasses import dataclass

from compliance.money import known_currencies
from intake.readers.dates import looks_like_date
from intake.readers.sheets import Row
from intake.readers.text import MAX_NAME, clean, fold, words

OWED = re.compile(
    r"receivables?\b|\ba r\b|\bar ag|debtors|\b(open|unpaid|outstanding|overdue) (\w+ )?invoices"
    r"|customer balance|\bowe[sd]?\b|\bowing\b|collections report|offene (posten|rechnungen)"
    r"|debitoren|forderungen|creances|impayee?s|balance agee|por cobrar|facturas pendientes"
)
_REPORT = re.compile(
    r"\b(report|summary|details?|list|listing|export(ed)?|analysis|age?ing|aged|invoices|basis"
    r"|generated|printed|created|prepared|downloaded|page|all dates|amounts|currency|filters?)\b"
)
_AS_OF = re.compile(
    r"\b(?:as (?:of|at|on)|report date|aged? (?:as of|at)|stand|stichtag|per|zum|au|al|a fecha"
    r"(?: de)?)\b[ :]*(.+)"
)
_CURRENCY = re.compile(r"(?i:\bin|\ben|currency|währung|devise|moneda)[ :]+([A-Z]{3})\b")


@dataclass(frozen=True, slots=True)
class Titles:
    lines: list[str]  # as plain lower-case words
    as_of: str  # as written: the order of day and month is the whole file's to settle
    company: str
    currency: str

    def say(self, pattern: re.Pattern[str]) -> bool:
        return any(pattern.search(line) for line in self.lines)


def read_titles(rows: list[Row]) -> Titles:
    cells = [[clean(cell)[:500] for cell in row if cell] for row in rows]
    lines = [" ".join(row) for row in cells]
    as_of = next(filter(None, map(_as_of, lines)), "")
    codes = [code for line in lines for code in _CURRENCY.findall(line)]
    is_report = as_of or any(OWED.search(words(line)) for line in lines)
    names = (cell for row in cells for at, cell in enumerate(row) if _is_company(row, at))
    return Titles(
        lines=[words(line) for line in lines],
        as_of=as_of,
        company=next(names, "") if is_report else "",
        currency=next((code for code in codes if code in known_currencies()), ""),
    )


def _as_of(line: str) -> str:
    for found in _AS_OF.finditer(fold(line)):
        rest = found[1].split()
        for length in range(min(len(rest), 6), 0, -1):
            text = " ".join(rest[:length]).rstrip(",;)")
            if looks_like_date(text):
                return text
    return ""


def _is_company(row: Row, at: int) -> bool:
    cell, text = row[at], words(row[at])
    is_a_setting = ":" in cell or (at > 0 and row[at - 1].endswith(":") and len(row) < 3)
    return (
        any(map(str.isalpha, cell))
        and len(cell) <= MAX_NAME
        and not (is_a_setting or OWED.search(text) or _REPORT.search(text))
        and not (_as_of(cell) or looks_like_date(cell) or _CURRENCY.search(cell))
        and not re.fullmatch(r"as (of|at)", text)
    )
