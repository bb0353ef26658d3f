"""Mail that a member asks for and waits for. None of it goes to a customer."""

from contextlib import closing
from datetime import datetime
from email.utils import parseaddr

from django.conf import settings
from django.core.cache import cache

from compliance.refusal import Refusal
from ledger.tenancy import current_merchant_id
from outreach.mail.choice import mail_is_set_up
from outreach.mail.transport import Envelope, NotSent, OutcomeUnknown, Transport

_HOUR = 3600


def operators_address() -> str:
    """Blank unless the operator has both a mail service and an address of its own."""
    return parseaddr(settings.DUNWELL_MAIL_FROM)[1] if mail_is_set_up() else ""


def limit(name: str, *, most: int, what: str) -> None:
    """Counts one more for the current merchant, and refuses those over `most` in an hour."""
    key = f"{name}:{current_merchant_id()}"
    if not cache.add(key, 1, _HOUR) and cache.incr(key) > most:
        raise Refusal(f"That is more than {most} {what} in an hour. Please try again later.")


def send_at_once(envelope: Envelope, transport: Transport, *, now: datetime) -> None:
    try:
        with closing(transport):
            transport.send(envelope, now=now)
    except NotSent as refusal:
        raise Refusal(refusal.cause) from refusal
    except OutcomeUnknown as doubt:
        raise Refusal(f"It may not have left. {doubt}") from doubt
