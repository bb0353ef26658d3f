"""CSV and its relatives, as rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from sys import intern

from intake.readers.sheets import MAX_COLUMNS, MAX_ROWS, Row, Sheet, check_size
from intake.readers.values import UnreadableFile

_SEPARATORS = ",;\t|"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n|\n|\r)', re.IGNORECASE)
_END = "\x00end\x00"


def read_delimited(text: str) -> Sheet:
    # Excel hides a `sep=` line, so it does not count as a row.
    declared = _DECLARED.match(text)
    if declared:
        text = text[declared.end() :]
    separator = declared[1] if declared else _find_separator(text[:100_000])
    # Rows are parsed again on each pass: bytes take a tenth of the memory that cells do.
    data = text.encode(errors="replace")

    def lines() -> Iterator[str]:
        return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")

    def rows() -> Iterator[Row]:
        # Interned, because names, dates and currencies repeat on most rows.
        return (list(map(intern, map(str.strip, row))) for row in _parse(lines(), separator))

    filled, last, is_closed = _survey(lines(), separator)
    return Sheet(
        rows,
        height=filled,
        separator=separator,
        unended_row=None if text.endswith(("\n", "\r")) else last,
        unclosed_row=None if is_closed else last,
    )


def _parse(lines: Iterable[str], separator: str) -> Iterator[Row]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ")


def _survey(lines: Iterable[str], separator: str) -> tuple[int, int, bool]:
    """How many rows are not empty, the last row's number, and whether its quotes are closed."""
    count = filled = 0
    row: Row = []
    try:
        for row in _parse(chain(lines, [_END]), separator):
            count += 1
            filled += any(row)
            if filled > MAX_ROWS or len(row) > MAX_COLUMNS:
                check_size(rows=filled, columns=len(row))
    except csv.Error:
        raise UnreadableFile(
            f"row {count + 1} has a cell too long to be real; a quotation mark may be left open."
        ) from None
    return (filled - 1, count - 1, True) if row == [_END] else (filled, count, False)


def _find_separator(start: str) -> str:
    return max(_SEPARATORS, key=lambda separator: _fit(start, separator))


def _fit(start: str, separator: str) -> tuple[bool, int]:
    """Whether the separator gives a row as clean as a header, and how large a regular table."""
    rows = list(islice(_parse(io.StringIO(start, newline=""), separator), 200))
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return False, 0
    width = max(widths, key=lambda width: width * widths[width])
    others = set(_SEPARATORS) - {separator}
    has_header = any(len(row) >= width and others.isdisjoint("".join(row)) for row in rows)
    return has_header, width * widths[width]
