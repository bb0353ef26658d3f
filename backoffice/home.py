"""What needs a person today, merchant by merchant."""

from typing import Any

from django.db.models import Count, Sum
from django.http import HttpRequest, HttpResponse

from backoffice.navigation import count_waiting
from cases.models import Case
from compliance.money import Money
from desk.pages import show
from desk.switches import banners
from desk.urgency import urgent_replies
from desk.visit import current_visit
from ledger.tenancy import merchant_scope
from outreach.models import Loop
from outreach.waiting import reasons_for_waiting

_LARGEST_SHOWN = 6
_URGENT_SHOWN = 5


def home(request: HttpRequest) -> HttpResponse:
    summaries = []
    for merchant in current_visit().merchants.values():
        with merchant_scope(merchant.pk):
            summaries.append(banners() | _summary(merchant.currency))
    return show(request, "backoffice/home", {"title": "Home", "summaries": summaries})


def _summary(own_currency: str) -> dict[str, Any]:
    cases = Case.objects.filter(is_open=True)
    totals = cases.values_list("currency").annotate(Sum("outstanding"), Count("pk"))
    # Amounts in different currencies cannot be ranked together.
    owing = cases.filter(currency=own_currency, outstanding__gt=0).select_related("customer")
    return {
        "waiting": count_waiting(now=current_visit().now),
        "urgent": list(urgent_replies().select_related("customer").order_by("pk")[:_URGENT_SHOWN]),
        "totals": [(Money(minor, code), count) for code, minor, count in sorted(totals)],
        "largest": [
            (case, case.money(case.outstanding))
            for case in owing.order_by("-outstanding", "pk")[:_LARGEST_SHOWN]
        ],
        "reasons": reasons_for_waiting(),
        "last_tick_at": Loop.objects.values_list("last_tick_at", flat=True).first(),
    }
