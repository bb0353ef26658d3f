"""Checks every stored balance against the entries behind it."""

from collections import Counter
from collections.abc import Iterator

from django.db.models import QuerySet, Sum

from cases.models import Case, Entry, Invoice, InvoiceKind, OwnEntry


def _sums(rows: QuerySet[Entry] | QuerySet[OwnEntry], field: str) -> Counter[int]:
    return Counter(dict(rows.values_list("invoice_id").annotate(total=Sum(field))))


def balance_faults() -> Iterator[str]:
    entries = _sums(Entry.objects.all(), "amount")
    unposted = _sums(OwnEntry.objects.all(), "unposted")
    case_totals: Counter[int] = Counter()
    charges = set(Invoice.objects.filter(kind=InvoiceKind.CHARGE).values_list("pk", flat=True))
    figures = Invoice.objects.values_list("pk", "case_id", "number", "outstanding", "books_balance")
    for pk, case_id, number, outstanding, books_balance in figures.iterator():
        case_totals[case_id] += outstanding
        if outstanding != entries[pk]:
            yield f"Invoice {number or pk}: its outstanding is not the sum of its entries."
        elif outstanding != books_balance + unposted[pk] and pk not in charges:
            yield f"Invoice {number or pk}: its outstanding is not the books' plus our entries."
    for pk, name, total in Case.objects.values_list("pk", "customer__name", "outstanding"):
        if total != case_totals[pk]:
            yield f"The case of {name}: its total is not the sum of its invoices."
