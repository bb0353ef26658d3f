"""Interest that a statute gives where none was agreed. Each is one file in `interest_rates/`."""

import tomllib
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from functools import cache
from pathlib import Path

from pydantic import BaseModel, ConfigDict, PositiveInt

from compliance.interest import DayCount, Fee, Rate, Tariff
from compliance.money import Money
from compliance.vocabulary import CustomerKind


class _Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class RatePeriod(_Value):
    first: date
    last: date | None = None  # none: up to the table's `known_until`
    percent: Decimal  # a year, with any margin
    consumer_percent: Decimal | None = None
    source: str


class FixedSum(_Value):
    amount: Decimal
    currency: str
    debts_from: Decimal = Decimal(0)
    debts_below: Decimal | None = None

    def fee(self) -> Fee:
        def minor(amount: Decimal) -> int:
            return Money.exact(amount, self.currency).minor

        below = minor(self.debts_below) if self.debts_below else None
        return Fee(amount=minor(self.amount), debts_from=minor(self.debts_from), debts_below=below)


class Cap(_Value):
    """On a rate that a contract sets."""

    percent: Decimal
    warning: str


class Statute(_Value):
    key: str
    name: str
    citation: str
    rule: str
    caution: str = ""
    covers_laws: tuple[str, ...] = ()  # governing laws that have no file of their own
    business_only: bool = False
    first_day_late: PositiveInt = 1
    keeps_first_rate: bool = False
    known_until: date | None = None  # none: the table is empty
    periods: tuple[RatePeriod, ...] = ()
    fixed_sums: tuple[FixedSum, ...] = ()
    cap: Cap | None = None

    def applies_to(self, kind: CustomerKind) -> bool:
        return not (self.business_only and kind == CustomerKind.CONSUMER)

    def rates(self, kind: CustomerKind = CustomerKind.BUSINESS) -> list[Rate]:
        is_consumer = kind == CustomerKind.CONSUMER
        return [
            Rate(
                period.first,
                period.last or self.known_until or period.first,
                (period.consumer_percent if is_consumer else None) or period.percent,
                period.source,
            )
            for period in self.periods
        ]

    def tariff(
        self,
        *,
        kind: CustomerKind,
        currency: str,
        day_count: DayCount = DayCount.ACTUAL_365,
        entered: Sequence[Rate] = (),
    ) -> Tariff:
        """A fixed sum in another currency is left out: no exchange rate is guessed."""
        return Tariff(
            rates=[*self.rates(kind), *entered],
            fees=[fixed.fee() for fixed in self.fixed_sums if fixed.currency == currency],
            day_count=day_count,
            first_day_late=self.first_day_late,
            keeps_first_rate=self.keeps_first_rate,
        )


@cache
def statutes() -> dict[str, Statute]:
    files = sorted((Path(__file__).parent / "interest_rates").glob("*.toml"))
    return {
        file.stem: Statute(
            key=file.stem, **tomllib.loads(file.read_text("utf-8"), parse_float=Decimal)
        )
        for file in files
    }
