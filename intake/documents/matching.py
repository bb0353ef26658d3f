"""Finds the invoice in the books that a document is of.

A number is never enough: two customers can each have an invoice 1, and a PDF sent to the wrong
one cannot be taken back. The buyer or the amount has to agree too.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from cases.changes import mark_changed
from cases.models import PDF, Customer, Document, Invoice, InvoiceKind, StatedInvoice
from cases.names import bare_name, lookalikes
from compliance.money import Money
from intake.books.stored import gross_of, key_of
from intake.readers.values import OpenItem


class Candidate(NamedTuple):
    id: int
    number: str
    kind: str
    gross: int
    books_peak: int
    books_balance: int
    currency: str
    customer_id: int
    customer: str
    job: str


def _loose_key(number: str) -> str:
    """The digits alone, since the books often have 1042 for a printed INV-01042."""
    return re.sub(r"\D", "", number).lstrip("0") or number.casefold()


def _letters_agree(*numbers: str) -> bool:
    return len({re.sub(r"[\W\d_]", "", number).casefold() for number in numbers} - {""}) <= 1


class Matcher:
    def __init__(self, numbers: Iterable[str]) -> None:
        wanted = set(map(_loose_key, numbers))
        self._by_number: dict[str, list[Candidate]] = defaultdict(list)
        rows = Invoice.objects.exclude(number="").values_list(
            *Candidate._fields[:6],
            "case__currency",
            "case__customer",
            "case__customer__name",
            "job",
        )
        for row in rows.iterator(chunk_size=5000):
            if (key := _loose_key(row[1])) in wanted:
                self._by_number[key].append(Candidate(*row))
        self._names = {
            pk: bare_name(name) for pk, name in Customer.objects.values_list("pk", "name")
        }

    def numbered(self, stated: StatedInvoice) -> list[Candidate]:
        kind = InvoiceKind.CREDIT if stated.is_credit_note else InvoiceKind.INVOICE
        candidates = self._by_number[_loose_key(stated.number)]
        return [c for c in candidates if c.kind == kind and _letters_agree(c.number, stated.number)]

    def match(self, stated: StatedInvoice) -> Candidate | None:
        scored = [(self._fit(stated, c), c) for c in self.numbered(stated)]
        best = max((fit for fit, _ in scored if fit), default=None)
        fitting = [candidate for fit, candidate in scored if best and fit == best]
        return fitting[0] if len(fitting) == 1 else None

    def _fit(self, stated: StatedInvoice, candidate: Candidate) -> tuple[bool, ...] | None:
        figures = {abs(candidate.gross), abs(candidate.books_peak), abs(candidate.books_balance)}
        has_amount = bool(({stated.total, stated.outstanding} - {0}) & figures)
        buyer = bare_name(stated.buyer)
        owners = self._owners(stated, buyer)
        is_buyer = candidate.customer_id in owners
        if not stated.customer_id and buyer and buyer == bare_name(candidate.job):
            is_buyer = True
        is_currency = candidate.currency == stated.currency
        is_number = candidate.number.casefold() == stated.number.casefold()
        if owners and not is_buyer:
            return None
        if not is_currency and not (stated.is_currency_assumed and is_buyer and has_amount):
            return None
        if is_number + is_buyer + has_amount < 2:
            return None
        return is_buyer, bool(candidate.books_balance), is_number, has_amount, is_currency

    def _owners(self, stated: StatedInvoice, buyer: str) -> Collection[int]:
        if stated.customer_id:
            return [stated.customer_id]
        named = [pk for pk, name in self._names.items() if name == buyer]
        return named or lookalikes(stated.buyer, self._names)

    def customers_named_in(self, text: str) -> list[int]:
        """For a document with no "Bill to", such as a letter for a window envelope."""
        lines = {bare_name(cell) for cell in re.split(r"\n| {2,}", text[:4000]) if cell.strip()}
        return [pk for pk, name in self._names.items() if name in lines]


def attach(stated: StatedInvoice, *, invoice_id: int, customer_id: int) -> None:
    """The newest PDF of an invoice is the one that its reminders carry."""
    stated.invoice_id = invoice_id
    stated.save()
    document = Document.objects.filter(pk=stated.document_id, media_type=PDF)
    if document.exists():
        Document.objects.filter(invoice_id=invoice_id).update(invoice=None)
        document.update(invoice_id=invoice_id)
    mark_changed(customer_ids=[customer_id])


def attach_waiting_documents() -> int:
    """After an export. An invoice that left the books may be back under another spelling."""
    waiting = list(StatedInvoice.objects.exclude(invoice__outstanding__gt=0).order_by("pk"))
    if not waiting:
        return 0
    matcher, attached = Matcher(stated.number for stated in waiting), 0
    for stated in waiting:
        if (found := matcher.match(stated)) and found.id != stated.invoice_id:
            attach(stated, invoice_id=found.id, customer_id=found.customer_id)
            attached += 1
    return attached


def take_the_books_numbers(items: Iterable[OpenItem]) -> None:
    """Before the first export, so that it knows the invoices that documents added as its own."""
    listed: dict[tuple[str, Money], list[OpenItem]] = defaultdict(list)
    for item in items:
        if item.number:
            for minor in {gross_of(item), item.outstanding.minor}:
                listed[_loose_key(item.number), Money(minor, item.outstanding.currency)].append(
                    item
                )
    for invoice in Invoice.objects.select_related("case"):
        twins = {
            key_of(item)
            for minor in (invoice.gross, invoice.books_balance)
            for item in listed[_loose_key(invoice.number), invoice.case.money(minor)]
            if _letters_agree(item.number, invoice.number)
        }
        if len(twins) == 1 and not invoice.case.invoices.filter(key__in=twins).exists():
            Invoice.objects.filter(pk=invoice.pk).update(key=twins.pop())
