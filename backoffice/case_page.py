"""One case: its invoices, contacts, holds and history."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import BooleanField, ExpressionWrapper, F, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from backoffice.history import history_of
from backoffice.invoice_lines import InvoiceLine
from backoffice.pages import about, merchant_context, show
from backoffice.visit import current_visit
from cases.models import DUE_NOW, Case, Customer, Hold, Invoice
from outreach.dossier import load_dossier

_INVOICES_A_PAGE = 50


@about(Case)
def case_page(request: HttpRequest, case: Case) -> HttpResponse:
    now = current_visit().now
    dossier = load_dossier(case.pk, now=now)
    snapshot = dossier.snapshot
    is_closed = ExpressionWrapper(Q(outstanding=0), BooleanField())
    invoices = Invoice.objects.filter(case=case).order_by(
        is_closed, F("closed_on").desc(), F("due").asc(nulls_last=True), "pk"
    )
    page = Paginator(invoices.prefetch_related("entries"), _INVOICES_A_PAGE).get_page(
        request.GET.get("page")
    )
    # The snapshot leaves out a hold on a closed invoice, which a person must still be able to lift.
    shown = Q(pk__in=[hold.pk for hold in snapshot.holds]) | Q(invoice__case=case)
    holds = Hold.objects.filter(Hold.standing(now), shown).select_related("invoice").order_by("pk")
    context = {
        "title": snapshot.customer.name,
        "case": case,
        "customer": snapshot.customer,
        "snapshot": snapshot,
        "is_being_read": case.due_at == DUE_NOW,
        "drafts": dossier.open_drafts,
        "page": page,
        "lines": [InvoiceLine(invoice, snapshot) for invoice in page],
        "holds": holds,
        "held_addresses": {hold.address for hold in snapshot.holds} - {""},
        "history": history_of(case.customer_id),
        "other_cases": Case.objects.filter(customer=case.customer_id).exclude(pk=case.pk),
    }
    return show(request, "case", context | merchant_context())


@about(Customer)
def customer_page(request: HttpRequest, customer: Customer) -> HttpResponse:
    """A customer is shown on their cases."""
    if case := customer.cases.order_by("-is_open", "-outstanding", "pk").first():
        return redirect("admin:case", case.pk)
    messages.info(request, f"{customer} has no case.")
    return redirect("admin:cases")
