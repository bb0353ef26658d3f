"""Holds, standing and past."""

from django.contrib import admin
from django.db.models import Q

from accounts.models import choices
from cases.models import Hold
from compliance.vocabulary import HoldKind
from desk import cells
from desk.hold_lines import HoldLine
from desk.links import page_of, url
from desk.lists.listing import Filter, Listing, Tab
from desk.visit import current_visit


class HoldList(Listing):
    model = Hold
    title = "Holds"
    list_display = ("customer_name", "cause", "why", "placed", "ends", "buttons")
    list_filter = (Filter("kind", "kind", dict(choices(HoldKind))),)
    list_select_related = ("customer", "invoice__case")
    ordering = ("-pk",)
    search_fields = ("customer__name", "invoice__number", "address", "reason")
    search_help_text = "Customer, invoice or reason"

    def tabs(self) -> list[Tab]:
        standing = Hold.standing(current_visit().now)
        how = "To stop chasing a customer, an invoice or an address, open the case."
        return [
            Tab("standing", "Standing", standing, "Nothing is on hold", how),
            Tab("all", "All", Q(), "No hold has been placed", how),
        ]

    @admin.display(description="Customer", ordering="customer__name")
    def customer_name(self, hold: Hold) -> str:
        return cells.two_lines(cells.link(page_of(hold), hold.customer), HoldLine(hold).covers)

    @admin.display(description="Kind", ordering="kind")
    def cause(self, hold: Hold) -> str:
        return cells.tag(hold.get_kind_display(), "warn" if HoldLine(hold).stands else "")

    @admin.display(description="Reason")
    def why(self, hold: Hold) -> str:
        return cells.prose(hold.reason)

    @admin.display(description="Placed", ordering="placed_at")
    def placed(self, hold: Hold) -> str:
        return cells.moment(hold.placed_at, hold.merchant_id)

    @admin.display(description="Ends")
    def ends(self, hold: Hold) -> str:
        return cells.moment(hold.lifted_at or hold.until, hold.merchant_id) or "When lifted"

    @admin.display(description="")
    def buttons(self, hold: Hold) -> str:
        return cells.side_by_side(
            cells.form_link(f"{href}?next={url('holds')}", label)
            for label, href in HoldLine(hold).buttons
        )
