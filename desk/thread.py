"""The mail that has passed between the merchant and one customer."""

from dataclasses import dataclass
from datetime import datetime

from desk.draft_card import name_of
from desk.links import page_of
from outreach.mail.reading import EmailType
from outreach.models import Delivery, Reply

_MOST_MESSAGES = 12


@dataclass(frozen=True, slots=True)
class Message:
    at: datetime
    is_ours: bool
    title: str
    subject: str
    text: str
    url: str


def thread_with(customer_id: int) -> list[Message]:
    """Newest first."""
    left = Delivery.objects.filter(customer_id=customer_id, left_at__isnull=False)
    received = Reply.objects.filter(customer_id=customer_id).defer("quoted")
    messages = [
        *map(_received, received.order_by("-written_at", "-pk")[:_MOST_MESSAGES]),
        *map(_sent, left.select_related("draft").order_by("-left_at")[:_MOST_MESSAGES]),
    ]
    return sorted(messages, key=lambda message: message.at, reverse=True)[:_MOST_MESSAGES]


def _received(reply: Reply) -> Message:
    is_ours = reply.type == EmailType.LOGGED
    title = f"Mail from {reply.sender}" if is_ours else str(reply)
    return Message(reply.written_at, is_ours, title, reply.subject, reply.text, page_of(reply))


def _sent(delivery: Delivery) -> Message:
    assert delivery.left_at
    draft = delivery.draft
    title = name_of(draft) + (" (dry run)" if delivery.dry_run else "")
    return Message(delivery.left_at, True, title, draft.subject, draft.body, page_of(draft))
