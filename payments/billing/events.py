"""Webhooks. They repeat, get lost and come out of order, so none is taken at its word."""

from datetime import datetime

from ledger.tenancy import merchant_scope
from payments.billing.models import Account, Event
from payments.stripe.client import StripeObject

_KINDS = ("customer.subscription.", "invoice.", "checkout.session.")


def store_event(event: StripeObject, *, now: datetime) -> int | None:
    """Returns the merchant whose billing has news, if there is one."""
    customer = event["data"]["object"].get("customer")
    # With an account, it is about a merchant's own customer rather than ours.
    if event.get("account") or not event["type"].startswith(_KINDS):
        return None
    if not customer or not isinstance(customer, str):
        return None
    account = Account.objects.across_merchants().filter(stripe_customer=customer).first()
    if account is None:
        return None
    with merchant_scope(account.merchant_id):
        details = {"merchant_id": account.merchant_id, "kind": event["type"], "received_at": now}
        stored, _ = Event.objects.get_or_create(stripe_id=event["id"], defaults=details)
    return None if stored.handled_at else account.merchant_id
