"""Stores an email, however it came. A customer's reply pauses them in the same transaction."""

from datetime import datetime, timedelta

from accounts.merchants import current_merchant
from accounts.models import Member, Notice, Role
from accounts.policies import current_policies
from accounts.roles import require_role
from agents.redaction import redact_cards
from cases.holds import place_hold
from cases.models import Contact
from compliance.vocabulary import HoldKind
from ledger.actor import Actor
from ledger.lock import merchant_lock
from ledger.recording import Row, record
from ledger.tenancy import current_merchant_id
from outreach.drafts import CONCIERGE
from outreach.mail.reading import EmailType, ReceivedEmail, read_email
from outreach.models import Delivery, Draft, DraftStatus, Reply, ReplyStatus
from outreach.paging import send_notices
from outreach.replies.effects import describe, hand_to_a_person, pause_for
from outreach.replies.finding import (
    Found,
    customers_at,
    delivery_answered_by,
    delivery_keys,
    find_senders,
)
from outreach.replies.understanding import read_replies

# A longer text is cut, and the reader then says that it has not understood.
_MOST_CHARACTERS = 200_000
_ADDRESS_HOLDS = {
    EmailType.HARD_BOUNCE: (HoldKind.HARD_BOUNCE, "There is no such mailbox."),
    EmailType.COMPLAINT: (HoldKind.COMPLAINT, "The recipient marked our message as spam."),
}


@merchant_lock()
def receive(
    email: ReceivedEmail, *, keep_strangers: bool = True, actor: Actor, now: datetime
) -> list[Reply]:
    """The same email again gives the first time's rows, and changes nothing.

    A merchant's own mailbox is full of other mail, so from there strangers' is not kept.
    """
    if repeats := list(Reply.objects.filter(digest=email.digest)):
        return repeats
    if _is_our_own(email):
        return []
    kind, found = _kind_and_customers(email)
    if not found and not keep_strangers:
        return []
    if not found:
        reply = _store(email, kind, None, actor, now)
        if kind in (EmailType.REPLY, EmailType.LOGGED):
            hand_to_a_person(reply, "It matches no customer. Say whose it is.", now=now)
        return [reply]
    replies = [_store(email, kind, one, actor, now) for one in found]
    for reply in replies:
        take_up(reply, now=now)
    if kind in _ADDRESS_HOLDS:
        stop_addresses(_reported_addresses(email), kind, now=now)
    return replies


def take_up(reply: Reply, *, now: datetime) -> None:
    """What follows at once from knowing whose it is."""
    assert reply.customer_id
    if reply.type == EmailType.REPLY:
        pause_for(reply, now=now)
    if reply.type in (EmailType.REPLY, EmailType.AUTO_REPLY):
        reply.status, reply.next_try_at = ReplyStatus.UNREAD, now
        reply.save()
    elif reply.type == EmailType.LOGGED:
        days = current_policies().for_customer(reply.customer_id).conversation_days
        if (until := reply.written_at + timedelta(days=days)) > now:
            place_hold(
                kind=HoldKind.CONVERSATION,
                customer_id=reply.customer_id,
                reason=f"{reply.sender} is in touch with them.",
                until=until,
                source=reply.source,
                actor=CONCIERGE,
                now=now,
            )


def stop_addresses(addresses: tuple[str, ...], kind: EmailType, *, now: datetime) -> None:
    hold_kind, cause = _ADDRESS_HOLDS[kind]
    for contact in Contact.objects.filter(email__in=[a.lower() for a in addresses if a]):
        place_hold(
            kind=hold_kind,
            customer_id=contact.customer_id,
            address=contact.email,
            reason=f"{cause} Ask {contact.customer} for another address.",
            actor=CONCIERGE,
            now=now,
        )


