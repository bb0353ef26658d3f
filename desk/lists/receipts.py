"""Money that arrived, and the unclaimed queue."""

from typing import Any

from django.contrib import admin
from django.db.models import F, Q
from django.http import HttpRequest
from django.utils import dateformat

from accounts.models import choices
from compliance.money import Money
from compliance.vocabulary import Method
from desk import cells
from desk.links import page_of
from desk.lists.listing import Filter, Listing, Tab
from desk.visit import current_visit
from payments.models import Disposal, Receipt, ReceiptStatus, Settlement

METHODS: dict[str, str] = {
    Method.CARD.value: "Card",
    Method.ACH.value: "ACH debit",
    Method.BANK.value: "Bank transfer",
    Method.SWIFT.value: "SWIFT",
    Method.CHEQUE.value: "Cheque",
    Method.USDC.value: "USDC",
}
_NOT_HERE: dict[str, tuple[str, str]] = {
    ReceiptStatus.PENDING: ("Pending", "info"),
    ReceiptStatus.FAILED: ("Failed", "bad"),
    ReceiptStatus.REVERSED: ("Reversed", "bad"),
    ReceiptStatus.ITEMISED: ("Deposit of cheques", ""),
}


def standing_of(receipt: Receipt) -> tuple[str, str]:
    """Its state in words, and their tone."""
    if receipt.status in _NOT_HERE:
        return _NOT_HERE[receipt.status]
    settlement = receipt.get_settlement_display()
    if receipt.disposal == Disposal.CREDIT and receipt.spare:
        return "Kept as credit", "info"
    if receipt.disposal in (Disposal.REFUNDED, Disposal.DISMISSED):
        return f"{settlement}, {receipt.disposal}", ""
    if receipt.returned:
        return "Partly returned", "warn"
    return settlement, "warn" if receipt.spare else "good"


def state_of(receipt: Receipt) -> str:
    return cells.tag(*standing_of(receipt))


class ReceiptList(Listing):
    model = Receipt
    title = "Receipts"
    tools = "desk/receipt_tools.html"
    list_display = ("sender", "received", "paid_by", "money", "state", "unclaimed", "buttons")
    list_filter = (
        Filter("settlement", "settlement", dict(choices(Settlement))),
        Filter("method", "method", METHODS),
    )
    list_select_related = ("customer",)
    ordering = ("-received_on", "-pk")
    search_fields = ("payer", "reference", "cheque_number", "customer__name")
    search_help_text = "Payer, reference or customer"

    def tabs(self) -> list[Tab]:
        return [
            Tab(
                "all",
                "All",
                ~Q(status=ReceiptStatus.ITEMISED),  # its cheques are listed instead
                "No receipts yet",
                "Record money as it arrives, and Dunwell stops chasing what it pays.",
            ),
            Tab(
                "unclaimed",
                "Unclaimed",
                Receipt.unclaimed(),
                "All the money is accounted for",
                "A receipt that matches no invoice, or pays too much, waits here for a person.",
            ),
            Tab(
                "pending",
                "Pending",
                Q(status=ReceiptStatus.PENDING),
                "No money is on its way",
                "A bank debit waits here until it clears, and its payer is not chased meanwhile.",
            ),
            Tab(
                "credit",
                "Credit",
                Q(disposal=Disposal.CREDIT, unallocated__gt=F("returned")),
                "No credit is kept",
                "An overpayment that you keep waits here for the customer's next invoices.",
            ),
        ]

    def page_context(self, request: HttpRequest) -> dict[str, Any]:
        visit = current_visit()
        return {"merchants": [(m, visit.may(pk)) for pk, m in visit.merchants.items()]}

    @admin.display(description="From")
    def sender(self, receipt: Receipt) -> str:
        name = receipt.customer or receipt.payer or "An unknown payer"
        return cells.two_lines(cells.link(page_of(receipt), name), receipt.reference)

    @admin.display(description="Received", ordering="received_on")
    def received(self, receipt: Receipt) -> str:
        return dateformat.format(receipt.received_on, "j M Y")

    @admin.display(description="Method", ordering="method")
    def paid_by(self, receipt: Receipt) -> str:
        return f"{METHODS.get(receipt.method, '')} {receipt.cheque_number}".strip()

    @admin.display(description="Amount", ordering="amount")
    def money(self, receipt: Receipt) -> str:
        return cells.amount(receipt.money)

    @admin.display(description="Settlement", ordering="settlement")
    def state(self, receipt: Receipt) -> str:
        return state_of(receipt)

    @admin.display(description="Unclaimed")
    def unclaimed(self, receipt: Receipt) -> str:
        rest = Money(receipt.spare, receipt.currency)
        return cells.amount(rest) if receipt.is_unclaimed else ""

    @admin.display(description="")
    def buttons(self, receipt: Receipt) -> str:
        is_mine = receipt.is_unclaimed and current_visit().may(receipt.merchant_id)
        return cells.form_link(page_of(receipt), "Assign") if is_mine else ""
