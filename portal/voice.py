"""The merchant's Twilio number, and what the voice agent may say for them."""

from django import forms
from django.http import HttpRequest, HttpResponse

from accounts.models import Merchant, Role
from desk.actions import Data, Done, action
from desk.door import Page
from desk.forms import ActionForm
from desk.links import url
from desk.pages import show
from desk.visit import By
from outreach.phone import lines
from outreach.phone.models import Consent, Line


def voice_page(request: HttpRequest) -> HttpResponse:
    consenting = (
        Consent.objects.filter(voided_at=None, covers_calls=True).values("customer").distinct()
    )
    context = {"title": "Calls", "line": Line.objects.first(), "consenting": consenting.count()}
    return show(request, "portal/voice", context)


class TwilioForm(ActionForm[Merchant]):
    account_sid = forms.CharField(label="Account SID", max_length=40)
    auth_token = forms.CharField(max_length=100, widget=forms.PasswordInput)
    number = forms.CharField(label="Twilio number", max_length=40)


@action(
    Merchant,
    "Connect Twilio",
    form=TwilioForm,
    explanation="Dunwell calls from this number, and answers its calls and texts from now on.",
    role=Role.OWNER,
)
def connect(merchant: Merchant, data: Data, by: By) -> Done:
    lines.connect_line(**data, **by)
    return Done("Twilio is connected.", url("voice"))


@action(Merchant, "Disconnect Twilio", form=ActionForm, role=Role.OWNER, is_grave=True)
def disconnect(merchant: Merchant, data: Data, by: By) -> Done:
    lines.disconnect_line(**by)
    return Done("Twilio is disconnected.", url("voice"))


class AgentForm(ActionForm[Merchant]):
    transfer_number = forms.CharField(
        required=False, max_length=40, help_text="Whoever asks for a person is put through to it."
    )
    faq = forms.CharField(
        label="Questions that it may answer",
        required=False,
        max_length=10_000,
        widget=forms.Textarea({"rows": 8}),
        help_text="One a line: the question, a question mark, and the answer to speak.",
    )

    def prepare(self) -> None:
        if line := Line.objects.first():
            faq = "\n".join(" ".join(pair) for pair in line.faq)
            self.initial = {"transfer_number": line.transfer_number, "faq": faq}

    def clean_faq(self) -> list[tuple[str, str]]:
        pairs = []
        for text in filter(str.strip, self.cleaned_data["faq"].splitlines()):
            question, mark, answer = (part.strip() for part in text.partition("?"))
            if not (question and answer):
                raise forms.ValidationError(f"“{text[:60]}” needs a question and then its answer.")
            pairs.append((question + mark, answer))
        return pairs


@action(Merchant, "Save", form=AgentForm, role=Role.OWNER)
def instruct(merchant: Merchant, data: Data, by: By) -> Done:
    lines.instruct_agent(**data, **by)
    return Done("It is saved.", url("voice"))


PAGES: list[Page] = [
    ("settings/voice/", voice_page, "voice"),
    ("merchants/<int:pk>/voice/connect/", connect, "voice-connect"),
    ("merchants/<int:pk>/voice/disconnect/", disconnect, "voice-disconnect"),
    ("merchants/<int:pk>/voice/agent/", instruct, "voice-agent"),
]
