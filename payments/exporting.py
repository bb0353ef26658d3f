"""Receipts as rows for the books. A period's rows add up to what was received net in it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import astuple, dataclass, replace
from datetime import date, timedelta
from decimal import Decimal

from django.db.models import F, Q, QuerySet, Sum
from django.db.models.functions import Coalesce

from accounts.merchants import current_merchant
from cases.models import InvoiceKind
from compliance.calendar import start_of
from compliance.money import Money
from compliance.refusal import Refusal
from payments.models import Allocation, AllocationKind, Disposal, Receipt, ReceiptStatus, Return
from payments.spreadsheets import csv_bytes

HEADER = (
    *("Date", "Receipt", "Type", "Customer", "Invoice", "Amount", "Currency", "Method"),
    *("Payer", "Reference", "Cheque number", "In the books"),
)
_SPARE = {"": "unallocated", Disposal.CREDIT: "kept as credit", Disposal.DISMISSED: "dismissed"}
_EARLIEST, _LATEST = date(1900, 1, 1), date(2999, 1, 1)


@dataclass(frozen=True, slots=True)
class BookRow:
    date: date
    receipt: int
    type: str
    customer: str
    invoice: str
    amount: Decimal
    currency: str
    method: str
    payer: str
    reference: str
    cheque_number: str
    in_the_books: str  # yes, partly or no; blank where an export cannot tell


def book_rows(*, first: date | None = None, last: date | None = None) -> list[BookRow]:
    """Both days count. Nothing is here of money that is pending, failed or no customer's."""
    if first and last and first > last:
        raise Refusal(f"The first day, {first}, is after the last, {last}.")
    period = (min(max(first or _EARLIEST, _EARLIEST), _LATEST), min(last or _LATEST, _LATEST))
    rows = [*_arrivals(period), *_returns(period)]
    return sorted(rows, key=lambda row: (row.date, row.receipt))


def as_csv(rows: list[BookRow]) -> bytes:
    return csv_bytes(HEADER, map(astuple, rows))


def _counted() -> QuerySet[Receipt]:
    """A payout is dismissed whole, and its card payments are receipts already."""
    arrived = Receipt.objects.filter(status__in=[ReceiptStatus.CLEARED, ReceiptStatus.REVERSED])
    return arrived.exclude(disposal=Disposal.DISMISSED, unallocated=F("amount"))


def _arrivals(period: tuple[date, date]) -> Iterator[BookRow]:
    # A debit counts on the day that it clears: its first day's period may be exported already.
    receipts = _counted().annotate(day=Coalesce("cleared_on", "received_on"))
    receipts = receipts.filter(day__range=period)
    shares = defaultdict(list)
    for receipt_id, *share in (
        Allocation.objects.filter(receipt__in=receipts)
        .exclude(amount=0)
        .annotate(unposted=Sum("entry__own_parts__unposted"))
        .order_by("pk")
        .values_list(
            *("receipt_id", "kind", "amount", "unposted"),
            *("invoice__case__customer__name", "invoice__number", "invoice__kind"),
            "invoice__charged_number",
        )
    ):
        shares[receipt_id].append(share)
    for receipt in receipts.select_related("customer"):
        for kind, amount, unposted, customer, number, invoice_kind, on in shares[receipt.pk]:
            what = "credit applied" if kind == AllocationKind.CREDIT else "payment"
            if invoice_kind == InvoiceKind.CHARGE:
                what = "interest and fees" if what == "payment" else what
                yield replace(
                    _row(receipt, what, amount, receipt.day), customer=customer, invoice=on
                )
                continue
            yield replace(
                _row(receipt, what, amount, receipt.day),
                customer=customer,
                invoice="" if invoice_kind == InvoiceKind.BALANCE else number,
                in_the_books="yes" if not unposted else "no" if unposted == -amount else "partly",
            )
        if receipt.spare:
            what = _SPARE.get(receipt.disposal, "unallocated")
            yield _row(receipt, what, receipt.spare, receipt.day)
        if receipt.returned:
            yield _row(receipt, "later returned", receipt.returned, receipt.day)


def _returns(period: tuple[date, date]) -> Iterator[BookRow]:
    first, last = period
    zone = current_merchant().zone
    returns = Return.objects.filter(receipt__in=_counted(), amount__gt=0)
    undone = Q(undone_at__gte=start_of(first, zone))
    undone &= Q(undone_at__lt=start_of(last + timedelta(days=1), zone))
    for went in returns.filter(Q(dated__range=period) | undone).select_related("receipt__customer"):
        undone_on = went.undone_at and went.undone_at.astimezone(zone).date()
        if first <= went.dated <= last:
            yield _row(went.receipt, went.cause, -went.amount, went.dated)
        if undone_on and first <= undone_on <= last:
            yield _row(went.receipt, f"{went.cause} undone", went.amount, undone_on)


def _row(receipt: Receipt, what: str, amount: int, day: date) -> BookRow:
    return BookRow(
        date=day,
        receipt=receipt.pk,
        type=what,
        customer=receipt.customer.name if receipt.customer else "",
        invoice="",
        amount=Money(amount, receipt.currency).decimal,
        currency=receipt.currency,
        method=receipt.method,
        payer=receipt.payer,
        reference=receipt.reference,
        cheque_number=receipt.cheque_number,
        in_the_books="",
    )
