"""Loads the book that payments are matched against."""

from datetime import date, timedelta

from django.db.models import Exists, OuterRef, Q

from cases.models import Customer, Entry, EntryKind, Invoice, InvoiceKind
from payments.matching.book import Book
from payments.matching.values import Fall, Item

CLAIMABLE_FOR = timedelta(days=60)
# A second payment of an invoice closed this recently is still recognised as one.
RECOGNISED_FOR = timedelta(days=400)


def load_book(*, today: date, customer_id: int | None = None) -> Book:
    invoices = Invoice.objects.filter(
        Q(closed_on=None) | Q(closed_on__gte=today - RECOGNISED_FOR), earmarked=False
    )
    customers = Customer.objects.all()
    if customer_id is not None:
        invoices = invoices.filter(case__customer_id=customer_id)
        customers = customers.filter(pk=customer_id)
    columns = ("pk", "case__customer_id", "case__currency", "number", "outstanding", "due", "kind")
    items = {
        pk: Item(pk, customer, currency, number, outstanding, due, kind == InvoiceKind.BALANCE)
        for pk, customer, currency, number, outstanding, due, kind in invoices.values_list(*columns)
    }
    rose_again = Entry.objects.across_merchants().filter(
        invoice=OuterRef("invoice"), kind=EntryKind.CORRECTION, amount__gt=0, pk__gt=OuterRef("pk")
    )
    unclaimed = Entry.objects.filter(
        ~Exists(rose_again),
        kind=EntryKind.CORRECTION,
        amount__lt=0,
        dated__gte=today - CLAIMABLE_FOR,
        allocation=None,
    ).order_by("pk")
    falls = [
        Fall(pk, items[invoice_id], -amount, dated)
        for pk, invoice_id, amount, dated in unclaimed.values_list(
            "pk", "invoice_id", "amount", "dated"
        )
        if invoice_id in items
    ]
    return Book(items=items.values(), falls=falls, names=dict(customers.values_list("pk", "name")))
