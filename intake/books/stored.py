"""How a row of an export is recognised as an invoice that is already stored."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from datetime import date, timedelta
from typing import Any, NamedTuple

from cases.models import Invoice, InvoiceKind
from intake.readers.values import OpenItem

Slot = tuple[int, str]  # a case's id and an invoice's key


class Stored(NamedTuple):
    """Lighter than a model, as most rows of most exports have not changed."""

    id: int
    case_id: int
    key: str
    kind: str
    number: str
    job: str
    issued: date | None
    due: date | None
    gross: int
    books_balance: int
    outstanding: int

    def is_same_document(self, item: OpenItem) -> bool:
        """More than a shared number: two customers can each have an invoice 1."""
        return (self.due is not None and self.due == item.due) or self.gross == gross_of(item)

    def is_unchanged_by(self, item: OpenItem) -> bool:
        return (
            self.books_balance == item.outstanding.minor
            and (self.number, self.job) == (item.number, item.job)
            and (self.issued, self.due) == (item.issued or self.issued, item.due)
            and (item.gross is None or self.gross == gross_of(item))
        )


def load_stored() -> dict[Slot, Stored]:
    principal = Invoice.objects.exclude(kind=InvoiceKind.CHARGE)
    rows = principal.values_list(*Stored._fields).iterator(chunk_size=5000)
    return {(row[1], row[2]): Stored(*row) for row in rows}


def number_key(number: str) -> str:
    # Spreadsheets drop leading zeros.
    return "n:" + ((number.lstrip("0") or "0") if number.isdigit() else number.casefold())


def key_of(item: OpenItem) -> str:
    if item.bucket:
        return f"bucket:{item.bucket.youngest}"
    # An invoice and a credit can carry the same number.
    sign = "-" if item.outstanding.minor < 0 else ""
    return sign + (number_key(item.number) if item.number else f"dates:{item.issued}:{item.due}")


def into_slots(items: Iterable[tuple[int, OpenItem]]) -> dict[Slot, OpenItem]:
    """Takes (case id, item) pairs. The jobs of a summary add up to one balance per bucket."""
    slots: dict[Slot, OpenItem] = {}
    repeats: Counter[Slot] = Counter()
    for case_id, item in items:
        slot = (case_id, key_of(item))
        if slot not in slots:
            slots[slot] = item
        elif item.bucket:
            slots[slot] = replace(item, outstanding=item.outstanding + slots[slot].outstanding)
        else:
            repeats[slot] += 1
            slots[case_id, f"{slot[1]}#{repeats[slot]}"] = item
    return slots


def gross_of(item: OpenItem) -> int:
    balance = item.outstanding.minor
    stated = item.gross.minor if item.gross and not item.bucket else 0
    return stated if stated * balance > 0 and abs(stated) > abs(balance) else balance


def description_of(item: OpenItem, *, as_of: date) -> dict[str, Any]:
    """The invoice's fields that an export sets directly."""
    if item.bucket is None:
        return {
            "kind": (
                InvoiceKind.CREDIT if item.outstanding.minor < 0 else InvoiceKind.INVOICE
            ).value,
            "number": item.number,
            "job": item.job,
            "issued": item.issued,
            "due": item.due,
            "gross": gross_of(item),
        }
    youngest, oldest = item.bucket.youngest, item.bucket.oldest
    return {
        "kind": InvoiceKind.BALANCE.value,
        "bucket": item.bucket.label[:100],
        "bucket_age": youngest,
        "due": None if youngest is None else as_of - timedelta(days=youngest),
        "earliest_due": None if oldest is None else as_of - timedelta(days=oldest),
        "gross": gross_of(item),
    }
