"""The words that every layer shares."""

from enum import StrEnum


class Stage(StrEnum):
    """The rungs of the cadence, lowest first."""

    PRE_NOTICE = "pre_notice"
    FRIENDLY = "friendly"
    FIRM = "firm"
    CALL = "call"
    DEMAND_LETTER = "demand_letter"
    SPECIALIST = "specialist"

    @property
    def rung(self) -> int:
        return list(Stage).index(self)


class Route(StrEnum):
    LITE = "lite"
    IN_SPOT = "in_spot"
    ATTORNEY = "attorney"


class MessageKind(StrEnum):
    REMINDER = "reminder"
    THANK_YOU = "thank_you"
    STATEMENT = "statement"
    ANSWER = "answer"
    WELFARE_NOTE = "welfare_note"


class CustomerKind(StrEnum):
    BUSINESS = "business"
    SOLE_TRADER = "sole_trader"
    CONSUMER = "consumer"


class HoldKind(StrEnum):
    """A hold is named for its cause."""

    WELFARE = "welfare"
    BANKRUPTCY = "bankruptcy"
    ATTORNEY = "attorney"
    CEASE_CONTACT = "cease_contact"
    DECEASED = "deceased"
    FRAUD_CLAIM = "fraud_claim"
    HOSTILITY = "hostility"
    DISPUTE = "dispute"
    HARDSHIP = "hardship"
    ALREADY_PAID = "already_paid"
    PROMISE = "promise"
    PAUSED = "paused"
    UNCLAIMED_CASH = "unclaimed_cash"
    DEDUCTION = "deduction"
    PART_PAYMENTS = "part_payments"
    BOOKS_DISAGREE = "books_disagree"
    BAD_ROW = "bad_row"
    OPT_OUT = "opt_out"
    HARD_BOUNCE = "hard_bounce"
    COMPLAINT = "complaint"


ADDRESS_HOLDS = frozenset({HoldKind.OPT_OUT, HoldKind.HARD_BOUNCE, HoldKind.COMPLAINT})

# These concern the person, not the debt, so they always cover the whole customer.
FREEZING_HOLDS = frozenset(
    {
        HoldKind.WELFARE,
        HoldKind.BANKRUPTCY,
        HoldKind.ATTORNEY,
        HoldKind.CEASE_CONTACT,
        HoldKind.DECEASED,
        HoldKind.FRAUD_CLAIM,
        HoldKind.HOSTILITY,
    }
)
