"""One receipt: what it paid, and whose the rest might be."""

from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from backoffice.pages import about, merchant_context, show
from backoffice.receipt_list import is_unclaimed, state_of
from backoffice.visit import current_visit
from cases.models import Case, Invoice
from compliance.money import Money
from payments.models import Receipt
from payments.open_items import load_book

_MOST_CASES = 20


@about(Receipt)
def receipt_page(request: HttpRequest, receipt: Receipt) -> HttpResponse:
    allocations = receipt.allocations.select_related("invoice").order_by("pk")
    context = merchant_context() | {
        "title": str(receipt),
        "receipt": receipt,
        "state": state_of(receipt),
        "is_unclaimed": is_unclaimed(receipt),
        "unallocated": Money(receipt.unallocated, receipt.currency),
        "allocations": [(a, Money(a.amount, receipt.currency)) for a in allocations],
    }
    if context["is_unclaimed"] and context["may_act"]:
        search = request.GET.get("q", "").replace("\0", "").strip()[:200]
        cases = [(c, "") for c in _found(receipt, search)] if search else _suggested(receipt)
        context |= {
            "search": search,
            "cases": [(c, c.money(c.outstanding), why) for c, why in cases],
        }
    return show(request, "receipt", context)


def _payable_cases(receipt: Receipt) -> QuerySet[Case]:
    return Case.objects.filter(currency=receipt.currency, is_open=True).select_related("customer")


def _found(receipt: Receipt, search: str) -> list[Case]:
    numbered = Invoice.objects.filter(number__icontains=search, outstanding__gt=0)
    matching = Q(customer__name__icontains=search) | Q(pk__in=numbered.values("case_id"))
    return list(_payable_cases(receipt).filter(matching).order_by("customer__name")[:_MOST_CASES])


def _suggested(receipt: Receipt) -> list[tuple[Case, str]]:
    """Likeliest first, each with its reasons."""
    book = load_book(today=timezone.localdate(current_visit().now))
    suggestions = book.suggestions(receipt.payment)[:_MOST_CASES]
    cases = _payable_cases(receipt).filter(customer_id__in=[s.customer_id for s in suggestions])
    case_of = {case.customer_id: case for case in cases}
    return [(case_of[s.customer_id], s.reason) for s in suggestions if s.customer_id in case_of]