def import_email(*, raw: bytes, actor: Actor, now: datetime) -> dict[str, object]:
    """Stores and reads an .eml file, and says what came of it."""
    require_role(actor, Role.APPROVER)
    email = read_email(raw)
    stored = [reply.pk for reply in receive(email, actor=actor, now=now)]
    read_replies(clock=lambda: now)
    send_notices(clock=lambda: now)
    reply = Reply.objects.filter(pk__in=stored).select_related("customer").first()
    if reply is None:
        return {"type": email.type, "summary": "It is one of our own messages, and was not stored."}
    reading = reply.reading
    whose = f"for {reply.customer}" if reply.customer else "that matches no customer"
    read_as = f" Read as {describe(reading)}." if reading else ""
    waits = " It needs a person." if reply.status == ReplyStatus.NEEDS_PERSON else ""
    return {
        "id": str(reply.pk),
        "type": reply.type,
        "customer": reply.customer.name if reply.customer else None,
        "status": reply.status,
        "reading": reply.stored_reading,
        "summary": f"{reply}, {whose}.{read_as}{waits}",
    }


def _is_our_own(email: ReceivedEmail) -> bool:
    keys = delivery_keys([email.message_id])
    return bool(keys) and (
        Delivery.objects.filter(idempotency_key__in=keys).exists()
        or Notice.objects.filter(key__in=keys).exists()
    )


def _kind_and_customers(email: ReceivedEmail) -> tuple[EmailType, list[Found]]:
    if email.type not in (EmailType.REPLY, EmailType.AUTO_REPLY):
        return email.type, customers_at(_reported_addresses(email))
    is_a_members = (
        email.sender == current_merchant().email
        or Member.objects.filter(user__email=email.sender).exists()
    )
    # An owner trying Dunwell out may be their own customer.
    if is_a_members and not customers_at([email.sender]):
        return EmailType.LOGGED, customers_at(email.recipients)
    return email.type, find_senders(email)


def _reported_addresses(email: ReceivedEmail) -> tuple[str, ...]:
    """Reports often hide the recipient, and then the message that they enclose tells."""
    if customers_at(email.failed_recipients):
        return email.failed_recipients
    delivery = delivery_answered_by(email)
    to = delivery.draft.facts.to if delivery else ()
    return to if email.type == EmailType.COMPLAINT or len(to) == 1 else ()


def _store(
    email: ReceivedEmail, kind: EmailType, found: Found | None, actor: Actor, now: datetime
) -> Reply:
    reply = Reply.objects.create(
        merchant_id=current_merchant_id(),
        customer_id=found.customer_id if found else None,
        case_id=found.case_id if found else None,
        found_by=found.by if found else "",
        type=kind,
        digest=email.digest,
        message_id=email.message_id,
        sender=email.sender,
        subject=redact_cards(email.subject),
        text=redact_cards(email.text[:_MOST_CHARACTERS]),
        quoted=redact_cards(_without_our_words(email.quoted[:_MOST_CHARACTERS], found)),
        attachment_names=email.attachment_names[:50],
        written_at=min(email.written_at or now, now),
        received_at=now,
        status=ReplyStatus.DONE,
    )
    row = Row(
        "reply.received",
        actor,
        reply.customer_id,
        reply.case_id,
        facts={"reply": reply.pk, "type": kind, "found_by": reply.found_by},
        personal={"sender": reply.sender, "subject": reply.subject},
    )
    record(row, now=now)
    return reply


def _without_our_words(quoted: str, found: Found | None) -> str:
    """What is left of a quote may be the customer's, typed into it."""
    if found is None:
        return quoted
    sent = Draft.objects.filter(case__customer_id=found.customer_id, status=DraftStatus.SENT)
    ours = " ".join(" ".join(sent.order_by("-pk").values_list("body", flat=True)[:10]).split())
    lines = ((line, " ".join(line.lstrip("> ").split())) for line in quoted.splitlines())
    # A short line, such as "stop", could be part of ours by chance.
    return "\n".join(line for line, words in lines if len(words) < 20 or words not in ours)
