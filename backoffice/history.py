"""What has passed between the merchant and one customer."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q
from django.utils import timezone

from backoffice.hold_lines import HoldLine
from backoffice.links import page_of
from backoffice.receipt_list import standing_of
from cases.models import Hold
from compliance.vocabulary import HoldKind
from outreach.mail.reading import EmailType
from outreach.models import Delivery, DeliveryStatus, Reply
from payments.models import Allocation, Receipt, ReceiptStatus

_MOST_EVENTS = 12
_FATES: dict[str, str] = {
    ReceiptStatus.PENDING: "on its way",
    ReceiptStatus.FAILED: "did not arrive",
}


@dataclass(frozen=True, slots=True)
class Event:
    at: datetime
    title: str
    detail: str = ""
    url: str = ""


def history_of(customer_id: int) -> list[Event]:
    """Newest first."""
    events = [e for source in (_holds, _replies, _messages, _receipts) for e in source(customer_id)]
    return sorted(events, key=lambda event: event.at, reverse=True)[:_MOST_EVENTS]


def _messages(customer_id: int) -> Iterator[Event]:
    left = Delivery.objects.filter(customer_id=customer_id, left_at__isnull=False)
    for delivery in left.select_related("draft").order_by("-left_at")[:_MOST_EVENTS]:
        draft = delivery.draft
        fate = "sent" if delivery.status == DeliveryStatus.SENT else "may have been sent"
        assert delivery.left_at
        fate += " with no person" if draft.goes_by_itself else ""
        title = f"{draft.get_stage_display() or draft.get_kind_display()} message {fate}"
        where = " in the dry run" if delivery.dry_run else ""
        yield Event(delivery.left_at, title + where, draft.subject, page_of(draft))


def _replies(customer_id: int) -> Iterator[Event]:
    replies = Reply.objects.filter(customer_id=customer_id).defer("quoted")
    for reply in replies.order_by("-written_at", "-pk")[:_MOST_EVENTS]:
        title = f"{reply.sender} wrote to them" if reply.type == EmailType.LOGGED else str(reply)
        yield Event(reply.written_at, title, reply.text[:500] or reply.subject, page_of(reply))


def _receipts(customer_id: int) -> Iterator[Event]:
    shares = Allocation.objects.filter(invoice__case__customer_id=customer_id)
    theirs = Q(customer_id=customer_id) | Q(pk__in=shares.values("receipt_id"))  # if it was split
    for receipt in Receipt.objects.filter(theirs).order_by("-pk")[:_MOST_EVENTS]:
        state, _ = standing_of(receipt)
        detail = f"{state}, dated {receipt.received_on.day} {receipt.received_on:%b %Y}."
        title = f"{receipt.money} {_FATES.get(receipt.status, 'received')}"
        yield Event(receipt.recorded_at, title, detail, page_of(receipt))


def _holds(customer_id: int) -> Iterator[Event]:
    holds = Hold.objects.filter(customer_id=customer_id).select_related("invoice__case")
    # Every reply pauses its customer, and the reply is listed itself.
    for hold in holds.exclude(kind=HoldKind.REPLY).order_by("-pk")[:_MOST_EVENTS]:
        covered = HoldLine(hold).covers if hold.address or hold.invoice else ""
        name = hold.get_kind_display().lower() + (f" ({covered})" if covered else "")
        if hold.lifted_at:
            yield Event(hold.lifted_at, f"Hold lifted: {name}")
        until = hold.until and timezone.localtime(hold.until)
        ends = f" Until {until.day} {until:%b %Y}." if until else ""
        yield Event(hold.placed_at, f"Hold placed: {name}", hold.reason + ends)
