"""Connecting Slack, choosing its channel, and linking one's own account."""

import secrets

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed, HttpResponseRedirect

from accounts.models import Merchant, Role
from compliance.refusal import Refusal
from desk.actions import Data, Done, action
from desk.door import Page
from desk.forms import ActionForm
from desk.links import url
from desk.pages import about, show
from desk.visit import By, current_visit
from outreach.slack import connecting, linking
from outreach.slack.models import Connection, SlackUser


def slack_page(request: HttpRequest) -> HttpResponse:
    linked = SlackUser.objects.exclude(member=None).select_related("member__user")
    context = {
        "title": "Slack",
        "has_app": connecting.has_slack_app(),
        "connection": Connection.objects.first(),
        "linked": linked.order_by("member__user__email"),
    }
    return show(request, "portal/slack", context)


@about(Merchant)
def connect(request: HttpRequest, merchant: Merchant) -> HttpResponse:
    visit = current_visit()
    if not visit.may(merchant.pk, Role.OWNER):
        raise PermissionDenied("This needs the owner role.")
    if request.method != "POST":
        return HttpResponseNotAllowed(["POST"])
    request.session[connecting.NONCE_IN_SESSION] = nonce = secrets.token_urlsafe()
    try:
        return HttpResponseRedirect(connecting.install_url(nonce=nonce, actor=visit.by()["actor"]))
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return HttpResponseRedirect(url("slack"))


vars(connect)["role"] = Role.OWNER


class ChannelForm(ActionForm[Merchant]):
    page = "portal/slack_form"
    heading = "Choose a channel"

    channel = forms.ChoiceField(
        help_text="First type /invite @Dunwell in it. A private channel is listed only after that."
    )

    def prepare(self) -> None:
        self.names: dict[str, str] = {}
        try:
            self.names = connecting.list_channels()
        except Refusal as refusal:
            self.trouble = str(refusal)
        by_name = sorted(self.names.items(), key=lambda pair: pair[1])
        self.set_choices("channel", [("", ""), *((pk, f"#{name}") for pk, name in by_name)])
        self.initial = {"channel": Connection.objects.values_list("channel_id", flat=True).first()}

    def clean_channel(self) -> tuple[str, str]:
        return self.cleaned_data["channel"], self.names[self.cleaned_data["channel"]]


@action(
    Merchant,
    "Use this channel",
    form=ChannelForm,
    explanation="Everyone in it will see your drafts, with customers' names, amounts and pay "
    "links, so a private channel is best.",
    role=Role.OWNER,
)
def choose_channel(merchant: Merchant, data: Data, by: By) -> Done:
    channel_id, name = data["channel"]
    connecting.choose_channel(channel_id=channel_id, name=name, **by)
    return Done(f"Dunwell has said hello in #{name}.", url("slack"))


class DisconnectForm(ActionForm[Merchant]):
    page = "portal/slack_form"
    heading = "Disconnect Slack"


@action(
    Merchant,
    "Disconnect",
    form=DisconnectForm,
    explanation="Nothing more is posted. Messages stay in the channel, but their buttons stop "
    "working. Drafts still wait for you here.",
    role=Role.OWNER,
    is_grave=True,
)
def disconnect(merchant: Merchant, data: Data, by: By) -> Done:
    connecting.disconnect(**by)
    return Done("Slack is disconnected.", url("slack"))


class LinkForm(ActionForm[Merchant]):
    page = "portal/slack_form"
    heading = "Link your Slack account"

    def prepare(self) -> None:
        try:
            self.slack_user = linking.offered_to(self.code, now=current_visit().now)
        except Refusal as refusal:
            self.trouble = str(refusal)

    @property
    def code(self) -> str:
        return self.query.get("code", "")

    def clean(self) -> dict[str, str]:
        return {"code": self.code}


@action(
    Merchant,
    "Yes, this is me",
    form=LinkForm,
    explanation="Go on only if you have just pressed a button in Slack yourself. If someone sent "
    "you this link, stop: it would let them approve messages as you.",
)
def link(merchant: Merchant, data: Data, by: By) -> Done:
    linking.accept_link(code=data["code"], **by)
    return Done("Linked. Go back to Slack, and press the button again.", url("slack"))


@action(Merchant)
def unlink(merchant: Merchant, data: Data, by: By) -> Done:
    linking.unlink(**by)
    return Done("Your Slack account is unlinked.", url("slack"))


PAGES: list[Page] = [
    ("settings/slack/", slack_page, "slack"),
    ("merchants/<int:pk>/slack/connect/", connect, "slack-connect"),
    ("merchants/<int:pk>/slack/channel/", choose_channel, "slack-channel"),
    ("merchants/<int:pk>/slack/disconnect/", disconnect, "slack-disconnect"),
    ("merchants/<int:pk>/slack/link/", link, "slack-link"),
    ("merchants/<int:pk>/slack/unlink/", unlink, "slack-unlink"),
]
