"""Emails notices to members. A page that arrives twice is better than one that never does."""

from contextlib import closing
from datetime import timedelta

from django.conf import settings

from accounts.merchants import current_merchant
from accounts.models import Notice
from outreach.mail.choice import live_transport, mail_is_set_up
from outreach.mail.files import FileTransport
from outreach.mail.transport import Envelope, NotSent, OutcomeUnknown
from outreach.outbox import Clock

_MOST_ATTEMPTS = 10


def send_notices(*, clock: Clock) -> None:
    """With no mail service they become files, and the worklist is what a person sees."""
    for notice in Notice.objects.filter(next_try_at__lte=clock()).order_by("pk"):
        now, attempts = clock(), notice.attempts + 1
        retry_at = (
            now + timedelta(minutes=2**notice.attempts) if attempts < _MOST_ATTEMPTS else None
        )
        unclaimed = Notice.objects.filter(pk=notice.pk, attempts=notice.attempts)
        if not unclaimed.update(attempts=attempts, next_try_at=retry_at):
            continue
        folder = settings.DUNWELL_HOME / "notices"
        try:
            with closing(live_transport() if mail_is_set_up() else FileTransport(folder)) as way:
                way.send(_envelope(notice), now=now)
        except (NotSent, OutcomeUnknown):
            continue
        Notice.objects.filter(pk=notice.pk).update(sent_at=now, next_try_at=None)


def _envelope(notice: Notice) -> Envelope:
    return Envelope(
        key=str(notice.key),
        sender_name="Dunwell",
        sender=current_merchant().email,
        to=tuple(notice.to),
        subject=notice.subject,
        text=notice.text,
        headers={"Auto-Submitted": "auto-generated"},
    )
