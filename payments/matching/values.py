from dataclasses import dataclass, field
from datetime import date

from compliance.money import Money


@dataclass(frozen=True, slots=True)
class Payment:
    amount: Money
    received_on: date
    payer: str = ""
    reference: str = ""
    customer_id: int | None = None  # where it is known for certain


@dataclass(slots=True)
class Item:
    """An invoice or a credit that a payment might concern, open or lately closed."""

    id: int
    customer_id: int
    currency: str
    number: str
    outstanding: int
    due: date | None
    is_balance: bool


@dataclass(frozen=True, slots=True)
class Fall:
    """A payment, as far as we can tell, that the books showed before any receipt did."""

    entry_id: int
    item: Item
    amount: int
    dated: date


@dataclass(frozen=True, slots=True)
class Match:
    reasoning: str
    confidence: float = 0.0
    customer_id: int | None = None
    pays: list[Item] = field(default_factory=list)  # in order, as far as the money goes
    credits: list[Item] = field(default_factory=list)  # taken by the payer
    claims: list[Fall] = field(default_factory=list)
    is_matched: bool = False
