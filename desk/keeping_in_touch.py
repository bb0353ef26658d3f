"""What a member says to a customer, or notes about one, outside the cadence."""

from django import forms

from agents.diplomat.facts import Words
from agents.redaction import redact_cards
from cases import holds, notes
from cases.models import Case, Customer
from compliance.refusal import Refusal
from compliance.vocabulary import HoldKind
from desk.actions import Data, Done, action
from desk.door import Page
from desk.forms import ActionForm, reason_field
from desk.holds import end_of, last_day_field
from desk.links import page_of
from desk.visit import By, current_visit
from outreach import unprompted


class MessageForm(ActionForm[Case]):
    subject = forms.CharField(max_length=200)
    opening = forms.CharField(label="Message", widget=forms.Textarea({"rows": 9}))
    closing = forms.CharField(label="Sign-off", required=False, widget=forms.Textarea({"rows": 2}))

    def prepare(self) -> None:
        words = unprompted.words_to_start_from(case_id=self.target.pk, now=current_visit().now)
        self.initial = words.model_dump()


@action(
    Case,
    "Write a message",
    form=MessageForm,
    explanation="The guard checks it like any other, and you see it once more before it goes.",
)
def write_message(case: Case, data: Data, by: By) -> Done:
    draft = unprompted.write_one_off(case_id=case.pk, words=Words(**data), **by)
    return Done("Here is your message. Approve it, and it goes.", page_of(draft))


@action(Case)
def send_statement(case: Case, data: Data, by: By) -> Done:
    result = unprompted.draft_statements(case_ids=[case.pk], **by)
    if not result.drafts:
        raise Refusal(f"No statement was written. {result.left_out[case.pk]}")
    return Done("Here is the statement. Approve it, and it goes.", page_of(result.drafts[0]))


class NoteForm(ActionForm[Customer]):
    text = forms.CharField(
        label="Note",
        max_length=notes.LONGEST,
        widget=forms.Textarea({"rows": 4}),
        help_text="The customer never sees it.",
    )

    def clean_text(self) -> str:
        return redact_cards(self.cleaned_data["text"])


class CallForm(NoteForm):
    spoke = forms.BooleanField(
        required=False, initial=True, label="We spoke, so hold reminders for a few days"
    )


@action(Customer, "Add a note", form=NoteForm)
def add_note(customer: Customer, data: Data, by: By) -> Done:
    notes.add_note(customer_id=customer.pk, text=data["text"], **by)
    return Done("The note is saved.")


@action(
    Customer,
    "Log a call",
    form=CallForm,
    explanation="If they named a date or disputed something, also record a promise or a hold.",
)
def log_call(customer: Customer, data: Data, by: By) -> Done:
    notes.log_call(customer_id=customer.pk, text=data["text"], spoke=data["spoke"], **by)
    return Done("The call is logged.")


class PauseForm(ActionForm[Customer]):
    last_day = last_day_field()
    reason = reason_field(required=False)


@action(
    Customer,
    "Pause",
    form=PauseForm,
    explanation="Nothing goes to this customer meanwhile, not even what is already approved.",
)
def pause(customer: Customer, data: Data, by: By) -> Done:
    holds.place_hold(
        kind=HoldKind.PAUSED,
        customer_id=customer.pk,
        reason=data["reason"] or "A member paused it.",
        until=end_of(data["last_day"]),
        **by,
    )
    return Done(f"{customer} is paused.")


PAGES: list[Page] = [
    ("cases/<int:pk>/message/", write_message, "case-message"),
    ("cases/<int:pk>/statement/", send_statement, "case-statement"),
    ("customers/<int:pk>/note/", add_note, "customer-note"),
    ("customers/<int:pk>/call/", log_call, "customer-call"),
    ("customers/<int:pk>/pause/", pause, "customer-pause"),
]
