"""Connecting a Stripe account, by Connect's onboarding or with its own key, and leaving it."""

import re
import uuid
from contextlib import suppress
from datetime import datetime

from django.conf import settings

from accounts.merchants import current_merchant
from accounts.models import Role
from accounts.payee import announce_new_payment_details
from accounts.roles import require_role
from accounts.secrets import encrypt
from cases.worklist import close_items_about
from compliance.refusal import Refusal
from ledger.actor import Actor
from ledger.lock import merchant_lock
from ledger.recording import Row, record
from ledger.tenancy import current_merchant_id
from payments.stripe.accounts import current_account, described
from payments.stripe.client import Stripe, StripeFailure, StripeObject, is_secret_key
from payments.stripe.events import FOLLOWED
from payments.stripe.mandates import cancel_mandates
from payments.stripe.models import UNSETTLED, Account, Attempt, AttemptStatus, Mandate
from payments.stripe.reading import close_session

# The merchant has Stripe's own dashboard, pays Stripe's fees, and answers to Stripe for losses.
_CONTROLLER = {
    "fees": {"payer": "account"},
    "losses": {"payments": "stripe"},
    "requirement_collection": "stripe",
    "stripe_dashboard": {"type": "full"},
}


class NotConnected(Refusal):
    pass


def is_platform() -> bool:
    return bool(settings.STRIPE_SECRET_KEY)


def start_onboarding(*, back_to: str, actor: Actor, now: datetime) -> str:
    """The address of Stripe's form, good for one visit."""
    require_role(actor, Role.OWNER)
    if not is_platform():
        raise NotConnected("This server has no Stripe platform. Use your own Stripe key.")
    platform = Stripe(settings.STRIPE_SECRET_KEY)
    try:
        # An account whose answer is lost stays empty, so a new key each time does no harm.
        made = None if current_account() else _create_account(platform)
        account = _begin_onboarding(made, is_live=platform.is_live, actor=actor, now=now)
        link = {
            "account": account.stripe_id,
            "type": "account_onboarding",
            "refresh_url": back_to,
            "return_url": back_to,
        }
        return str(platform.post("/v1/account_links", link, idempotency_key=None)["url"])
    except StripeFailure as failure:
        raise NotConnected(f"Stripe's form could not be opened. {failure}") from None


def _create_account(platform: Stripe) -> StripeObject:
    merchant = current_merchant()
    wanted = ["card_payments", "transfers"]
    if merchant.country == "US":
        wanted.append("us_bank_account_ach_payments")
    params = {
        "controller": _CONTROLLER,
        "country": merchant.country,
        "email": merchant.email,
        "business_profile": {"name": merchant.name},
        "capabilities": {name: {"requested": True} for name in wanted},
    }
    return platform.post("/v1/accounts", params, idempotency_key=f"dunwell-{uuid.uuid4()}")


@merchant_lock()
def _begin_onboarding(
    made: StripeObject | None, *, is_live: bool, actor: Actor, now: datetime
) -> Account:
    account = current_account()
    if account is None and made:
        account = _store(made, has_own_key=False, is_live=is_live, now=now)
    if account is None or account.has_own_key:
        raise NotConnected("Disconnect the Stripe account that is in use first.")
    # Each visit is announced, since the form also says which bank Stripe pays out to.
    announce_new_payment_details(what="Stripe's set-up form was opened", actor=actor, now=now)
    Account.objects.filter(pk=account.pk).update(read_at=None, next_check_at=now)
    record(Row("stripe.onboarding", actor, facts={"account": account.stripe_id}), now=now)
    return account


