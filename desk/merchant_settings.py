"""Changing a merchant's details and members, and going live."""

from typing import Any

from django import forms
from django.urls import reverse

from accounts.invitations import LASTS, invite
from accounts.members import set_member
from accounts.merchants import PAYMENT_DETAILS, SETTINGS, change_settings, current_merchant
from accounts.models import Member, Merchant, Role, User
from desk.actions import Data, Done, action
from desk.forms import ActionForm, FieldsForm
from desk.links import url
from desk.visit import By
from outreach import going_live
from outreach.mail.choice import mail_is_set_up
from outreach.paging import MailIsDown, send_at_once


class SettingsForm(FieldsForm):
    names = tuple(name for name in SETTINGS if name not in PAYMENT_DETAILS)


@action(
    Merchant,
    "Save the settings",
    form=SettingsForm,
    explanation="A draft that shows an old detail is written again. A new email address has to "
    "be verified.",
    role=Role.OWNER,
)
def change(merchant: Merchant, data: Data, by: By) -> Done:
    change_settings(values=data, **by)
    return Done("The settings are saved.")


@action(Merchant, role=Role.OWNER)
def send_code(merchant: Merchant, data: Data, by: By) -> Done:
    address = going_live.send_sender_code(**by)
    return Done(f"A code is on its way to {address}.", url("merchant-verify", merchant.pk))


class CodeForm(ActionForm[Merchant]):
    code = forms.CharField(max_length=100, help_text="From the email that Dunwell sent you.")


@action(Merchant, "Verify the address", form=CodeForm, role=Role.OWNER)
def verify(merchant: Merchant, data: Data, by: By) -> Done:
    going_live.verify_sender(code=data["code"], **by)
    return Done("The sending address is verified.")


class GoLiveForm(ActionForm[Merchant]):
    understood = forms.BooleanField(label="From now on, approved messages go to real customers")


@action(
    Merchant,
    "Go live",
    form=GoLiveForm,
    explanation="No rehearsed message counts as sent, and no rehearsed approval stands: each "
    "reminder is written afresh for your approval. There is no way back to the dry run, but you "
    "can pause at any time.",
    role=Role.OWNER,
)
def go_live(merchant: Merchant, data: Data, by: By) -> Done:
    going_live.go_live(**by)
    return Done(f"{merchant} is live.")


def role_field() -> forms.ChoiceField:
    return forms.ChoiceField(
        initial=Role.APPROVER.value,
        widget=forms.RadioSelect,
        choices=[
            (Role.VIEWER.value, "Viewer: sees everything, and changes nothing"),
            (Role.APPROVER.value, "Approver: reviews drafts, places holds, records receipts"),
            (Role.OWNER.value, "Owner: also waives rules, writes off, and changes settings"),
        ],
    )


class MemberForm(ActionForm[Any]):
    email = forms.EmailField(max_length=254)
    role = role_field()


@action(
    Merchant,
    "Save the member",
    form=MemberForm,
    explanation="Invites a person, or changes a member's role.",
    role=Role.OWNER,
)
def save_member(merchant: Merchant, data: Data, by: By) -> Done:
    email, role = data["email"].lower(), Role(data["role"])
    if not Member.objects.filter(user__email=email).exists():
        return Done(send_invitation(email, role, by))
    set_member(email=email, role=role, **by)
    return Done(f"{email} has the {role} role.")


def send_invitation(email: str, role: Role, by: By) -> str:
    """Returns what to tell the owner."""
    by_mail = mail_is_set_up()
    link = invite(email=email, role=role, by_mail=by_mail, **by)
    if not by_mail:
        return (
            f"This Dunwell has no mail service, so pass this link on to {email} yourself. "
            f"It is shown only now, and works once, for {LASTS.days} days: {link}"
        )
    merchant, inviter = current_merchant(), User.objects.get(pk=by["actor"].user_id or 0)
    text = (
        f"{inviter.email} has invited you to join {merchant} on Dunwell, with the {role} role.\n\n"
        f"{link}\n\nThe link works once, for {LASTS.days} days. "
        "If you did not expect it, there is nothing to do.\n"
    )
    try:
        send_at_once(to=email, subject=f"Join {merchant} on Dunwell", text=text, now=by["now"])
    except MailIsDown as outage:
        raise MailIsDown(f"{outage} The invitation is on the Team page, to send again.") from outage
    return f"An invitation is on its way to {email}."


@action(
    Member,
    "Remove the member",
    form=ActionForm,
    explanation="They lose access to this merchant at once. Their decisions stay in the ledger.",
    role=Role.OWNER,
    is_grave=True,
)
def remove_member(member: Member, data: Data, by: By) -> Done:
    user = set_member(email=member.user.email, role=None, **by)
    has_left = user.pk == by["actor"].user_id
    return Done(f"{user.email} is no longer a member.", reverse("front-door") if has_left else "")
