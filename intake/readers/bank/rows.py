"""A bank's table, row by row."""

import re
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal

from compliance.money import BadAmount, Money
from intake.readers.amounts import choose_decimal_mark, currency_named
from intake.readers.bank.directions import IN, OUT, bank_amount, without_mark, worded_side
from intake.readers.bank.entries import Entry, Findings, joined
from intake.readers.bank.layouts import Layout
from intake.readers.bank.movements import Movement, balance_note, settle_signs
from intake.readers.bank.vocabulary import MORE_TEXT
from intake.readers.damage import damage_to
from intake.readers.dates import choose_date_order, looks_like_date, parse_date
from intake.readers.headers import Columns
from intake.readers.sheets import Row
from intake.readers.spellings import currency_in, header_words
from intake.readers.text import BadCell, identifier, quoted, some_rows, words
from intake.readers.values import Problem, ReadOptions, Statement

_MONEY = ("amount", "credit", "debit")
_UNBOOKED = re.compile(
    r"pending|unposted|not (yet )?(booked|posted)|authori[sz]|processing|scheduled|declined|failed"
    r"|cancel|reverted|rejected|\bhold\b|vorgemerkt|^offen$|ausstehend|storniert|en attente"
    r"|en cours|a venir|pendiente|retenido|in behandeling|gereserveerd"
)
_SUMMARY = re.compile(
    r"((opening|closing|beginning|ending|starting|previous|final|new|available) (ledger )?balance"
    r"|balance( (brought|carried))?( forward| [bc] [fd])?|(brought|carried) forward"
    r"|(sub ?)?totals?( credits| debits| deposits| des mouvements)?|summe|gesamt|totaal|totaux"
    r"|(anfangs|end|schluss|begin|eind)saldo|(alter |neuer )?(kontostand|saldo)"
    r"|saldo (inicial|final|anterior)|(ancien |nouveau )?solde( initial| final| precedent)?)"
    r"( (as of|as at|at|on|am|vom|per|au|al))?( \d+ \w+ \d+)?"
)
_REVERSAL = re.compile(r"\b(reversal|storno|stornierung|extourne)\b")
_OWN_ACCOUNT = re.compile(
    r"(?i)\b(?:iban|account(?: number| no)?|konto(?:nummer)?|compte|cuenta|rekening)\b[\s:.#]*"
    r"([A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?\d{1,3})?|\d[\d -]{4,30}\d)"
)


@dataclass(frozen=True, slots=True)
class _Line:
    row: int
    cells: dict[str, str]
    texts: list[str]

    def __getitem__(self, field: str) -> str:
        return self.cells.get(field, "")


def read_rows(layout: Layout, options: ReadOptions) -> Statement:
    columns, found = layout.columns, Findings()
    lines = _lines(columns, found)
    mark, mark_note = choose_decimal_mark(
        (without_mark(line[f]) for line in lines for f in (*_MONEY, "balance") if line[f]),
        separator=columns.table.sheet.separator,
        options=options,
    )
    order, order_note = choose_date_order(
        (line["date"] for line in lines), decimal_mark=mark, options=options
    )
    found.notes += filter(None, [mark_note, order_note])
    currency, account = _currency(layout, options), _account(columns)
    read: list[tuple[_Line, Movement]] = []
    for line in lines:
        try:
            read.append((line, _movement(line, mark, currency, account, options)))
        except BadCell as error:
            found.problems.append(Problem(line.row, str(error)))
    movements = [movement for _, movement in read]
    unknown: set[int] = set()
    if "credit" not in columns:
        has_marks = any(without_mark(line["amount"]) != line["amount"] for line in lines)
        unknown = set(settle_signs(movements, has_marks=has_marks))
        if movements and all(m.value >= 0 and not m.side for m in movements):
            found.notes.append("No amount is marked as a debit, so all were read as money in.")
    for line, movement in read:
        try:
            if line.row in unknown:
                raise BadCell(f"nothing says whether {quoted(line['amount'])} came in or went out")
            entry = Entry(
                line.row,
                parse_date(line["date"], order),
                Money.rounded(movement.value, movement.currency),
                payer=line["payer"],
                reference=joined(line.texts),
                account=movement.account,
                label=line["type"],
                is_reversal=_is_reversal(line),
            )
            found.add(entry)
        except (BadCell, BadAmount) as error:
            found.problems.append(Problem(line.row, str(error)))
    if not found.problems and (note := balance_note(movements)):
        found.notes.append(note)
    return found.statement(columns.as_read(), columns.table.key)


