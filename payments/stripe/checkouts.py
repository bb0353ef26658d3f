"""Stripe's hosted Checkout. A case has at most one session that can be paid."""

import hashlib
import logging
from contextlib import suppress
from datetime import datetime, timedelta

from django.db.models import QuerySet

from cases.models import Case
from cases.snapshot import Snapshot, load_snapshot
from compliance.refusal import Refusal
from compliance.vocabulary import Method
from ledger.actor import CUSTOMER
from ledger.lock import merchant_lock
from ledger.recording import Row, record
from payments.payable import Payable, is_frozen, last_entry_of, pending_receipts
from payments.stripe.accounts import (
    METHOD_TYPES,
    StripeUnavailable,
    current_account,
    methods_of,
    stripe_for,
)
from payments.stripe.amounts import NotChargeable, to_charge
from payments.stripe.client import StripeFailure, StripeObject, StripeRefused
from payments.stripe.models import UNDECIDED, Account, Attempt, AttemptStatus
from payments.stripe.reading import RETRY_AFTER, close_session, reread
from payments.stripe.wording import describe, stripe_locale

logger = logging.getLogger(__name__)

# Short, as an open session is read again before any reminder leaves. Stripe's least is 30 minutes.
_LIFE = timedelta(hours=1)
_REUSED_FOR = timedelta(minutes=45)
STARTING_LEASE = timedelta(minutes=2)
_TRY_AGAIN = "The payment page could not be opened, and nothing was charged. Try again shortly."


class AccountChanged(Refusal):
    def __init__(self) -> None:
        super().__init__("A payment or another change has just come in. Check what is left to pay.")


class PaymentUnderWay(Refusal):
    def __init__(self) -> None:
        super().__init__("Another payment may be under way. Do not pay again until it shows.")


def start_checkout(*, payable: Payable, method: Method, locale: str, now: datetime) -> str:
    """The address to send the customer to."""
    case, account = payable.case, current_account()
    if account is None or method not in methods_of(account, case.currency):
        raise StripeUnavailable("That way to pay is not available. Choose another.")
    to_charge(payable.amount)
    wanted = Attempt(
        merchant_id=case.merchant_id,
        account=account,
        case=case,
        method=method,
        amount=payable.amount.minor,
        invoice_ids=list(payable.invoice_ids),
        last_entry_id=last_entry_of(case),
        description=describe(account.merchant.name, payable.invoice_ids),
        locale=stripe_locale(locale),
        case_digest=digest_of(load_snapshot(case.pk, now=now)),
        started_at=now,
        next_check_at=now + STARTING_LEASE,
    )
    try:
        for attempt in _open_sessions(case.pk):
            (reread if _serves(attempt, wanted) else close_session)(attempt, now=now)
    except StripeFailure:
        raise PaymentUnderWay from None
    attempt = _claim(wanted, now=now)
    return attempt.url or _open(attempt, account, now)


def look_for_payment(*, case_id: int, now: datetime) -> None:
    for attempt in _open_sessions(case_id):
        with suppress(StripeFailure):  # the sweep asks again, and reminders wait for it
            reread(attempt, now=now)


def close_sessions(case_id: int, *, now: datetime) -> None:
    """Raises StripeFailure if one may still be open."""
    for attempt in _open_sessions(case_id):
        close_session(attempt, now=now)


def make_way(case: Case, *, now: datetime) -> None:
    """Before it is paid by another road, nothing may be payable or just paid at Stripe."""
    try:
        close_sessions(case.pk, now=now)
    except StripeFailure:
        raise PaymentUnderWay from None
    with merchant_lock():
        _require_unchanged(case)
        _require_no_other(case)


def _require_unchanged(case: Case) -> None:
    same = Case.objects.filter(pk=case.pk, revision=case.revision, pay_token=case.pay_token)
    if not same.exists():
        raise AccountChanged


def _require_no_other(case: Case) -> None:
    drop_unopened(undecided(case.pk))
    if undecided(case.pk).exists():
        raise PaymentUnderWay


def digest_of(snapshot: Snapshot) -> str:
    """A session is withdrawn once this changes."""
    balances = sorted((invoice.pk, invoice.outstanding) for invoice in snapshot.invoices)
    on_its_way = [receipt.pk for receipt in pending_receipts(snapshot.case)]
    state = (snapshot.case.pay_token, is_frozen(snapshot), balances, on_its_way)
    return hashlib.sha256(repr(state).encode()).hexdigest()


