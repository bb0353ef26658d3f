"""The admin's view of a merchant's settings."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.models import Member, Merchant
from accounts.policies import Policies, current_policies
from cases.models import Customer
from compliance.policy import Policy
from desk.agent_settings import agents_context
from desk.decision_values import as_text
from desk.pages import about, merchant_context, show
from desk.visit import current_visit
from outreach import going_live


def merchants_page(request: HttpRequest) -> HttpResponse:
    visit = current_visit()
    if not visit.has_several:
        return redirect("admin:merchant", *visit.merchants)
    memberships = [(merchant, visit.roles[pk]) for pk, merchant in visit.merchants.items()]
    return show(request, "backoffice/merchants", {"title": "Settings", "memberships": memberships})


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
    return show(request, "backoffice/merchant", context | merchant_context())


def _exceptions(policies: Policies) -> list[tuple[Customer, str]]:
    customers = Customer.objects.in_bulk([int(pk) for pk in policies.exceptions])
    return [
        (customer, ", ".join(f"{k}: {as_text(v)}" for k, v in policies.exceptions[str(pk)].items()))
        for pk, customer in customers.items()
    ]
