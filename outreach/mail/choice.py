from datetime import datetime, timedelta

from django.conf import settings

from outreach.mail.files import FileTransport
from outreach.mail.smtp import SmtpServer, SmtpTransport
from outreach.mail.transport import Accepted, Envelope, NotSent, Transport


class _NoTransport:
    """Keeps live mail waiting, and says why, on a machine with no mail service."""

    name = "none"
    safe_to_repeat_for = timedelta(0)

    def send(self, envelope: Envelope, *, now: datetime) -> Accepted:
        raise NotSent("No mail service is set up. Set RESEND_API_KEY or EMAIL_URL.")

    def close(self) -> None:
        pass


def mail_is_set_up() -> bool:
    return bool(settings.RESEND_API_KEY or settings.DUNWELL_SMTP)


def live_transport() -> Transport:
    if settings.RESEND_API_KEY:
        from outreach.mail.resend import ResendTransport  # the SDK is slow to import

        return ResendTransport(settings.RESEND_API_KEY, settings.RESEND_API_URL)
    if settings.DUNWELL_SMTP:
        return SmtpTransport(SmtpServer(**settings.DUNWELL_SMTP))
    return _NoTransport()


def transport_for(*, dry_run: bool) -> Transport:
    return FileTransport(settings.DUNWELL_HOME / "outbox") if dry_run else live_transport()
