from celery import shared_task

from accounts import clock
from cases.models import Books
from ledger.tenancy import merchant_scope
from reports.keeping import store_figures


@shared_task
def sweep_reports() -> None:
    for merchant_id in Books.objects.across_merchants().values_list("merchant_id", flat=True):
        store_for_merchant.delay(merchant_id=merchant_id)


@shared_task
def store_for_merchant(*, merchant_id: int) -> None:
    with merchant_scope(merchant_id):
        store_figures(now=clock.now())
