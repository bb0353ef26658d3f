"""What customers say they have paid. It guides matching, and never moves a balance."""

from dataclasses import replace
from datetime import date, timedelta

from django.db.models import Q

from cases.models import Customer
from cases.names import bare_name, lookalikes
from compliance.money import Money
from payments.matching.book import Book
from payments.matching.matcher import match_payment
from payments.matching.values import Match, Payment
from payments.models import Receipt, ReceiptStatus, Remittance

_GOOD_FOR = timedelta(days=30)
_MOST_LIKELY_RECEIPTS = 5


def match_by_remittance(payment: Payment, book: Book) -> tuple[Match, Remittance] | None:
    """Only where one advice has this very amount, and nothing points to another customer."""
    advices = Remittance.objects.filter(
        receipt=None,
        amount=payment.amount.minor,
        currency=payment.amount.currency,
        advised_on__range=(payment.received_on - _GOOD_FOR, payment.received_on + _GOOD_FOR),
    )
    suggested = book.customers_suggested_by(payer=payment.payer, reference=payment.reference)
    if senders := [payment.customer_id] if payment.customer_id else suggested:
        advices = advices.filter(customer_id__in=senders)
    found = list(advices[:2])
    if len(found) != 1 or not (senders or found[0].invoice_numbers):
        return None
    numbers = ", ".join(f"invoice {number}" for number in found[0].invoice_numbers)
    match = match_payment(
        replace(payment, customer_id=found[0].customer_id, reference=numbers), book
    )
    reasoning = "The customer's own advice names this amount."
    return (replace(match, reasoning=reasoning), found[0]) if match.is_matched else None


def likely_receipts(customer: Customer, *, amount: Money | None, today: date) -> list[Receipt]:
    """For a customer who says they have paid: theirs of late, and unclaimed ones that may be."""
    recent = Q(customer=customer, received_on__gte=today - 2 * _GOOD_FOR)
    receipts = Receipt.objects.filter(recent | Receipt.unclaimed(), status=ReceiptStatus.CLEARED)
    name = {customer.pk: bare_name(customer.name)}
    owed = set(customer.cases.values_list("outstanding", "currency"))
    return [
        receipt
        for receipt in receipts.order_by("-received_on", "-pk")
        if receipt.customer_id == customer.pk
        or receipt.money == amount
        or (receipt.amount, receipt.currency) in owed
        or lookalikes(receipt.payer or receipt.reference, name)
    ][:_MOST_LIKELY_RECEIPTS]
