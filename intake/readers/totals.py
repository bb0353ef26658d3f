"""Checks the rows against the file's own total."""

import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from compliance.money import Money, exponent, known_currencies
from intake.readers.entries import EntryReader, Figures
from intake.readers.outline import Cells, Total
from intake.readers.sheets import NumberCell
from intake.readers.text import BadCell, clean
from intake.readers.values import Problem


@dataclass(slots=True)
class Tally:
    """What one line adds, for each way in which a file may have summed it."""

    currency: str
    written: Decimal
    owed: Money | None = None  # nothing for a repeat, a draft or a paid invoice
    is_repeat: bool = False


@dataclass(frozen=True, slots=True)
class TotalCheck:
    problems: list[Problem]
    notes: list[str]
    counts_repeats: bool  # the total ties only if the repeated rows are real


def check_totals(
    totals: list[Total], tallies: list[Tally | None], reader: EntryReader
) -> TotalCheck:
    """`tallies` has one entry for each line: None where its amount is unreadable."""
    problems, notes = [], []
    counts_repeats = False
    for total in totals:
        is_last = total.end in (0, len(tallies))
        stated = _stated(total, reader)
        if stated is None or (total.label and not is_last):
            continue
        section = tallies[total.start : total.end]
        scopes = [tallies, section] if is_last else [section]
        if None in scopes[0]:
            continue
        currency = _currency_of(total, stated)
        rows = [[t for t in scope if t and currency in ("", t.currency)] for scope in scopes]
        currencies = {tally.currency for tally in rows[0]} or {stated.currency}
        unit = Decimal(1).scaleb(-max(map(exponent, currencies)))
        sums = [_sums(scope, unit) for scope in rows]
        amount = _rounded(stated.written, unit)
        if any(amount in once for once, _ in sums):
            continue
        if any(amount in repeated for _, repeated in sums):
            counts_repeats = True
        elif len(currencies) > 1:
            notes.append(
                f"The total in row {total.line.row} mixes currencies, and was not checked."
            )
        else:
            what = "the file's total is" if total.label else "it has no customer; as a total it is"
            cause = f"{what} {amount:,f}, but the rows add up to {sums[0][0][0]:,f}"
            problems.append(Problem(total.line.row, cause))
    return TotalCheck(problems, notes, counts_repeats)


def _stated(total: Total, reader: EntryReader) -> Figures | None:
    """None where the row states no total of what is owed."""
    line = total.line
    cells = Cells._make("" if clean(cell) == total.label else cell for cell in line.cells)
    line.cells = cells._replace(foreign_gross="", foreign_outstanding="")
    if not any(line.amounts) or ("outstanding" in reader.columns and not line.cells.outstanding):
        return None
    try:
        stated = reader.figures(line)
    except BadCell:
        return None
    # A formula that was never calculated reads as zero.
    is_uncalculated = not stated.written and any(isinstance(c, NumberCell) for c in line.amounts)
    return None if is_uncalculated else stated


def _currency_of(total: Total, stated: Figures) -> str:
    """Empty unless the row is the total of one currency's rows."""
    codes = [word for word in re.findall(r"\w+", total.label) if word in known_currencies()]
    if total.line.cells.currency:
        return stated.currency
    return codes[-1] if codes and codes[-1] not in ("ALL", "SUM") else ""


def _sums(tallies: list[Tally], unit: Decimal) -> tuple[list[Decimal], list[Decimal]]:
    """The fair sums without repeated rows, then with them; rounded by row, and at the end."""

    def both(amounts: list[Decimal]) -> list[Decimal]:
        by_row = sum((_rounded(amount, unit) for amount in amounts), Decimal(0))
        return [_rounded(by_row, unit), _rounded(sum(amounts, Decimal(0)), unit)]

    once = both([tally.written for tally in tallies if not tally.is_repeat])
    owed = both([tally.owed.decimal for tally in tallies if tally.owed])
    return once + owed, both([tally.written for tally in tallies])


def _rounded(amount: Decimal, unit: Decimal) -> Decimal:
    # An absurd amount would overflow the decimal context; it cannot tie in any case.
    return amount.quantize(unit, ROUND_HALF_UP) if amount.adjusted() < 22 else amount