def _lines(columns: Columns, found: Findings) -> list[_Line]:
    """The booked entries."""
    text_columns = _text_columns(columns)
    has_both_sides = "credit" not in columns or "debit" in columns
    lines: list[_Line] = []
    balances_only: list[int] = []
    for number, row, damage in damage_to(columns.table, columns):
        row = row + [""] * (len(columns.table.headers) - len(row))
        cells = {field: row[at] for field, at in columns.fields.items()}
        line = _Line(number, cells, [row[at] for at in text_columns])
        has_money = any(line[field] for field in _MONEY)
        if row == columns.table.headers or _is_summary(line, row) or _is_unbooked(line):
            continue
        if damage and (any(map(looks_like_date, row)) or "whole row" in damage):
            found.problems.append(Problem(number, damage))
        elif has_money and (line["date"] or any(line.texts) or line["payer"]):
            lines.append(line)
        elif not line["date"] and lines and lines[-1].row == number - 1 and not row[0]:
            lines[-1].texts.extend(line.texts)
        elif has_both_sides and looks_like_date(line["date"]):
            if line["balance"]:
                balances_only.append(number)
            else:
                found.problems.append(Problem(number, "its amount is empty"))
    if balances_only:
        found.notes.append(f"Left out, with a balance but no amount: {some_rows(balances_only)}.")
    return lines


def _text_columns(columns: Columns) -> list[int]:
    named = [columns.fields[field] for field in ("reference", "description") if field in columns]
    if columns.chosen & {"reference", "description"}:
        return named
    headers = [header_words(header) for header in columns.table.headers]
    more = {at for at, header in enumerate(headers) if MORE_TEXT.fullmatch(header)}
    # Beside numbered descriptions, an unnumbered one describes the account.
    more -= {at for at in more if f"{headers[at]} 1" in headers}
    return sorted({*named, *(more - set(columns.fields.values()))})


def _is_summary(line: _Line, row: Row) -> bool:
    if not any(map(str.isdigit, line["date"])):
        return any(_SUMMARY.match(words(cell)) for cell in row if cell)
    texts = [words(text) for text in (*line.texts, line["type"]) if text]
    # A customer may write "balance" or "total" on a payment.
    return not line["payer"] and any(
        _SUMMARY.fullmatch(text) and text not in ("balance", "total", "final balance", "solde")
        for text in texts
    )


def _is_unbooked(line: _Line) -> bool:
    return bool(_UNBOOKED.search(words(line["status"])) or _UNBOOKED.search(line["date"].lower()))


def _movement(
    line: _Line, mark: str, currency: str, account: str, options: ReadOptions
) -> Movement:
    if "credit" in line.cells:
        came, _, sign = bank_amount(line["credit"] or "0", mark)
        went, _, debit_sign = bank_amount(line["debit"] or "0", mark)
        value, sign = came - abs(went), sign or debit_sign
        side = IN if value > 0 else OUT
    else:
        value, side, sign = bank_amount(line["amount"], mark)
        side = side or worded_side(line["direction"]) or worded_side(line["type"])
    if named := line["currency"] or sign:
        home = options.currency if line["currency"] else currency
        currency = currency_named(named, home) or ""
        if not currency:
            raise BadCell(f"{quoted(named)} is not a currency")
    balance: Decimal | None = None
    with suppress(BadCell):
        balance = bank_amount(line["balance"], mark)[0] if line["balance"] else None
    return Movement(
        line.row, value, side, balance, currency, identifier(line["account"]) or account
    )


def _is_reversal(line: _Line) -> bool:
    """By its type, or as a negative amount among the credits."""
    is_negative = "-" in line["credit"] and re.search("[1-9]", line["credit"])
    return bool(is_negative or _REVERSAL.search(words(line["type"])))


def _currency(layout: Layout, options: ReadOptions) -> str:
    headers = [layout.columns.header(field) for field in (*_MONEY, "balance")]
    titles = [cell for row in layout.columns.table.titles for cell in row]
    signs = [*map(currency_in, headers), layout.titles.currency, *map(currency_in, titles)]
    named = (currency_named(sign, options.currency) for sign in signs if sign)
    return next(filter(None, named), options.currency)


def _account(columns: Columns) -> str:
    stated = (_OWN_ACCOUNT.search(" ".join(row)) for row in columns.table.titles)
    return next((found[1].replace(" ", "") for found in stated if found), "")
