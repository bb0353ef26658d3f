"""What the merchant pays Dunwell, and why."""

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from accounts.models import Merchant, Role
from compliance.refusal import Refusal
from desk.actions import Data, Done, action
from desk.downloads import spreadsheet
from desk.links import url
from desk.pages import about, merchant_context, show
from desk.visit import By, current_visit
from payments.billing.itemised import COLUMNS, itemised
from payments.billing.models import Statement
from payments.billing.standing import account_as_of, current_standing
from payments.billing.subscribing import open_portal, start_checkout
from payments.billing.syncing import sync_billing
from payments.billing.terms import MONTHLY_PRICE, BillingRefused, Terms, require_billing

LINES_A_PAGE = 200
# The person leaves for Stripe at once, and so reads this on their way back.
_WELCOME_BACK = "Anything that you changed at Stripe shows here in a moment."


@about(Merchant)
def billing_page(request: HttpRequest, merchant: Merchant) -> HttpResponse:
    now = current_visit().now
    context = {
        "title": "Billing",
        "standing": current_standing(now),
        "statements": Statement.objects.order_by("-month"),
    }
    if settings.DUNWELL_BILLING:
        context |= {
            "account": account_as_of(now),
            "price": MONTHLY_PRICE,
            "terms": Terms.current(),
            "so_far": itemised(now=now),
        }
    return show(request, "desk/billing", context | merchant_context())


@about(Merchant)
def statement_page(request: HttpRequest, merchant: Merchant) -> HttpResponse:
    try:
        shown = itemised(request.GET.get("month", ""), now=current_visit().now)
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return HttpResponseRedirect(url("merchant-billing", merchant.pk))
    month = f"{shown.statement.month:%Y-%m}"
    if request.GET.get("format") == "csv":
        rows = (item.cells for item in shown.items)
        return spreadsheet(f"dunwell-{merchant.slug}-{month}", COLUMNS, rows)
    context = {
        "title": f"Statement for {shown.statement}",
        "shown": shown,
        "month": month,
        "price": MONTHLY_PRICE,
        "items": Paginator(shown.items, LINES_A_PAGE).get_page(request.GET.get("page")),
    }
    return show(request, "desk/billing_statement", context | merchant_context())


@action(Merchant, role=Role.OWNER)
def subscribe(merchant: Merchant, data: Data, by: By) -> Done:
    return Done(_WELCOME_BACK, start_checkout(**by))


@action(Merchant, role=Role.OWNER)
def manage(merchant: Merchant, data: Data, by: By) -> Done:
    return Done(_WELCOME_BACK, open_portal(**by))


@action(Merchant)
def check(merchant: Merchant, data: Data, by: By) -> Done:
    require_billing()
    if fault := sync_billing(now=by["now"]):
        raise BillingRefused(fault)
    return Done("This is up to date with Stripe.")


PAGES = [
    ("merchants/<int:pk>/billing/", billing_page, "merchant-billing"),
    ("merchants/<int:pk>/billing/statement/", statement_page, "merchant-billing-statement"),
    ("merchants/<int:pk>/billing/subscribe/", subscribe, "merchant-billing-subscribe"),
    ("merchants/<int:pk>/billing/manage/", manage, "merchant-billing-manage"),
    ("merchants/<int:pk>/billing/check/", check, "merchant-billing-check"),
]
