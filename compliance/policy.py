"""What a merchant may choose, with the defaults and the legal bounds of each value."""

import json
import re
from collections.abc import Mapping
from datetime import time
from decimal import Decimal
from enum import StrEnum
from itertools import pairwise
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from compliance.refusal import Refusal
from compliance.vocabulary import Method, Stage

LEGAL_OPENING = time(8)
LEGAL_CLOSING = time(21)
LEGAL_WEEKLY_CONTACTS = 7
_LAW_ON_HOURS = "US collection law allows contact from 08:00 to 21:00 only, so Dunwell does too."
_LAW_ON_CAPS = "US collection rules allow 7 contacts in 7 days. A state's lower cap applies too."

Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
AutoSent = Literal["pre_notice", "friendly", "firm", "instalment", "thank_you"]
WORDED_EMAILS = ("pre_notice", "friendly", "firm", "thank_you")
WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)


def _split_commas(value: object) -> object:
    if isinstance(value, str):
        return [part.strip().lower() for part in value.split(",") if part.strip()]
    return value


def _parse_json(value: object) -> object:
    return json.loads(value) if isinstance(value, str) else value


def _tidy(value: object) -> object:
    if isinstance(value, str):
        return value.replace("\0", "").replace("\r\n", "\n").strip()
    return value


CommaList = BeforeValidator(_split_commas)
Prose = Annotated[str, BeforeValidator(_tidy)]
WordingKey = Annotated[str, Field(pattern=rf"^[a-z]{{2}}\.({'|'.join(WORDED_EMAILS)})$")]
Dollars = Annotated[Decimal, Field(ge=0, le=10**9)]


class BadPolicy(Refusal):
    pass


class Group(StrEnum):
    """The headings of the policy page, in its order."""

    CADENCE = "Cadence"
    AUTONOMY = "What goes without you"
    HOURS = "Hours and caps"
    THRESHOLDS = "Thresholds"
    PLANS = "Promises and plans"
    PAYMENTS = "Payments"
    WORDING = "Wording"
    CREDIT_STOP = "Credit stop"
    OTHER = "Other"


def _key(
    default: object,
    group: Group,
    label: str,
    meaning: str,
    *,
    unit: str = "",
    law: str = "",
    **bounds: Any,
) -> Any:
    """All that the policy page needs in order to show a key."""
    shown: dict[str, Any] = {"group": group, "unit": unit, "law": law}
    return Field(default, title=label, description=meaning, json_schema_extra=shown, **bounds)


