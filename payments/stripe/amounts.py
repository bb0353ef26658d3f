"""Stripe's units, which are not always ISO 4217's."""

from decimal import Decimal

from compliance.money import Money, exponent
from compliance.refusal import Refusal

_EXPONENTS = {"ISK": 2, "UGX": 2, "MGA": 0}
# Other currencies' least amounts depend on the account, so Stripe is left to refuse them.
_LEAST_USD = Money(50, "USD")


class NotChargeable(Refusal):
    pass


def to_stripe(money: Money) -> int:
    """Refuses what Stripe could only take after rounding."""
    places = _places(money.currency)
    units = money.decimal.scaleb(places)
    if units % (10 if places == 3 else 1):
        raise NotChargeable(f"Stripe cannot move exactly {money}. Use another way to pay.")
    return int(units)


def to_charge(money: Money) -> int:
    if money.currency == "USD" and money < _LEAST_USD:
        raise NotChargeable(f"{money} is too small for a card or a debit. Use another way to pay.")
    return to_stripe(money)


def from_stripe(units: int, currency: str) -> Money:
    code = currency.upper()
    return Money.rounded(Decimal(units).scaleb(-_places(code)), code)


def _places(currency: str) -> int:
    return _EXPONENTS.get(currency, exponent(currency))
