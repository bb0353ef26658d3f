"""What is decided once for a whole receivables file: marks, date order, currency, amounts."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain

from intake.readers.amounts import choose_decimal_mark, currency_named, parse_amount
from intake.readers.dates import DateOrder, choose_date_order
from intake.readers.headers import Columns
from intake.readers.outline import Line, Outline
from intake.readers.spellings import currency_in
from intake.readers.text import BadCell, quoted
from intake.readers.titles import Titles
from intake.readers.values import ReadOptions

ASSUMED_TERMS = 30
_SAMPLE = 2000


@dataclass(frozen=True, slots=True)
class Conventions:
    decimal_mark: str
    date_order: DateOrder
    currency: str  # of a row that names none
    home_currency: str
    has_due_dates: bool
    due_is_before_payments: bool  # Stripe's "Amount Due" does not fall when it is paid
    notes: list[str]


def find_conventions(
    outline: Outline, columns: Columns, titles: Titles, options: ReadOptions
) -> Conventions:
    lines = outline.lines
    totals = [total.line for total in outline.totals]
    mark, mark_note = choose_decimal_mark(
        filter(None, chain.from_iterable(line.amounts for line in chain(lines, totals))),
        separator=columns.table.sheet.separator,
        options=options,
    )
    spans = [(line.cells.issued, line.cells.due) for line in lines]
    paid_dates = (line.cells.settled_on or line.cells.paid_on for line in lines)
    order, order_note = choose_date_order(
        chain([titles.as_of], chain.from_iterable(spans), filter(None, paid_dates)),
        spans=spans,
        decimal_mark=mark,
        options=options,
    )
    notes = [note for note in (mark_note, order_note) if note]
    is_before_payments = _due_is_before_payments(lines, columns, mark)
    if is_before_payments:
        due, paid = quoted(columns.header("outstanding")), quoted(columns.header("paid"))
        notes.append(f"What is open was taken as {due} less {paid}.")
    named = currency_in(columns.header("outstanding")) or currency_in(columns.header("gross"))
    signs = (titles.currency, named, _usual_sign(totals, mark), _usual_sign(lines[:_SAMPLE], mark))
    currencies = (currency_named(sign, options.currency) for sign in signs)
    return Conventions(
        decimal_mark=mark,
        date_order=order,
        currency=next(filter(None, currencies), options.currency),
        home_currency=options.currency,
        has_due_dates=any(due for _, due in spans),
        due_is_before_payments=is_before_payments,
        notes=notes,
    )


def is_from_stripe(line: Line) -> bool:
    return line.cells.customer_id.startswith("cus_") or line.cells.customer.startswith("cus_")


def _usual_sign(lines: list[Line], mark: str) -> str:
    """The one currency sign in these lines, if at least half of them carry it."""
    signs: Counter[str] = Counter()
    for line in lines:
        try:
            amounts = [parse_amount(cell, mark) for cell in line.amounts[:1] + line.aged if cell]
            amounts += [parse_amount(line.cells.gross, mark)] if line.cells.gross else []
        except BadCell:
            continue
        signs.update({amount.sign for amount in amounts if amount.sign})
    return next(iter(signs)) if len(signs) == 1 and signs.total() * 2 > len(lines) else ""


def _due_is_before_payments(lines: list[Line], columns: Columns, mark: str) -> bool:
    is_doubtful = columns.wording("outstanding") in ("amountdue", "dueamount", "totaldue", "due")
    if not is_doubtful or "paid" not in columns or "outstanding" in columns.chosen:
        return False
    if any(map(is_from_stripe, lines[:_SAMPLE])):
        return True
    before = after = 0
    for line in lines:
        cells = line.cells
        try:
            due, paid = (parse_amount(cell, mark).value for cell in (cells.outstanding, cells.paid))
            gross = parse_amount(cells.gross, mark).value if cells.gross else None
        except BadCell:
            continue
        if paid > 0:
            before += due == gross or (gross is None and due == paid)
            after += due + paid == gross or (gross is None and due < paid)
    if before != after or "gross" in columns:
        return before > after
    # People write a sum from left to right: billed, paid, left.
    return columns.fields["outstanding"] < columns.fields["paid"]
