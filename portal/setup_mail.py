"""The steps about mail: how it leaves, and how replies are seen."""

from typing import Any

from django import forms
from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.core.validators import RegexValidator
from django.http import HttpRequest, HttpResponse

from accounts.merchants import change_settings
from accounts.models import Merchant, Role
from compliance.refusal import Refusal
from desk.actions import Data, Done, action
from desk.forms import ActionForm, FieldsForm
from desk.links import url
from desk.pages import merchant_context, show
from desk.visit import By
from outreach import going_live, senders
from outreach.mail.choice import mail_is_set_up, merchant_can_send
from outreach.mail.direct import limit
from outreach.models import Mailbox, SendingDomain, SendingMailbox
from outreach.replies.mailbox import connect_mailbox, host_of, set_mailbox
from portal.setup_forms import StepForm
from portal.setup_steps import place_of

_APP_PASSWORD = "It is stored encrypted. Gmail needs an app password."


def sender_page(request: HttpRequest) -> HttpResponse:
    context = merchant_context()
    if not context["is_owner"]:
        raise PermissionDenied("This needs the owner role.")
    name = senders.domain_of(context["merchant"])
    context |= {
        "title": "Set-up",
        "place": place_of("setup-sender"),
        "domain_name": name,
        "domain": SendingDomain.objects.filter(name=name).first(),
        "own_mailbox": SendingMailbox.objects.first(),
        "offers_domains": bool(settings.RESEND_API_KEY),
        "has_a_service": mail_is_set_up(),
        "can_send": merchant_can_send(),
    }
    return show(request, "portal/setup_sender", context)


vars(sender_page)["role"] = Role.OWNER


class IdentityForm(FieldsForm):
    names = ("email", "postal_address")
    heading = "Who your reminders are from"

    def prepare(self) -> None:
        super().prepare()
        self.fields["postal_address"].required = True


@action(Merchant, "Save", form=IdentityForm, role=Role.OWNER)
def identity(merchant: Merchant, data: Data, by: By) -> Done:
    change_settings(values=data, **by)
    return Done("Saved.", url("setup-sender"))


@action(Merchant, role=Role.OWNER)
def add_domain(merchant: Merchant, data: Data, by: By) -> Done:
    domain = senders.add_domain(**by)
    return Done(f"Now add these records to the DNS of {domain.name}.", url("setup-sender"))


@action(Merchant, role=Role.OWNER)
def verify_domain(merchant: Merchant, data: Data, by: By) -> Done:
    if not senders.verify_domain(**by):
        raise Refusal("The records have not been found yet. A change to DNS can take some hours.")
    return Done("Your domain is verified.", url("setup-sender"))


@action(Merchant, role=Role.OWNER)
def send_code(merchant: Merchant, data: Data, by: By) -> Done:
    if not merchant_can_send():
        raise Refusal("Connect your mailbox first.")
    return Done(
        f"A code is on its way to {going_live.send_sender_code(**by)}.", url("setup-sender")
    )


class LoginForm(ActionForm[Merchant]):
    host = forms.CharField(
        label="Server",
        max_length=253,
        validators=[RegexValidator(r"^[A-Za-z0-9.-]+\Z", "Give only the server’s name.")],
    )
    port = forms.IntegerField(min_value=1, max_value=65535)
    security = forms.ChoiceField(label="Encryption")
    user = forms.CharField(label="User name", max_length=254)
    password = forms.CharField(
        max_length=500,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        validators=[RegexValidator(r"^[ -~]+\Z", "Mail servers take unaccented letters only.")],
        help_text=_APP_PASSWORD,
    )

    def offer(self, *ways: tuple[str, str], example: str, port: int) -> None:
        unencrypted = [("none", "None")] if settings.DUNWELL_ALLOW_PRIVATE_HOSTS else []
        self.set_choices("security", [*ways, *unencrypted])
        self.fields["host"].help_text = f"Such as {example}. Your mail provider’s help names it."
        self.initial = {"port": port, "user": self.target.email}

    def clean_user(self) -> str:
        user: str = self.cleaned_data["user"]
        if not user.isprintable():
            raise forms.ValidationError("That is not a user name.")
        return user


class SmtpForm(LoginForm):
    heading = "Send by your own mailbox"

    def prepare(self) -> None:
        ways = ("starttls", "STARTTLS, usually on port 587"), ("tls", "TLS, usually on port 465")
        self.offer(*ways, example="smtp.gmail.com", port=587)


@action(
    Merchant,
    "Connect",
    form=SmtpForm,
    explanation="Dunwell signs in now to try it, and sends nothing. After a change of mailbox, "
    "reminders wait until you confirm your address again.",
    role=Role.OWNER,
)
def connect_smtp(merchant: Merchant, data: Data, by: By) -> Done:
    senders.connect_sending_mailbox(**data, **by)
    return Done("Your mailbox is connected.", url("setup-sender"))


@action(
    Merchant,
    "Disconnect the mailbox",
    form=ActionForm,
    explanation="Reminders wait until you choose another way to send, and confirm your address.",
    role=Role.OWNER,
    is_grave=True,
)
def disconnect_smtp(merchant: Merchant, data: Data, by: By) -> Done:
    senders.disconnect_sending_mailbox(**by)
    return Done("Your mailbox is disconnected.", url("setup-sender"))


class ImapForm(LoginForm, StepForm):
    page, step = "portal/setup_replies", "setup-replies"

    folder = forms.CharField(max_length=200, initial="INBOX")

    def prepare(self) -> None:
        self.offer(("tls", "TLS"), example="imap.gmail.com", port=993)
        self.has_inbound_domain = bool(settings.DUNWELL_INBOUND_DOMAIN)
        self.mailbox = Mailbox.objects.first()

    def mailbox_host(self) -> str:
        try:
            return host_of(self.mailbox) if self.mailbox else ""
        except Refusal:  # its key is gone, and the page must still offer to replace it
            return ""


@action(Merchant, "Set-up", form=ImapForm, role=Role.OWNER)
def connect_imap(merchant: Merchant, data: Data, by: By) -> Done:
    limit("mailbox-change", most=20, what="tries")
    login: dict[str, Any] = {name: value for name, value in data.items() if name != "security"}
    connect_mailbox(**login, is_secure=data["security"] == "tls", **by)
    return Done("Dunwell now reads replies in that mailbox.", url("setup-replies"))


@action(
    Merchant,
    "Stop reading replies",
    form=ActionForm,
    explanation="Dunwell will no longer see a reply in this mailbox, so it cannot stop a chase "
    "because of one.",
    role=Role.OWNER,
    is_grave=True,
)
def disconnect_imap(merchant: Merchant, data: Data, by: By) -> Done:
    set_mailbox(url=None, **by)
    return Done("The mailbox is disconnected.", url("setup-replies"))
