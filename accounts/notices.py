from datetime import datetime

from accounts.models import Notice
from ledger.tenancy import current_merchant_id


def page_members(*, subject: str, text: str, now: datetime) -> None:
    """Queues an urgent email to owners and approvers, in the caller's transaction."""
    Notice.objects.create(
        merchant_id=current_merchant_id(),
        subject=subject[:300],
        text=text,
        created_at=now,
        next_try_at=now,
    )
