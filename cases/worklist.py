"""What needs a person."""

from collections.abc import Iterable
from datetime import datetime

from accounts.models import Role
from accounts.roles import require_role
from cases.bulk import batches
from cases.models import WorkItem, WorkKind
from ledger.actor import Actor
from ledger.lock import merchant_lock
from ledger.recording import Row, record
from ledger.tenancy import current_merchant_id


def ask_a_person(
    kind: WorkKind, *, subject: str, summary: str, customer_id: int | None, now: datetime
) -> None:
    """Asking again while the item is open only updates its summary."""
    WorkItem.objects.update_or_create(
        merchant_id=current_merchant_id(),
        kind=kind,
        subject=subject,
        closed_at=None,
        defaults={"summary": summary},
        create_defaults={"summary": summary, "customer_id": customer_id, "opened_at": now},
    )


def close_items_about(subjects: Iterable[str], *, now: datetime) -> None:
    for batch in batches(subjects):
        WorkItem.objects.filter(subject__in=batch, closed_at=None).update(closed_at=now)


@merchant_lock()
def mark_done(*, item_id: int, actor: Actor, now: datetime) -> None:
    require_role(actor, Role.APPROVER)
    item = WorkItem.objects.get(pk=item_id)
    if item.closed_at is None:
        item.closed_at = now
        item.save(update_fields=["closed_at"])
        facts = {"kind": item.kind, "subject": item.subject}
        record(Row("work.done", actor, item.customer_id, facts=facts), now=now)