def undecided(case_id: int) -> QuerySet[Attempt]:
    return Attempt.objects.filter(case_id=case_id, status__in=UNDECIDED, is_left_to_a_person=False)


def drop_unopened(attempts: QuerySet[Attempt]) -> None:
    """Safe whatever Stripe did, since the address of such a session is never given out."""
    unopened = attempts.filter(status=AttemptStatus.STARTING, mandate=None)
    unopened.update(status=AttemptStatus.DROPPED, next_check_at=None)


def _open_sessions(case_id: int) -> list[Attempt]:
    return list(undecided(case_id).filter(status=AttemptStatus.OPEN))


def _serves(attempt: Attempt, wanted: Attempt) -> bool:
    fields = ("account_id", "mandate_id", "method", "amount", "invoice_ids", "case_digest")
    is_same = all(getattr(attempt, name) == getattr(wanted, name) for name in fields)
    life = _REUSED_FOR if attempt.url else STARTING_LEASE
    return is_same and wanted.started_at - attempt.started_at < life


@merchant_lock()
def _claim(wanted: Attempt, *, now: datetime) -> Attempt:
    """Twin clicks get one attempt, and so one idempotency key."""
    case = wanted.case
    _require_unchanged(case)
    if twin := next((a for a in undecided(case.pk) if _serves(a, wanted)), None):
        return twin
    _require_no_other(case)
    wanted.save()
    facts = {"amount": wanted.amount, "currency": case.currency, "invoices": wanted.invoice_ids}
    output = {"attempt": wanted.pk, "method": wanted.method}
    record(Row("checkout.started", CUSTOMER, case.customer_id, case.pk, facts, output), now=now)
    return wanted


def _open(attempt: Attempt, account: Account, now: datetime) -> str:
    mine = Attempt.objects.filter(pk=attempt.pk)
    try:
        session = stripe_for(account).post(
            "/v1/checkout/sessions", _session(attempt), idempotency_key=f"dunwell-{attempt.key}"
        )
    except StripeFailure as failure:
        drop_unopened(mine)  # Stripe would replay its error under this key
        logger.warning("Stripe opened no session for attempt %s: %s", attempt.pk, failure)
        raise _refusal_for(failure, attempt) from None
    with merchant_lock():
        mine.filter(status=AttemptStatus.STARTING).update(
            status=AttemptStatus.OPEN,
            session_id=session["id"],
            url=session["url"],
            read_at=now,
            next_check_at=now + RETRY_AFTER,
        )
        if not mine.filter(status=AttemptStatus.OPEN).exists():
            raise StripeUnavailable(_TRY_AGAIN)
    return str(session["url"])


def _refusal_for(failure: StripeFailure, attempt: Attempt) -> Refusal:
    if not isinstance(failure, StripeRefused) or failure.is_about_access:
        return StripeUnavailable(_TRY_AGAIN)
    trouble = {"amount_too_small": "is too small to", "amount_too_large": "is too large to"}
    verb = trouble.get(failure.code, "cannot")
    return NotChargeable(f"{attempt.money} {verb} be paid that way. Use another way to pay.")


def _session(attempt: Attempt) -> StripeObject:
    """Only from what is stored: a repeat under the same key must be the same request."""
    price = {
        "currency": attempt.case.currency.lower(),
        "unit_amount": to_charge(attempt.money),
        "product_data": {"name": attempt.description},
    }
    metadata = {"dunwell_attempt": str(attempt.key)}
    return {
        "mode": "payment",
        "line_items": [{"quantity": 1, "price_data": price}],
        "allowed_payment_method_types": [METHOD_TYPES[Method(attempt.method)]],
        "adaptive_pricing": {"enabled": False},  # an invoice is paid in its own currency
        "payment_intent_data": {"description": attempt.description, "metadata": metadata},
        "metadata": metadata,
        "locale": attempt.locale,
        "expires_at": int((attempt.started_at + _LIFE).timestamp()),
        "success_url": f"{attempt.case.pay_link}/paid",
        "cancel_url": attempt.case.pay_link,
    }
