"""Leaving the dry run is a deliberate step."""

import secrets
import uuid
from datetime import datetime, timedelta
from enum import Enum

from django.conf import settings
from django.db.models import Q
from django.utils.crypto import salted_hmac

from accounts.merchants import current_merchant
from accounts.models import Merchant, Role
from accounts.roles import require_role
from cases.holds import lift_holds
from cases.models import Invoice
from compliance.refusal import Refusal
from compliance.vocabulary import HoldKind
from ledger.actor import Actor
from ledger.lock import merchant_lock
from ledger.recording import Row, record
from outreach.drafts import CONCIERGE, end_drafts
from outreach.mail.choice import live_transport, merchant_can_send, merchant_transport
from outreach.mail.direct import limit, operators_address, send_at_once
from outreach.mail.transport import Envelope
from outreach.models import OPEN_STATUSES, Draft, DraftStatus, Reply, SendingMailbox
from outreach.replies.effects import hand_to_a_person
from outreach.senders import check_domain_is_free

_CODES_AN_HOUR = 5
_STILL_WAITING_FOR_AN_ANSWER = timedelta(days=90)


class NotReady(Refusal):
    pass


def _sender_code(merchant: Merchant, at: datetime) -> str:
    # Too long to guess, so no count of wrong tries is needed.
    way = SendingMailbox.objects.values_list("pk", flat=True).first()  # it proves that way only
    proof = f"{merchant.pk}:{merchant.email}:{way}:{at.timestamp() // 86400}"
    return salted_hmac("dunwell.sender", proof, algorithm="sha256").hexdigest()[:12].upper()


def send_sender_code(*, actor: Actor, now: datetime) -> str:
    """Mails a code from the sender to itself, which proves both the service and the mailbox."""
    require_role(actor, Role.OWNER)
    merchant = current_merchant()
    check_domain_is_free(merchant)
    limit("sender-code", most=_CODES_AN_HOUR, what="codes")
    # The merchant's own server would show them a code for any address that they cared to name.
    is_by_operator = bool(SendingMailbox.objects.exists() and operators_address())
    envelope = Envelope(
        key=str(uuid.uuid4()),
        sender_name=merchant.name,
        sender=operators_address() if is_by_operator else merchant.email,
        to=(merchant.email,),
        subject="Confirm your sending address for Dunwell",
        text=(
            f"Your code is {_sender_code(merchant, now)}\n\n"
            "Enter it in Dunwell by tomorrow to send reminders from this address. "
            "If you did not ask for it, there is nothing to do.\n"
        ),
    )
    send_at_once(envelope, live_transport() if is_by_operator else merchant_transport(), now=now)
    return merchant.email


@merchant_lock()
def verify_sender(*, code: str, actor: Actor, now: datetime) -> None:
    require_role(actor, Role.OWNER)
    merchant, typed = current_merchant(), code.strip().upper().encode()
    check_domain_is_free(merchant)
    codes = [_sender_code(merchant, now - timedelta(days=days)) for days in (0, 1)]
    if not any(secrets.compare_digest(typed, right.encode()) for right in codes):
        raise NotReady(f"That is not the code sent to {merchant.email} today or yesterday.")
    merchant.sender_verified_at = now
    merchant.save(update_fields=["sender_verified_at"])
    record(Row("sender.verified", actor, personal={"email": merchant.email}), now=now)


class Need(Enum):
    """Each is worded for the operator."""

    POSTAL_ADDRESS = "a postal address, which every message carries"
    MAIL_SERVICE = "a mail service (set RESEND_API_KEY or EMAIL_URL)"
    VERIFIED_SENDER = "a verified sending address"
    PUBLIC_URL = "an address at which customers can open pay links (set DUNWELL_BASE_URL)"
    REAL_CLOCK = "the real clock (unset DUNWELL_NOW)"


def needs_to_go_live(merchant: Merchant) -> list[Need]:
    is_met = {
        Need.POSTAL_ADDRESS: merchant.postal_address,
        Need.MAIL_SERVICE: merchant_can_send(),
        Need.VERIFIED_SENDER: merchant.sender_verified_at,
        Need.PUBLIC_URL: settings.DUNWELL_HAS_PUBLIC_URL,
        Need.REAL_CLOCK: settings.DUNWELL_NOW is None,
    }
    return [need for need in Need if not is_met[need]]


def missing_to_go_live(merchant: Merchant) -> list[str]:
    return [need.value for need in needs_to_go_live(merchant)]


@merchant_lock()
def go_live(*, actor: Actor, now: datetime) -> None:
    """No rehearsed contact counts as made, and no rehearsed approval is sent."""
    require_role(actor, Role.OWNER)
    merchant = current_merchant()
    if merchant.is_live:
        raise NotReady(f"{merchant} is already live.")
    if missing := missing_to_go_live(merchant):
        raise NotReady(f"Going live still needs: {'; '.join(missing)}.")
    merchant.live_since = now
    merchant.revision += 1
    merchant.save(update_fields=["live_since", "revision"])
    record(Row("merchant.went_live", actor), now=now)
    drafts = Draft.objects.filter(status__in=OPEN_STATUSES).select_related("case")
    reasons = dict.fromkeys(drafts, "It was written in the dry run.")
    end_drafts(reasons, DraftStatus.STALE, actor=CONCIERGE, now=now)
    rehearsed = Invoice.objects.filter(~Q(stage="") | Q(was_chased=True))
    rehearsed.update(stage="", stage_sent_on=None, was_chased=False, thanks_due=False)
    _reopen_rehearsed_answers(now)


def _reopen_rehearsed_answers(now: datetime) -> None:
    """The customer never got them, so no plan was agreed, and they are still waiting."""
    reason = "Its answer was only rehearsed, and never left."
    lift_holds(kind=HoldKind.PLAN, reason=reason, actor=CONCIERGE, now=now)
    recent = Reply.objects.filter(received_at__gt=now - _STILL_WAITING_FOR_AN_ANSWER)
    for reply in recent.filter(answers__status=DraftStatus.SENT).distinct():
        hand_to_a_person(reply, reason, now=now)
