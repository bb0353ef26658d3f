"""What a payment means for the chase of the rest."""

from datetime import date, datetime, timedelta

from cases.holds import place_hold
from cases.models import Invoice, InvoiceKind, Promise, PromiseStatus
from compliance.policy import Policy
from compliance.thresholds import threshold
from compliance.vocabulary import HoldKind
from ledger.actor import Actor

CADENCE = Actor.rule("cadence")


def restart_after_part_payment(
    invoice: Invoice, *, policy: Policy, today: date, now: datetime
) -> None:
    """Sets the invoice's restart, which the caller saves, or holds it for a person."""
    rest = invoice.case.money(invoice.outstanding)
    restart_on = today + timedelta(days=policy.restart_after_days)
    if invoice.restart_on != restart_on:  # two transfers on one day are one part payment
        invoice.restarts += 1
    invoice.restart_on = restart_on
    # A summary's buckets are running totals: paying into one again and again is normal.
    if invoice.kind == InvoiceKind.BALANCE:
        return
    plans = Promise.objects.filter(case_id=invoice.case_id, status=PromiseStatus.OPEN)
    if any(invoice.pk in plan.invoice_ids for plan in plans):
        return
    if (
        rest < threshold(policy.deduction_below, rest.currency)
        or rest.minor * 100 < invoice.gross * policy.deduction_percent
    ):
        kind, reason = HoldKind.DEDUCTION, f"Only {rest} is left, which looks like a deduction."
    elif invoice.restarts > policy.max_restarts:
        kind, reason = HoldKind.PART_PAYMENTS, f"{invoice.restarts} part payments leave {rest}."
    else:
        return
    place_hold(
        kind=kind,
        customer_id=invoice.case.customer_id,
        invoice_id=invoice.pk,
        reason=f"{reason} Write it off, or lift the hold to chase it.",
        actor=CADENCE,
        now=now,
    )
