"""Simple interest and late fees on one debt, in minor units.

The first day is the day after the due date, and the day of a payment accrues on the old balance.
A payment clears interest before principal. Interest is rounded half up at each payment and at the
end. Fees earn nothing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from itertools import pairwise
from math import floor
from typing import NamedTuple

DAY = timedelta(days=1)


class DayCount(StrEnum):
    ACTUAL_365 = "actual/365"
    ACTUAL_360 = "actual/360"
    THIRTY_360 = "30/360"

    @property
    def year(self) -> int:
        return 365 if self == DayCount.ACTUAL_365 else 360

    def days(self, after: date, until: date) -> int:
        if self != DayCount.THIRTY_360:
            return (until - after).days
        months = (until.year - after.year) * 12 + until.month - after.month
        return months * 30 + min(until.day, 30) - min(after.day, 30)


class RateUnknown(LookupError):
    def __init__(self, day: date) -> None:
        super().__init__(day)
        self.day = day


@dataclass(frozen=True, slots=True)
class Rate:
    first: date
    last: date
    percent: Decimal  # a year
    source: str = ""


@dataclass(frozen=True, slots=True)
class Fee:
    """A fixed sum, or a share of the principal that is unpaid on its day."""

    day_late: int = 1
    amount: int = 0
    percent: Decimal = Decimal(0)
    debts_from: int = 0
    debts_below: int | None = None


@dataclass(frozen=True, slots=True)
class Tariff:
    rates: Sequence[Rate] | None = None  # None: no interest. Of two that overlap, the first counts
    fees: Sequence[Fee] = ()
    day_count: DayCount = DayCount.ACTUAL_365
    first_day_late: int = 1
    keeps_first_rate: bool = False

    def rate_on(self, day: date) -> Rate:
        for rate in self.rates or ():
            if rate.first <= day <= rate.last:
                return rate
        raise RateUnknown(day)


class Move(NamedTuple):
    day: date
    amount: int  # a payment is negative


class Pause(NamedTuple):
    """Days on which this much of the debt, or with no amount all of it, earns nothing."""

    after: date
    until: date
    amount: int | None = None


@dataclass(frozen=True, slots=True)
class Debt:
    principal: int
    due: date
    moves: Sequence[Move] = ()
    pauses: Sequence[Pause] = ()
    # Interest up to these days became a sum of its own, so only principal earns after them.
    claimed_on: Sequence[date] = ()

    def principal_on(self, day: date) -> int:
        """Before that day's payments."""
        return self.principal + sum(move.amount for move in self.moves if move.day < day)

    def unpaused(self, amount: int, day: date) -> int:
        paused = (p.amount or amount for p in self.pauses if p.after < day <= p.until)
        return max(amount - sum(paused), 0)


@dataclass(frozen=True, slots=True)
class Stretch:
    first: date
    last: date
    days: int
    rate: Rate
    balance: int
    amount: int


@dataclass(frozen=True, slots=True)
class FeeDue:
    day: date
    percent: Decimal
    principal: int
    amount: int


@dataclass(frozen=True, slots=True)
class Working:
    stretches: list[Stretch] = field(default_factory=list)
    fees_due: list[FeeDue] = field(default_factory=list)
    per_day: int = 0  # on the principal alone, at the last rate

    @property
    def interest(self) -> int:
        return sum(stretch.amount for stretch in self.stretches)

    @property
    def fees(self) -> int:
        return sum(fee.amount for fee in self.fees_due)


def work_out(debt: Debt, tariff: Tariff, *, as_of: date) -> Working:
    """Raises `RateUnknown` rather than guess a rate."""
    stretches = _stretches(debt, tariff, as_of) if tariff.rates is not None else []
    left, per_day = debt.unpaused(debt.principal_on(as_of + DAY), as_of), 0
    if stretches and left:
        per_day = _half_up(_share(left, stretches[-1].rate.percent) / tariff.day_count.year)
    return Working(stretches, list(_fees(debt, tariff, as_of)), per_day)


def _stretches(debt: Debt, tariff: Tariff, as_of: date) -> list[Stretch]:
    start = debt.due + timedelta(days=tariff.first_day_late - 1)
    stretches: list[Stretch] = []
    principal = balance = debt.principal_on(start + DAY)
    accrued, unpaid = Fraction(0), 0  # since the last payment; and what the next one clears first
    may_join = False
    for after, last in pairwise(_breaks(debt, tariff, start, as_of)):
        # Once the principal is paid nothing more accrues, whatever interest that left unpaid.
        if principal > 0 and (earning := debt.unpaused(balance, last)):
            rate = tariff.rate_on((start if tariff.keeps_first_rate else after) + DAY)
            days, before = tariff.day_count.days(after, last), _half_up(accrued)
            accrued += _share(earning, rate.percent) * days / tariff.day_count.year
            stretch = Stretch(after + DAY, last, days, rate, earning, _half_up(accrued) - before)
            unpaid += stretch.amount
            if may_join and (joined := _joined(stretches[-1], stretch)):
                stretches[-1] = joined
            else:
                stretches.append(stretch)
            may_join = True
        for move in (move for move in debt.moves if move.day == last):
            principal += move.amount
            if move.amount < 0:
                cleared = min(unpaid, -move.amount)
                balance, unpaid = balance + move.amount + cleared, unpaid - cleared
            else:
                balance = principal
            accrued, may_join = Fraction(0), False
        if last in debt.claimed_on:
            balance, unpaid = principal, 0
    return stretches


def _breaks(debt: Debt, tariff: Tariff, start: date, as_of: date) -> list[date]:
    """The days at whose end the balance or the rate may change."""
    days = {start, as_of, *debt.claimed_on, *(move.day for move in debt.moves)}
    days.update(day for pause in debt.pauses for day in (pause.after, pause.until))
    for rate in tariff.rates or ():
        days.update((max(rate.first, start) - DAY, rate.last))
    return sorted(day for day in days if start <= day <= as_of)


def _joined(one: Stretch, other: Stretch) -> Stretch | None:
    if (one.last + DAY, one.rate, one.balance) != (other.first, other.rate, other.balance):
        return None
    days, amount = one.days + other.days, one.amount + other.amount
    return replace(one, last=other.last, days=days, amount=amount)


def _fees(debt: Debt, tariff: Tariff, as_of: date) -> Iterator[FeeDue]:
    for fee in tariff.fees:
        if fee.day_late > (as_of - debt.due).days:
            continue
        day = debt.due + timedelta(days=fee.day_late)
        principal = debt.unpaused(debt.principal_on(day), day)
        if principal and fee.debts_from <= principal < (fee.debts_below or principal + 1):
            amount = fee.amount + _half_up(_share(principal, fee.percent))
            yield FeeDue(day, fee.percent, principal, amount)


def _share(amount: int, percent: Decimal) -> Fraction:
    return amount * Fraction(percent) / 100


def _half_up(amount: Fraction) -> int:
    return floor(amount + Fraction(1, 2))
