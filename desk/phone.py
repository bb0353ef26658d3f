"""A customer's consent to calls, and the page of one call."""

from django import forms
from django.http import HttpRequest, HttpResponse

from agents.voice.values import CallState
from cases.models import Customer
from cases.snapshot import Snapshot
from desk.actions import Data, Done, action
from desk.cells import words
from desk.door import Page
from desk.forms import ActionForm, date_field
from desk.links import url
from desk.pages import about, merchant_context, show
from desk.visit import By
from outreach.phone import consents
from outreach.phone.models import Call, Consent, DoNotCall


def case_panel(snapshot: Snapshot) -> dict[str, object]:
    theirs = snapshot.customer.consents.filter(voided_at=None).order_by("-pk")
    stops = DoNotCall.objects.filter(number__in=theirs.values("number"))
    return {
        "consents": list(theirs),
        "stopped_numbers": set(stops.values_list("number", flat=True)),
    }


class ConsentForm(ActionForm[Customer]):
    name = forms.CharField(
        label="Whose number is it?", max_length=200, help_text="The agent asks for them by name."
    )
    number = forms.CharField(max_length=40, widget=forms.TextInput({"type": "tel"}))
    given_on = date_field(label="When did they give it to you?")
    source = forms.CharField(
        label="Where is that recorded?", max_length=300, help_text="Such as: credit application."
    )
    covers_calls = forms.BooleanField(required=False, initial=True, label="They agreed to calls")
    covers_texts = forms.BooleanField(required=False, label="They agreed to texts")

    def prepare(self) -> None:
        if contact := self.target.contacts.filter(removed=False).exclude(phone="").first():
            self.initial = {"name": contact.name, "number": contact.phone}


@action(
    Customer,
    "Record the consent",
    form=ConsentForm,
    explanation="US law lets an AI voice call only a number that the person gave you for this "
    "account. A number that you looked up does not count.",
)
def record_consent(customer: Customer, data: Data, by: By) -> Done:
    consent = consents.record_consent(customer_id=customer.pk, **data, **by)
    return Done(f"The consent of {consent} is recorded.")


@action(
    Consent,
    "Never call this number",
    form=ActionForm,
    explanation="No call or text goes to it again, for any customer. This cannot be undone.",
    is_grave=True,
)
def stop(consent: Consent, data: Data, by: By) -> Done:
    consents.stop_number(number=consent.number, **by)
    return Done(f"{consent.number} will not be called.", url("customer", consent.customer_id))


@action(Consent)
def void(consent: Consent, data: Data, by: By) -> Done:
    consents.void_consents(number=consent.number, reason="A member removed it.", **by)
    return Done(f"{consent.number} is removed.", url("customer", consent.customer_id))


@about(Call)
def call_page(request: HttpRequest, call: Call) -> HttpResponse:
    turns = [(turn, CallState.model_validate(turn.state)) for turn in call.turns.order_by("number")]
    context = {
        "title": str(call),
        "call": call,
        "outcome": words(call.outcome or call.status),
        "turns": [(turn, _standing(state), _known(state)) for turn, state in turns],
    }
    return show(request, "desk/call", context | merchant_context())


def _standing(state: CallState) -> str:
    return " · ".join(words(part) for part in (state.agent, state.path, state.step) if part)


def _known(state: CallState) -> str:
    parts = {
        "Fields": [f"{name} = {value}" for name, value in state.fields.items()],
        "Told": state.tells,
        "Pivots": [f"{pivot.left} to {pivot.entered}" for pivot in state.pivots],
        "Escalated": state.escalations,
    }
    shown = (f"{name}: {', '.join(values)}." for name, values in parts.items() if values)
    return " ".join(shown).replace("_", " ")


PAGES: list[Page] = [
    ("customers/<int:pk>/consent/", record_consent, "customer-consent"),
    ("consents/<int:pk>/stop/", stop, "consent-stop"),
    ("consents/<int:pk>/remove/", void, "consent-void"),
    ("calls/<int:pk>/", call_page, "call"),
]
