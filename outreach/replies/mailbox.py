"""Replies that arrive in the merchant's own mailbox."""

import logging
from datetime import datetime, timedelta
from urllib.parse import quote, urlsplit

from accounts.models import Role
from accounts.roles import require_role
from accounts.secrets import decrypt, encrypt
from cases.models import WorkKind
from cases.worklist import ask_a_person, close_items_about
from compliance.refusal import Refusal
from ledger.actor import Actor
from ledger.lock import merchant_lock
from ledger.recording import Row, record
from ledger.tenancy import current_merchant_id
from outreach.drafts import CONCIERGE
from outreach.mail.imap import open_folder
from outreach.mail.reading import UnreadableEmail, read_email
from outreach.models import Mailbox
from outreach.outbox import Clock
from outreach.replies.receiving import receive

logger = logging.getLogger(__name__)

_FIRST_LOOK_BACK = timedelta(days=7)


def set_mailbox(*, url: str | None, actor: Actor, now: datetime) -> None:
    """The operator's way, which may reach a private address. None disconnects."""
    _keep(url, is_trusted=True, actor=actor, now=now)


def connect_mailbox(
    *,
    host: str,
    port: int,
    user: str,
    password: str,
    folder: str,
    is_secure: bool = True,
    actor: Actor,
    now: datetime,
) -> None:
    """A merchant's way, which reaches public addresses only."""
    scheme, login = "imaps" if is_secure else "imap", f"{_quoted(user)}:{_quoted(password)}"
    url = f"{scheme}://{login}@{_quoted(host)}:{port}/{_quoted(folder)}"
    _keep(url, is_trusted=False, actor=actor, now=now)


def host_of(mailbox: Mailbox) -> str:
    return urlsplit(decrypt(mailbox.encrypted_url)).hostname or ""


def _quoted(part: str) -> str:
    return quote(part, safe="")


def _keep(url: str | None, *, is_trusted: bool, actor: Actor, now: datetime) -> None:
    """Tries it first."""
    require_role(actor, Role.OWNER)
    if url:
        with open_folder(url, is_trusted=is_trusted):
            pass
    with merchant_lock():
        Mailbox.objects.all().delete()
        close_items_about(["mailbox"], now=now)
        if url:
            Mailbox.objects.create(
                merchant_id=current_merchant_id(), encrypted_url=encrypt(url), is_trusted=is_trusted
            )
        record(Row("mailbox.connected" if url else "mailbox.disconnected", actor), now=now)


def poll_mailbox(*, clock: Clock) -> None:
    """The cursor moves only past a message that is stored, and a repeat is harmless."""
    mailbox = Mailbox.objects.first()
    if mailbox is None:
        return
    cursor, started = Mailbox.objects.filter(pk=mailbox.pk), clock()
    try:
        with open_folder(decrypt(mailbox.encrypted_url), is_trusted=mailbox.is_trusted) as folder:
            after = mailbox.last_uid if folder.validity == mailbox.uid_validity else 0
            since = (mailbox.read_at or started) - _FIRST_LOOK_BACK
            for uid in folder.uids(after=after, since=since.date()):
                _take(folder.fetch(uid), uid, clock())
                cursor.update(uid_validity=folder.validity, last_uid=uid)
    except Refusal as fault:
        summary = f"{fault} Reminders wait, since a reply could be missed."
        ask_a_person(
            WorkKind.FAILURE, subject="mailbox", summary=summary, customer_id=None, now=clock()
        )
    else:
        cursor.update(read_at=started)
        close_items_about(["mailbox"], now=started)


def _take(raw: bytes, uid: int, now: datetime) -> None:
    try:
        email = read_email(raw)
    except UnreadableEmail as fault:
        logger.warning("Message %s in the mailbox was passed over: %s", uid, fault)
    else:
        receive(email, keep_strangers=False, actor=CONCIERGE, now=now)
