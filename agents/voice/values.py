"""What a call is about, where it stands, and what each turn asks of the world. Sums are minor."""

import datetime
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from agents.answers import Call
from agents.diplomat.facts import Instalment

Executor = Literal["ladder", "model"]


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Invoice(Value):
    number: str
    due: datetime.date
    outstanding: int


class SavedMethod(Value):
    kind: str  # as it is spoken: "card" or "bank account"
    last4: str


class CallFacts(Value):
    today: datetime.date  # where the customer is
    merchant: str
    customer: str
    contact: str = ""
    is_private_person: bool = False
    currency: str
    asking: int
    invoices: tuple[Invoice, ...]
    country: str = "US"
    callback_number: str = ""
    plan_instalments: int = 3
    plan_days: int = 90
    promise_max_days: int = 90
    faq: tuple[tuple[str, str], ...] = ()  # the merchant's own questions and answers
    can_transfer: bool = False
    can_text: bool = False
    can_email: bool = True
    saved_method: SavedMethod | None = None
    is_returned_call: bool = False


class Outcome(StrEnum):
    PROMISE = "promise"
    PLAN = "plan"
    PAID_NOW = "paid_now"  # a saved method is to be charged. Paying by link is a promise for today.
    CALLBACK = "callback"
    ALREADY_PAID = "already_paid"
    DISPUTE = "dispute"
    HARDSHIP = "hardship"
    REFUSED = "refused"
    WRONG_PERSON = "wrong_person"
    DO_NOT_CALL = "do_not_call"
    HUMAN_REQUESTED = "human_requested"
    ATTORNEY = "attorney"
    BANKRUPTCY = "bankruptcy"
    WELFARE = "welfare"
    VOICEMAIL = "voicemail"
    HUNG_UP = "hung_up"


class Reason(StrEnum):
    """Why a person takes over, the gravest first."""

    WELFARE = "welfare"
    BANKRUPTCY = "bankruptcy"
    ATTORNEY = "attorney"
    DO_NOT_CALL = "do_not_call"
    DECEASED = "deceased"
    FRAUD_CLAIM = "fraud_claim"
    LEGAL_THREAT = "legal_threat"
    HUMAN_REQUESTED = "human_requested"
    PERSISTENT_HOSTILITY = "persistent_hostility"
    DISPUTE = "dispute"
    ALREADY_PAID = "already_paid"
    HARDSHIP = "hardship"
    REFUSAL = "refusal"
    WRONG_PERSON = "wrong_person"
    TERMS_OUTSIDE_POLICY = "terms_outside_policy"
    NOT_UNDERSTOOD = "not_understood"


class Escalate(Value):
    """Given once in a call for each reason."""

    kind: Literal["escalate"] = "escalate"
    reason: Reason


class Promise(Value):
    """Takes the place of a promise or plan made earlier in the call."""

    kind: Literal["promise"] = "promise"
    date: datetime.date
    amount: int


class Plan(Value):
    """Takes the place of a promise or plan made earlier in the call."""

    kind: Literal["plan"] = "plan"
    instalments: tuple[Instalment, ...]


class Callback(Value):
    kind: Literal["callback"] = "callback"
    date: datetime.date


class AlreadyPaid(Value):
    """Given again if the customer adds to it."""

    kind: Literal["already_paid"] = "already_paid"
    date: datetime.date | None = None
    amount: int | None = None


class Pause(Value):
    kind: Literal["pause"] = "pause"
    days: int


class SendLink(Value):
    kind: Literal["send_link"] = "send_link"
    by: Literal["text", "email"]


class ChargeSaved(Value):
    kind: Literal["charge_saved"] = "charge_saved"
    amount: int
    mandate_text: str


class DoNotCall(Value):
    kind: Literal["do_not_call"] = "do_not_call"


class WrongNumber(Value):
    kind: Literal["wrong_number"] = "wrong_number"


class Preference(Value):
    kind: Literal["preference"] = "preference"
    text: str


Effect = Annotated[
    Escalate
    | Promise
    | Plan
    | Callback
    | AlreadyPaid
    | Pause
    | SendLink
    | ChargeSaved
    | DoNotCall
    | WrongNumber
    | Preference,
    Field(discriminator="kind"),
]


class Line(Value):
    id: str
    text: str


class Pivot(Value):
    turn: int
    left: str
    entered: str
    kept: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()


class CallState(Value):
    agent: str = "identity"
    path: str = ""
    step: str = ""  # the field that was last asked for
    fields: dict[str, str | int] = Field(default_factory=dict)  # dates are ISO text
    tells: tuple[str, ...] = ()  # those said so far
    interrupts: tuple[str, ...] = ()  # the stack that the last turn served, top first
    pivots: tuple[Pivot, ...] = ()
    is_identity_confirmed: bool = False
    is_debt_disclosed: bool = False
    is_over: bool = False

    outcome: Outcome | None = None  # may be set, and then change, before the call is over
    date: datetime.date | None = None  # of the payment promised or made; a plan's first
    amount: int | None = None
    escalations: tuple[Reason, ...] = ()

    turns: int = 0
    tries: int = 0  # at the open step
    counts: dict[str, int] = Field(default_factory=dict)  # silences, insults and the like
    last_lines: tuple[Line, ...] = ()

    @property
    def escalation(self) -> Reason | None:
        """The gravest."""
        return next((reason for reason in Reason if reason in self.escalations), None)


class Turn(Value):
    """Commit the effects in order, and only then speak the lines."""

    state: CallState
    lines: tuple[Line, ...] = ()
    effects: tuple[Effect, ...] = ()
    transfers: bool = False  # put the call through to a person once the lines are spoken
    calls: tuple[Call, ...] = ()

    @property
    def is_over(self) -> bool:
        return self.state.is_over

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)
