"""The page at a pay link. Opening it changes nothing: mail scanners open links too."""

from contextlib import suppress
from dataclasses import dataclass

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_http_methods, require_safe

from accounts.models import Logo
from cases.holds import opt_out
from cases.models import PDF, Document, Invoice
from checkout.methods import offered_methods
from checkout.plans import plan_context
from checkout.visit import Visit, at_pay_link
from checkout.x402 import is_x402, x402_response
from compliance.money import exponent
from compliance.vocabulary import Method
from outreach.facts import line_of, pdf_name
from outreach.rendering import TableRow, table_row
from payments.payable import (
    NotPayable,
    credit_left,
    is_frozen,
    open_to_payment,
    payable,
    pending_receipts,
)

ONLINE = (Method.CARD, Method.ACH, Method.USDC)
_MOST_IN_A_REFERENCE = 8
_NEWS = ("paid", "promise", "dispute", "already_paid", "contact", "plan", "autopay", "autopay_off")


@dataclass(frozen=True, slots=True)
class Line:
    invoice: Invoice
    row: TableRow
    asked: int
    state: str
    can_be_paid: bool
    is_chosen: bool
    has_pdf: bool


@require_http_methods(["GET", "HEAD", "POST"])
@at_pay_link(even_if_frozen=True)  # software must get a refusal, not a page
def statement(visit: Visit) -> HttpResponse:
    if is_x402(visit.request) and (answer := x402_response(visit.request, visit.snapshot)):
        return answer
    if is_frozen(visit.snapshot):
        return visit.page("frozen")
    done = visit.request.GET.get("done")
    return statement_page(visit, news=visit.say(f"done.{done}") if done in _NEWS else "")


@require_http_methods(["GET", "POST"])
@at_pay_link(even_if_frozen=True)
def for_software(visit: Visit) -> HttpResponse:
    if answer := x402_response(visit.request, visit.snapshot):
        return answer
    raise Http404


def statement_page(visit: Visit, *, news: str = "", fault: str = "") -> HttpResponse:
    snapshot, book = visit.snapshot, visit.book
    lines, methods = _lines(visit), offered_methods(snapshot)
    chosen = [line.invoice for line in lines if line.is_chosen]
    to_pay = 0
    with suppress(NotPayable):
        to_pay = payable(snapshot, invoice_ids=[invoice.pk for invoice in chosen]).amount.minor
    overdue = snapshot.net_of_credits(line.invoice for line in lines if line.state == "overdue")
    summary = [visit.say("statement.outstanding", today=book.day(snapshot.today))]
    outstanding = snapshot.net_of_credits(snapshot.payable_items)
    if overdue == outstanding:
        summary.append(visit.say("statement.all_overdue"))
    elif overdue.minor > 0:
        summary.append(visit.say("statement.part_overdue", amount=book.amount(overdue)))
    owes = outstanding.minor > 0
    return visit.page(
        "statement",
        status=400 if fault else 200,
        news=news,
        fault=fault,
        owes=owes,
        outstanding=book.amount(outstanding),
        summary=summary,
        pending=[
            visit.say("statement.pending", amount=book.amount(receipt.money))
            for receipt in pending_receipts(snapshot.case)
        ],
        lines=[(line, line.state and visit.say(f"state.{line.state}")) for line in lines],
        can_pay=owes and any(line.can_be_paid for line in lines),
        to_pay=visit.amount(to_pay),
        credit=credit_left(snapshot),
        currency=snapshot.case.currency,
        decimals=exponent(snapshot.case.currency),
        buttons=[(method, visit.say(f"method.{method}")) for method in methods if method in ONLINE],
        offered=methods,
        customer_name=snapshot.customer.name,
        reference=reference_for(chosen) or snapshot.customer.name,
        **plan_context(visit),
    )


def reference_for(invoices: list[Invoice]) -> str:
    """Banks cut long references short, and the payer's name then has to do."""
    numbers = list(dict.fromkeys(filter(None, (i.number or i.charged_number for i in invoices))))
    return " ".join(numbers) if len(numbers) <= _MOST_IN_A_REFERENCE else ""


def _lines(visit: Visit) -> list[Line]:
    snapshot = visit.snapshot
    can_be_paid = set(open_to_payment(snapshot))
    # Charges on a paid invoice are not pressed along with other debts, but can be ticked.
    pressed = snapshot.with_charges(snapshot.chaseable) if snapshot.debts else can_be_paid
    asked = [debt for debt in pressed if debt in can_be_paid]
    overdue = {debt for debt in asked if debt.due and debt.due < snapshot.today}
    # What a reminder asks for, so that the two show the same sum.
    chosen = overdue if snapshot.net_of_credits(overdue).minor > 0 else set(asked)

    def line(invoice: Invoice) -> Line:
        is_held = invoice.pk in snapshot.held_invoice_ids
        facts = line_of(invoice, set_aside=0 if is_held else snapshot.set_aside(invoice))
        is_pending = invoice.outstanding > 0 and invoice not in can_be_paid
        states = {"pending": is_pending, "held": is_held, "overdue": invoice in overdue}
        return Line(
            invoice=invoice,
            row=table_row(facts, currency=snapshot.case.currency, book=visit.book),
            asked=facts.outstanding,
            state=next((state for state, applies in states.items() if applies), ""),
            can_be_paid=invoice in can_be_paid,
            is_chosen=invoice in chosen,
            has_pdf=invoice.pk in snapshot.pdfs,
        )

    return [line(invoice) for invoice in (*snapshot.payable_items, *snapshot.credits)]


@require_safe
@at_pay_link()
def invoice_pdf(visit: Visit, invoice_id: int) -> HttpResponse:
    invoice = visit.snapshot.case.invoices.filter(pk=invoice_id).first()
    document = Document.objects.filter(invoice=invoice, media_type=PDF).last() if invoice else None
    if invoice is None or document is None:
        raise Http404
    disposition = content_disposition_header(True, pdf_name(invoice))
    return HttpResponse(document.content, PDF, headers={"Content-Disposition": disposition})


@require_safe
@at_pay_link(even_if_frozen=True)
def logo(visit: Visit) -> HttpResponse:
    if stored := Logo.objects.first():
        return HttpResponse(stored.png, "image/png")
    raise Http404


# A mail program's one-click unsubscribe posts here too (RFC 8058).
@require_http_methods(["GET", "HEAD", "POST"])
@at_pay_link(even_if_frozen=True)
def stop_emails(visit: Visit) -> HttpResponse:
    is_done = visit.request.method == "POST"
    if is_done:
        opt_out(customer_id=visit.snapshot.customer.pk, now=visit.snapshot.now)
    return visit.page("stop", is_done=is_done)
