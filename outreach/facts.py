"""Takes the facts that a message is written from, and says how two sets of them differ."""

from datetime import timedelta
from typing import Any

from agents.diplomat.facts import Facts, Line, Sender
from agents.diplomat.phrasebook import locale_for
from cases.models import ContactRole, Invoice, InvoiceKind
from cases.snapshot import Snapshot
from compliance.vocabulary import CustomerKind, MessageKind, Stage
from outreach.cadence import Send

# Thanks that come later than this sound like a mistake.
_THANKS_WITHIN = timedelta(days=21)


def reminder_facts(snapshot: Snapshot, step: Send) -> Facts:
    asked, oldest = {invoice.pk for invoice in step.invoices}, step.invoices[0]
    return Facts(
        kind=MessageKind.REMINDER,
        stage=step.stage,
        lines=_lines(step.invoices),
        credits=_lines(snapshot.credits),
        later=_lines([invoice for invoice in snapshot.chaseable if invoice.pk not in asked]),
        last_reminder_on=oldest.stage_sent_on if oldest.was_chased else None,
        promised_for=step.broken_promise.pay_by if step.broken_promise else None,
        follows_part_payment=any(invoice.restart_on for invoice in step.invoices),
        **_parties(snapshot, escalate=step.stage == Stage.FIRM),
    )


def thank_you_facts(snapshot: Snapshot) -> Facts | None:
    settled = [
        invoice
        for invoice in snapshot.to_thank_for
        if invoice.closed_on and snapshot.today - invoice.closed_on <= _THANKS_WITHIN
    ]
    if not settled or not snapshot.policy.thank_you:
        return None
    parties = _parties(snapshot, escalate=False)
    return Facts(kind=MessageKind.THANK_YOU, lines=_lines(settled), **parties)


def _parties(snapshot: Snapshot, *, escalate: bool) -> dict[str, Any]:
    merchant, customer = snapshot.merchant, snapshot.customer
    to = [contact for contact in snapshot.recipients if contact.role == ContactRole.TO]
    is_private_person = customer.kind != CustomerKind.BUSINESS
    copied = snapshot.addresses(ContactRole.COPY)
    if escalate:
        copied += snapshot.addresses(ContactRole.ESCALATION)
    return {
        "today": snapshot.today,
        "locale": locale_for(customer.language, snapshot.place.country),
        "currency": snapshot.case.currency,
        "sender": Sender(
            name=merchant.name,
            email=merchant.email,
            phone=merchant.phone,
            postal_address=merchant.postal_address,
        ),
        "customer": customer.name,
        "contact": to[0].name if len(to) == 1 else "",
        "is_private_person": is_private_person,
        "to": [contact.email for contact in to],
        "cc": [] if is_private_person else copied,  # FD-THIRD
        "pay_link": snapshot.case.pay_link,
    }


def _lines(invoices: list[Invoice]) -> tuple[Line, ...]:
    return tuple(map(line_of, invoices))


def line_of(invoice: Invoice) -> Line:
    is_balance = invoice.kind == InvoiceKind.BALANCE
    return Line(
        invoice_id=invoice.pk,
        outstanding=invoice.outstanding,
        gross=0 if is_balance else invoice.gross,
        number=invoice.number,
        job=invoice.job,
        due=None if is_balance else invoice.due,
        is_balance=is_balance,
        days_overdue_at_least=invoice.bucket_age,
    )


def what_changed(old: Facts, new: Facts) -> list[str]:
    changes = []
    if old.asking != new.asking:
        changes.append(f"The total was {old.asking}, and is now {new.asking}.")
    if old.stage != new.stage:
        changes.append(f"The stage was {old.stage}, and is now {new.stage}.")
    before = {line.invoice_id: line for line in (*old.lines, *old.credits)}
    after = {line.invoice_id: line for line in (*new.lines, *new.credits)}
    for pk, line in (before | after).items():
        name = line.number or "A balance"
        if pk not in after:
            changes.append(f"{name} is no longer in it.")
        elif pk not in before:
            changes.append(f"{name} is new in it.")
        elif before[pk].outstanding != line.outstanding:
            was, now = old.money(before[pk].outstanding), new.money(line.outstanding)
            changes.append(f"{name} went from {was} to {now}.")
    if (old.to, old.cc) != (new.to, new.cc):
        changes.append(f"It now goes to {', '.join(new.to + new.cc) or 'no address'}.")
    return changes or ["The amounts and addresses are the same."]
