"""One case: its invoices, contacts, holds, contracts and history."""

from datetime import date

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import BooleanField, ExpressionWrapper, F, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from backoffice.contracts import contracts_with_terms
from backoffice.history import history_of
from backoffice.hold_lines import hold_lines
from backoffice.invoice_lines import InvoiceLine
from backoffice.pages import about, merchant_context, show
from backoffice.visit import current_visit
from cases.models import DUE_NOW, Case, Customer, Hold, Invoice
from cases.snapshot import Snapshot
from compliance.money import Money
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
    holds = hold_lines(Hold.objects.filter(Hold.standing(now), shown))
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
        "instalments": _instalments(snapshot),
        "contracts": contracts_with_terms(case.customer_id),
        "history": history_of(case.customer_id),
        "other_cases": Case.objects.filter(customer=case.customer_id).exclude(pk=case.pk),
    }
    return show(request, "case", context | merchant_context())


def _instalments(snapshot: Snapshot) -> list[tuple[date, Money, str]]:
    """A plan's date is that of its first unpaid instalment."""
    plan = snapshot.promise
    if plan is None:
        return []
    lines = []
    for day, minor in plan.instalments:
        due = date.fromisoformat(day)
        state = "Paid" if due < plan.pay_by else "Late" if due < snapshot.today else "To come"
        lines.append((due, snapshot.case.money(minor), state))
    return lines


@about(Customer)
def customer_page(request: HttpRequest, customer: Customer) -> HttpResponse:
    """A customer is shown on their cases. A contract may come before the first."""
    if case := customer.cases.order_by("-is_open", "-outstanding", "pk").first():
        return redirect("admin:case", case.pk)
    if contracts := contracts_with_terms(customer.pk):
        context = {"title": customer.name, "customer": customer, "contracts": contracts}
        return show(request, "customer", context | merchant_context())
    messages.info(request, f"{customer} has no case.")
    return redirect("admin:cases")
