"""The policy, for everyone or for one customer. A change is previewed before it is saved."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict

from accounts.models import Merchant, PolicyVersion, Role
from accounts.policies import (
    Policies,
    PolicyMovedOn,
    change_policy,
    current_policies,
    policies_at,
    with_changes,
)
from cases.models import Customer
from compliance.policy import BadPolicy, Group
from desk.door import Page
from desk.links import url
from desk.pages import about, merchant_context, show
from desk.visit import current_visit
from ledger.tenancy import current_merchant_id
from outreach.projection import project
from outreach.tasks import wake
from portal import policy_keys
from portal.policy_effects import compare
from portal.policy_keys import differences, in_plain_words, spell_exception
from portal.policy_wording import wording_page

_DAYS_AHEAD = 30
_ROWS_SHOWN = 100
_EXCEPTIONS_A_PAGE = 15
_VERSIONS_A_PAGE = 8


@about(Merchant)
def policy_page(request: HttpRequest, merchant: Merchant) -> HttpResponse:
    return _editor(request, None)


@about(Customer)
def customer_policy_page(request: HttpRequest, customer: Customer) -> HttpResponse:
    return _editor(request, customer)


@about(Merchant)
def change(request: HttpRequest, merchant: Merchant) -> HttpResponse:
    return _change(request, None)


@about(Customer)
def change_for_customer(request: HttpRequest, customer: Customer) -> HttpResponse:
    return _change(request, customer)


def _editor(
    request: HttpRequest, customer: Customer | None, seen: Policies | None = None, error: str = ""
) -> HttpResponse:
    """With `seen`, it is the form coming back with what was typed into that version."""
    policies, customer_id = seen or current_policies(), customer.pk if customer else None
    policy = policies.for_customer(customer_id)
    inherited = policy_keys.inherited_by(customer_id, policies)
    own = policies.exceptions.get(str(customer_id), {}) if customer else policies.values
    groups: dict[Group, list[dict[str, Any]]] = {group: [] for group in Group}
    for key in policy_keys.editable_keys(customer_id):
        value = getattr(policy, key.name)
        typed = request.POST.getlist(key.name) if seen else []
        groups[key.group].append(
            {
                "key": key,
                "typed": typed or key.as_typed(value),
                "value": key.spell(value),
                "inherited": key.spell(getattr(inherited, key.name)),
                "is_own": key.name in own,
            }
        )
    context: dict[str, Any] = {
        "title": f"Policy for {customer}" if customer else "Policy",
        "customer": customer,
        "version": policies.version,
        "groups": [(group, rows) for group, rows in groups.items() if rows],
        "error": error,
        "own_words": [
            (policy_keys.wording_name(key), key, words) for key, words in policy.wording.items()
        ],
    }
    if customer:
        context["exception"] = spell_exception(own, policy)
    else:
        context |= _exceptions(request, policies) | _versions(request)
    return show(request, "portal/policy", context)


def _exceptions(request: HttpRequest, policies: Policies) -> dict[str, Any]:
    customers = Customer.objects.filter(pk__in=policies.exceptions).order_by("name", "pk")
    paged = Paginator(customers, _EXCEPTIONS_A_PAGE).get_page(request.GET.get("page"))
    rows = [
        (one, spell_exception(policies.exceptions[str(one.pk)], policies.for_customer(one.pk)))
        for one in paged
    ]
    return {"paged": paged, "exceptions": rows}


def _versions(request: HttpRequest) -> dict[str, Any]:
    newest_first = PolicyVersion.objects.order_by("-number")
    if (before := _number(request.GET, "before")) is not None:
        newest_first = newest_first.filter(number__lt=before)
    stored = list(newest_first[: _VERSIONS_A_PAGE + 1])
    chain = [*(Policies(v.number, v.values, v.exceptions) for v in stored), Policies(0, {}, {})]
    rows = [
        (version, list(_what_changed(old, new)))
        for version, (new, old) in zip(stored[:_VERSIONS_A_PAGE], pairwise(chain), strict=False)
    ]
    return {"versions": rows, "older": rows[-1][0].number if len(stored) > len(rows) else 0}


def _what_changed(old: Policies, new: Policies) -> Iterator[str]:
    for label, was, now in differences(old.general, new.general):
        yield f"{label}: changed" if was == now else f"{label}: {was} → {now}"
    ids = old.exceptions.keys() | new.exceptions.keys()
    if count := sum(old.exceptions.get(pk) != new.exceptions.get(pk) for pk in ids):
        yield f"Exceptions changed for {count} customer{'s' * (count > 1)}"


def _number(data: QueryDict, name: str) -> int | None:
    text = str(data.get(name, ""))
    return int(text) if text.isdecimal() and len(text) < 9 else None


def _change(request: HttpRequest, customer: Customer | None) -> HttpResponse:
    if not merchant_context()["is_owner"]:
        raise PermissionDenied("Only an owner can change the policy.")
    customer_id, posted = customer.pk if customer else None, request.POST
    home = url("customer-policy", customer.pk) if customer else url("policy")
    version = _number(posted, "version")
    if version is None or (seen := policies_at(version)) is None:
        return HttpResponseRedirect(home)
    if posted.get("step") == "edit":
        return _editor(request, customer, seen)
    try:
        values = policy_keys.changes_in(posted, seen, customer_id)
        if "remove" in posted:
            values = dict.fromkeys(seen.exceptions.get(str(customer_id), {}))
        if not values:
            messages.info(request, "You changed nothing, so there is nothing to save.")
            return HttpResponseRedirect(home)
        if posted.get("step") != "save" or not _saved(values, customer_id, posted):
            return _preview(request, customer, values, seen)
    except BadPolicy as refusal:
        return _editor(request, customer, seen, in_plain_words(refusal))
    messages.success(request, "The policy is saved.")
    return HttpResponseRedirect(home)


def _saved(values: dict[str, object], customer_id: int | None, posted: QueryDict) -> bool:
    """False if the policy is no longer the one that was previewed."""
    if (previewed := _number(posted, "previewed")) is None:
        return False
    try:
        by = current_visit().by()
        change_policy(values=values, customer_id=customer_id, seen_version=previewed, **by)
    except PolicyMovedOn:
        return False
    wake(current_merchant_id())
    return True


def _preview(
    request: HttpRequest, customer: Customer | None, values: dict[str, object], seen: Policies
) -> HttpResponse:
    customer_id, current = customer.pk if customer else None, current_policies()
    proposed = with_changes(current, {customer_id: values})
    before, after = (
        project(days=_DAYS_AHEAD, now=current_visit().now, policies=one, customer_id=customer_id)
        for one in (current, proposed)
    )
    effects, now_in_force = compare(before, after), current.for_customer(customer_id)
    carried = {"version", "remove", *values}
    context = {
        "title": "Before you save",
        "customer": customer,
        "changes": list(differences(now_in_force, proposed.for_customer(customer_id))),
        "is_overtaken": current.version != seen.version,
        "meanwhile": list(differences(seen.for_customer(customer_id), now_in_force)),
        "effects": effects,
        "rows": effects.rows[:_ROWS_SHOWN],
        "rerouted": effects.rerouted[:_ROWS_SHOWN],
        "days": _DAYS_AHEAD,
        "previewed": current.version,
        "carried": [(k, v) for k, typed in request.POST.lists() if k in carried for v in typed],
    }
    return show(request, "portal/policy_preview", context)


vars(change)["role"] = vars(change_for_customer)["role"] = Role.OWNER

PAGES: list[Page] = [
    ("merchants/<int:pk>/policy/", policy_page, "policy"),
    ("merchants/<int:pk>/policy/change/", change, "policy-change"),
    ("merchants/<int:pk>/policy/wording/", wording_page, "policy-wording"),
    ("customers/<int:pk>/policy/", customer_policy_page, "customer-policy"),
    ("customers/<int:pk>/policy/change/", change_for_customer, "customer-policy-change"),
]
