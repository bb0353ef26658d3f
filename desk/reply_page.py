"""One reply: what it says, how it was read, and what followed."""

from typing import Any

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from accounts.models import Notice, NoticeKind, User
from agents.replies.values import Intent, Reading, Signal
from cases.models import Hold, WorkItem, WorkKind
from compliance.money import BadAmount, Money
from compliance.vocabulary import FREEZING_HOLDS, HoldKind, MessageKind
from desk import cells
from desk.draft_card import name_of
from desk.hold_lines import hold_lines
from desk.lists.replies import state_of
from desk.pages import about, merchant_context, show
from desk.thread import thread_with
from desk.visit import current_visit
from ledger.models import Decision
from outreach.mail.choice import merchant_can_send
from outreach.mail.reading import EmailType
from outreach.models import Draft, DraftStatus, Reply
from payments.models import Receipt
from payments.remittances import likely_receipts

_FOUND_BY = {
    "address": "The signed address that it was sent to",
    "thread": "The message that it answers",
    "sender": "An address on file",
    "domain": "The sender's domain, which a contact shares",
    "invoice": "An invoice number in its subject",
    "person": "A person",
}


@about(Reply)
def reply_page(request: HttpRequest, reply: Reply) -> HttpResponse:
    reading = reply.reading
    items = list(WorkItem.objects.filter(subject=reply.source, closed_at=None).order_by("pk"))
    is_urgent = any(item.kind == WorkKind.URGENT for item in items)
    # A corrected reading's holds are kept under this other name.
    placed = Hold.objects.filter(source__in=[reply.source, f"undone {reply.source}"])
    past_pause = Q(kind=HoldKind.REPLY, lifted_at__isnull=False)
    freezes = Hold.objects.filter(
        customer=reply.customer_id, kind__in=FREEZING_HOLDS, lifted_at=None
    )
    answers = reply.answers.exclude(status__in=[DraftStatus.REVISED, DraftStatus.STALE])
    context = {
        "title": str(reply),
        "reply": reply,
        "state": state_of(reply, urgent=is_urgent),
        "is_urgent": is_urgent,
        "asks": [item.summary.removeprefix(f"{reply}: ") for item in items],
        "found_by": _FOUND_BY.get(reply.found_by, ""),
        "is_readable": reply.customer_id and reply.type in (EmailType.REPLY, EmailType.AUTO_REPLY),
        "is_frozen": freezes.exists(),
        "holds": hold_lines(placed.exclude(past_pause)),
        "answers": [(draft, name_of(draft)) for draft in answers.order_by("pk")],
        "thread": thread_with(reply.customer_id) if reply.customer_id else [],
    }
    if reading:
        context |= _about_the_reading(reply, reading)
    return show(request, "desk/reply", context | merchant_context())


def _about_the_reading(reply: Reply, reading: Reading) -> dict[str, Any]:
    rows = Decision.objects.filter(customer_id=reply.customer_id, facts__reply=reply.pk)
    # A person's correction stands even where the reader answered after it.
    row = rows.filter(action="reply.corrected").last() or rows.filter(action="reply.read").last()
    amount = _amount_in(reply, reading)
    is_about_payment = reading.intent == Intent.ALREADY_PAID
    return {
        "reading": reading,
        "intent": cells.words(reading.intent),
        "signals": [cells.words(signal) for signal in reading.signals],
        "amount": amount,
        "row": row,
        "corrector": User.objects.filter(pk=row.user_id or 0).first() if row else None,
        "receipts": _likely_receipts(reply, amount) if is_about_payment else None,
        "welfare": _done_for_welfare(reply) if Signal.WELFARE in reading.signals else None,
    }


def _amount_in(reply: Reply, reading: Reading) -> Money | None:
    currency = reply.case.currency if reply.case else reply.merchant.currency
    try:
        return Money.rounded(reading.amount, currency) if reading.amount else None
    except BadAmount:  # a customer can write any figure
        return None


def _likely_receipts(reply: Reply, amount: Money | None) -> list[Receipt]:
    assert reply.customer
    today = timezone.localdate(current_visit().now)
    return likely_receipts(reply.customer, amount=amount, today=today)


def _done_for_welfare(reply: Reply) -> dict[str, Any]:
    holds = Hold.objects.filter(customer=reply.customer_id, kind=HoldKind.WELFARE, lifted_at=None)
    # Only a customer's first such reply has a note, so a later one's page links to that.
    notes = Draft.objects.filter(
        ~Q(status__in=[DraftStatus.REVISED, DraftStatus.STALE]),
        case__customer=reply.customer_id,
        kind=MessageKind.WELFARE_NOTE,
    )
    return {
        "is_frozen": holds.exists(),
        "notice": Notice.objects.filter(
            kind=NoticeKind.PAGE, text__contains=f"/replies/{reply.pk}/"
        ).last(),
        "mail_is_set_up": merchant_can_send(),
        "note": None if reply.answer_due and not reply.answers.exists() else notes.last(),
    }
