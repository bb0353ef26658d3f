"""What a customer can say instead of paying. Each has the effect that the same reply would."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from django.http import HttpResponse
from django.views.decorators.http import require_http_methods

from agents.replies.values import Intent, Reading, Signal
from cases.snapshot import Snapshot
from checkout.forms import AlreadyPaidForm, ContactForm, DisputeForm, LinkForm, PromiseForm
from checkout.visit import Visit, at_pay_link
from compliance.calendar import spell
from outreach.rendering import where_to_find_help
from outreach.replies.at_the_link import TooMany, tell_merchant

Data = Mapping[str, Any]


class Said(NamedTuple):
    reading: Reading
    summary: str  # for the merchant


def _page(form_class: type[LinkForm], put: Callable[[Data, Snapshot], Said]) -> Callable[..., Any]:
    @require_http_methods(["GET", "HEAD", "POST"])
    @at_pay_link()
    def view(visit: Visit) -> HttpResponse:
        form, snapshot, fault = form_class(visit), visit.snapshot, ""
        if form.is_valid():
            data = form.cleaned_data
            reading, summary = put(data, snapshot)
            details = {"note": data.get("note", ""), "sender": data.get("own_email", "").lower()}
            try:
                reply = tell_merchant(snapshot, reading, summary=summary, **details)
            except TooMany:
                fault = visit.say("fault.too_many")
            else:
                if reply.reading and Signal.WELFARE in reply.reading.signals:
                    help_line = where_to_find_help(snapshot.place.country, visit.book)
                    return visit.page("welfare", help_line=help_line)
                return visit.back(done=form.section)
        words = {part: visit.say(f"{form.section}.{part}") for part in ("title", "lead", "button")}
        status = 429 if fault else 400 if form.errors else 200
        return visit.page("form", status=status, form=form, fault=fault, **words)

    return view


def _numbers(data: Data, snapshot: Snapshot) -> tuple[str, ...]:
    return tuple(i.number for i in snapshot.debts if i.pk in data["invoices"] and i.number)


def _promise(data: Data, snapshot: Snapshot) -> Said:
    amount, day = data["amount"], data["day"]
    reading = Reading(intent=Intent.PROMISE_TO_PAY, date=day, amount=amount and amount.decimal)
    return Said(reading, f"We will pay {amount or 'in full'} by {spell(day)}.")


def _dispute(data: Data, snapshot: Snapshot) -> Said:
    numbers = _numbers(data, snapshot)
    reading = Reading(intent=Intent.DISPUTE, invoice_numbers=numbers)
    return Said(reading, f"Something is wrong with {', '.join(numbers) or 'the account'}.")


def _already_paid(data: Data, snapshot: Snapshot) -> Said:
    numbers, amount, day = _numbers(data, snapshot), data["amount"], data["day"]
    reading = Reading(
        intent=Intent.ALREADY_PAID,
        date=day,
        amount=amount and amount.decimal,
        invoice_numbers=numbers,
    )
    parts = [amount, numbers and f"for {', '.join(numbers)}", day and f"on {spell(day)}"]
    return Said(reading, " ".join(map(str, ["We have already paid", *filter(None, parts)])) + ".")


def _contact(data: Data, snapshot: Snapshot) -> Said:
    whom = f"{data['name']} <{data['email']}>" if data["name"] else data["email"]
    return Said(Reading(intent=Intent.WRONG_CONTACT), f"Please write to {whom} instead.")


promise = _page(PromiseForm, _promise)
dispute = _page(DisputeForm, _dispute)
already_paid = _page(AlreadyPaidForm, _already_paid)
right_contact = _page(ContactForm, _contact)
