from celery import shared_task


@shared_task
def send_digests() -> None:
    pass
