"""Wake-ups for the digest. A member's row says whether today's is done."""

from celery import shared_task

from accounts import clock
from accounts.models import Merchant
from ledger.tenancy import merchant_scope
from outreach.paging import send_notices
from reports.digest import is_morning, queue_digests


@shared_task
def send_digests() -> None:
    now = clock.now()
    for merchant in Merchant.objects.only("timezone"):
        if is_morning(merchant, now):
            digest_for_merchant.delay(merchant_id=merchant.pk)


@shared_task
def digest_for_merchant(*, merchant_id: int) -> None:
    with merchant_scope(merchant_id):
        queue_digests(now=clock.now())
        send_notices(clock=clock.now)
