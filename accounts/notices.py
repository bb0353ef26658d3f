"""Emails to members, queued in the caller's transaction."""

from datetime import datetime

from accounts.models import Member, Notice, NoticeKind, Role
from ledger.tenancy import current_merchant_id


def addresses_of(least: Role) -> list[str]:
    roles = [role for role in Role if role.includes(least)]
    members = Member.objects.filter(role__in=roles).order_by("pk")
    return list(members.values_list("user__email", flat=True))


def notify(kind: NoticeKind, *, to: list[str], subject: str, text: str, now: datetime) -> None:
    Notice.objects.create(
        merchant_id=current_merchant_id(),
        kind=kind,
        to=to,
        subject=" ".join(subject.split())[:300],
        text=text,
        created_at=now,
        next_try_at=now if to else None,
    )


def page_members(*, subject: str, text: str, now: datetime) -> None:
    """For something urgent."""
    notify(NoticeKind.PAGE, to=addresses_of(Role.APPROVER), subject=subject, text=text, now=now)
