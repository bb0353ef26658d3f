"""Wake-ups. What is due lives in the database, so any of these may be lost or run twice."""

import logging
from datetime import datetime

from celery import shared_task
from django.db import transaction
from django.db.models import QuerySet

from accounts import clock
from accounts.models import Merchant, Notice
from ledger.tenancy import merchant_scope
from outreach.models import Delivery, DeliveryStatus, Mailbox, Reply
from outreach.outbox import send_due
from outreach.replies.catching_up import catch_up_on_replies
from outreach.replies.resend_events import handle_resend_events
from outreach.tick import tick

logger = logging.getLogger(__name__)


def wake(merchant_id: int) -> None:
    """Asks for a tick once the caller's changes are committed."""
    transaction.on_commit(lambda: tick_merchant.delay(merchant_id=merchant_id), robust=True)


@shared_task
def tick_every_merchant() -> None:
    for merchant_id in Merchant.objects.values_list("pk", flat=True):
        tick_merchant.delay(merchant_id=merchant_id)


@shared_task
def tick_merchant(*, merchant_id: int) -> None:
    with merchant_scope(merchant_id):
        logger.info("Tick for merchant %s: %s", merchant_id, tick(clock=clock.now))


@shared_task
def sweep_outboxes() -> None:
    waiting = [DeliveryStatus.QUEUED, DeliveryStatus.SENDING]
    due = Delivery.objects.across_merchants().filter(
        status__in=waiting, next_try_at__lte=clock.now()
    )
    for merchant_id in due.values_list("merchant_id", flat=True).distinct():
        send_for_merchant.delay(merchant_id=merchant_id)


@shared_task
def send_for_merchant(*, merchant_id: int) -> None:
    with merchant_scope(merchant_id):
        logger.info("Outbox of merchant %s: %s", merchant_id, send_due(clock=clock.now))


@shared_task
def sweep_replies() -> None:
    """Apart from the tick, so that no slow draft holds up a stop or a page."""
    handle_resend_events(clock=clock.now)
    now = clock.now()
    merchant_ids = {
        *Mailbox.objects.across_merchants().values_list("merchant_id", flat=True),
        *_with_something_due(Reply.objects.across_merchants(), now),
        *_with_something_due(Notice.objects.across_merchants(), now),
    }
    for merchant_id in merchant_ids:
        read_for_merchant.delay(merchant_id=merchant_id)


def _with_something_due(rows: QuerySet[Reply] | QuerySet[Notice], now: datetime) -> list[int]:
    return list(rows.filter(next_try_at__lte=now).values_list("merchant_id", flat=True).distinct())


@shared_task
def read_for_merchant(*, merchant_id: int) -> None:
    with merchant_scope(merchant_id):
        if catch_up_on_replies(clock=clock.now):
            wake(merchant_id)
