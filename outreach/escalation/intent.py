"""DL-INTENT: a letter names only a step that an owner has said they mean to take."""

from collections.abc import Collection
from datetime import datetime

from accounts.models import Role
from accounts.roles import require_role
from agents.escalator.steps import Step
from cases.changes import mark_changed
from cases.models import Case, Invoice
from cases.snapshot import load_snapshot
from cases.terms_in_force import confirmed_terms
from compliance.refusal import Refusal
from ledger.actor import Actor
from ledger.lock import merchant_lock
from ledger.recording import Row, record
from outreach.escalation.models import Intent

__all__ = ["BadIntent", "Step", "intent_of", "record_intent"]


class BadIntent(Refusal):
    pass


def intent_of(case: Case) -> set[Step]:
    """It is about one debt, so it does not carry over to the customer's next."""
    intent = Intent.objects.filter(case=case).first()
    if intent is None or not intent.steps:
        return set()
    owed = Invoice.objects.filter(case=case, outstanding__gt=0).values_list("pk", flat=True)
    if set(intent.invoice_ids).isdisjoint(owed):
        return set()
    steps = set(map(Step, intent.steps))
    if Step.ARBITRATION in steps and not confirmed_terms(case.customer_id).arbitration:
        steps.remove(Step.ARBITRATION)  # ARB-CLAUSE
    return steps


@merchant_lock()
def record_intent(*, case_id: int, steps: Collection[Step], actor: Actor, now: datetime) -> None:
    """Replaces what was recorded before. With no steps, it withdraws it."""
    require_role(actor, Role.OWNER)
    snapshot = load_snapshot(case_id, now=now)
    case, overdue = snapshot.case, [i.pk for i in snapshot.debts if snapshot.is_overdue(i)]
    if steps and not overdue:
        raise BadIntent("Nothing is overdue.")
    if Step.ARBITRATION in steps and not confirmed_terms(case.customer_id).arbitration:
        raise BadIntent("Arbitration needs a confirmed arbitration clause in their contract.")
    chosen = [step.value for step in Step if step in steps]
    values = {"steps": chosen, "invoice_ids": overdue, "recorded_at": now}
    Intent.objects.update_or_create(merchant_id=case.merchant_id, case=case, defaults=values)
    mark_changed(customer_ids=[case.customer_id])
    row = Row("intent.recorded", actor, case.customer_id, case.pk, output={"steps": chosen})
    record(row, now=now)
