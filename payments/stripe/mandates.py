"""Saving a card or bank account for a plan, and the customer's leave to charge it (PAY-ACH)."""

import uuid
from contextlib import suppress
from datetime import datetime

from django.db.models import QuerySet

from accounts.models import Role
from accounts.roles import require_role
from cases.models import Promise
from cases.snapshot import Snapshot, load_snapshot
from compliance.refusal import Refusal
from compliance.vocabulary import Method
from ledger.actor import CUSTOMER, Actor
from ledger.lock import merchant_lock
from ledger.recording import Row, record
from payments.payable import NotPayable, Obstacle, is_frozen
from payments.stripe.accounts import (
    METHOD_TYPES,
    StripeUnavailable,
    current_account,
    methods_of,
    stripe_for,
)
from payments.stripe.client import StripeFailure, StripeObject
from payments.stripe.models import Mandate, MandateStatus
from payments.stripe.wording import stripe_locale

_UNSAVED = (MandateStatus.AWAITED, MandateStatus.ABANDONED)
_LIFE_SECONDS = 3600
_MOST_AWAITED = 3  # read again at one visit, newest first


class BadMandate(Refusal):
    pass


def start_saving_method(*, plan: Promise, locale: str, now: datetime) -> str:
    """The address to send the customer to. Nothing is charged until they agree, afterwards."""
    snapshot, account = _open_to_a_mandate(plan, now), current_account()
    case = snapshot.case
    methods = methods_of(account, case.currency) & set(snapshot.policy.payment_methods)
    if account is None or not methods:
        raise StripeUnavailable("Automatic payments are not available.")
    params: StripeObject = {
        "mode": "setup",
        "currency": case.currency.lower(),
        "customer_creation": "always",
        "allowed_payment_method_types": sorted(METHOD_TYPES[method] for method in methods),
        "locale": stripe_locale(locale),
        "expires_at": int(now.timestamp()) + _LIFE_SECONDS,
        "success_url": f"{case.pay_link}/autopay",
        "cancel_url": case.pay_link,
    }
    if Method.ACH in methods:
        # Micro-deposits take days, and the customer is here to agree now.
        params["payment_method_options"] = {"us_bank_account": {"verification_method": "instant"}}
    try:
        session = stripe_for(account).post(
            "/v1/checkout/sessions", params, idempotency_key=f"dunwell-{uuid.uuid4()}"
        )
    except StripeFailure:
        raise StripeUnavailable("The page could not be opened. Try again shortly.") from None
    Mandate.objects.create(
        merchant_id=case.merchant_id,
        account=account,
        plan=plan,
        session_id=session["id"],
        started_at=now,
    )
    return str(session["url"])


def mandate_for(plan: Promise, *, now: datetime) -> Mandate | None:
    """The one in force, else the one that waits for agreement, else the last one cancelled."""
    mandates = Mandate.objects.filter(plan=plan).select_related("account").order_by("-pk")
    for awaited in mandates.filter(status=MandateStatus.AWAITED)[:_MOST_AWAITED]:
        with suppress(StripeFailure):
            _read_setup(awaited, now)
    saved = list(mandates.exclude(status__in=_UNSAVED))
    return min(saved, key=lambda mandate: mandate.status == MandateStatus.CANCELLED, default=None)


def has_active_mandate(plan: Promise) -> bool:
    return Mandate.objects.filter(plan=plan, status=MandateStatus.ACTIVE).exists()


@merchant_lock()
def agree_to_mandate(*, mandate_id: int, signer: str, text: str, now: datetime) -> Mandate:
    """Agreeing twice keeps the first agreement."""
    mandate = Mandate.objects.select_related("plan__case").get(pk=mandate_id)
    if mandate.status == MandateStatus.ACTIVE:
        return mandate
    if mandate.status != MandateStatus.SAVED:
        raise BadMandate("That card or account is no longer saved. Add it again.")
    _open_to_a_mandate(mandate.plan, now)
    signer = " ".join(signer.replace("\0", "").split())
    if not 0 < len(signer) <= 200:
        raise BadMandate("Give your name, in at most 200 characters.")
    if not text.strip() or "\0" in text:
        raise BadMandate("The text of the authorisation is missing or damaged.")
    mandate.status, mandate.agreed_at = MandateStatus.ACTIVE, now
    mandate.signer, mandate.text = signer, text
    mandate.save()
    record(_row("mandate.agreed", mandate, CUSTOMER, text, signer=signer), now=now)
    return mandate


@merchant_lock()
def cancel_mandate(*, mandate_id: int, actor: Actor, now: datetime) -> None:
    """The plan stands, and its instalments are paid by hand."""
    require_role(actor, Role.APPROVER)
    cancel_mandates(Mandate.objects.filter(pk=mandate_id), reason="", actor=actor, now=now)


@merchant_lock()
def cancel_mandates(
    mandates: QuerySet[Mandate], *, reason: str, actor: Actor, now: datetime
) -> None:
    mandates.filter(status=MandateStatus.AWAITED).update(status=MandateStatus.ABANDONED)
    for mandate in mandates.filter(status__in=[MandateStatus.SAVED, MandateStatus.ACTIVE]):
        mandate.status, mandate.cancelled_at = MandateStatus.CANCELLED, now
        mandate.save(update_fields=["status", "cancelled_at"])
        record(_row("mandate.cancelled", mandate, actor, reason), now=now)


def _open_to_a_mandate(plan: Promise, now: datetime) -> Snapshot:
    snapshot = load_snapshot(plan.case_id, now=now)
    if is_frozen(snapshot):
        raise NotPayable(Obstacle.FROZEN)
    if snapshot.plan != plan:
        raise BadMandate("This plan has ended.")
    if has_active_mandate(plan):
        raise BadMandate("This plan is already paid automatically. Cancel that first.")
    return snapshot


def _read_setup(mandate: Mandate, now: datetime) -> None:
    path = f"/v1/checkout/sessions/{mandate.session_id}"
    session = stripe_for(mandate.account).get(path, {"expand": ["setup_intent.payment_method"]})
    setup = session["setup_intent"] or {}
    awaited = Mandate.objects.filter(pk=mandate.pk, status=MandateStatus.AWAITED)
    if session["status"] == "expired":
        awaited.update(status=MandateStatus.ABANDONED)
    if setup.get("status") != "succeeded":
        return
    saved = setup["payment_method"]
    method = {name: method for method, name in METHOD_TYPES.items()}.get(saved["type"])
    with merchant_lock():
        if method is None or has_active_mandate(mandate.plan):
            awaited.update(status=MandateStatus.ABANDONED)
        elif awaited.update(
            status=MandateStatus.SAVED,
            stripe_customer_id=session["customer"] or setup["customer"],
            payment_method_id=saved["id"],
            method=method,
            last4=saved[saved["type"]]["last4"],
        ):
            others = Mandate.objects.filter(plan=mandate.plan).exclude(pk=mandate.pk)
            cancel_mandates(others, reason="Another was saved.", actor=CUSTOMER, now=now)


def _row(action: str, mandate: Mandate, actor: Actor, reasoning: str, **personal: str) -> Row:
    case = mandate.plan.case
    facts = {"mandate": mandate.pk, "promise": mandate.plan_id, "method": mandate.method}
    return Row(
        action, actor, case.customer_id, case.pk, facts, reasoning=reasoning, personal=personal
    )
