"""What a person may do with a reply."""

from collections.abc import Iterable
from datetime import date

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import Q

from accounts.models import Merchant
from agents.diplomat.facts import Purpose, Words
from agents.replies.values import Intent, Reading, Signal, Wanted
from cases.models import Customer, Hold
from cases.snapshot import load_snapshot
from desk import cells
from desk.actions import Data, Done, action
from desk.forms import ActionForm, amount_field, date_field, reason_field
from desk.links import page_of, url
from desk.visit import By, current_visit
from outreach.facts import answer_facts
from outreach.mail.reading import MOST_BYTES
from outreach.models import Reply
from outreach.replies import handling
from outreach.replies.effects import describe
from outreach.replies.receiving import import_email

_MOST_CUSTOMERS = 20
_SIZE_LIMIT = f"{MOST_BYTES // 1024**2} MB"
_SIGNALS = {
    Signal.WELFARE: "Welfare: they may be at risk of harm",
    Signal.BANKRUPTCY: "Bankruptcy or insolvency",
    Signal.ATTORNEY: "Attorney: they have a lawyer",
    Signal.CEASE_CONTACT: "Cease contact: they ask us to stop",
    Signal.DECEASED: "Deceased: they report a death",
    Signal.FRAUD_CLAIM: "Fraud claim: they say that the debt is fraudulent",
    Signal.LEGAL_THREAT: "Legal threat",
    Signal.ABUSE: "Abuse or hostility",
    Signal.BANK_CHANGE: "Bank change: they speak of new bank details",
    Signal.INJECTION: "Injection: it gives instructions to software",
}


def _labelled(codes: Iterable[str]) -> list[tuple[str, str]]:
    return [("", ""), *((str(code), cells.words(code)) for code in codes)]


class ReadingForm(ActionForm[Reply]):
    page = "desk/reply_form"

    intent = forms.ChoiceField(choices=_labelled(Intent))
    signals = forms.MultipleChoiceField(
        required=False,
        widget=forms.CheckboxSelectMultiple,
        choices=[(signal.value, _SIGNALS[signal]) for signal in Signal],
        help_text="Each but the last stops all chasing, and pages the owners and approvers.",
    )
    date = date_field(
        required=False,
        validators=[MinValueValidator(date(2000, 1, 1)), MaxValueValidator(date(2999, 12, 31))],
        help_text="Of the payment promised or made, or of a plan's first instalment.",
    )
    amount = amount_field(required=False, max_digits=15, help_text="Of that payment.")
    instalments = forms.IntegerField(required=False, min_value=2, max_value=999)
    days_between_instalments = forms.IntegerField(required=False, min_value=1, max_value=999)
    wanted = forms.ChoiceField(label="Document wanted", required=False, choices=_labelled(Wanted))
    asks_for_discount = forms.BooleanField(label="They ask for a discount", required=False)
    cheque_is_in_the_post = forms.BooleanField(label="The cheque is in the post", required=False)
    reason = reason_field(required=False)

    def prepare(self) -> None:
        self.initial = dict(self.target.stored_reading or {})


@action(
    Reply,
    "Correct the reading",
    form=ReadingForm,
    explanation="The holds and answers that came of the first reading are undone, and Dunwell "
    "acts on yours. Both stay in the ledger.",
)
def correct(reply: Reply, data: Data, by: By) -> Done:
    unasked = {"invoice_numbers", "is_remittance_advice"}
    kept = reply.reading.model_dump(include=unasked) if reply.reading else {}
    given = {name: value for name, value in data.items() if name != "reason" and value != ""}
    reading = Reading.model_validate(kept | given)
    handling.correct_reading(reply_id=reply.pk, reading=reading, reason=data["reason"], **by)
    return Done(f"It is now read as {describe(reading)}.")


