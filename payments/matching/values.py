from dataclasses import dataclass, field
from datetime import date
from typing import Literal, NamedTuple

from compliance.money import Money


@dataclass(frozen=True, slots=True)
class Payment:
    amount: Money
    received_on: date
    payer: str = ""
    reference: str = ""
    customer_id: int | None = None  # where it is known for certain
    external_id: str = ""
    bank_line: str = ""  # what identifies it in any statement, if it came from one
    may_be_returned: bool = False
    invoice_ids: tuple[int, ...] = ()  # chosen by the payer at the pay link
    last_entry_id: int = 0  # falls up to this one were already off the sum that they saw there
    method: str = ""


@dataclass(slots=True, eq=False)
class Item:
    """An invoice or a credit that a payment might concern, open or lately closed."""

    id: int
    customer_id: int
    currency: str
    number: str
    outstanding: int
    due: date | None
    issued: date | None
    is_balance: bool
    disputed: int = 0  # the part that we are not asking for


@dataclass(frozen=True, slots=True)
class Fall:
    """A payment, as far as we can tell, that the books showed before any receipt did."""

    entry_id: int
    item: Item
    amount: int
    dated: date
    was_always_shown: bool = False  # already in the first export that had the invoice


@dataclass(frozen=True, slots=True)
class Advice:
    """A customer's word that they have sent this."""

    id: int
    customer_id: int
    amount: Money
    invoice_numbers: list[str]
    advised_on: date


class Plan(NamedTuple):
    sums: set[int]  # of its instalments
    invoice_ids: list[int]


@dataclass(frozen=True, slots=True)
class Match:
    reasoning: str
    confidence: float = 0.0
    customer_id: int | None = None
    pays: list[Item] = field(default_factory=list)  # in order, as far as the money goes
    credits: list[Item] = field(default_factory=list)  # taken by the payer
    claims: list[Fall] = field(default_factory=list)
    is_matched: bool = False
    is_no_customers: bool = False  # such as a card processor's payout


class Share(NamedTuple):
    """What one invoice gets of a receipt."""

    invoice_id: int
    amount: int
    kind: Literal["payment", "claim", "credit"] = "payment"
    claimed_entry_id: int | None = None


class Suggestion(NamedTuple):
    customer_id: int
    reason: str
    is_by_amount_alone: bool = False  # too weak to hold anyone's chase for
