"""One case: its invoices, contacts, holds, contracts and history."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from cases.models import DUE_NOW, Case, Customer
from desk.case_view import case_context
from desk.contracts import contracts_with_terms
from desk.history import history_of
from desk.pages import about, merchant_context, show


@about(Case)
def case_page(request: HttpRequest, case: Case) -> HttpResponse:
    context = case_context(case, page=request.GET.get("page")) | {
        "is_being_read": case.due_at == DUE_NOW,
        "history": history_of(case.customer_id),
    }
    return show(request, "backoffice/case", context | merchant_context())


@about(Customer)
def customer_page(request: HttpRequest, customer: Customer) -> HttpResponse:
    """A customer is shown on their cases. A contract may come before the first."""
    if case := customer.cases.order_by("-is_open", "-outstanding", "pk").first():
        return redirect("admin:case", case.pk)
    if contracts := contracts_with_terms(customer.pk):
        context = {"title": customer.name, "customer": customer, "contracts": contracts}
        return show(request, "backoffice/customer", context | merchant_context())
    messages.info(request, f"{customer} has no case.")
    return redirect("admin:cases")
