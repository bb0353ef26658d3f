"""Looks for the money when a customer says that they have paid."""

from datetime import date, timedelta

from django.db.models import Q

from cases.models import Customer
from cases.names import bare_name, lookalikes
from compliance.money import Money
from payments.models import Receipt, ReceiptStatus

_OF_LATE = timedelta(days=60)
_MOST_LIKELY_RECEIPTS = 5


def likely_receipts(customer: Customer, *, amount: Money | None, today: date) -> list[Receipt]:
    """For a customer who says they have paid: theirs of late, and unclaimed ones that may be."""
    recent = Q(customer=customer, received_on__gte=today - _OF_LATE)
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
