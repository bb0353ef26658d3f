"""A test to oneself: a real draft, sent to the member who asks. It is no contact with anyone."""

import uuid
from datetime import datetime

from accounts.merchants import current_merchant
from accounts.models import Role, User
from accounts.roles import require_role
from compliance.refusal import Refusal
from compliance.vocabulary import MessageKind
from ledger.actor import Actor
from ledger.lock import merchant_lock
from ledger.recording import Row, record
from outreach.drafts import waiting_drafts
from outreach.mail.choice import live_transport, merchant_can_send, merchant_transport
from outreach.mail.direct import limit, operators_address, send_at_once
from outreach.mail.transport import Envelope
from outreach.models import Draft
from outreach.rendering import render_html
from outreach.senders import check_domain_is_free

TEST_SENT = "sender.test_sent"
_TESTS_AN_HOUR = 5


def draft_to_test(*, now: datetime) -> Draft | None:
    reminders = {"kind": MessageKind.REMINDER, "channel": "email"}
    waiting = waiting_drafts(now=now).filter(**reminders).order_by("pk")
    return waiting.first() or Draft.objects.filter(**reminders).order_by("pk").last()


def send_test(*, actor: Actor, now: datetime) -> str:
    """Returns the address that it went to."""
    require_role(actor, Role.APPROVER)
    merchant, draft = current_merchant(), draft_to_test(now=now)
    if draft is None:
        raise Refusal("There is no reminder to test with yet. Import your invoices first.")
    if not merchant_can_send():
        raise Refusal("Nothing can be sent until a mailbox is connected.")
    is_by_operator = bool(not merchant.sender_verified_at and operators_address())
    if not is_by_operator:
        check_domain_is_free(merchant)
    limit("test-message", most=_TESTS_AN_HOUR, what="tests")
    address = User.objects.get(pk=actor.user_id or 0).email
    envelope = Envelope(
        key=str(uuid.uuid4()),
        sender_name=merchant.name,
        sender=operators_address() if is_by_operator else merchant.email,
        to=(address,),
        # The real one names invoices, so in a connected mailbox it would pass for a reply.
        subject="Test: how your reminders look",
        text=draft.body,
        html=render_html(draft.words, draft.facts),
        headers={"Auto-Submitted": "auto-generated"},
    )
    send_at_once(envelope, live_transport() if is_by_operator else merchant_transport(), now=now)
    with merchant_lock():
        record(Row(TEST_SENT, actor, facts={"draft": draft.pk}), now=now)
    return address
