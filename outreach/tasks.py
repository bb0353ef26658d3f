"""Wake-ups. What is due lives in the database, so any of these may be lost or run twice."""

import logging

from celery import shared_task
from django.db import transaction

from accounts import clock
from accounts.models import Merchant
from ledger.tenancy import merchant_scope
from outreach.models import Delivery, DeliveryStatus
from outreach.outbox import send_due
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
