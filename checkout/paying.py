"""Starting a payment, and coming back from one."""

from dataclasses import replace
from datetime import timedelta

from django.http import HttpResponse, HttpResponseRedirect
from django.views.decorators.http import require_GET, require_POST

from cases.snapshot import load_snapshot
from checkout.forms import PayForm
from checkout.methods import offered_methods
from checkout.statement import ONLINE, statement_page
from checkout.visit import Visit, at_pay_link
from compliance.refusal import Refusal
from compliance.vocabulary import Method
from payments.models import ReceiptStatus
from payments.payable import NotPayable, Payable, payable
from payments.stripe.checkouts import (
    AccountChanged,
    PaymentUnderWay,
    look_for_payment,
    make_way,
    start_checkout,
)
from payments.usdc.instructions import instructions_for

_JUST_NOW = timedelta(hours=1)


@require_POST
@at_pay_link()
def pay(visit: Visit) -> HttpResponse:
    snapshot, form = visit.snapshot, PayForm(visit)
    if not form.is_valid():
        fault = "amount" if "amount" in form.errors else "changed"
        return statement_page(visit, fault=visit.say(f"fault.{fault}"))
    method, amount, ids = (form.cleaned_data[name] for name in ("method", "amount", "invoices"))
    if method not in ONLINE or method not in offered_methods(snapshot):
        return statement_page(visit, fault=visit.say("fault.method"))
    if not ids and amount is None:
        return statement_page(visit, fault=visit.say("fault.choose"))
    try:
        return _start(visit, payable(snapshot, invoice_ids=ids, amount=amount), Method(method))
    except NotPayable as refusal:
        return statement_page(visit, fault=visit.say(f"fault.{refusal.obstacle.name.lower()}"))
    except AccountChanged:
        as_it_stands = replace(visit, snapshot=load_snapshot(snapshot.case.pk, now=snapshot.now))
        return statement_page(as_it_stands, fault=visit.say("fault.changed"))
    except PaymentUnderWay:
        return statement_page(visit, fault=visit.say("fault.under_way"))
    except Refusal:
        return statement_page(visit, fault=visit.say("fault.method"))


def _start(visit: Visit, chosen: Payable, method: Method) -> HttpResponse:
    now = visit.snapshot.now
    if method == Method.USDC:
        make_way(chosen.case, now=now)
        usdc = instructions_for(payable=chosen, now=now)
        warning = visit.say("usdc.only", network=usdc.network)
        return visit.page("usdc", usdc=usdc, warning=warning)
    url = start_checkout(payable=chosen, method=method, locale=visit.book.locale, now=now)
    return HttpResponseRedirect(url, status=303)


@require_GET
@at_pay_link()
def paid(visit: Visit) -> HttpResponse:
    """Stripe sends the customer here, often before its webhook comes. It is asked, not trusted."""
    snapshot = visit.snapshot
    look_for_payment(case_id=snapshot.case.pk, now=snapshot.now)
    just_paid = snapshot.customer.receipts.filter(
        status=ReceiptStatus.CLEARED, recorded_at__gt=snapshot.now - _JUST_NOW
    )
    return visit.back(done="paid" if just_paid.exists() else "")
