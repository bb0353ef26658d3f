"""Deliveries, and why they wait."""

from django.contrib import admin
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from desk import cells
from desk.links import page_of, url
from desk.lists.listing import Listing, Tab
from desk.pages import about
from outreach.models import Delivery, DeliveryStatus

_TONES: dict[str, str] = {
    DeliveryStatus.QUEUED: "warn",
    DeliveryStatus.SENT: "good",
    DeliveryStatus.UNKNOWN: "bad",
    DeliveryStatus.FAILED: "bad",
}


class DeliveryList(Listing):
    model = Delivery
    title = "Outbox"
    list_display = ("message", "state", "when", "why")
    list_select_related = ("draft", "customer")
    ordering = ("-pk",)
    search_fields = ("customer__name", "draft__subject")
    search_help_text = "Customer or subject"

    def tabs(self) -> list[Tab]:
        waiting = Q(status__in=[DeliveryStatus.QUEUED, DeliveryStatus.SENDING])
        trouble = Q(status__in=[DeliveryStatus.FAILED, DeliveryStatus.UNKNOWN])
        return [
            Tab("all", "All", Q(), "The outbox is empty", "Approve a draft, and it appears here."),
            Tab("waiting", "Waiting", waiting, "Nothing waits", "No approved message is held up."),
            Tab("trouble", "Failed or unknown", trouble, "No trouble", "No delivery has failed."),
        ]

    @admin.display(description="Message", ordering="customer__name")
    def message(self, delivery: Delivery) -> str:
        draft = delivery.draft
        return cells.two_lines(cells.link(page_of(draft), delivery.customer), draft.subject)

    @admin.display(description="Status", ordering="status")
    def state(self, delivery: Delivery) -> str:
        status = cells.tag(delivery.get_status_display(), _TONES.get(delivery.status, ""))
        return cells.side_by_side([status, *([cells.tag("Dry run")] if delivery.dry_run else [])])

    @admin.display(description="When")
    def when(self, delivery: Delivery) -> str:
        if delivery.status == DeliveryStatus.QUEUED and delivery.next_try_at:
            at = cells.moment(delivery.next_try_at, delivery.merchant_id)
            return cells.two_lines(at, "Next try")
        return cells.moment(delivery.left_at, delivery.merchant_id)

    @admin.display(description="Note")
    def why(self, delivery: Delivery) -> str:
        if delivery.status == DeliveryStatus.CANCELLED:
            return cells.prose(delivery.draft.outcome)
        if delivery.status == DeliveryStatus.SENT and delivery.dry_run:
            return cells.two_lines("Written to the outbox folder", delivery.provider_id)
        return cells.prose(delivery.note)


@about(Delivery)
def delivery_page(request: HttpRequest, delivery: Delivery) -> HttpResponse:
    return redirect(url("draft", delivery.draft_id))
