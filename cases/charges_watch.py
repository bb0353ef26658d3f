"""The tick's look at charges. It claims nothing: it asks people, and takes back overclaims."""

from datetime import datetime

from django.db.models import Exists, OuterRef, Q, QuerySet

from cases.charges import note_charges
from cases.charges_accrual import Account, accounts_of
from cases.charges_basis import Bases
from cases.entries import post_own_entry
from cases.models import Case, ChargeBasis, EntryKind, WorkItem, WorkKind
from cases.snapshot import Setting, load_snapshots
from cases.worklist import ask_a_person, close_items_about
from ledger.actor import Actor
from ledger.lock import merchant_lock

CHARGES = Actor.rule("charges")


def watch_charges(cases: QuerySet[Case], *, setting: Setting, now: datetime) -> None:
    theirs = ChargeBasis.objects.filter(Q(customer=None) | Q(customer=OuterRef("customer")))
    if case_ids := list(cases.filter(Exists(theirs)).values_list("pk", flat=True)):
        _review(case_ids, setting, now)


@merchant_lock()
def _review(case_ids: list[int], setting: Setting, now: datetime) -> None:
    snapshots = load_snapshots(Case.objects.filter(pk__in=case_ids), setting=setting, now=now)
    accounts = accounts_of(snapshots, Bases([snapshot.customer.pk for snapshot in snapshots]))
    kinds = (WorkKind.CHARGES, WorkKind.MISSING_RATE)
    items = WorkItem.objects.filter(kind__in=kinds, closed_at=None)
    asked = dict(items.values_list("subject", "summary"))
    settled = []
    for account in accounts:
        case = account.snapshot.case
        if not account.is_frozen and _withdraw_overclaims(account, now):
            continue  # it is due again
        summary, subject = "" if account.is_frozen else _left_over(account), f"charges:{case.pk}"
        if not summary:
            settled.append(subject)
        elif summary != asked.get(subject):
            ask_a_person(
                WorkKind.CHARGES,
                subject=subject,
                summary=summary,
                customer_id=case.customer_id,
                now=now,
            )
        doubt = account.basis and not account.basis.doubt and account.doubt_about(account.accruals)
        if doubt and account.basis and (subject := f"rate:{account.basis.table}") not in asked:
            asked[subject] = doubt
            kind = WorkKind.MISSING_RATE
            ask_a_person(kind, subject=subject, summary=doubt, customer_id=None, now=now)
    close_items_about([subject for subject in settled if subject in asked], now=now)


def _left_over(account: Account) -> str:
    if not (accruals := account.left_over):
        return ""
    if doubt := account.doubt_about(accruals):
        return f"Interest remains on invoices that are paid. {doubt}"
    amount = account.snapshot.case.money(sum(accrual.owed for accrual in accruals))
    summary = f"On invoices that are paid, {amount} of interest and fees remains."
    if any(accrual.is_dated_by_export for accrual in accruals):
        summary += " That counts up to the day of an export: the money may have come earlier."
    return f"{summary} Waive it, or pursue it."


def _withdraw_overclaims(account: Account, now: datetime) -> bool:
    """A payment that is recorded late, a credit or a dispute can undo part of a claim."""
    if account.basis is None or account.basis.doubt:
        return False
    amounts = {}
    for accrual in account.accruals:
        excess = min(accrual.claimed - accrual.earned, accrual.unpaid_claim)
        if accrual.charge and excess > 0 and not (accrual.is_disputed or accrual.unknown_rate_on):
            accrual.charge.gross -= excess
            today = account.snapshot.today
            post_own_entry(accrual.charge, kind=EntryKind.FEE, amount=-excess, dated=today)
            amounts[accrual.invoice.pk] = excess
    if amounts:
        reason = "Less has accrued than was claimed."
        note_charges("charges.withdrawn", account, amounts, reason=reason, actor=CHARGES, now=now)
    return bool(amounts)