def use_own_key(*, key: str, actor: Actor, now: datetime) -> Account:
    """Also replaces the key of the account that is in use."""
    require_role(actor, Role.OWNER)
    key = key.strip()
    if is_platform():
        raise NotConnected("This server connects Stripe accounts by onboarding, not by key.")
    if not is_secret_key(key):
        raise NotConnected("That is not a secret key. One starts with sk_ or rk_, not pk_.")
    stripe = Stripe(key)
    try:
        found = stripe.get("/v1/account")
        # A restricted key that could take money but not follow it would lose payments.
        for path in ("checkout/sessions", "payment_intents", "refunds", "disputes"):
            stripe.get(f"/v1/{path}", {"limit": 1})
        stripe.get("/v1/events", {"limit": 1, "types": list(FOLLOWED)})
    except StripeFailure as failure:
        raise NotConnected(f"The key was not saved. {failure}") from None

    with merchant_lock():
        announce_new_payment_details(what="a Stripe key was saved", actor=actor, now=now)
        same = {"stripe_id": found["id"], "is_live": stripe.is_live, "has_own_key": True}
        account = Account.objects.filter(**same).first()
        if current_account() not in (None, account):
            raise NotConnected(
                "That key is for another Stripe account or mode. Disconnect this one first."
            )
        account = account or _store(found, has_own_key=True, is_live=stripe.is_live, now=now)
        Account.objects.filter(pk=account.pk).update(
            encrypted_key=encrypt(key),
            disconnected_at=None,
            fault="",
            next_check_at=now,
            **described(found, now=now),
        )
        Attempt.objects.filter(account=account, is_left_to_a_person=True).update(next_check_at=now)
        close_items_about([account.subject], now=now)
        record(Row("stripe.key_saved", actor, facts={"account": account.stripe_id}), now=now)
    account.refresh_from_db()
    return account


def _store(found: StripeObject, *, has_own_key: bool, is_live: bool, now: datetime) -> Account:
    return Account.objects.create(
        merchant_id=current_merchant_id(),
        stripe_id=found["id"],
        has_own_key=has_own_key,
        is_live=is_live,
        connected_at=now,
        events_read_at=now,
        next_check_at=now,
        **described(found, now=now),
    )


@merchant_lock()
def set_webhook_secret(*, secret: str, actor: Actor, now: datetime) -> None:
    require_role(actor, Role.OWNER)
    account, secret = current_account(), secret.strip()
    if account is None or not account.has_own_key:
        raise NotConnected("Only an account with its own key has its own webhook. Save one first.")
    if not re.fullmatch(r"whsec_[!-~]+", secret):
        raise NotConnected("That is not a signing secret. One starts with whsec_.")
    account.encrypted_webhook_secret = encrypt(secret)
    account.save(update_fields=["encrypted_webhook_secret"])
    record(Row("stripe.webhook_saved", actor, facts={"account": account.stripe_id}), now=now)


def disconnect(*, actor: Actor, now: datetime) -> None:
    """An own key is forgotten. A connected account is still watched, while Stripe allows it."""
    require_role(actor, Role.OWNER)
    account = current_account()
    if account is None:
        raise NotConnected("No Stripe account is connected.")
    under_way = Attempt.objects.filter(
        account=account, status__in=UNSETTLED, is_left_to_a_person=False
    )
    for attempt in under_way.filter(status=AttemptStatus.OPEN):
        with suppress(StripeFailure):
            close_session(attempt, now=now)
    with merchant_lock():
        if under_way.exists():
            raise NotConnected("A payment is still under way. Disconnect once it has settled.")
        announce_new_payment_details(what="Stripe was disconnected", actor=actor, now=now)
        retire(account, keep_watching=not account.has_own_key, actor=actor, now=now)


@merchant_lock()
def retire(account: Account, *, keep_watching: bool, actor: Actor, now: datetime) -> None:
    Account.objects.filter(pk=account.pk).update(
        disconnected_at=account.disconnected_at or now,
        encrypted_key="",
        encrypted_webhook_secret="",
        next_check_at=now if keep_watching else None,
    )
    close_items_about([account.subject], now=now)
    mandates = Mandate.objects.filter(account=account)
    cancel_mandates(mandates, reason="Stripe was disconnected.", actor=actor, now=now)
    record(Row("stripe.disconnected", actor, facts={"account": account.stripe_id}), now=now)
