"""Rows of a text file that were cut off, or split in the wrong places."""

import re
from collections.abc import Iterator

from intake.readers.headers import Columns, Table
from intake.readers.sheets import Row
from intake.readers.text import quoted

CUT_OFF = "the file seems cut off at this row"
_CENTS = re.compile(r"[.,]\d\d\D*$")


def damage_to(table: Table, columns: Columns) -> Iterator[tuple[int, Row, str]]:
    """Each row of the body with its number and what is wrong with its shape, if anything."""
    if not table.sheet.separator:
        yield from ((number, row, "") for number, row in table.body())
        return
    held: tuple[int, Row] | None = None
    above: tuple[int, Row] = (table.header_row, table.headers)
    for numbered in table.body():
        if held:
            yield *held, _misshapen(table, held[1])
            above = held
        held = numbered
    if held:
        yield *held, _misshapen(table, held[1]) or _ending(table, columns, above, held)


def _misshapen(table: Table, row: Row) -> str:
    width = len(table.headers)
    # Left alone, a whole row in its first cell would pass for a heading.
    if not any(row[1:]) and max(map(row[0].count, ",;\t|")) >= max(width - 1, 3):
        return f"{quoted(row[0])} is a whole row in one cell"
    if not any(row[width:]):
        return ""
    extra = [cell for cell in row[width:] if cell]
    return (
        f"it has more cells than the header, ending in {quoted(extra[-1])}; "
        f"a value with {table.sheet.separator!r} in it needs quotation marks"
    )


def _ending(table: Table, columns: Columns, above: tuple[int, Row], last: tuple[int, Row]) -> str:
    number, row = last
    if number == table.sheet.unclosed_row:
        return f"a quotation mark is never closed, so {CUT_OFF}"
    width = len(table.headers)
    is_unended = number == table.sheet.unended_row
    earlier = [other for other in table.sample if other != row and len(other) > 1]
    # Someone who ends a row by hand may leave off an address or a remark, but no more.
    lacks_a_field = any(at >= len(row) for f, at in columns.fields.items() if f != "email")
    is_short = len(row) < width and all(len(other) >= width for other in earlier)
    if is_short and (is_unended or lacks_a_field):
        # One cell alone is a footer, unless it is the unfinished start of one more row.
        is_a_start = is_unended and number == above[0] + 1 and above[1][0] and " " not in row[0]
        if len(row) > 1 or is_a_start:
            return f"{CUT_OFF}: it has {len(row)} of {width} cells, ending in {quoted(row[-1])}"
    field = next((f for f, at in columns.fields.items() if at == len(row) - 1), "")
    column = [other[-1] for other in earlier if len(other) == len(row)]
    if is_unended and len(column) > 2 and _is_unfinished(field, row[-1], column):
        return f"{CUT_OFF}: its last cell, {quoted(row[-1])}, is shorter than those above it"
    return ""


def _is_unfinished(field: str, cell: str, above: list[str]) -> bool:
    if field in ("outstanding", "gross", "line_amount"):
        amounts = list(filter(None, above))
        return bool(amounts) and not _CENTS.search(cell) and all(map(_CENTS.search, amounts))
    if field == "currency":
        return not cell and all(above)
    if field in ("customer", "status") and cell and cell not in above:
        return any(re.match(re.escape(cell) + "[a-z]", other) for other in above)
    return False