class OwnWords(BaseModel):
    """The owner's words for one email. A part that is blank keeps the stock words."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    subject: Prose = Field(default="", max_length=200)
    opening: Prose = Field(default="", max_length=1500)
    closing: Prose = Field(default="", max_length=1000)


class Policy(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    contact: Literal["chase", "statements_only", "never"] = _key(
        "chase", Group.CADENCE, "Contact", "Whether to chase, send statements only, or never write."
    )
    pre_notice: bool = _key(
        True, Group.CADENCE, "Send a pre-notice", "Whether to write before the due date."
    )
    pre_notice_day: int = _key(
        -7,
        Group.CADENCE,
        "Pre-notice",
        "Day of the pre-notice: -7 is a week before the due date.",
        unit="days from due",
        ge=-60,
        le=-1,
    )
    friendly_day: int = _key(
        7,
        Group.CADENCE,
        "Friendly reminder",
        "Day of the friendly reminder.",
        unit="days overdue",
        ge=1,
        le=365,
    )
    firm_day: int = _key(
        30,
        Group.CADENCE,
        "Firm reminder",
        "Day of the firm reminder.",
        unit="days overdue",
        ge=2,
        le=365,
    )
    call_day: int = _key(
        55,
        Group.CADENCE,
        "Call",
        "Day of the call, which always follows the firm reminder.",
        unit="days overdue",
        ge=3,
        le=365,
    )
    demand_letter_day: int = _key(
        60,
        Group.CADENCE,
        "Demand letter",
        "Day of the demand letter, which always follows two written reminders.",
        unit="days overdue",
        ge=4,
        le=730,
    )
    specialist_day: int = _key(
        65,
        Group.CADENCE,
        "Specialist",
        "Day on which the Specialist joins, always after the letter, and hands the case to you.",
        unit="days overdue",
        ge=5,
        le=730,
    )
    escalation_from: Dollars = _key(
        Decimal(500),
        Group.THRESHOLDS,
        "Least debt for a call or a letter",
        "Less than this many USD overdue is left to a person after the firm reminder.",
        unit="USD",
    )
    stage_gap_days: int = _key(
        7,
        Group.CADENCE,
        "Gap between stages",
        "Least days from a stage to the next.",
        unit="days",
        ge=1,
        le=90,
    )
    pays_on_day: int = _key(
        0,
        Group.CADENCE,
        "Usual lateness",
        "Usually pays this many days late: moves the cadence.",
        unit="days",
        ge=0,
        le=180,
    )
    already_chased: bool = _key(
        False,
        Group.CADENCE,
        "Already chased",
        "Old debts were chased before Dunwell, and may start at firm.",
    )
    conversation_days: int = _key(
        3,
        Group.CADENCE,
        "Rest in a conversation",
        "Days without a reminder after either side has written.",
        unit="days",
        ge=1,
        le=30,
    )
    thank_you: bool = _key(
        True, Group.CADENCE, "Say thank you", "Thank a customer who settles a chased invoice."
    )

    auto_send: Annotated[tuple[AutoSent, ...], CommaList] = _key(
        (),
        Group.AUTONOMY,
        "Emails that go by themselves",
        "Emails that go with no person, when the guard and Tone Coach pass them.",
    )
    snooze_days: int = _key(
        7,
        Group.AUTONOMY,
        "Rest after you reject a draft",
        "Days that a rejection rests the case.",
        unit="days",
        ge=1,
        le=90,
    )
    books_fresh_days: int = _key(
        7,
        Group.AUTONOMY,
        "Oldest books to chase from",
        "Chasing waits on an older export.",
        unit="days",
        ge=1,
        le=45,
    )
    draft_without_address: bool = _key(
        False,
        Group.AUTONOMY,
        "Draft with no address",
        "Draft for customers with no address, for a reviewer to add one.",
    )

    writing_days: Annotated[tuple[Weekday, ...], CommaList] = _key(
        WEEKDAYS[:5], Group.HOURS, "Writing days", "Days on which messages leave.", min_length=1
    )
    calling_days: Annotated[tuple[Weekday, ...], CommaList] = _key(
        WEEKDAYS[1:4], Group.HOURS, "Calling days", "Days on which calls are made.", min_length=1
    )
    calling_hours: str = _key(
        "10:00-11:00, 14:00-15:00",
        Group.HOURS,
        "Calling hours",
        "When calls are made, in the customer's zone.",
        law=_LAW_ON_HOURS,
        max_length=100,
    )
    writing_opens: time = _key(
        time(9),
        Group.HOURS,
        "Start of writing hours",
        "First time to write, in the customer's zone.",
        law=_LAW_ON_HOURS,
    )
    writing_closes: time = _key(
        time(17), Group.HOURS, "End of writing hours", "Time to stop writing.", law=_LAW_ON_HOURS
    )
    observe_holidays: bool = _key(
        True, Group.HOURS, "Keep public holidays", "Send nothing on the customer's holidays."
    )
    weekly_cap: int = _key(
        2,
        Group.HOURS,
        "Weekly cap",
        "Contacts per customer in 7 days.",
        unit="reminders",
        law=_LAW_ON_CAPS,
        ge=1,
        le=LEGAL_WEEKLY_CONTACTS,
    )
    days_between_contacts: int = _key(
        3,
        Group.HOURS,
        "Gap between reminders",
        "Least days between contacts.",
        unit="days",
        ge=0,
        le=60,
    )
    daily_cap: int = _key(
        200,
        Group.HOURS,
        "Daily cap",
        "Reminders a day, to all customers together.",
        unit="reminders",
        ge=1,
        le=1_000_000,
    )

    lite_below: Dollars = _key(
        Decimal(3000),
        Group.THRESHOLDS,
        "Small debts",
        "Overdue below this many USD takes the lite route.",
        unit="USD",
    )
    attorney_above: Dollars = _key(
        Decimal(40000),
        Group.THRESHOLDS,
        "Large debts",
        "Overdue above this many USD goes to a person.",
        unit="USD",
    )
    deduction_below: Dollars = _key(
        Decimal(5),
        Group.THRESHOLDS,
        "Short payment, by amount",
        "A rest below this many USD is a deduction, and is not chased.",
        unit="USD",
    )
    deduction_percent: Decimal = _key(
        Decimal(2),
        Group.THRESHOLDS,
        "Short payment, by share",
        "A rest below this share of the invoice is a deduction too.",
        unit="%",
        ge=0,
        le=50,
    )

    promise_grace_days: int = _key(
        2,
        Group.PLANS,
        "Grace after a promise",
        "Business days to wait after a promised date.",
        unit="business days",
        ge=0,
        le=30,
    )
    promise_max_days: int = _key(
        45,
        Group.PLANS,
        "Furthest promise",
        "A promise further away goes to a person.",
        unit="days",
        ge=1,
        le=365,
    )
    promises_in_a_row: int = _key(
        2,
        Group.PLANS,
        "Promises in a row",
        "Promises accepted in a row before a person decides.",
        ge=1,
        le=10,
    )
    plan_instalments: int = _key(
        3, Group.PLANS, "Instalments", "Most instalments in a plan.", ge=0, le=24
    )
    plan_days: int = _key(
        90,
        Group.PLANS,
        "Longest plan",
        "Most days that a plan may run for.",
        unit="days",
        ge=1,
        le=730,
    )
    instalment_notice_days: int = _key(
        3,
        Group.PLANS,
        "Notice of an instalment",
        "Days before an instalment to remind of it.",
        unit="days",
        ge=1,
        le=14,
    )

    payment_methods: Annotated[tuple[Method, ...], CommaList] = _key(
        tuple(Method),
        Group.PAYMENTS,
        "Ways to pay",
        "Ways to pay that the pay link offers, once set up.",
    )
    restart_after_days: int = _key(
        7,
        Group.PAYMENTS,
        "Rest after a part payment",
        "Days from a part payment to the next friendly reminder.",
        unit="days",
        ge=1,
        le=90,
    )
    max_restarts: int = _key(
        2, Group.PAYMENTS, "Part payments", "Part payments before a person decides.", ge=0, le=10
    )

    wording: Annotated[dict[WordingKey, OwnWords], BeforeValidator(_parse_json)] = _key(
        {}, Group.WORDING, "Your own words", "Own words for emails, by language and stage, as JSON."
    )
    voice: Prose = _key(
        "",
        Group.WORDING,
        "Voice",
        "How the business likes to sound, when a model writes.",
        max_length=600,
    )
    monthly_tokens: int = _key(
        5_000_000,
        Group.WORDING,
        "Budget for models",
        "Tokens that models may use in a calendar month.",
        unit="tokens",
        ge=0,
        le=10**12,
    )

    stop_overdue_days: int = _key(
        60,
        Group.CREDIT_STOP,
        "Credit stop by age",
        "Only money that is overdue by more than this counts.",
        unit="days overdue",
        ge=0,
        le=730,
    )
    stop_overdue_above: Dollars = _key(
        Decimal(500),
        Group.CREDIT_STOP,
        "Credit stop by amount",
        "A customer is listed when that money is above this many USD.",
        unit="USD",
    )
    stop_broken_promises: int = _key(
        2,
        Group.CREDIT_STOP,
        "Credit stop for broken promises",
        "Broken promises in a row that list a customer.",
        ge=1,
        le=10,
    )
    stop_returned_payments: int = _key(
        1,
        Group.CREDIT_STOP,
        "Credit stop for returned payments",
        "Returned payments, not yet made good, that list a customer.",
        ge=1,
        le=10,
    )

    @field_validator("writing_opens", "writing_closes")
    @classmethod
    def _within_legal_hours(cls, value: time) -> time:
        if value.tzinfo is not None:
            raise ValueError("give the time without a zone: the customer's own is used")
        if not LEGAL_OPENING <= value <= LEGAL_CLOSING:
            raise ValueError("contact is allowed from 08:00 to 21:00 only (FD-HOURS)")
        return value

    @field_validator("calling_hours")
    @classmethod
    def _legal_slots(cls, value: str) -> str:
        for opens, closes in _slots(value):
            if not LEGAL_OPENING <= opens < closes <= LEGAL_CLOSING:
                raise ValueError("each slot must run forwards, within 08:00 to 21:00 (FD-HOURS)")
        return value

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.writing_opens >= self.writing_closes:
            raise ValueError("writing_opens must come before writing_closes")
        if self.lite_below > self.attorney_above:
            raise ValueError("lite_below cannot be more than attorney_above")
        emails = [pair for pair in self.cadence.items() if pair[0].rung <= Stage.FIRM.rung]
        for (earlier, first), (later, second) in pairwise(emails):
            if first >= second:
                raise ValueError(f"{earlier}_day must come before {later}_day")
        return self

    @property
    def cadence(self) -> dict[Stage, int]:
        """Each stage's day, counted from the due date."""
        return {
            Stage.PRE_NOTICE: self.pre_notice_day,
            Stage.FRIENDLY: self.friendly_day,
            Stage.FIRM: self.firm_day,
            Stage.CALL: self.call_day,
            Stage.DEMAND_LETTER: self.demand_letter_day,
            Stage.SPECIALIST: self.specialist_day,
        }

    @property
    def calling_slots(self) -> list[tuple[time, time]]:
        return _slots(self.calling_hours)


def _slots(text: str) -> list[tuple[time, time]]:
    slots = []
    for slot in text.split(","):
        if not (found := re.fullmatch(r" *(\d\d?):(\d\d) *- *(\d\d?):(\d\d) *", slot)):
            raise ValueError("give slots such as 10:00-11:00, 14:00-15:00")
        numbers = [int(number) for number in found.groups()]
        slots.append((time(numbers[0], numbers[1]), time(numbers[2], numbers[3])))
    return slots


def build_policy(values: Mapping[str, object]) -> Policy:
    """The default policy with these values, which may be text as a person typed it."""
    try:
        return Policy.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]
        if fault["type"] == "extra_forbidden":
            raise BadPolicy(f"{fault['loc'][0]!r} is not a policy key.") from None
        cause = fault["msg"].removeprefix("Value error, ")
        where = f"{fault['loc'][0]}={fault['input']}: " if fault["loc"] else ""
        raise BadPolicy(f"{where}{cause}.") from None
