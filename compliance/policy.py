"""What a merchant may choose, with the defaults and the legal bounds of each value."""

from collections.abc import Mapping
from datetime import time
from decimal import Decimal
from itertools import pairwise
from typing import Annotated, Literal, Self, get_args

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

Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
AutoSent = Literal["pre_notice", "friendly", "firm", "instalment", "thank_you"]
WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)


def _split_commas(value: object) -> object:
    if isinstance(value, str):
        return [part.strip().lower() for part in value.split(",") if part.strip()]
    return value


CommaList = BeforeValidator(_split_commas)
Dollars = Annotated[Decimal, Field(ge=0, le=10**9)]


class BadPolicy(Refusal):
    pass


class Policy(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    contact: Literal["chase", "statements_only", "never"] = Field(
        default="chase", description="Whether to chase, send statements only, or never write."
    )
    lite_below: Dollars = Field(
        default=Decimal(3000), description="Overdue below this many USD takes the lite route."
    )
    attorney_above: Dollars = Field(
        default=Decimal(40000), description="Overdue above this many USD goes to a person."
    )

    pre_notice: bool = Field(default=True, description="Whether to write before the due date.")
    pre_notice_day: int = Field(default=-7, ge=-60, le=-1, description="Day of the pre-notice.")
    friendly_day: int = Field(default=7, ge=1, le=365, description="Day of the friendly reminder.")
    firm_day: int = Field(default=30, ge=2, le=365, description="Day of the firm reminder.")
    stage_gap_days: int = Field(
        default=7, ge=1, le=90, description="Least days from a stage to the next."
    )
    pays_on_day: int = Field(
        default=0, ge=0, le=180, description="Usually pays this many days late: moves the cadence."
    )
    already_chased: bool = Field(
        default=False, description="Old debts were chased before Dunwell, and may start at firm."
    )

    weekly_cap: int = Field(
        default=2, ge=1, le=LEGAL_WEEKLY_CONTACTS, description="Contacts per customer in 7 days."
    )
    days_between_contacts: int = Field(
        default=3, ge=0, le=60, description="Least days between contacts."
    )
    daily_cap: int = Field(
        default=200, ge=1, le=1_000_000, description="Reminders per merchant a day."
    )

    writing_days: Annotated[tuple[Weekday, ...], CommaList] = Field(
        default=WEEKDAYS[:5], min_length=1, description="Days on which messages leave."
    )
    writing_opens: time = Field(
        default=time(9), description="First time to write, in the customer's zone."
    )
    writing_closes: time = Field(default=time(17), description="Time to stop writing.")
    observe_holidays: bool = Field(
        default=True, description="Send nothing on the customer's holidays."
    )

    promise_grace_days: int = Field(
        default=2, ge=0, le=30, description="Business days to wait after a promised date."
    )
    promise_max_days: int = Field(
        default=45, ge=1, le=365, description="A promise further away goes to a person."
    )
    promises_in_a_row: int = Field(
        default=2, ge=1, le=10, description="Promises accepted in a row before a person decides."
    )

    restart_after_days: int = Field(
        default=7,
        ge=1,
        le=90,
        description="Days from a part payment to the next friendly reminder.",
    )
    max_restarts: int = Field(
        default=2, ge=0, le=10, description="Part payments before a person decides."
    )
    deduction_below: Dollars = Field(
        default=Decimal(5), description="A rest below this many USD is a deduction."
    )
    deduction_percent: Decimal = Field(
        default=Decimal(2), ge=0, le=50, description="So is a rest below this share of the invoice."
    )

    plan_instalments: int = Field(default=3, ge=0, le=24, description="Most instalments in a plan.")
    plan_days: int = Field(default=90, ge=1, le=730, description="Longest plan, in days.")
    instalment_notice_days: int = Field(
        default=3, ge=1, le=14, description="Days before an instalment to remind of it."
    )
    payment_methods: Annotated[tuple[Method, ...], CommaList] = Field(
        default=tuple(Method), description="Ways to pay that the pay link offers, once set up."
    )

    auto_send: Annotated[tuple[AutoSent, ...], CommaList] = Field(
        default=(),
        description="Emails that go with no person, when the guard and Tone Coach pass them.",
    )
    voice: str = Field(default="", max_length=600, description="How the business likes to sound.")
    monthly_tokens: int = Field(
        default=5_000_000,
        ge=0,
        le=10**12,
        description="Tokens that models may use in a calendar month.",
    )
    conversation_days: int = Field(
        default=3, ge=1, le=30, description="Days without a reminder after either side has written."
    )

    thank_you: bool = Field(
        default=True, description="Thank a customer who settles a chased invoice."
    )
    snooze_days: int = Field(
        default=7, ge=1, le=90, description="Days that a rejection rests the case."
    )
    books_fresh_days: int = Field(
        default=7, ge=1, le=45, description="Chasing waits on an older export."
    )
    draft_without_address: bool = Field(
        default=False, description="Draft for customers with no address, for a reviewer to add one."
    )

    @field_validator("writing_opens", "writing_closes")
    @classmethod
    def _within_legal_hours(cls, value: time) -> time:
        if value.tzinfo is not None:
            raise ValueError("give the time without a zone: the customer's own is used")
        if not LEGAL_OPENING <= value <= LEGAL_CLOSING:
            raise ValueError("contact is allowed from 08:00 to 21:00 only (FD-HOURS)")
        return value

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.writing_opens >= self.writing_closes:
            raise ValueError("writing_opens must come before writing_closes")
        if self.lite_below > self.attorney_above:
            raise ValueError("lite_below cannot be more than attorney_above")
        for (earlier, first), (later, second) in pairwise(self.cadence.items()):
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
        }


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
