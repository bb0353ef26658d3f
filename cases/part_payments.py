"""What a payment means for the chase of the rest."""

from datetime import date, datetime, timedelta

from cases.holds import place_hold
from cases.models import Invoice, InvoiceKind, Promise, PromiseStatus
from compliance.money import Money
from compliance.policy import Policy
from compliance.thresholds import threshold
from compliance.vocabulary import HoldKind
from ledger.actor import Actor

CADENCE = Actor.rule("cadence")


def is_deduction(rest: Money, *, gross: int, policy: Policy) -> bool:
    return 0 < rest.minor < gross and (
        rest < threshold(policy.deduction_below, rest.currency)
        or rest.minor * 100 < gross * policy.deduction_percent
    )


def hold_as_deduction(invoice: Invoice, *, now: datetime) -> None:
    """Not while a later instalment will pay the rest."""
    if (plan := _plan_over(invoice)) and plan.pay_by < date.fromisoformat(plan.instalments[-1][0]):
        return
    reason = (
        f"Only {invoice.case.money(invoice.outstanding)} is left, which looks like a deduction."
    )
    _hold(invoice, HoldKind.DEDUCTION, reason, now)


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
    if invoice.kind == InvoiceKind.BALANCE or invoice.is_charge:
        return
    if is_deduction(rest, gross=invoice.gross, policy=policy):
        hold_as_deduction(invoice, now=now)
    elif invoice.restarts > policy.max_restarts and not _plan_over(invoice):
        _hold(
            invoice, HoldKind.PART_PAYMENTS, f"{invoice.restarts} part payments leave {rest}.", now
        )


def _plan_over(invoice: Invoice) -> Promise | None:
    promises = Promise.objects.filter(case_id=invoice.case_id, status=PromiseStatus.OPEN)
    return next((plan for plan in promises if plan.instalments and plan.covers(invoice)), None)


def _hold(invoice: Invoice, kind: HoldKind, reason: str, now: datetime) -> None:
    place_hold(
        kind=kind,
        customer_id=invoice.case.customer_id,
        invoice_id=invoice.pk,
        reason=f"{reason} Write it off, or lift the hold to chase it.",
        actor=CADENCE,
        now=now,
    )
