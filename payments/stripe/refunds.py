"""Sends money that pays no invoice back the way it came."""

from contextlib import suppress
from datetime import datetime, timedelta

from accounts.models import Role
from accounts.roles import require_role
from cases.models import WorkKind
from cases.worklist import ask_a_person
from compliance.money import Money
from compliance.refusal import Refusal
from ledger.actor import Actor
from ledger.lock import merchant_lock
from ledger.recording import Row, record
from payments.models import Disposal, Receipt, ReceiptStatus
from payments.stripe.accounts import STRIPE, stripe_for
from payments.stripe.amounts import to_stripe
from payments.stripe.client import StripeFailure, StripeRefused, StripeUnanswered
from payments.stripe.models import RECEIPT_PREFIX, Attempt, RefundRequest
from payments.stripe.reading import RETRY_AFTER, reread
from payments.stripe.reversals import REQUEST_MARK

# Well within the day for which Stripe remembers a key.
_ASKED_FOR = timedelta(hours=1)


class NotRefunded(Refusal):
    pass


def can_refund(receipt: Receipt) -> bool:
    return _refundable(receipt) > 0 and _attempt_of(receipt) is not None


def refund_spare(*, receipt_id: int, actor: Actor, now: datetime) -> Money:
    """Returns what Stripe is sending back."""
    require_role(actor, Role.OWNER)
    attempt = _attempt_of(Receipt.objects.get(pk=receipt_id))
    if attempt is None:
        raise NotRefunded("This receipt did not come through the connected Stripe account.")
    try:
        reread(attempt, now=now)  # someone may have refunded it in Stripe's dashboard
    except StripeFailure as failure:
        raise NotRefunded(f"Nothing was refunded just now. {failure}") from None
    request = _claim(attempt, actor, now)
    try:
        _send(request, now)
    except StripeRefused as refusal:
        _give_up(request, str(refusal), now)
        raise NotRefunded(f"Stripe refused the refund. {refusal}") from None
    except StripeUnanswered:
        raise NotRefunded(
            "Stripe did not answer, so the refund may have been made. Dunwell will find out, and "
            "finish it. Do not refund it another way."
        ) from None
    return attempt.case.money(request.amount)


def resume_refund(attempt: Attempt, *, now: datetime) -> None:
    """Straight after a reading, which closes any request that Stripe did carry out."""
    request = attempt.refund_requests.filter(closed_at=None).first()
    if request is None or now - request.asked_at < RETRY_AFTER:
        return
    if _refundable(Receipt.objects.get(external_id=attempt.external_id)) < request.amount:
        _give_up(request, "The money has been used otherwise since.", now)
    elif now - request.asked_at > _ASKED_FOR:
        _give_up(request, "Stripe did not answer.", now)
    else:
        try:
            _send(request, now)
        except StripeRefused as refusal:
            _give_up(request, str(refusal), now)


def _refundable(receipt: Receipt) -> int:
    is_here = receipt.status == ReceiptStatus.CLEARED and receipt.disposal != Disposal.REFUNDED
    return receipt.spare if is_here else 0


def _attempt_of(receipt: Receipt) -> Attempt | None:
    prefix, intent_id = receipt.external_id.partition(RECEIPT_PREFIX)[::2]
    if prefix or not intent_id:
        return None
    in_reach = Attempt.objects.filter(account__next_check_at__isnull=False)
    return in_reach.filter(intent_id=intent_id).first()


@merchant_lock()
def _claim(attempt: Attempt, actor: Actor, now: datetime) -> RefundRequest:
    receipt = Receipt.objects.get(external_id=attempt.external_id)
    amount = _refundable(receipt)
    if attempt.refund_requests.filter(closed_at=None).exists():
        raise NotRefunded("A refund of this receipt is already under way.")
    if not amount:
        raise NotRefunded("Nothing of this receipt is left to refund.")
    to_stripe(attempt.case.money(amount))
    Attempt.objects.filter(pk=attempt.pk).update(next_check_at=now + RETRY_AFTER)
    facts = {"receipt": receipt.pk, "amount": amount, "currency": receipt.currency}
    record(Row("refund.requested", actor, receipt.customer_id, None, facts), now=now)
    return RefundRequest.objects.create(
        merchant_id=attempt.merchant_id, attempt=attempt, amount=amount, asked_at=now
    )


def _send(request: RefundRequest, now: datetime) -> None:
    attempt = request.attempt
    params = {
        "payment_intent": attempt.intent_id,
        "amount": to_stripe(attempt.case.money(request.amount)),
        "metadata": {REQUEST_MARK: str(request.key)},
    }
    stripe_for(attempt.account).post(
        "/v1/refunds", params, idempotency_key=f"dunwell-{request.key}"
    )
    with suppress(StripeFailure):  # it is made, and the sweep books it
        reread(attempt, now=now)


@merchant_lock()
def _give_up(request: RefundRequest, reason: str, now: datetime) -> None:
    if not RefundRequest.objects.filter(pk=request.pk, closed_at=None).update(closed_at=now):
        return
    attempt, case = request.attempt, request.attempt.case
    facts = {"attempt": attempt.pk, "amount": request.amount, "currency": case.currency}
    record(Row("refund.failed", STRIPE, case.customer_id, None, facts, reasoning=reason), now=now)
    ask_a_person(
        WorkKind.REFUND,
        subject=f"refund-request:{request.pk}",
        summary=f"A refund of {case.money(request.amount)} was not made. {reason}",
        customer_id=case.customer_id,
        now=now,
    )
