"""A case's money, entry by entry. Of a payment that was split, only this case's share."""

from dataclasses import dataclass
from datetime import date

from cases.models import Case, Entry, EntryKind
from compliance.money import Money
from payments.models import Allocation

_NAMES: dict[str, str] = {
    EntryKind.ISSUE: "Issued",
    EntryKind.DEPOSIT: "Paid or credited before Dunwell first saw it",
    EntryKind.FEE: "Interest and fees",
    EntryKind.REVERSAL: "Payment reversed",
    EntryKind.WRITE_OFF: "Written off",
    EntryKind.CORRECTION: "Change in the merchant's books",
    EntryKind.TRANSFER: "Moved between balances",
}


@dataclass(frozen=True, slots=True)
class Line:
    dated: date
    invoice: str
    what: str
    amount: Money
    balance: Money


def statement_of(case: Case) -> list[Line]:
    allocations = Allocation.objects.filter(invoice__case=case).exclude(receipt__method="")
    methods = dict(allocations.values_list("entry_id", "receipt__method"))
    entries = Entry.objects.filter(invoice__case=case).exclude(amount=0).select_related("invoice")
    lines, balance = [], case.money(0)
    for entry in entries.order_by("dated", "pk"):
        what = _NAMES.get(entry.kind) or entry.get_kind_display()
        if entry.kind == EntryKind.ISSUE and not entry.invoice.issued:
            what = "First seen in the books"
        what += f" ({methods[entry.pk]})" if entry.pk in methods else ""
        balance += (amount := case.money(entry.amount))
        lines.append(Line(entry.dated, str(entry.invoice), what, amount, balance))
    return lines
