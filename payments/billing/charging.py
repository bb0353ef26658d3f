"""Puts each closed month's share on the merchant's next invoice from Stripe, exactly once."""

from datetime import datetime

from django.db.models import F

from ledger.lock import merchant_lock
from ledger.recording import Row, record
from payments.billing.models import Account, Statement, Subscription
from payments.billing.subscriptions import platform
from payments.billing.terms import BILLING, CURRENCY

DAYS_TO_PAY_A_LAST_INVOICE = 30


def send_shares(account: Account, *, now: datetime) -> None:
    unsent = Statement.objects.filter(stripe_item="", share__gt=-F("brought_forward"))
    for statement in unsent.order_by("month"):
        _note_sent(statement, _invoice_item(statement, account.stripe_customer), now)


def _invoice_item(statement: Statement, customer: str) -> str:
    """The key stops two workers at once. Stripe forgets it after a day, so we look first."""
    stripe, month = platform(), f"{statement.month:%Y-%m}"
    for item in stripe.each("/v1/invoiceitems", {"customer": customer}):
        if (item["metadata"] or {}).get("dunwell_month") == month:
            return str(item["id"])
    params = {
        "customer": customer,
        "amount": statement.due.minor,
        "currency": CURRENCY.lower(),
        "description": f"Share of cash recovered, {statement}",
        "metadata": {"dunwell_month": month},
    }
    key = f"dunwell-share-{customer}-{month}"
    return str(stripe.post("/v1/invoiceitems", params, idempotency_key=key)["id"])


@merchant_lock()
def _note_sent(statement: Statement, item_id: str, now: datetime) -> None:
    if Statement.objects.filter(pk=statement.pk, stripe_item="").update(stripe_item=item_id):
        Account.objects.update(has_pending_items=True)
        output = {"item": item_id, "amount": statement.due.minor, "currency": CURRENCY}
        facts = {"month": statement.month}
        record(Row("billing.share_sent", BILLING, facts=facts, output=output), now=now)


def invoice_what_is_left(*, now: datetime) -> None:
    """Once the subscription is over, no renewal will pick up a share. Stripe emails an invoice."""
    account = Account.objects.get()
    if not account.has_pending_items or not all(s.is_over for s in Subscription.objects.all()):
        return
    stripe, customer = platform(), account.stripe_customer
    # An item can be on one invoice only, so asking again after a crash bills nothing twice.
    if pending := list(stripe.each("/v1/invoiceitems", {"customer": customer, "pending": True})):
        params = {
            "customer": customer,
            "pending_invoice_items_behavior": "include",
            "collection_method": "send_invoice",
            "days_until_due": DAYS_TO_PAY_A_LAST_INVOICE,
            "auto_advance": True,
        }
        key = f"dunwell-last-invoice-{pending[0]['id']}"
        invoice = stripe.post("/v1/invoices", params, idempotency_key=key)
        record(Row("billing.invoiced", BILLING, output={"stripe_invoice": invoice["id"]}), now=now)
    Account.objects.update(has_pending_items=False)
