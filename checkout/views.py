"""The pages at a pay link. Opening one changes nothing: mail scanners open links too."""

from collections.abc import Callable
from functools import wraps

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_safe

from accounts import clock
from agents.diplomat.phrasebook import locale_for, phrasebook
from cases.holds import opt_out
from cases.models import Case, Invoice
from cases.snapshot import Snapshot, load_snapshot
from compliance.vocabulary import HoldKind
from ledger.tenancy import merchant_scope
from outreach.facts import line_of
from outreach.rendering import table_row

CaseView = Callable[[HttpRequest, Snapshot], HttpResponse]


def at_pay_link(view: CaseView) -> Callable[[HttpRequest, str], HttpResponse]:
    @never_cache
    @wraps(view)
    def in_scope(request: HttpRequest, token: str) -> HttpResponse:
        case = Case.objects.across_merchants().filter(pay_token=token).first()
        if case is None:
            raise Http404
        with merchant_scope(case.merchant_id):
            response = view(request, load_snapshot(case.pk, now=clock.now()))
        response["X-Robots-Tag"] = "noindex, nofollow"
        return response

    return in_scope


@require_safe
@at_pay_link
def statement(request: HttpRequest, snapshot: Snapshot) -> HttpResponse:
    book = phrasebook(locale_for("en", snapshot.place.country))
    context: dict[str, object] = {"merchant": snapshot.merchant, "customer": snapshot.customer}
    if any(hold.kind == HoldKind.BANKRUPTCY for hold in snapshot.holds):  # BK-STAY
        return render(request, "checkout/frozen.html", context)

    def state(invoice: Invoice) -> str:
        if invoice.pk in snapshot.held_invoice_ids:
            return "On hold"
        return "Overdue" if invoice in overdue else ""

    overdue = {i for i in snapshot.chaseable if i.due and i.due < snapshot.today}
    nothing = snapshot.case.money(0)
    context |= {
        "rows": [
            (table_row(line_of(i), currency=snapshot.case.currency, book=book), state(i))
            for i in (*snapshot.debts, *snapshot.credits)
        ],
        "owes": snapshot.outstanding > nothing,
        "outstanding": book.amount(snapshot.outstanding),
        "overdue": book.amount(due) if (due := snapshot.net_of_credits(overdue)) > nothing else "",
        "today": book.day(snapshot.today),
        "reference": " ".join(i.number for i in snapshot.chaseable[:5] if i.number),
    }
    return render(request, "checkout/statement.html", context)


@csrf_exempt  # a mail program's one-click unsubscribe posts here with no cookie (RFC 8058)
@require_http_methods(["GET", "HEAD", "POST"])
@at_pay_link
def stop_emails(request: HttpRequest, snapshot: Snapshot) -> HttpResponse:
    is_done = request.method == "POST"
    if is_done:
        opt_out(customer_id=snapshot.customer.pk, now=snapshot.now)
    context = {"merchant": snapshot.merchant, "customer": snapshot.customer, "is_done": is_done}
    return render(request, "checkout/stop.html", context)
