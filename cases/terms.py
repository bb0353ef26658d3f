"""The contract terms that bear on collecting a debt: as values, as JSON, and as people type."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from decimal import Decimal
from enum import StrEnum
from typing import Any

from cases.places import place_in, state_with_code
from compliance.money import Money, currency_code
from compliance.refusal import Refusal

MOST_PAYMENT_DAYS = 365


class BadTerm(Refusal):
    pass


class TermName(StrEnum):
    GOVERNING_LAW = "governing_law"
    PAYMENT_DAYS = "payment_days"
    LATE_FEE = "late_fee"
    ARBITRATION = "arbitration"
    DEPOSIT_PERCENT = "deposit_percent"


class Period(StrEnum):
    DAY = "day"
    WEEK = "week"
    MONTH = "month"
    YEAR = "year"
    ONCE = "once"
    PRIME = "prime"  # floats with a published rate, so it has a margin and no percent
    STATUTORY = "statutory"


@dataclass(frozen=True, slots=True)
class LateFee:
    period: Period
    percent: Decimal | None = None
    margin: Decimal | None = None
    amount: Money | None = None  # a fixed sum

    def __str__(self) -> str:
        if self.period is Period.STATUTORY:
            return "statutory interest"
        if self.period is Period.PRIME:
            return f"prime + {self.margin}%" if self.margin else "prime"
        size = f"{self.amount.plain} {self.amount.currency}" if self.amount else f"{self.percent}%"
        return f"{size} once" if self.period is Period.ONCE else f"{size} a {self.period}"


@dataclass(frozen=True, slots=True)
class Arbitration:
    forum: str | None = None
    seat: str | None = None

    def __str__(self) -> str:
        return f"{self.forum or 'yes'}{f' in {self.seat}' if self.seat else ''}"


Value = str | int | Decimal | LateFee | Arbitration


@dataclass(frozen=True, slots=True)
class Terms:
    governing_law: str | None = None
    payment_days: int | None = None
    late_fee: LateFee | None = None
    arbitration: Arbitration | None = None
    deposit_percent: Decimal | None = None


def to_json(value: Value | None) -> Any:
    match value:
        case LateFee(period, percent, margin, amount):
            return {
                "percent": to_json(percent),
                "period": period.value,
                "margin": to_json(margin),
                "amount": amount.plain if amount else None,
                "currency": amount.currency if amount else None,
            }
        case Arbitration():
            return asdict(value)
        case Decimal():
            return int(value) if value == int(value) else float(value)
    return value


def from_json(name: TermName, stored: Any) -> Any:
    if stored is None:
        return None
    match name:
        case TermName.LATE_FEE:
            amount = stored["amount"] and Money.exact(Decimal(stored["amount"]), stored["currency"])
            percent, margin = _decimal(stored["percent"]), _decimal(stored["margin"])
            return LateFee(Period(stored["period"]), percent, margin, amount)
        case TermName.ARBITRATION:
            return Arbitration(**stored)
        case TermName.DEPOSIT_PERCENT:
            return _decimal(stored)
    return stored


def _decimal(number: float | None) -> Decimal | None:
    return None if number is None else Decimal(str(number))


def term_named(text: str) -> TermName:
    try:
        return TermName(text.strip().lower().replace("-", "_"))
    except ValueError:
        raise BadTerm(f"{text!r} is not a term. The terms are: {', '.join(TermName)}.") from None


EXAMPLES: Mapping[TermName, str] = {
    TermName.GOVERNING_LAW: "California, or England and Wales",
    TermName.PAYMENT_DAYS: "30",
    TermName.LATE_FEE: "1.5% a month, 5% once, 25 USD once, prime + 2%, or statutory",
    TermName.ARBITRATION: "yes, AAA, or AAA in Denver",
    TermName.DEPOSIT_PERCENT: "30",
}
_NUMBER = r"(\d{1,9}(?:\.\d{1,4})?)"
_PERIOD = r"(?:(?:a |per |/ ?)(day|week|month|year)|once)"


def parse_term(name: TermName, typed: str) -> Value:
    text = " ".join(typed.split())
    value: Value | None = None
    match name:
        case TermName.GOVERNING_LAW:
            value = state_with_code(text.upper()) or place_in(text)
        case TermName.PAYMENT_DAYS:
            days = re.fullmatch(r"(?:net ?)?(\d{1,3})(?: days?)?", text.lower())
            value = int(days[1]) if days and int(days[1]) <= MOST_PAYMENT_DAYS else None
        case TermName.LATE_FEE:
            value = _parse_late_fee(text.lower())
        case TermName.ARBITRATION if text.lower() not in ("", "no", "none", "false"):
            forum, _, seat = text.partition(" in ")
            value = Arbitration(None if forum.lower() in ("yes", "true") else forum, seat or None)
        case TermName.DEPOSIT_PERCENT:
            share = re.fullmatch(rf"{_NUMBER} ?%?", text)
            value = Decimal(share[1]) if share and 0 < Decimal(share[1]) <= 100 else None
    if value is None:
        raise BadTerm(f"{typed!r} is not a value for {name}. Write it like {EXAMPLES[name]}.")
    return value


def _parse_late_fee(text: str) -> LateFee | None:
    if text.startswith("statutory"):
        return LateFee(Period.STATUTORY)
    if found := re.fullmatch(rf"prime(?: ?\+ ?{_NUMBER} ?%?)?", text):
        return LateFee(Period.PRIME, margin=Decimal(found[1]) if found[1] else None)
    found = re.fullmatch(rf"{_NUMBER} ?(%|[a-z]{{3}}) ?{_PERIOD}", text)
    if not found or not (size := Decimal(found[1])):
        return None
    period = Period(found[3] or Period.ONCE)
    if found[2] != "%":
        return LateFee(period, amount=Money.exact(size, currency_code(found[2])))
    return LateFee(period, size) if size <= 100 else None
