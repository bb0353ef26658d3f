"""Our copy of what Stripe says about a merchant's subscriptions."""

from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

from django.conf import settings

from compliance.calendar import ONE_DAY, start_of
from ledger.lock import merchant_lock
from ledger.recording import Row, record
from payments.billing.models import Account, Subscription
from payments.billing.standing import (
    State,
    account_as_of,
    current_standing,
    follow_standing,
    tell_members,
)
from payments.billing.terms import BILLING, BillingRefused, require_billing
from payments.stripe.client import Stripe, StripeObject

# Its first payment has not gone through.
_NEVER_STARTED = ("incomplete", "incomplete_expired")


def platform() -> Stripe:
    """Every call to Stripe starts here, so none is made with billing off."""
    require_billing()
    if not settings.STRIPE_SECRET_KEY:
        raise BillingRefused("Billing is on, but the operator has not set STRIPE_SECRET_KEY.")
    return Stripe(settings.STRIPE_SECRET_KEY)


def read_subscriptions(account: Account, *, now: datetime) -> None:
    """All of the customer's, so that one is found even if its every webhook was lost."""
    query = {"customer": account.stripe_customer, "status": "all"}
    _store(list(platform().each("/v1/subscriptions", query))[::-1], now)


@merchant_lock()
def _store(found: list[StripeObject], now: datetime) -> None:
    account = account_as_of(now)
    if account.read_at and account.read_at > now:
        return  # another worker asked later, and was answered first
    Account.objects.update(read_at=now)
    before = current_standing(now)
    stored = {one.stripe_id: one for one in Subscription.objects.all()}
    for data in found:
        new = Subscription(merchant_id=account.merchant_id, stripe_id=data["id"])
        subscription = stored.get(data["id"], new)
        was = (subscription.status, subscription.cancels_at)
        _copy(data, subscription, account.merchant.zone, now)
        subscription.save()
        if was != (subscription.status, subscription.cancels_at):
            facts = {"subscription": subscription.stripe_id}
            output = {"status": subscription.status, "cancels_at": subscription.cancels_at}
            row = Row("billing.subscription_changed", BILLING, facts=facts, output=output)
            record(row, now=now)
    after = current_standing(now)
    if after.state == State.GRACE and before.state != State.GRACE:
        text = f"{after.summary} An owner can change the card here:"
        tell_members("a payment to Dunwell failed", text, now=now)
    follow_standing(now=now)


def _copy(data: StripeObject, subscription: Subscription, zone: ZoneInfo, now: datetime) -> None:
    status = subscription.status = data["status"]
    ends = [item["current_period_end"] for item in data["items"]["data"]]
    subscription.renews_at = _moment(min(ends)) if ends else None
    at_period_end = subscription.renews_at if data["cancel_at_period_end"] else None
    subscription.cancels_at = _moment(data["cancel_at"]) if data["cancel_at"] else at_period_end
    since = subscription.past_due_since or now
    subscription.past_due_since = since if status == "past_due" else None
    if data["ended_at"]:
        subscription.ended_on = _moment(data["ended_at"]).astimezone(zone).date()
    # Free time that the operator grants later moves `trial_end`, and must not undo past months.
    has_begun = (subscription.first_paid_day or date.max) <= now.astimezone(zone).date()
    if status not in _NEVER_STARTED and not has_begun:
        start = _moment(max(data["start_date"], data["trial_end"] or 0))
        subscription.first_paid_day = first_whole_day(start, zone)


def first_whole_day(moment: datetime, zone: ZoneInfo) -> date:
    day = moment.astimezone(zone).date()
    return day if start_of(day, zone) == moment else day + ONE_DAY


def _moment(stamp: int) -> datetime:
    return datetime.fromtimestamp(stamp, UTC)
