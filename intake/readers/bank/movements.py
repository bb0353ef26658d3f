"""A table's amounts: which way each one went, and whether the running balance agrees."""

from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from intake.readers.bank.directions import IN, OUT
from intake.readers.text import some_rows


@dataclass(slots=True)
class Movement:
    row: int
    value: Decimal  # as written, until `settle_signs`
    side: int  # what a mark, type or column says; 0 where nothing does
    balance: Decimal | None
    currency: str
    account: str


def settle_signs(movements: list[Movement], *, has_marks: bool) -> list[int]:
    """Makes every debit negative. Returns the rows whose direction cannot be told."""
    said_out = [movement.value for movement in movements if movement.side == OUT]
    is_signed = any(movement.value < 0 for movement in movements)
    if is_signed and sum(value > 0 for value in said_out) * 2 <= len(said_out):
        return []
    by_balance = _sides_by_balance(movements)
    has_debits = bool(said_out) or OUT in by_balance.values()
    unknown = []
    for movement in movements:
        if side := by_balance.get(movement.row) or movement.side:
            movement.value *= side if movement.value > 0 or side == IN else 1
        elif has_marks:
            # Such a file marks one side only.
            movement.value *= IN if said_out else OUT
        elif has_debits and movement.value > 0:
            unknown.append(movement.row)
    return unknown


def _sides_by_balance(movements: list[Movement]) -> dict[int, int]:
    def sides(ordered: list[Movement]) -> dict[int, int]:
        return {
            later.row: IN if later.balance > earlier.balance else OUT
            for earlier, later in pairwise(ordered)
            if earlier.balance is not None
            and later.balance is not None
            and abs(later.balance - earlier.balance) == later.value != 0
        }

    forwards, backwards = sides(movements), sides(movements[::-1])
    return backwards if len(backwards) > len(forwards) else forwards


def balance_note(movements: list[Movement]) -> str | None:
    accounts = defaultdict(list)
    for movement in movements:
        accounts[movement.account, movement.currency].append(movement)
    breaks = sorted(
        row for own in accounts.values() for row in min(_breaks(own), _breaks(own[::-1]), key=len)
    )
    if not breaks:
        return None
    return f"The running balance does not tie at {some_rows(breaks)}. Entries may be missing."


def _breaks(movements: list[Movement]) -> list[int]:
    rows = []
    expected: Decimal | None = None
    for movement in movements:
        if expected is not None:
            expected += movement.value
        if movement.balance is not None:
            if expected is not None and expected != movement.balance:
                rows.append(movement.row)
            expected = movement.balance
    return rows
