"""What a path's fields come to, whether the policy allows it, and the effects that record it."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta

from agents.diplomat.facts import Instalment
from agents.diplomat.plans import plan_within_policy
from agents.voice import values
from agents.voice.speaking import spelt_out, spoken_amount, spoken_date
from agents.voice.values import CallFacts, Effect
from compliance.policy import Policy

PAUSE_DAYS = 30
_MOST_FOR_A_PRIVATE_PERSON = 4  # PAY-PLAN


@dataclass(frozen=True, slots=True)
class Deal:
    facts: CallFacts
    fields: dict[str, str | int]
    utterance: str = ""

    def day(self, field: str) -> date | None:
        value = self.fields.get(field)
        return date.fromisoformat(value) if isinstance(value, str) and value else None

    def number(self, field: str) -> int | None:
        value = self.fields.get(field)
        return value if isinstance(value, int) else None

    @property
    def pay_on(self) -> date:
        return self.day("date") or self.facts.today

    @property
    def amount(self) -> int:
        return self.number("amount") or self.facts.asking

    @property
    def latest_date(self) -> date:
        return self.facts.today + timedelta(days=self.facts.promise_max_days)

    @property
    def callback_on(self) -> date:
        """In two days, or on the Monday after, unless they named a day."""
        day = self.facts.today + timedelta(days=2)
        return self.day("callback_date") or day + timedelta(days={5: 2, 6: 1}.get(day.weekday(), 0))

    @property
    def most_instalments(self) -> int:
        most = self.facts.plan_instalments
        return min(most, _MOST_FOR_A_PRIVATE_PERSON) if self.facts.is_private_person else most

    @property
    def instalments(self) -> tuple[Instalment, ...]:
        facts = self.facts
        return plan_within_policy(
            facts.asking,
            policy=Policy.model_construct(
                plan_instalments=facts.plan_instalments, plan_days=facts.plan_days
            ),
            today=facts.today,
            is_private_person=facts.is_private_person,
            count=self.number("count"),
            first_on=self.pay_on,
            first_amount=self.number("amount"),
            days_between=self.number("days_between"),
        )

    @property
    def mandate(self) -> str:
        facts, method = self.facts, self.facts.saved_method
        assert method is not None  # the path is entered only with one
        numbers = " and ".join(spelt_out(invoice.number) for invoice in facts.invoices)
        return (
            f"You, {facts.contact or facts.customer}, authorise {facts.merchant} to charge your "
            f"{method.kind} ending {spelt_out(method.last4)} one payment of "
            f"{spoken_amount(self.amount, facts.currency)} today, "
            f"{spoken_date(facts.today, facts.today)}, for invoice {numbers}. It is taken at once. "
            f"With any question, call {facts.merchant} {where_to_call(facts)}."
        )


def where_to_call(facts: CallFacts) -> str:
    return f"on {spelt_out(facts.callback_number) or 'their usual number'}"


def _link(deal: Deal) -> Effect | None:
    by_email = deal.facts.can_email and (deal.fields.get("link_by") != "text")
    if deal.facts.can_text and not by_email:
        return values.SendLink(by="text")
    return values.SendLink(by="email") if deal.facts.can_email else None


CHECKS: dict[str, Callable[[Deal], bool]] = {
    "promise": lambda deal: deal.pay_on <= deal.latest_date,
    "plan": lambda deal: bool(deal.instalments),
}
OBLIGATIONS: dict[str, Callable[[Deal], Effect | None]] = {
    "promise": lambda deal: values.Promise(date=deal.pay_on, amount=deal.amount),
    "plan": lambda deal: values.Plan(instalments=deal.instalments),
    "callback": lambda deal: values.Callback(date=deal.callback_on),
    "already_paid": lambda deal: values.AlreadyPaid(
        date=deal.day("paid_date"), amount=deal.number("paid_amount")
    ),
    "pause": lambda _: values.Pause(days=PAUSE_DAYS),
    "send_link": _link,
    "charge_saved": lambda deal: values.ChargeSaved(amount=deal.amount, mandate_text=deal.mandate),
    "do_not_call": lambda _: values.DoNotCall(),
    "wrong_number": lambda _: values.WrongNumber(),
    "preference": lambda deal: values.Preference(text=deal.utterance[:300]),
}
