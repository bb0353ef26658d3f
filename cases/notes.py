"""Notes on a customer, and calls that a member made."""

from datetime import datetime, timedelta

from accounts.models import Role
from accounts.policies import current_policies
from accounts.roles import require_role
from accounts.validation import BadValue
from cases.holds import place_hold
from cases.models import Customer, Note
from compliance.vocabulary import HoldKind
from ledger.actor import Actor
from ledger.lock import merchant_lock
from ledger.recording import Row, record

LONGEST = 4000


@merchant_lock()
def add_note(
    *, customer_id: int, text: str, is_call: bool = False, actor: Actor, now: datetime
) -> Note:
    require_role(actor, Role.APPROVER)
    customer, text = Customer.objects.get(pk=customer_id), text.replace("\0", "").strip()
    if not 0 < len(text) <= LONGEST:
        raise BadValue(f"A note needs some words, and at most {LONGEST:,} characters.")
    note = Note.objects.create(
        merchant_id=customer.merchant_id,
        customer=customer,
        author_id=actor.user_id,
        is_call=is_call,
        text=text,
        written_at=now,
    )
    action = "call.logged" if is_call else "note.added"
    record(Row(action, actor, customer_id, output={"note": note.pk}), now=now)
    return note


@merchant_lock()
def log_call(*, customer_id: int, text: str, spoke: bool, actor: Actor, now: datetime) -> None:
    """No reminder follows on the heels of a conversation."""
    add_note(customer_id=customer_id, text=text, is_call=True, actor=actor, now=now)
    if spoke:
        days = current_policies().for_customer(customer_id).conversation_days
        place_hold(
            kind=HoldKind.CONVERSATION,
            customer_id=customer_id,
            reason="A member has just spoken to them.",
            until=now + timedelta(days=days),
            actor=actor,
            now=now,
        )
