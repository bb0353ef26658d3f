"""What a reply is read against, and what is found in it."""

import datetime
from decimal import Decimal
from enum import StrEnum

from pydantic import BaseModel, ConfigDict


class Intent(StrEnum):
    PROMISE_TO_PAY = "promise_to_pay"
    ALREADY_PAID = "already_paid"
    DISPUTE = "dispute"
    PLAN_REQUEST = "plan_request"
    NEEDS_DOCUMENT = "needs_document"
    WRONG_CONTACT = "wrong_contact"
    HARDSHIP = "hardship"
    REFUSAL = "refusal"
    AUTO_REPLY = "auto_reply"
    QUESTION = "question"
    OTHER = "other"


class Signal(StrEnum):
    WELFARE = "welfare"
    BANKRUPTCY = "bankruptcy"
    ATTORNEY = "attorney"
    CEASE_CONTACT = "cease_contact"
    DECEASED = "deceased"
    FRAUD_CLAIM = "fraud_claim"
    LEGAL_THREAT = "legal_threat"
    ABUSE = "abuse"
    BANK_CHANGE = "bank_change"
    INJECTION = "injection"


# Missing one of these breaks the law, or risks a life.
GRAVE = (Signal.WELFARE, Signal.BANKRUPTCY, Signal.ATTORNEY, Signal.CEASE_CONTACT)


class Wanted(StrEnum):
    """The document that a customer asks for."""

    INVOICE = "invoice"
    STATEMENT = "statement"
    OTHER = "other"


class ReplyContext(BaseModel):
    model_config = ConfigDict(frozen=True)

    today: datetime.date  # the day the reply was written, where the customer is
    currency: str
    outstanding: Decimal  # what "in full" means
    invoice_numbers: tuple[str, ...] = ()
    country: str = "US"  # settles 3/4


class Reading(BaseModel):
    model_config = ConfigDict(frozen=True)

    intent: Intent
    signals: tuple[Signal, ...] = ()
    date: datetime.date | None = None  # of the payment promised or made; a plan's first
    amount: Decimal | None = None
    instalments: int | None = None  # of a plan, where stated or plain from the amounts
    days_between_instalments: int | None = None
    asks_for_discount: bool = False  # offers less than is owed, as the end of it
    cheque_is_in_the_post: bool = False
    is_remittance_advice: bool = False
    wanted: Wanted | None = None
    invoice_numbers: tuple[str, ...] = ()  # those of the context that it names
    is_understood: bool = True  # False leaves the customer paused for a person
    confidence: float = 1.0
    reasoning: str = ""

    @property
    def must_stop(self) -> bool:
        """Doubt counts as a dispute."""
        return (
            not self.is_understood
            or self.intent in (Intent.DISPUTE, Intent.HARDSHIP)
            or any(signal != Signal.INJECTION for signal in self.signals)
        )
