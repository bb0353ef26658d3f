"""What a customer says at the pay link is a reply that needs no reading."""

import hashlib
from datetime import datetime, timedelta

from agents.redaction import redact_cards
from agents.replies.reading import read_reply
from agents.replies.values import Reading, ReplyContext, Signal
from cases.models import Case, ContactRole
from cases.snapshot import Snapshot
from compliance.refusal import Refusal
from ledger.actor import CUSTOMER
from ledger.lock import merchant_lock
from ledger.recording import Row, record
from outreach.mail.reading import EmailType
from outreach.models import Reply, ReplyStatus
from outreach.replies.effects import act_on, pause_for

FOUND_BY = "pay_link"
MOST_IN_A_DAY = 10


class TooMany(Refusal):
    pass


def tell_merchant(
    snapshot: Snapshot, reading: Reading, *, summary: str, note: str = "", sender: str = ""
) -> Reply:
    """`summary` is the form in our words. `note` is the customer's, and is read for any stop."""
    note = redact_cards(note.replace("\0", ""))
    reading = reading.model_copy(
        update={"signals": _signals_in(note, snapshot), "reasoning": "Said at the pay link."}
    )
    usual = (contact.email for contact in snapshot.contacts if contact.role == ContactRole.TO)
    sender = sender or next(filter(None, usual), "the pay link")
    return _store(snapshot.case, reading, f"{summary}\n\n{note}".strip(), sender, snapshot.now)


def _signals_in(note: str, snapshot: Snapshot) -> tuple[Signal, ...]:
    if not note:
        return ()
    context = ReplyContext(
        today=snapshot.today,
        currency=snapshot.case.currency,
        outstanding=snapshot.outstanding.decimal,
    )
    # No model acts on the note, so an attempt to instruct one need not undo the form's effect.
    return tuple(s for s in read_reply(note, context).value.signals if s != Signal.INJECTION)


@merchant_lock()
def _store(case: Case, reading: Reading, text: str, sender: str, now: datetime) -> Reply:
    digest = hashlib.sha256(f"{case.pk} {sender} {text}".encode()).hexdigest()
    todays = case.replies.filter(found_by=FOUND_BY, received_at__gt=now - timedelta(days=1))
    earlier = list(todays.order_by("pk"))
    if earlier and earlier[-1].digest == digest:  # a second click
        return earlier[-1]
    is_a_new_stop = not any(one.reading and one.reading.signals for one in earlier)
    if len(earlier) >= MOST_IN_A_DAY and not (reading.signals and is_a_new_stop):
        raise TooMany(f"The pay link takes {MOST_IN_A_DAY} messages a day.")
    reply = Reply.objects.create(
        merchant_id=case.merchant_id,
        customer_id=case.customer_id,
        case=case,
        found_by=FOUND_BY,
        type=EmailType.REPLY,
        digest=digest,
        sender=sender,
        subject="Said at the pay link",
        text=text,
        written_at=now,
        received_at=now,
        status=ReplyStatus.DONE,
    )
    facts = {"reply": reply.pk, "found_by": FOUND_BY}
    output = reading.model_dump(mode="json", exclude={"reasoning", "confidence"})
    record(Row("reply.received", CUSTOMER, case.customer_id, case.pk, facts, output), now=now)
    pause_for(reply, now=now)
    act_on(reply, reading, actor=CUSTOMER, now=now)
    return reply
