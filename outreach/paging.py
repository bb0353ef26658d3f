"""Dunwell's own mail. A page that arrives twice is better than one that never does."""

import logging
import uuid
from contextlib import closing
from datetime import datetime, timedelta
from email.utils import parseaddr
from urllib.parse import urlsplit

from django.conf import settings

from accounts.merchants import current_merchant
from accounts.models import Notice
from compliance.refusal import Refusal
from outreach.mail.choice import (
    live_transport,
    mail_is_set_up,
    merchant_can_send,
    merchant_transport,
)
from outreach.mail.files import FileTransport
from outreach.mail.transport import Envelope, NotSent, OutcomeUnknown, Transport
from outreach.outbox import Clock

logger = logging.getLogger(__name__)

_MOST_ATTEMPTS = 10
_AUTOMATIC = {"Auto-Submitted": "auto-generated"}


class MailIsDown(Refusal):
    pass


def send_at_once(*, to: str, subject: str, text: str, now: datetime) -> None:
    """For a code or a link, which is never stored. Call it outside any transaction."""
    envelope = Envelope(
        key=str(uuid.uuid4()),
        sender_name="Dunwell",
        sender=_own_address() or f"dunwell@{urlsplit(settings.DUNWELL_BASE_URL).hostname}",
        to=(to,),
        subject=" ".join(subject.split()),
        text=text,
        headers=_AUTOMATIC,
    )
    try:
        with closing(live_transport()) as way:
            way.send(envelope, now=now)
    except (NotSent, OutcomeUnknown, ValueError) as error:  # the last: an unwritable address
        # The cause is the operator's to read: a stranger may be at the page.
        logger.error("Dunwell's own mail was not sent: %r", error)
        raise MailIsDown("The email could not be sent just now.") from error


def _own_address() -> str:
    return parseaddr(settings.DUNWELL_MAIL_FROM)[1]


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
        try:
            with closing(_way_to_members()) as way:
                way.send(_envelope(notice), now=now)
        except (NotSent, OutcomeUnknown):
            continue
        Notice.objects.filter(pk=notice.pk).update(sent_at=now, next_try_at=None)


def _way_to_members() -> Transport:
    if mail_is_set_up():
        return live_transport()
    if merchant_can_send():
        return merchant_transport()
    return FileTransport(settings.DUNWELL_HOME / "notices")


def _envelope(notice: Notice) -> Envelope:
    return Envelope(
        key=str(notice.key),
        sender_name="Dunwell",
        sender=(mail_is_set_up() and _own_address()) or current_merchant().email,
        to=tuple(notice.to),
        subject=notice.subject,
        text=notice.text,
        headers=_AUTOMATIC,
    )
