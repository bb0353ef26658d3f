"""Wake-ups. What is due lives in the database, so either may be lost or run twice."""

from celery import shared_task

from accounts import clock
from ledger.tenancy import merchant_scope
from payments.stripe.models import Account, Attempt
from payments.stripe.sweep import catch_up


@shared_task
def sweep_stripe() -> None:
    watched = Account.objects.across_merchants().filter(next_check_at__isnull=False)
    due = Attempt.objects.across_merchants().filter(next_check_at__lte=clock.now())
    for merchant_id in watched.values_list("merchant_id", flat=True).union(
        due.values_list("merchant_id", flat=True)
    ):
        sweep_merchant.delay(merchant_id=merchant_id)


@shared_task
def sweep_merchant(*, merchant_id: int) -> None:
    with merchant_scope(merchant_id):
        catch_up(clock=clock.now)
