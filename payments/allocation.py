"""Sets a receipt against invoices, and takes it off them again."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime

from accounts.policies import current_policies
from cases.changes import mark_changed
from cases.entries import lift_payment_holds, post_own_entry, reverse_entry
from cases.models import Entry, EntryKind, Invoice
from cases.part_payments import CADENCE, restart_after_part_payment
from cases.promises import note_money_arrived
from payments.matching.values import Fall, Match
from payments.models import Allocation, AllocationKind, Receipt, Settlement


def allocate_match(receipt: Receipt, match: Match, *, today: date, now: datetime) -> None:
    invoices = _load([item.id for item in (*match.pays, *match.credits)])
    debts = [invoices[item.id] for item in match.pays]
    for credit in match.credits:
        _take_credit(receipt, invoices[credit.id], debts)
    _claim(receipt, match.claims)
    amounts, left = {}, receipt.unallocated
    for invoice in debts:
        amounts[invoice] = min(left, invoice.outstanding)
        left -= amounts[invoice]
    # An invoice that a credit settled by itself is settled all the same.
    touched = {i: amount for i, amount in amounts.items() if amount or not i.outstanding}
    allocate(receipt, touched, today=today, now=now)


def allocate(
    receipt: Receipt, amounts: Mapping[Invoice, int], *, today: date, now: datetime
) -> None:
    policies = current_policies()
    for invoice, amount in amounts.items():
        if amount:
            _post(receipt, invoice, amount, AllocationKind.PAYMENT)
            receipt.unallocated -= amount
        if invoice.outstanding:
            policy = policies.for_customer(invoice.case.customer_id)
            restart_after_part_payment(invoice, policy=policy, today=today, now=now)
        else:
            invoice.thanks_due = invoice.was_chased
            lift_payment_holds(invoice, reason="The rest was paid.", actor=CADENCE, now=now)
        invoice.save()
    paid = receipt.allocations.exclude(kind=AllocationKind.CREDIT)
    if receipt.unallocated:
        receipt.settlement = Settlement.OVERPAID
    elif paid.filter(invoice__outstanding__gt=0).exists():
        receipt.settlement = Settlement.PARTIAL
    else:
        receipt.settlement = Settlement.FULL
    receipt.save()
    mark_changed(customer_ids={invoice.case.customer_id for invoice in amounts})
    note_money_arrived(case_ids={invoice.case_id for invoice in amounts}, actor=CADENCE, now=now)


def unallocate(receipt: Receipt, *, money_went_back: bool, today: date, now: datetime) -> None:
    """A claimed fall is reversed only if the money went back: otherwise the books still hold."""
    for allocation in receipt.allocations.select_related("entry"):
        if money_went_back or allocation.kind != AllocationKind.CLAIM:
            reverse_entry(allocation.entry, dated=today)
        invoice = _load([allocation.invoice_id])[allocation.invoice_id]
        if allocation.kind == AllocationKind.PAYMENT and invoice.restart_on:
            invoice.restart_on, invoice.restarts = None, max(invoice.restarts - 1, 0)
            invoice.save(update_fields=["restart_on", "restarts"])
        lift_payment_holds(invoice, reason="The payment was undone.", actor=CADENCE, now=now)
        mark_changed(customer_ids=[invoice.case.customer_id])
    allocations = receipt.allocations.all()
    if money_went_back:
        # Kept, so that no other receipt can claim a fall that never was a payment.
        allocations.filter(kind=AllocationKind.CLAIM).update(amount=0)
        allocations = allocations.exclude(kind=AllocationKind.CLAIM)
    allocations.delete()
    receipt.unallocated, receipt.settlement = receipt.amount, Settlement.UNMATCHED
    receipt.save()


def _load(invoice_ids: Sequence[int]) -> dict[int, Invoice]:
    return Invoice.objects.select_related("case").in_bulk(invoice_ids)


def _take_credit(receipt: Receipt, credit: Invoice, debts: Sequence[Invoice]) -> None:
    for invoice in debts:
        if amount := min(-credit.outstanding, invoice.outstanding):
            _post(receipt, invoice, amount, AllocationKind.CREDIT)
            _post(receipt, credit, -amount, AllocationKind.CREDIT)


def _claim(receipt: Receipt, falls: Sequence[Fall]) -> None:
    for fall in falls:
        entry = Entry.objects.select_related("invoice").get(pk=fall.entry_id)
        _link(receipt, entry, AllocationKind.CLAIM)
        receipt.unallocated -= fall.amount


def _post(receipt: Receipt, invoice: Invoice, amount: int, kind: AllocationKind) -> None:
    entry = post_own_entry(invoice, kind=EntryKind(kind), amount=-amount, dated=receipt.received_on)
    _link(receipt, entry, kind)


def _link(receipt: Receipt, entry: Entry, kind: AllocationKind) -> None:
    Allocation.objects.create(
        merchant_id=receipt.merchant_id,
        receipt=receipt,
        invoice=entry.invoice,
        entry=entry,
        kind=kind,
        amount=-entry.amount,
    )
