"""A plan that a reminder offered, which the customer can take up by themselves."""

from datetime import datetime

from agents.diplomat.facts import Facts
from cases.models import Promise
from cases.promises import BadPromise, record_plan
from cases.snapshot import Snapshot, load_snapshot
from compliance.vocabulary import MessageKind
from ledger.actor import CUSTOMER
from ledger.lock import merchant_lock
from outreach.models import Draft, DraftStatus


def open_offer(snapshot: Snapshot) -> Facts | None:
    """The last reminder's, until its first day passes or the sum that it divides changes."""
    sent = snapshot.case.drafts.filter(
        kind=MessageKind.REMINDER,
        status=DraftStatus.SENT,
        delivery__dry_run=not snapshot.merchant.is_live,
    )
    last: Draft | None = sent.exclude(stage="").order_by("-pk").first()
    if last is None or not last.facts.instalments or snapshot.plan:
        return None
    offer = last.facts
    offered_ids = {line.invoice_id for line in offer.lines}
    invoices = [i for i in snapshot.with_charges(snapshot.chaseable) if i.pk in offered_ids]
    disputed = snapshot.case.money(sum(map(snapshot.set_aside, invoices)))
    is_same_sum = snapshot.net_of_credits(invoices) - disputed == offer.asking
    return offer if is_same_sum and offer.instalments[0].due >= snapshot.today else None


@merchant_lock()
def take_offer(*, case_id: int, now: datetime) -> Promise:
    snapshot = load_snapshot(case_id, now=now)
    if snapshot.plan:
        return snapshot.plan
    if (offer := open_offer(snapshot)) is None:
        raise BadPromise("That offer is no longer open.")
    return record_plan(
        case_id=case_id,
        instalments=[(instalment.due, instalment.amount) for instalment in offer.instalments],
        invoice_ids=[line.invoice_id for line in offer.lines],
        actor=CUSTOMER,
        now=now,
    )
