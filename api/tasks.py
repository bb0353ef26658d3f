from celery import shared_task

from accounts import clock
from api.idempotency import forget_old_responses
from api.outgoing.delivering import deliver_webhooks, trim_the_log


@shared_task
def sweep_webhooks() -> None:
    deliver_webhooks(clock=clock.now)
    trim_the_log(now=clock.now())
    forget_old_responses(now=clock.now())
