"""One pass over a merchant's billing. The sweep, a webhook and a person all run the same one."""

import logging
from datetime import datetime, timedelta

from django.conf import settings

from payments.billing.charging import invoice_what_is_left, send_shares
from payments.billing.models import Account, Event
from payments.billing.standing import follow_standing, open_account
from payments.billing.statements import close_months
from payments.billing.subscriptions import read_subscriptions
from payments.billing.terms import BillingRefused
from payments.stripe.client import StripeFailure

logger = logging.getLogger(__name__)

KEEP_EVENTS_FOR = timedelta(days=30)


def sync_billing(*, now: datetime) -> str:
    """Returns what went wrong at Stripe, or nothing. The next pass takes up what is left."""
    if not settings.DUNWELL_BILLING:
        follow_standing(now=now)
        return ""
    account, fault = open_account(now=now), ""
    try:
        _sync(account, now)
    except (StripeFailure, BillingRefused) as failure:
        fault = str(failure)[:300]
        logger.warning("Billing of merchant %s: %s", account.merchant_id, fault)
    Account.objects.update(fault=fault)
    return fault


def _sync(account: Account, now: datetime) -> None:
    if not account.stripe_customer:
        follow_standing(now=now)
        close_months(now=now)
        return
    # First, so that nobody lapses or is billed on old news while Stripe cannot be asked.
    read_subscriptions(account, now=now)
    Event.objects.filter(handled_at=None, received_at__lte=now).update(handled_at=now)
    Event.objects.filter(handled_at__lt=now - KEEP_EVENTS_FOR).delete()
    close_months(now=now)
    send_shares(account, now=now)
    invoice_what_is_left(now=now)
