"""An owner's ways to Stripe's own pages. Dunwell never sees a card."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from accounts.models import Role
from accounts.roles import require_role
from compliance.calendar import start_of
from ledger.actor import Actor
from ledger.recording import Row, record
from payments.billing.models import Account
from payments.billing.standing import account_as_of, billing_url, current_standing, open_account
from payments.billing.subscriptions import first_whole_day, platform, read_subscriptions
from payments.billing.terms import CURRENCY, MONTHLY_PRICE, BillingRefused, Terms
from payments.stripe.client import Stripe, StripeFailure, StripeObject

# Checkout refuses a trial that ends within 48 hours.
_SHORTEST_TRIAL = timedelta(hours=49)


def start_checkout(*, actor: Actor, now: datetime) -> str:
    """Returns the address at which to subscribe."""
    require_role(actor, Role.OWNER)
    stripe = platform()
    with _failures_as_refusals():
        account = _with_customer(open_account(now=now), stripe)
        # In this order, so that a page left open in another tab cannot subscribe a second time.
        query = {"customer": account.stripe_customer, "status": "open"}
        for old in list(stripe.each("/v1/checkout/sessions", query)):
            stripe.post(f"/v1/checkout/sessions/{old['id']}/expire", idempotency_key=None)
        read_subscriptions(account, now=now)
        if current_standing(now).subscription:
            raise BillingRefused("There is a subscription already. Manage it at Stripe.")
        terms = Terms.current()
        params = _checkout(account, terms, now)
        session = stripe.post("/v1/checkout/sessions", params, idempotency_key=None)
    facts = {"price": MONTHLY_PRICE, "percent": terms.percent, "cap": terms.cap}
    record(Row("billing.checkout_opened", actor, facts=facts), now=now)
    return str(session["url"])


def open_portal(*, actor: Actor, now: datetime) -> str:
    """Returns the address at which to change the card, see invoices or cancel."""
    require_role(actor, Role.OWNER)
    stripe, account = platform(), account_as_of(now)
    if not account.stripe_customer:
        raise BillingRefused("There is nothing to manage until you subscribe.")
    params = {"customer": account.stripe_customer, "return_url": billing_url(account.merchant_id)}
    with _failures_as_refusals():
        session = stripe.post("/v1/billing_portal/sessions", params, idempotency_key=None)
    record(Row("billing.portal_opened", actor), now=now)
    return str(session["url"])


@contextmanager
def _failures_as_refusals() -> Iterator[None]:
    try:
        yield
    except StripeFailure as failure:
        raise BillingRefused(f"Stripe's page could not be opened. {failure}") from failure


def _with_customer(account: Account, stripe: Stripe) -> Account:
    """A customer made twice is harmless: only the one stored first is ever used."""
    if not account.stripe_customer:
        merchant = account.merchant
        params = {
            "name": merchant.name,
            "email": merchant.email,
            "metadata": {"dunwell_merchant": merchant.slug},
        }
        customer = stripe.post("/v1/customers", params, idempotency_key=None)
        Account.objects.filter(stripe_customer="").update(stripe_customer=customer["id"])
        account.refresh_from_db(fields=["stripe_customer"])
    return account


def _checkout(account: Account, terms: Terms, now: datetime) -> StripeObject:
    price = {
        "currency": CURRENCY.lower(),
        "unit_amount": MONTHLY_PRICE.minor,
        "recurring": {"interval": "month"},
        "product_data": {"name": "Dunwell"},
    }
    share = f"Plus {terms.rate} of the cash that Dunwell recovers, up to {terms.cap} a month."
    params: StripeObject = {
        "mode": "subscription",
        "customer": account.stripe_customer,
        "line_items": [{"price_data": price, "quantity": 1}],
        "custom_text": {"submit": {"message": share}},
        "success_url": billing_url(account.merchant_id),
        "cancel_url": billing_url(account.merchant_id),
    }
    if now < account.trial_ends_at:
        zone = account.merchant.zone
        ends_on = first_whole_day(max(account.trial_ends_at, now + _SHORTEST_TRIAL), zone)
        params["subscription_data"] = {"trial_end": int(start_of(ends_on, zone).timestamp())}
    return params
