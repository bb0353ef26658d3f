from datetime import datetime, timedelta
from typing import Literal, cast

from django.conf import settings

from accounts.secrets import decrypt
from compliance.refusal import Refusal
from outreach.mail.files import FileTransport
from outreach.mail.smtp import SmtpServer, SmtpTransport
from outreach.mail.transport import Accepted, Envelope, NotSent, Transport
from outreach.models import SendingMailbox


class _NoTransport:
    """Keeps live mail waiting, and says why, on a machine with no mail service."""

    name = "none"
    safe_to_repeat_for = timedelta(0)

    def __init__(
        self, cause: str = "No mail service is set up. Set RESEND_API_KEY or EMAIL_URL."
    ) -> None:
        self._cause = cause

    def send(self, envelope: Envelope, *, now: datetime) -> Accepted:
        raise NotSent(self._cause)

    def close(self) -> None:
        pass


def mail_is_set_up() -> bool:
    return bool(settings.RESEND_API_KEY or settings.DUNWELL_SMTP)


def live_transport() -> Transport:
    """The operator's mail service."""
    if settings.RESEND_API_KEY:
        from outreach.mail.resend import ResendTransport  # the SDK is slow to import

        return ResendTransport(settings.RESEND_API_KEY, settings.RESEND_API_URL)
    if settings.DUNWELL_SMTP:
        return SmtpTransport(SmtpServer(**settings.DUNWELL_SMTP))
    return _NoTransport()


def merchant_can_send() -> bool:
    return mail_is_set_up() or SendingMailbox.objects.exists()


def merchant_transport() -> Transport:
    """The current merchant's own mailbox, else the operator's mail service."""
    mailbox = SendingMailbox.objects.first()
    try:
        return SmtpTransport(server_of(mailbox)) if mailbox else live_transport()
    except Refusal as refusal:  # the password's key is gone
        return _NoTransport(str(refusal))


def server_of(mailbox: SendingMailbox) -> SmtpServer:
    security = cast(Literal["none", "starttls", "tls"], mailbox.security)
    password = decrypt(mailbox.encrypted_password)
    return SmtpServer(
        mailbox.host, mailbox.port, security, mailbox.user, password, is_trusted=False
    )


def transport_for(*, dry_run: bool) -> Transport:
    return FileTransport(settings.DUNWELL_HOME / "outbox") if dry_run else merchant_transport()
