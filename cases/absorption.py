"""Outstanding is the books' open balance, plus our own entries that they do not show yet.

These functions change the objects that they are given, and save nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from cases.models import Invoice, OwnEntry
from cases.sums import subsets_adding_to


@dataclass(frozen=True, slots=True)
class Move:
    correction: int  # the part that was news to us
    in_doubt: bool  # it matches no sum of our entries


def absorb(move: int, own: Sequence[OwnEntry]) -> Move:
    """Sets a move in the books against our entries first."""
    waiting = [part for part in own if part.unposted]
    if not move or not waiting:
        return Move(move, in_doubt=False)
    for part in own:
        part.doubted = 0
    amounts = [part.unposted for part in waiting]
    fits = [range(len(amounts))] if sum(amounts) == move else subsets_adding_to(move, amounts)
    if fits:
        for index in fits[0]:
            waiting[index].unposted = 0
        return Move(0, in_doubt=False)
    for part in waiting:
        if part.unposted * move > 0:
            part.doubted = min(part.unposted, move, key=abs)
            part.unposted -= part.doubted
            move -= part.doubted
    return Move(move, in_doubt=True)


def follow_the_books(invoice: Invoice, balance: int, own: Sequence[OwnEntry]) -> Move:
    """Takes one invoice's new open balance. The caller posts the correction."""
    move = absorb(balance - invoice.books_balance, own)
    invoice.books_balance = balance
    invoice.books_peak = max(invoice.books_peak, balance)
    if move.correction <= 0 or balance <= 0:
        return move
    # A rise must not make us ask again for money that we saw arrive: the export may be an old
    # one. So our payments go back to waiting for the books, and a person is asked.
    ceiling = invoice.books_peak + sum(part.amount for part in own)
    excess = min(invoice.outstanding + move.correction - ceiling, move.correction)
    restored = 0
    for part in own:
        back = min(part.unposted - part.amount, excess - restored)
        if part.amount < 0 < back:
            part.unposted -= back
            restored += back
    return Move(move.correction - restored, move.in_doubt or restored > 0)