class WhoseForm(ActionForm[Reply]):
    page = "desk/reply_assign"

    customer = forms.ChoiceField(widget=forms.RadioSelect)

    def prepare(self) -> None:
        self.search = self.query.get("q", "").replace("\0", "").strip()
        found = Customer.objects.filter(
            Q(name__icontains=self.search) | Q(cases__invoices__number__iexact=self.search)
            if self.search
            else Q()
        )
        named = list(found.distinct().order_by("name", "pk")[: _MOST_CUSTOMERS + 1])
        self.is_cut_short = len(named) > _MOST_CUSTOMERS
        self.set_choices("customer", [(str(one.pk), one.name) for one in named[:_MOST_CUSTOMERS]])


@action(
    Reply,
    "Say whose it is",
    form=WhoseForm,
    explanation="A reply then pauses that customer, and is read like any other.",
)
def assign(reply: Reply, data: Data, by: By) -> Done:
    customer = Customer.objects.get(pk=data["customer"])
    handling.assign_reply(reply_id=reply.pk, customer_id=customer.pk, **by)
    return Done(f"It belongs to {customer}.")


class AnswerForm(ActionForm[Reply]):
    page = "desk/reply_form"

    subject = forms.CharField()
    opening = forms.CharField(label="Message", widget=forms.Textarea({"rows": 8}))
    closing = forms.CharField(required=False, widget=forms.Textarea({"rows": 5}))

    def prepare(self) -> None:
        reply, now = self.target, current_visit().now
        words = handling.words_to_start_from(reply_id=reply.pk, now=now)
        if words is None or reply.case_id is None:
            return
        self.initial = words.model_dump()
        facts = answer_facts(load_snapshot(reply.case_id, now=now), reply, Purpose.OWN_WORDS)
        to = facts.to if facts else ()
        self.figure = f"It goes to {', '.join(to)}." if to else "It has no address to go to."
        if reply.sender not in to:
            self.figure += f" {reply.sender} is not a contact, or is on hold, and will not get it."


@action(
    Reply,
    "Draft the answer",
    form=AnswerForm,
    explanation="The guard checks your words, and the draft then needs an approval. The reply "
    "counts as dealt with.",
)
def answer(reply: Reply, data: Data, by: By) -> Done:
    draft = handling.answer_reply(reply_id=reply.pk, words=Words(**data), **by)
    return Done("Your answer is drafted. It still needs an approval.", page_of(draft))


def mark_dealt_with(reply: Reply, by: By) -> Done:
    handling.resolve_reply(reply_id=reply.pk, **by)
    standing = Hold.objects.filter(Hold.standing(by["now"]), source=reply.source).order_by("pk")
    kinds = ", ".join(dict.fromkeys(hold.get_kind_display().lower() for hold in standing))
    still = f" {reply.customer} is still on hold for: {kinds}." if kinds else ""
    return Done(f"The reply is dealt with.{still}")


@action(Reply)
def resolve(reply: Reply, data: Data, by: By) -> Done:
    return mark_dealt_with(reply, by)


class UploadForm(ActionForm[Merchant]):
    file = forms.FileField(
        widget=forms.FileInput({"accept": ".eml,message/rfc822"}),
        help_text=f"One .eml file of up to {_SIZE_LIMIT}, as your mail program saves it.",
    )

    def clean_file(self) -> bytes:
        file = self.cleaned_data["file"]
        if file.size > MOST_BYTES:
            raise forms.ValidationError(f"An email is limited to {_SIZE_LIMIT}.")
        return bytes(file.read())


@action(
    Merchant,
    "Upload the email",
    form=UploadForm,
    explanation="For a reply that reached you and not Dunwell. It is read and acted on like any "
    "other. The same email twice changes nothing.",
)
def upload(merchant: Merchant, data: Data, by: By) -> Done:
    result = import_email(raw=data["file"], **by)
    page = url("reply", int(str(result["id"]))) if "id" in result else url("replies")
    return Done(str(result["summary"]), page)
