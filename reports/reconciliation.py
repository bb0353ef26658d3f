"""The books' balance, plus our entries that they do not show yet, is our outstanding.

The three figures are summed from three separate records, so their agreeing proves something.
Claimed interest and fees are in none of them: the books know only principal.
"""

from collections import defaultdict
from datetime import datetime
from typing import NamedTuple

from django.db.models import F, QuerySet, Sum

from cases.models import Case, Entry, Hold, Invoice, InvoiceKind, OwnEntry
from compliance.money import Money
from compliance.vocabulary import HoldKind
from payments.models import Disposal, Receipt, ReceiptStatus


class Balance(NamedTuple):
    """Of one customer in one currency, or with no customer, of the whole currency."""

    currency: str
    books_minor: int
    unposted_minor: int
    ours_minor: int
    customer: str = ""
    case_id: int = 0
    charges_minor: int = 0

    @property
    def charges(self) -> Money:
        return Money(self.charges_minor, self.currency)

    @property
    def books(self) -> Money:
        return Money(self.books_minor, self.currency)

    @property
    def unposted(self) -> Money:
        return Money(self.unposted_minor, self.currency)

    @property
    def ours(self) -> Money:
        return Money(self.ours_minor, self.currency)

    @property
    def unexplained(self) -> Money:
        return Money(self.ours_minor - self.books_minor - self.unposted_minor, self.currency)

    @property
    def agrees(self) -> bool:
        return self.ours_minor == self.books_minor + self.unposted_minor


def balances_by_customer() -> list[Balance]:
    """Those that do not agree come first, then those with something to post."""
    in_books = Invoice.objects.exclude(books_balance=0).values_list("case_id")
    books = dict(in_books.annotate(total=Sum("books_balance")))
    to_post = OwnEntry.objects.exclude(unposted=0).values_list("invoice__case_id")
    unposted = dict(to_post.annotate(total=Sum("unposted")))
    claimed = Entry.objects.filter(invoice__kind=InvoiceKind.CHARGE).values_list("invoice__case_id")
    charges = defaultdict(int, claimed.annotate(total=Sum("amount")))
    cases = Case.objects.values_list("pk", "currency", "outstanding", "customer__name")
    balances = [
        Balance(
            currency,
            books.get(pk, 0),
            unposted.get(pk, 0),
            ours - charges[pk],
            name,
            pk,
            charges[pk],
        )
        for pk, currency, ours, name in cases
        if ours or pk in books or pk in unposted
    ]
    return sorted(balances, key=lambda b: (b.agrees, not b.unposted_minor, b.customer.casefold()))


def totals_of(balances: list[Balance]) -> list[Balance]:
    by_currency: dict[str, list[Balance]] = defaultdict(list)
    for balance in balances:
        by_currency[balance.currency].append(balance)
    return [
        Balance(
            currency,
            sum(balance.books_minor for balance in group),
            sum(balance.unposted_minor for balance in group),
            sum(balance.ours_minor for balance in group),
            charges_minor=sum(balance.charges_minor for balance in group),
        )
        for currency, group in sorted(by_currency.items())
    ]


def entries_to_post() -> QuerySet[OwnEntry]:
    """`unposted` is what each still has to move the books by. One from a receipt names it."""
    receipt = "entry__allocation__receipt"
    return (
        OwnEntry.objects.exclude(unposted=0)
        .select_related("entry", "invoice__case__customer")
        .annotate(payer=F(f"{receipt}__payer"), reference=F(f"{receipt}__reference"))
        .order_by("entry__dated", "pk")
    )


def unallocated_receipts() -> QuerySet[Receipt]:
    """Money that is here and pays no invoice, so it is in neither balance."""
    return (
        Receipt.objects.filter(status=ReceiptStatus.CLEARED, unallocated__gt=F("returned"))
        .filter(disposal__in=["", Disposal.CREDIT])
        .select_related("customer")
        .order_by("received_on", "pk")
    )


def disagreements(*, now: datetime) -> QuerySet[Hold]:
    standing = Hold.objects.filter(Hold.standing(now), kind=HoldKind.BOOKS_DISAGREE)
    return standing.select_related("customer", "invoice").order_by("pk")
