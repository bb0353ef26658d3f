"""What has passed between the merchant and one customer."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q
from django.utils import timezone

from cases.models import Hold, Note
from compliance.vocabulary import HoldKind
from desk.cells import words
from desk.hold_lines import HoldLine
from desk.links import page_of, url
from desk.lists.receipts import standing_of
from ledger.models import Decision
from outreach.mail.reading import EmailType
from outreach.models import Delivery, DeliveryStatus, Reply
from outreach.phone.models import Call
from payments.models import Allocation, Receipt, ReceiptStatus

# Those that change the course of a case. The ledger has the rest.
_DECISIONS = (
    "case.routed",
    "route.chosen",
    "customer.labelled",
    "label.chosen",
    "charges.claimed",
    "charges.pursued",
    "charges.waived",
    "charges.withdrawn",
    "draft.rejected",
    "draft.vetoed",
    "invoice.credited",
    "invoice.written_off",
    "override",
)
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
    kind: str = "hold"  # picks its icon


def history_of(customer_id: int, *, most: int = 12, with_decisions: bool = False) -> list[Event]:
    """Newest first."""
    sources = [
        _holds,
        _notes,
        _calls,
        _replies,
        _messages,
        _receipts,
        *[_decisions] * with_decisions,
    ]
    events = [event for source in sources for event in source(customer_id, most)]
    return sorted(events, key=lambda event: event.at, reverse=True)[:most]


def _notes(customer_id: int, most: int) -> Iterator[Event]:
    notes = Note.objects.filter(customer_id=customer_id).select_related("author")
    for note in notes.order_by("-pk")[:most]:
        title = f"{'Call' if note.is_call else 'Note'} by {note.author or 'the operator'}"
        yield Event(note.written_at, title, note.text, kind="call" if note.is_call else "note")


def _calls(customer_id: int, most: int) -> Iterator[Event]:
    for call in Call.objects.filter(case__customer_id=customer_id).order_by("-pk")[:most]:
        outcome = f"{words(call.outcome or call.status)}."
        yield Event(call.started_at, str(call), outcome, url("call", call.pk), "call")


def _decisions(customer_id: int, most: int) -> Iterator[Event]:
    rows = Decision.objects.filter(customer_id=customer_id, action__in=_DECISIONS)
    for row in rows.select_related("text").order_by("-sequence")[:most]:
        reasoning = row.text.reasoning if hasattr(row, "text") else ""
        yield Event(row.at, words(row.action), reasoning, page_of(row), kind="decision")


def _messages(customer_id: int, most: int) -> Iterator[Event]:
    left = Delivery.objects.filter(customer_id=customer_id, left_at__isnull=False)
    left = left.exclude(draft__channel="call", dry_run=False)  # the call itself is listed
    for delivery in left.select_related("draft").order_by("-left_at")[:most]:
        draft = delivery.draft
        fate = "sent" if delivery.status == DeliveryStatus.SENT else "may have been sent"
        assert delivery.left_at
        fate += " with no person" if draft.goes_by_itself else ""
        title = f"{draft.title.capitalize()} {fate}"
        where = " in the dry run" if delivery.dry_run else ""
        yield Event(delivery.left_at, title + where, draft.subject, page_of(draft), "message")


def _replies(customer_id: int, most: int) -> Iterator[Event]:
    replies = Reply.objects.filter(customer_id=customer_id).defer("quoted")
    for reply in replies.order_by("-written_at", "-pk")[:most]:
        title = f"{reply.sender} wrote to them" if reply.type == EmailType.LOGGED else str(reply)
        yield Event(
            reply.written_at, title, reply.text[:500] or reply.subject, page_of(reply), "reply"
        )


def _receipts(customer_id: int, most: int) -> Iterator[Event]:
    shares = Allocation.objects.filter(invoice__case__customer_id=customer_id)
    theirs = Q(customer_id=customer_id) | Q(pk__in=shares.values("receipt_id"))  # if it was split
    for receipt in Receipt.objects.filter(theirs).order_by("-pk")[:most]:
        state, _ = standing_of(receipt)
        detail = f"{state}, dated {receipt.received_on.day} {receipt.received_on:%b %Y}."
        title = f"{receipt.money} {_FATES.get(receipt.status, 'received')}"
        yield Event(receipt.recorded_at, title, detail, page_of(receipt), "money")


def _holds(customer_id: int, most: int) -> Iterator[Event]:
    holds = Hold.objects.filter(customer_id=customer_id).select_related("invoice__case")
    # Every reply pauses its customer, and the reply is listed itself.
    for hold in holds.exclude(kind=HoldKind.REPLY).order_by("-pk")[:most]:
        covered = HoldLine(hold).covers if hold.address or hold.invoice else ""
        name = hold.get_kind_display().lower() + (f" ({covered})" if covered else "")
        if hold.lifted_at:
            yield Event(hold.lifted_at, f"Hold lifted: {name}")
        until = hold.until and timezone.localtime(hold.until)
        ends = f" Until {until.day} {until:%b %Y}." if until else ""
        yield Event(hold.placed_at, f"Hold placed: {name}", hold.reason + ends)
