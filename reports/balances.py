"""What was outstanding on a day, how late it was, and the sales that it is measured against.

A past day's balance is the sum of the entries dated up to it, so it follows a late correction.
"""

from collections import defaultdict
from datetime import date, timedelta

from django.db.models import F, Q, QuerySet, Sum

from cases.models import Entry, EntryKind, Invoice, InvoiceKind

SALES_DAYS = 30
CREDITS = "credits"
BANDS = {
    "current": "Not yet due",
    "1-30": "1 to 30 days",
    "31-60": "31 to 60 days",
    "61-90": "61 to 90 days",
    "over-90": "Over 90 days",
    CREDITS: "Credits",
}
# The fewest and the most days overdue.
_AGES = {
    "current": (None, 0),
    "1-30": (1, 30),
    "31-60": (31, 60),
    "61-90": (61, 90),
    "over-90": (91, None),
}


def days_overdue(kind: str, due: date | None, bucket_age: int | None, day: date) -> int:
    """A summary's bucket counts as its youngest age, and what has no due date as not yet due."""
    if kind == InvoiceKind.BALANCE:
        return bucket_age or 0
    return (day - due).days if due else 0


def band_of(kind: str, age: int) -> str:
    if kind == InvoiceKind.CREDIT:
        return CREDITS
    return next(band for band, (_, most) in _AGES.items() if most is None or age <= most)


def ageing(currency: str, days: list[date], *, today: date) -> dict[date, dict[str, int]]:
    """Each day's total in each band, in two queries however many days there are."""
    totals: dict[date, dict[str, int]] = {day: dict.fromkeys(BANDS, 0) for day in days}
    now_open = Invoice.objects.filter(case__currency=currency).exclude(outstanding=0)
    alike = now_open.values_list("kind", "due", "bucket_age").annotate(Sum("outstanding"))
    outstanding = {(kind, due, age): total for kind, due, age, total in alike}
    # Worked backwards from today, so that old entries need not be read.
    moves: dict[tuple[str, date | None, int | None], list[tuple[date, int]]] = defaultdict(list)
    later = Entry.objects.filter(invoice__case__currency=currency, dated__gt=min(days))
    keys = ("invoice__kind", "invoice__due", "invoice__bucket_age", "dated")
    for kind, due, age, dated, total in later.values_list(*keys).annotate(Sum("amount")):
        moves[kind, due, age].append((dated, total))
    for key in outstanding.keys() | moves.keys():
        kind, due, age = key
        for day in days:
            since = sum(total for dated, total in moves[key] if day < dated) if day < today else 0
            band = band_of(kind, days_overdue(kind, due, age, day))
            totals[day][band] += outstanding.get(key, 0) - since
    return totals


def open_on(currency: str, day: date, *, band: str = "", today: date) -> QuerySet[Invoice]:
    """The invoices behind `ageing`, each with that day's `balance`."""
    invoices = Invoice.objects.filter(_in_band(band, day), case__currency=currency)
    then = Sum("entries__amount", filter=Q(entries__dated__lte=day), default=0)
    balances = invoices.annotate(balance=then if day < today else F("outstanding"))
    return balances.exclude(balance=0)


def _in_band(band: str, day: date) -> Q:
    if band not in _AGES:
        return Q(kind=InvoiceKind.CREDIT) if band == CREDITS else Q()
    fewest, most = _AGES[band]
    dated, bucketed = Q(), Q()
    if most is not None:
        dated &= Q(due__gte=day - timedelta(days=most))
        bucketed &= Q(bucket_age__lte=most)
    if fewest is None:
        dated, bucketed = dated | Q(due=None), bucketed | Q(bucket_age=None)
    else:
        dated &= Q(due__lte=day - timedelta(days=fewest))
        bucketed &= Q(bucket_age__gte=fewest)
    by_date = Q(dated, kind__in=[InvoiceKind.INVOICE, InvoiceKind.CHARGE])
    return by_date | Q(bucketed, kind=InvoiceKind.BALANCE)


def sales(currency: str, *, first: date, last: date) -> QuerySet[Entry]:
    return Entry.objects.filter(
        kind=EntryKind.ISSUE,
        invoice__kind=InvoiceKind.INVOICE,
        invoice__case__currency=currency,
        dated__range=(first, last),
    )


def sales_window(day: date, *, began: date, books_as_of: date) -> tuple[date, date] | None:
    """None where it would reach back before the first export, which shows only unpaid sales."""
    last = min(day, books_as_of)
    first = last - timedelta(days=SALES_DAYS - 1)
    return (first, last) if first > began else None


def is_a_summary(currency: str) -> bool:
    """New sales and payments cancel out in a summary's totals, so it shows neither."""
    balances = Invoice.objects.filter(kind=InvoiceKind.BALANCE, case__currency=currency)
    return balances.exclude(outstanding=0).exists()


def days_sales_outstanding(outstanding: int, sold: int) -> int | None:
    return round(max(outstanding, 0) * SALES_DAYS / sold) if sold > 0 else None


def being_worked(currency: str) -> QuerySet[Invoice]:
    reminded = Invoice.objects.filter(case__currency=currency, was_chased=True, outstanding__gt=0)
    return reminded.annotate(balance=F("outstanding"))
