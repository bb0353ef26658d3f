"""How a merchant's messages leave: from its domain at Resend, or by its own mailbox."""

from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import IntegrityError
from django.db.models import F

from accounts.merchants import current_merchant
from accounts.models import Merchant, Role
from accounts.roles import require_role
from accounts.secrets import encrypt
from compliance.refusal import Refusal
from ledger.actor import Actor
from ledger.lock import merchant_lock
from ledger.recording import Row, record
from ledger.tenancy import current_merchant_id, merchant_scope
from outreach.mail.choice import server_of
from outreach.mail.direct import limit
from outreach.mail.smtp import SmtpTransport
from outreach.mail.transport import NotSent, ascii_address
from outreach.models import SendingDomain, SendingMailbox

if TYPE_CHECKING:
    from outreach.mail.resend_domains import ResendDomains

# So that nobody can keep a domain from its owner merely by naming it.
_UNPROVEN_CLAIM_LASTS = timedelta(days=3)
_TRIES_AN_HOUR = 20


class SenderRefused(Refusal):
    pass


def domain_of(merchant: Merchant) -> str:
    return ascii_address(merchant.email).rpartition("@")[2].lower()


def check_domain_is_free(merchant: Merchant) -> None:
    """Resend would send from any domain in the operator's account, whoever added it."""
    others = SendingDomain.objects.across_merchants().exclude(merchant=merchant)
    if not SendingMailbox.objects.exists() and others.filter(name=domain_of(merchant)).exists():
        raise _held_by_another(domain_of(merchant))


def add_domain(*, actor: Actor, now: datetime) -> SendingDomain:
    """That of the merchant's address. It takes the place of any earlier one."""
    require_role(actor, Role.OWNER)
    merchant, api = current_merchant(), _resend()
    name = domain_of(merchant)
    if own := SendingDomain.objects.filter(name=name).first():
        return own
    limit("sender-change", most=_TRIES_AN_HOUR, what="tries")
    if claim := SendingDomain.objects.across_merchants().filter(name=name).first():
        is_recent = now - claim.added_at < _UNPROVEN_CLAIM_LASTS
        if claim.is_verified or is_recent or api.check(claim.provider_id).can_send:
            raise _held_by_another(name)
        with merchant_scope(claim.merchant_id):
            _drop(claim, api, Actor.rule("senders"), now)
    if earlier := SendingDomain.objects.first():
        _drop(earlier, api, actor, now)
    created = api.create(name)
    try:
        with merchant_lock():
            record(Row("sender.domain_added", actor, personal={"domain": name}), now=now)
            return SendingDomain.objects.create(
                merchant=merchant,
                name=name,
                provider_id=created.id,
                records=created.records,
                added_at=now,
            )
    except IntegrityError:
        api.remove(created.id)
        raise SenderRefused(f"{name} was added a moment ago.") from None


def verify_domain(*, actor: Actor, now: datetime) -> bool:
    require_role(actor, Role.OWNER)
    domain = SendingDomain.objects.first()
    if domain is None:
        raise SenderRefused("No domain has been added.")
    limit("domain-check", most=60, what="checks")
    found = _resend().check(domain.provider_id)
    with merchant_lock():
        stored = SendingDomain.objects.filter(pk=domain.pk)
        stored.update(records=found.records, is_verified=found.can_send)
        if found.can_send and not domain.is_verified:
            record(Row("sender.domain_verified", actor, personal={"domain": domain.name}), now=now)
    return found.can_send


def connect_sending_mailbox(
    *, host: str, port: int, security: str, user: str, password: str, actor: Actor, now: datetime
) -> None:
    """Signs in before keeping it. A new password alone leaves the address verified."""
    require_role(actor, Role.OWNER)
    if security == "none" and not settings.DUNWELL_ALLOW_PRIVATE_HOSTS:
        raise SenderRefused("The connection must be encrypted.")
    limit("sender-change", most=_TRIES_AN_HOUR, what="tries")
    merchant = current_merchant()
    mailbox = SendingMailbox(
        merchant=merchant,
        host=host,
        port=port,
        security=security,
        user=user,
        encrypted_password=encrypt(password),
    )
    try:
        SmtpTransport(server_of(mailbox)).check(merchant.email)
    except NotSent as refusal:
        raise SenderRefused(refusal.cause) from refusal
    with merchant_lock():
        if same := SendingMailbox.objects.filter(host=host, user=user).first():
            mailbox.pk = same.pk
        else:
            SendingMailbox.objects.all().delete()
            _verify_afresh()
        mailbox.save()
        record(Row("sender.mailbox_connected", actor, personal={"host": host}), now=now)


@merchant_lock()
def disconnect_sending_mailbox(*, actor: Actor, now: datetime) -> None:
    require_role(actor, Role.OWNER)
    if SendingMailbox.objects.all().delete()[0]:
        _verify_afresh()
        record(Row("sender.mailbox_disconnected", actor), now=now)


def _verify_afresh() -> None:
    merchant = Merchant.objects.filter(pk=current_merchant_id())
    merchant.update(sender_verified_at=None, revision=F("revision") + 1)


def _drop(domain: SendingDomain, api: "ResendDomains", actor: Actor, now: datetime) -> None:
    api.remove(domain.provider_id)
    with merchant_lock():
        SendingDomain.objects.filter(pk=domain.pk).delete()
        record(Row("sender.domain_removed", actor, personal={"domain": domain.name}), now=now)


def _held_by_another(name: str) -> SenderRefused:
    return SenderRefused(
        f"Another business here holds {name}. Use an address at another domain, "
        "or send by your own mailbox."
    )


def _resend() -> "ResendDomains":
    if not settings.RESEND_API_KEY:
        raise SenderRefused("This server cannot verify domains. Send by your own mailbox.")
    from outreach.mail.resend_domains import ResendDomains  # the SDK is slow to import

    return ResendDomains(settings.RESEND_API_KEY, settings.RESEND_API_URL)
