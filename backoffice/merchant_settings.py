"""A merchant's details, members and policy, and going live."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.members import set_member
from accounts.merchants import PAYMENT_DETAILS, SETTINGS, change_settings
from accounts.models import Member, Merchant, Role
from accounts.policies import Policies, current_policies
from backoffice.actions import Data, Done, action
from backoffice.agent_settings import agents_context
from backoffice.decision_values import as_text
from backoffice.forms import ActionForm, FieldsForm
from backoffice.links import url
from backoffice.pages import about, merchant_context, show
from backoffice.visit import By, current_visit
from cases.models import Customer
from compliance.policy import Policy
from outreach import going_live


def merchants_page(request: HttpRequest) -> HttpResponse:
    visit = current_visit()
    if not visit.has_several:
        return redirect("admin:merchant", *visit.merchants)
    memberships = [(merchant, visit.roles[pk]) for pk, merchant in visit.merchants.items()]
    return show(request, "merchants", {"title": "Settings", "memberships": memberships})


@about(Merchant)
def merchant_page(request: HttpRequest, merchant: Merchant) -> HttpResponse:
    policies = current_policies()
    context = {
        "title": "Settings",
        "missing": going_live.missing_to_go_live(merchant),
        "members": Member.objects.select_related("user").order_by("user__email"),
        "policy_version": policies.version,
        "policy": [
            (key, Policy.model_fields[key].description, as_text(value), key in policies.values)
            for key, value in policies.general.model_dump(mode="json").items()
        ],
        "exceptions": _exceptions(policies),
    }
    context |= agents_context(merchant, policies.general)
    return show(request, "merchant", context | merchant_context())


def _exceptions(policies: Policies) -> list[tuple[Customer, str]]:
    customers = Customer.objects.in_bulk([int(pk) for pk in policies.exceptions])
    return [
        (customer, ", ".join(f"{k}: {as_text(v)}" for k, v in policies.exceptions[str(pk)].items()))
        for pk, customer in customers.items()
    ]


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


class MemberForm(ActionForm[Any]):
    email = forms.EmailField(max_length=254)
    role = forms.ChoiceField(
        initial=Role.APPROVER.value,
        widget=forms.RadioSelect,
        choices=[
            (Role.VIEWER.value, "Viewer: sees everything, and changes nothing"),
            (Role.APPROVER.value, "Approver: reviews drafts, places holds, records receipts"),
            (Role.OWNER.value, "Owner: also waives rules, writes off, and changes settings"),
        ],
    )


@action(
    Merchant,
    "Save the member",
    form=MemberForm,
    explanation="Adds a person, or changes their role. “dunwell sign-in EMAIL” prints their link.",
    role=Role.OWNER,
)
def save_member(merchant: Merchant, data: Data, by: By) -> Done:
    user = set_member(email=data["email"], role=Role(data["role"]), **by)
    return Done(f"{user.email} has the {data['role']} role.")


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
    return Done(f"{user.email} is no longer a member.", url("index") if has_left else "")
