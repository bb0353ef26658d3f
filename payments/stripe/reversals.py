"""A payment's refunds and disputes as they stand at Stripe, set against what we have booked."""

from dataclasses import dataclass
from datetime import datetime

from accounts.notices import page_members
from cases.models import WorkKind
from cases.worklist import ask_a_person
from compliance.vocabulary import Method
from payments.models import Receipt, ReturnCause
from payments.returns import return_money, undo_return
from payments.stripe.accounts import STRIPE
from payments.stripe.amounts import from_stripe
from payments.stripe.client import StripeObject
from payments.stripe.mandates import cancel_mandates
from payments.stripe.models import RECEIPT_PREFIX, Attempt, Mandate

REQUEST_MARK = "dunwell_refund"
_UNMADE = ("failed", "canceled")
# The bank's own reasons. Any other return of a debit is the customer's objection to it.
_BOUNCES = (
    "bank_cannot_process",
    "check_returned",
    "incorrect_account_details",
    "insufficient_funds",
)


@dataclass(frozen=True, slots=True)
class _Outflow:
    amount: int
    cause: ReturnCause
    reason: str


def book_reversals(
    attempt: Attempt, *, refunds: list[StripeObject], disputes: list[StripeObject], now: datetime
) -> None:
    """Under the merchant's lock. Both lists are whole, and newest first."""
    receipt = Receipt.objects.get(external_id=attempt.external_id)
    wanted = _outflows(attempt, receipt, refunds, disputes)
    booked = set()
    for went_back in receipt.returns.filter(external_id__startswith=RECEIPT_PREFIX, undone_at=None):
        stripe_id = went_back.external_id.split(":")[1]
        # No amount was booked where a person had reversed the receipt already.
        if stripe_id in wanted and went_back.amount in (0, wanted[stripe_id].amount):
            booked.add(stripe_id)
        else:
            reason = f"Stripe put the money of {stripe_id} back."
            undo_return(external_id=went_back.external_id, reason=reason, actor=STRIPE, now=now)
    for stripe_id, outflow in wanted.items():
        if stripe_id not in booked:
            _book(receipt, stripe_id, outflow, now)

    for refund in refunds:
        if refund["status"] in _UNMADE:
            why = refund.get("failure_reason") or refund["status"]
            _tell_once(attempt, refund, f"A refund of {receipt} did not go through ({why})", now)
    for dispute in disputes:
        if dispute["status"] in ("warning_needs_response", "warning_under_review"):
            _tell_once(attempt, dispute, f"The payer's bank is asking about {receipt}", now)
        elif _holds_money(dispute) and attempt.mandate_id:
            mandate = Mandate.objects.filter(pk=attempt.mandate_id)
            cancel_mandates(mandate, reason="A charge was taken back.", actor=STRIPE, now=now)
    marks = {(refund.get("metadata") or {}).get(REQUEST_MARK) for refund in refunds}
    for request in attempt.refund_requests.filter(closed_at=None):
        if str(request.key) in marks:
            request.closed_at = now
            request.save(update_fields=["closed_at"])


def _outflows(
    attempt: Attempt, receipt: Receipt, refunds: list[StripeObject], disputes: list[StripeObject]
) -> dict[str, _Outflow]:
    """By Stripe's id. A dispute can be for the whole of a payment that was partly refunded."""
    made = [refund for refund in reversed(refunds) if refund["status"] not in _UNMADE]
    outflows, left = {}, receipt.amount
    for taken in [*made, *filter(_holds_money, reversed(disputes))]:
        amount = min(from_stripe(taken["amount"], taken["currency"]).minor, left)
        if amount:
            outflows[taken["id"]] = _Outflow(amount, *_cause_of(taken, attempt))
            left -= amount
    return outflows


def _cause_of(taken: StripeObject, attempt: Attempt) -> tuple[ReturnCause, str]:
    if taken["object"] == "refund":
        return ReturnCause.REFUND, "The refund was made through Stripe."
    is_bounce = attempt.method == Method.ACH and taken["reason"] in _BOUNCES
    reason = f"Stripe gives the reason: {taken['reason'].replace('_', ' ')}."
    return ReturnCause.BOUNCED if is_bounce else ReturnCause.CHARGEBACK, reason


def _holds_money(dispute: StripeObject) -> bool:
    status = dispute["status"]
    if status == "prevented":  # by a refund that the dispute itself made, or without one
        return sum(moved["amount"] for moved in dispute.get("balance_transactions") or []) < 0
    return status != "won" and not status.startswith("warning_")


def _book(receipt: Receipt, stripe_id: str, outflow: _Outflow, now: datetime) -> None:
    # A dispute that was won can be lost again, so each booking of an id has its own number.
    prefix = f"{RECEIPT_PREFIX}{stripe_id}:"
    number = receipt.returns.filter(external_id__startswith=prefix).count() + 1
    return_money(
        receipt_id=receipt.pk,
        amount=outflow.amount,
        cause=outflow.cause,
        external_id=f"{prefix}{number}",
        reason=outflow.reason,
        actor=STRIPE,
        now=now,
    )


def _tell_once(attempt: Attempt, about: StripeObject, news: str, now: datetime) -> None:
    if about["id"] in attempt.told_of:
        return
    attempt.told_of.append(about["id"])
    attempt.save(update_fields=["told_of"])
    summary = f"{news}. The money is still yours. See {about['id']} in Stripe's dashboard."
    ask_a_person(
        WorkKind.REFUND if about["object"] == "refund" else WorkKind.RETURNED_PAYMENT,
        subject=f"stripe:{about['id']}"[:60],
        summary=summary,
        customer_id=attempt.case.customer_id,
        now=now,
    )
    page_members(subject=news, text=f"{summary}\n", now=now)
