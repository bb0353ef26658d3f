"""Placing and lifting holds."""

from datetime import datetime

from accounts.models import Role
from accounts.roles import require_role
from accounts.validation import email_address
from cases.changes import mark_changed
from cases.models import Contact, Customer, Hold, Invoice, InvoiceKind, PromiseStatus, WorkKind
from cases.worklist import ask_a_person, close_items_about
from compliance.refusal import Refusal
from compliance.vocabulary import ADDRESS_HOLDS, FREEZING_HOLDS, PERSONAL_HOLDS, HoldKind
from ledger.actor import CUSTOMER, Actor, ActorKind
from ledger.lock import merchant_lock
from ledger.recording import Row, record


class BadHold(Refusal):
    pass


@merchant_lock()
def place_hold(
    *,
    kind: HoldKind,
    customer_id: int,
    reason: str,
    invoice_id: int | None = None,
    amount: int | None = None,
    address: str = "",
    until: datetime | None = None,
    source: str = "",
    actor: Actor,
    now: datetime,
) -> Hold:
    """Placing the same hold twice gives the one that already stands."""
    require_role(actor, Role.APPROVER)
    customer = Customer.objects.get(pk=customer_id)
    if bool(address) != (kind in ADDRESS_HOLDS):
        raise BadHold("A hold on an address needs one, and no other hold takes one.")
    if until is not None and (kind in FREEZING_HOLDS or kind in ADDRESS_HOLDS):
        raise BadHold(f"A hold for {kind} has no end date: only a person lifts it.")
    if until is not None and until <= now:
        raise BadHold("A hold cannot end in the past.")
    invoice = _held_invoice(kind, customer, invoice_id)
    if amount is not None and not (invoice and 0 < amount < invoice.outstanding):
        raise BadHold("A part to hold must be more than nothing, and less than one whole invoice.")
    scope = {
        "kind": kind,
        "customer": customer,
        "invoice": invoice,
        "amount": amount,
        "address": email_address(address) if address else "",
        "source": source,
        "until": until,
    }
    if standing := Hold.objects.filter(Hold.standing(now), **scope).first():
        return standing
    hold = Hold.objects.create(
        merchant_id=customer.merchant_id, reason=reason, placed_at=now, **scope
    )
    _note("hold.placed", hold, reason, actor, now)
    # A hold that a rule placed, and that nothing else will lift, must not go unseen.
    if actor.kind != ActorKind.PERSON and until is None and not source:
        summary = f"{hold}. {reason}"
        ask_a_person(
            WorkKind.DEDUCTION if kind == HoldKind.DEDUCTION else WorkKind.HOLD,
            subject=f"hold:{hold.pk}",
            summary=summary,
            customer_id=customer_id,
            now=now,
        )
    return hold


@merchant_lock()
def lift_hold(*, hold_id: int, reason: str, actor: Actor, now: datetime) -> Hold:
    require_role(actor, Role.APPROVER)
    hold = Hold.objects.get(pk=hold_id)
    if hold.lifted_at is not None:
        raise BadHold("That hold was already lifted.")
    if hold.kind in FREEZING_HOLDS and actor.kind != ActorKind.PERSON:
        raise BadHold(f"Only a person may lift a hold for {hold.kind}.")
    hold.lifted_at = now
    hold.save(update_fields=["lifted_at"])
    hold.promises.filter(status=PromiseStatus.OPEN).update(status=PromiseStatus.WITHDRAWN)
    close_items_about([f"hold:{hold.pk}"], now=now)
    _note("hold.lifted", hold, reason, actor, now)
    return hold


@merchant_lock()
def narrow_dispute(
    *, hold_id: int, invoice_id: int, amount: int | None = None, actor: Actor, now: datetime
) -> Hold:
    """To one invoice, or to `amount` of it. The rest is chased again."""
    hold = Hold.objects.get(pk=hold_id)
    if hold.kind != HoldKind.DISPUTE:
        raise BadHold("Only a dispute can be narrowed.")
    if _held_invoice(HoldKind.DISPUTE, hold.customer, invoice_id) is None:
        raise BadHold("A dispute can be narrowed to an invoice, but not to a balance or a credit.")
    lift_hold(hold_id=hold_id, reason="It was narrowed.", actor=actor, now=now)
    return place_hold(
        kind=HoldKind.DISPUTE,
        customer_id=hold.customer_id,
        invoice_id=invoice_id,
        amount=amount,
        reason=hold.reason,
        source=hold.source or f"hold:{hold.pk}",
        actor=actor,
        now=now,
    )


@merchant_lock()
def opt_out(*, customer_id: int, now: datetime) -> None:
    """The link does not say which recipient used it, so it stops every address on file."""
    for contact in Contact.objects.filter(customer_id=customer_id, removed=False).exclude(email=""):
        place_hold(
            kind=HoldKind.OPT_OUT,
            customer_id=customer_id,
            address=contact.email,
            reason="The customer asked, at the pay link, for the emails to stop.",
            actor=CUSTOMER,
            now=now,
        )


def lift_holds(*, reason: str, actor: Actor, now: datetime, **matching: object) -> None:
    for hold in Hold.objects.filter(lifted_at=None, **matching):
        lift_hold(hold_id=hold.pk, reason=reason, actor=actor, now=now)


def _held_invoice(kind: HoldKind, customer: Customer, invoice_id: int | None) -> Invoice | None:
    if invoice_id is None or kind in FREEZING_HOLDS or kind in ADDRESS_HOLDS:
        return None
    invoice = Invoice.objects.filter(pk=invoice_id, case__customer=customer).first()
    if invoice is None:
        raise BadHold(f"That invoice is not one of {customer}'s.")
    # Money drifts from bucket to bucket, and would slip out from under a hold on one. And a
    # credit in doubt puts the whole sum in doubt.
    return invoice if invoice.kind == InvoiceKind.INVOICE else None


def _note(action: str, hold: Hold, reason: str, actor: Actor, now: datetime) -> None:
    addresses = {hold.address}
    if hold.kind in PERSONAL_HOLDS:
        addresses.update(hold.customer.contacts.values_list("email", flat=True))
    sharing = Contact.objects.filter(email__in=addresses - {""})
    mark_changed(customer_ids={hold.customer_id, *sharing.values_list("customer_id", flat=True)})
    output = {"hold": hold.pk, "kind": hold.kind, "invoice": hold.invoice_id, "until": hold.until}
    personal = {"address": hold.address} if hold.address else {}
    record(
        Row(action, actor, hold.customer_id, output=output, reasoning=reason, personal=personal),
        now=now,
    )
