"""Money that arrived, and the unclaimed queue."""

from typing import Any

from django.contrib import admin
from django.db.models import Q
from django.http import HttpRequest
from django.utils import dateformat

from accounts.models import choices
from backoffice import cells
from backoffice.links import page_of
from backoffice.lists import ListAdmin, Tab, field_filter
from backoffice.visit import current_visit
from compliance.money import Money
from payments.models import Receipt, ReceiptStatus, Settlement


def is_unclaimed(receipt: Receipt) -> bool:
    is_cleared = receipt.status == ReceiptStatus.CLEARED
    return is_cleared and not receipt.disposal and receipt.unallocated > 0


def state_of(receipt: Receipt) -> str:
    if receipt.status == ReceiptStatus.REVERSED:
        return cells.tag("Reversed", "bad")
    if receipt.disposal:
        return cells.tag(f"{receipt.get_settlement_display()}, {receipt.disposal}")
    return cells.tag(receipt.get_settlement_display(), "warn" if receipt.unallocated else "good")


class ReceiptAdmin(ListAdmin):
    title = "Receipts"
    change_list_template = "backoffice/receipt_list.html"
    list_display = ("sender", "received", "money", "state", "unclaimed", "buttons")
    list_filter = (field_filter("settlement", "settlement", dict(choices(Settlement))),)
    list_select_related = ("customer",)
    ordering = ("-received_on", "-pk")
    search_fields = ("payer", "reference", "customer__name")
    search_help_text = "Payer, reference or customer"

    def tabs(self) -> list[Tab]:
        return [
            Tab(
                "all",
                "All",
                Q(),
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
        ]

    def page_context(self, request: HttpRequest) -> dict[str, Any]:
        visit = current_visit()
        return {"recordable": [m for pk, m in visit.merchants.items() if visit.may(pk)]}

    @admin.display(description="From")
    def sender(self, receipt: Receipt) -> str:
        name = receipt.customer or receipt.payer or "An unknown payer"
        return cells.two_lines(cells.link(page_of(receipt), name), receipt.reference)

    @admin.display(description="Received", ordering="received_on")
    def received(self, receipt: Receipt) -> str:
        return dateformat.format(receipt.received_on, "j M Y")

    @admin.display(description="Amount", ordering="amount")
    def money(self, receipt: Receipt) -> str:
        return cells.amount(receipt.money)

    @admin.display(description="Settlement", ordering="settlement")
    def state(self, receipt: Receipt) -> str:
        return state_of(receipt)

    @admin.display(description="Unclaimed")
    def unclaimed(self, receipt: Receipt) -> str:
        rest = Money(receipt.unallocated, receipt.currency)
        return cells.amount(rest) if is_unclaimed(receipt) else ""

    @admin.display(description="")
    def buttons(self, receipt: Receipt) -> str:
        is_mine = is_unclaimed(receipt) and current_visit().may(receipt.merchant_id)
        return cells.form_link(page_of(receipt), "Assign") if is_mine else ""
