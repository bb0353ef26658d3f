"""Follows an account itself: what it may charge, and Stripe's own list of its events.

The list finds what no webhook brought, about a payment of any age, in one call.
"""

from datetime import datetime, timedelta

from accounts.models import Role
from accounts.notices import page_members
from accounts.roles import require_role
from cases.models import WorkKind
from cases.worklist import ask_a_person, close_items_about
from ledger.actor import Actor
from ledger.lock import merchant_lock
from ledger.recording import Row, record
from payments.stripe.accounts import (
    STRIPE,
    StripeUnavailable,
    current_account,
    described,
    stripe_for,
)
from payments.stripe.client import Stripe, StripeRefused, StripeUnanswered
from payments.stripe.connecting import NotConnected, retire
from payments.stripe.events import FOLLOWED, read_again, store_events
from payments.stripe.models import UNSETTLED, Account, Attempt, AttemptStatus
from payments.stripe.reading import RETRY_AFTER

_EVERY = timedelta(minutes=10)
_ACCOUNT_FRESH_FOR = timedelta(days=1)
_OVERLAP = timedelta(minutes=30)  # an event can be listed some time after it is dated
_LISTED_FOR = timedelta(days=29)


def check_now(*, actor: Actor, now: datetime) -> None:
    require_role(actor, Role.APPROVER)
    account = current_account()
    if account is None:
        raise NotConnected("No Stripe account is connected.")
    account.read_at = None
    try:
        check_account(account, now=now)
    except StripeUnanswered as silence:
        raise StripeUnavailable(str(silence)) from None


def check_account(account: Account, *, now: datetime) -> None:
    """Raises StripeUnanswered. A refusal is shown to a person instead."""
    mine = Account.objects.filter(pk=account.pk, next_check_at__isnull=False)
    is_onboarding = not account.charges_enabled and now - account.connected_at < _ACCOUNT_FRESH_FOR
    mine.update(next_check_at=now + (RETRY_AFTER if is_onboarding else _EVERY))
    is_stale = account.read_at is None or now - account.read_at >= _ACCOUNT_FRESH_FOR
    try:
        stripe = stripe_for(account)
        if is_stale or account.fault or not account.charges_enabled:
            _note(account, described(stripe.get("/v1/account"), now=now), now)
        _read_events(stripe, account, now)
    except StripeRefused as refusal:
        _note_refusal(account, refusal, now)
        return
    if account.fault:
        mine.update(fault="")
        close_items_about([account.subject], now=now)


@merchant_lock()
def _note(account: Account, fields: dict[str, object], now: datetime) -> None:
    account.refresh_from_db()
    Account.objects.filter(pk=account.pk).update(**fields)
    if fields["charges_enabled"] == account.charges_enabled or account.disconnected_at:
        return
    output = {"charges_enabled": fields["charges_enabled"]}
    facts = {"account": account.stripe_id}
    record(Row("stripe.account_changed", STRIPE, facts=facts, output=output), now=now)
    if fields["charges_enabled"]:
        close_items_about([account.subject], now=now)
    else:
        _tell(account, "Stripe has stopped this account from taking payments.", now)


def _read_events(stripe: Stripe, account: Account, now: datetime) -> None:
    since = int((account.events_read_at - _OVERLAP).timestamp())
    query = {"types": list(FOLLOWED), "created": {"gte": since}}
    store_events(account, list(stripe.each("/v1/events", query)), now=now)
    if now - account.events_read_at > _LISTED_FOR:  # Stripe has forgotten some
        read_again(Attempt.objects.filter(account=account, status=AttemptStatus.PAID), now)
    Account.objects.filter(pk=account.pk).update(events_read_at=now)


@merchant_lock()
def _note_refusal(account: Account, refusal: StripeRefused, now: datetime) -> None:
    account.refresh_from_db()
    is_in_use = account.disconnected_at is None
    if refusal.code == "account_invalid" and not account.has_own_key:
        retire(account, keep_watching=False, actor=STRIPE, now=now)
        read_again(Attempt.objects.filter(account=account, status__in=UNSETTLED), now)
        if is_in_use:
            _tell(account, "The Stripe account has withdrawn Dunwell's access.", now)
    elif is_in_use:
        if not account.fault:
            _tell(account, f"Stripe refuses Dunwell's requests. {refusal}", now)
        Account.objects.filter(pk=account.pk).update(fault=f"Stripe refused: {refusal}")


def _tell(account: Account, news: str, now: datetime) -> None:
    summary = f"{news} Customers cannot pay by card or debit. See the Payments page."
    ask_a_person(
        WorkKind.FAILURE, subject=account.subject, summary=summary, customer_id=None, now=now
    )
    page_members(subject="Card and debit payments have stopped", text=f"{summary}\n", now=now)
