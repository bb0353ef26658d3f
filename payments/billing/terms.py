"""What Dunwell costs."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from django.conf import settings

from compliance.money import Money
from compliance.refusal import Refusal
from ledger.actor import Actor

CURRENCY = "USD"
MONTHLY_PRICE = Money(9900, CURRENCY)
BILLING = Actor.rule("billing")


class BillingRefused(Refusal):
    pass


@dataclass(frozen=True, slots=True)
class Terms:
    percent: Decimal
    cap: Money

    @classmethod
    def current(cls) -> "Terms":
        # Rounded as a statement stores it, so that a closed month works out the same again.
        percent = round(Decimal(settings.DUNWELL_BILLING_PERCENT), 4)
        return cls(percent, Money.rounded(Decimal(settings.DUNWELL_BILLING_CAP), CURRENCY))

    @property
    def rate(self) -> str:
        return f"{self.percent.normalize():f}%"

    def fee_on(self, cents: int) -> int:
        """Rounded down."""
        return int(cents * self.percent / 100)


def usd(cents: int) -> Money:
    return Money(cents, CURRENCY)


def require_billing() -> None:
    if not settings.DUNWELL_BILLING:
        raise BillingRefused("Billing is off on this installation: Dunwell charges nothing.")


def month_after(day: date) -> date:
    return (day.replace(day=1) + timedelta(days=31)).replace(day=1)
