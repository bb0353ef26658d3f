"""Which Stripe account takes a merchant's money, and what it can take."""

from datetime import datetime

from django.conf import settings

from accounts.secrets import decrypt
from compliance.refusal import Refusal
from compliance.vocabulary import Method
from ledger.actor import Actor
from payments.stripe.client import Stripe, StripeObject, StripeRefused, is_live_key
from payments.stripe.models import Account

STRIPE = Actor.rule("stripe")
METHOD_TYPES = {Method.CARD: "card", Method.ACH: "us_bank_account"}


class StripeUnavailable(Refusal):
    pass


def current_account() -> Account | None:
    return Account.objects.filter(disconnected_at=None).select_related("merchant").first()


def methods_for(currency: str) -> set[Method]:
    return methods_of(current_account(), currency)


def methods_of(account: Account | None, currency: str) -> set[Method]:
    if account is None or obstacle_to_charging(account):
        return set()
    return {Method.CARD, Method.ACH} if account.takes_ach and currency == "USD" else {Method.CARD}


def obstacle_to_charging(account: Account) -> str:
    """For staff to read. Blank when there is none."""
    if account.disconnected_at:
        return "The account is disconnected."
    if fault := _platform_fault(account) or account.fault:
        return fault
    if not account.charges_enabled:
        return "Stripe does not let this account take payments yet."
    if account.merchant.is_live and not account.is_live:
        return "The account is in test mode, where a test card could settle a real invoice."
    return ""


def stripe_for(account: Account) -> Stripe:
    """Raises StripeRefused where there is no key to call with."""
    if fault := _platform_fault(account):
        raise _no_key(fault)
    if not account.has_own_key:
        return Stripe(settings.STRIPE_SECRET_KEY, account.stripe_id)
    if not account.encrypted_key:
        raise _no_key("The account is disconnected.")
    try:
        return Stripe(decrypt(account.encrypted_key))
    except Refusal as refusal:
        raise _no_key(str(refusal)) from None


def described(found: StripeObject, *, now: datetime) -> dict[str, object]:
    """An Account's fields, from Stripe's object."""
    capabilities = found.get("capabilities") or {}
    name = (found.get("business_profile") or {}).get("name") or found.get("email") or ""
    return {
        "name": name[:200],
        "charges_enabled": bool(found.get("charges_enabled")),
        "takes_ach": capabilities.get("us_bank_account_ach_payments") == "active",
        "read_at": now,
    }


def _platform_fault(account: Account) -> str:
    key = settings.STRIPE_SECRET_KEY
    if account.has_own_key or (key and is_live_key(key) == account.is_live):
        return ""
    mode = "live" if account.is_live else "test"
    return f"This account needs STRIPE_SECRET_KEY to be the platform's {mode} key."


def _no_key(message: str) -> StripeRefused:
    return StripeRefused(message, status=401, error={})
