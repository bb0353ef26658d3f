"""Statements with no header row, whose columns are told by what they hold."""

from collections.abc import Callable
from dataclasses import replace

from intake.readers.bank.vocabulary import is_amount, is_date
from intake.readers.headers import Table

_MAX_COLUMNS = 6  # wider ones are as likely to come from the books


def headerless_table(table: Table) -> Table:
    rows = [*table.titles, table.headers, *table.sample]
    blank = Table(table.sheet, [], 0, [""] * max(map(len, rows)), rows)
    return replace(blank, headers=[blank.header_at(at) for at in range(len(blank.headers))])


def infer_fields(table: Table) -> dict[str, int]:
    """Empty unless there is one date, some text, and money that goes both ways."""
    cells = {
        at: filled
        for at in range(len(table.headers))
        if (filled := [row[at] for row in table.sample if at < len(row) and row[at]])
    }

    def holding(fits: Callable[[str], bool]) -> list[int]:
        return [at for at, held in cells.items() if sum(map(fits, held)) > len(held) * 0.7]

    dates = holding(lambda cell: is_date(cell) and len(cell) > 5)
    money = holding(lambda cell: is_amount(cell) and ("." in cell or "," in cell or "-" in cell))
    money = [at for at in money if at not in dates]
    texts = [at for at in cells if at not in dates + money]
    if len(cells) > _MAX_COLUMNS or len(dates) != 1 or not (money and texts):
        return {}
    fields = {"date": dates[0], "description": max(texts, key=lambda at: len("".join(cells[at])))}
    if len(money) < 3 and any("-" in cell for cell in cells[money[0]]):
        return fields | dict(zip(("amount", "balance"), money, strict=False))
    if len(money) == 3 and len(cells[money[0]]) + len(cells[money[1]]) == len(cells[money[2]]):
        return fields | dict(zip(("debit", "credit", "balance"), money, strict=True))
    return {}
