from datetime import date, datetime, time

import pytest

from accounts.models import Notice
from payments.billing.models import Event
from tests.backoffice.staff import Staff
from tests.fakes.stripe_api import SERVER_ERROR, signed
from tests.fakes.stripe_billing import WEBHOOK_SECRET

AFTER_THE_TRIAL = date(2026, 4, 14)
WARNING = "your Dunwell trial ends soon"
PAUSED, RESUMED = "outreach is paused", "billing no longer holds up outreach"


def trial_end(billing):
    return (
        datetime.fromtimestamp(
            billing.stripe.subscription["trial_end"], billing.world.merchant.zone
        )
        .replace(tzinfo=None)
        .isoformat()
    )


def test_with_billing_off_the_page_says_so_and_nothing_calls_stripe(world, unbilled, stripe):
    unbilled.sweep(on=date(2027, 1, 5))

    page = unbilled.page()
    assert "Billing is off on this installation" in page
    assert "$99" not in page
    assert not page.offers("merchant-billing-subscribe", world.merchant)
    for button in ("subscribe", "manage", "check"):
        assert "Billing is off" in unbilled.refusal(button)
    assert world.run("billing", "--sync")["state"] == "off"
    assert unbilled.hook(signed({}, WEBHOOK_SECRET)) == 404
    assert (stripe.requests, unbilled.is_paused, unbilled.notices) == ([], False, [])


def test_a_trial_needs_no_card_warns_twice_and_then_lapses(world, billing, stripe):
    viewer = world.member("viewer")
    assert "The last day of your free trial is 9 April 2026" in billing.page()

    for day in range(1, 10):
        billing.sweep(on=date(2026, 4, day))
        assert billing.notices == [WARNING] * ((day >= 3) + (day >= 9))
    world.move_to(date(2026, 4, 9), time(23, 59))
    billing.sweep()
    assert not billing.is_paused

    world.wait(minutes=1)
    billing.sweep()
    billing.sweep()
    assert (billing.state, billing.is_paused) == ("lapsed", True)
    assert billing.notices == [WARNING, WARNING, PAUSED]
    assert len(world.ledger("billing.lapsed")) == 1
    assert stripe.requests == []
    notice = Notice.objects.latest("pk")
    assert viewer.email in notice.to
    assert notice.text.split()[-1].endswith(f"/m/{world.merchant.slug}/settings/billing/")


def test_switching_billing_on_gives_an_old_merchant_a_whole_trial(world, unbilled, settings):
    world.move_to(date(2027, 1, 1))
    settings.DUNWELL_BILLING = True

    assert "30 January 2027" in world.run("billing", "--sync")["summary"]
    assert not unbilled.is_paused


def test_subscribing_early_costs_nothing_until_the_trial_ends(billing, stripe):
    billing.subscribe()

    [asked] = [call.params for call in stripe.posted("/v1/checkout/sessions")]
    price = asked["line_items"][0]["price_data"]
    assert (price["unit_amount"], price["currency"]) == ("9900", "usd")
    assert price["recurring"] == {"interval": "month"}
    assert "5% of the cash" in asked["custom_text"]["submit"]["message"]
    assert trial_end(billing) == "2026-04-10T00:00:00"
    assert "The next invoice is on 10 April 2026" in billing.page()

    billing.sweep(on=date(2026, 4, 9))
    billing.sweep(on=AFTER_THE_TRIAL)
    assert (billing.state, billing.notices) == ("subscribed", [])


def test_on_the_trials_last_day_it_is_stretched_to_what_stripe_accepts(world, billing):
    world.move_to(date(2026, 4, 9))
    billing.subscribe()

    assert trial_end(billing) == "2026-04-12T00:00:00"


def test_subscribing_after_a_lapse_resumes_outreach_with_no_second_trial(world, billing, stripe):
    billing.sweep(on=AFTER_THE_TRIAL)
    billing.subscribe()

    assert (stripe.subscription["status"], billing.is_paused) == ("active", False)
    assert billing.notices == [PAUSED, RESUMED]
    assert len(world.ledger("billing.resumed")) == 1


def test_two_tabs_and_a_lost_webhook_make_no_second_subscription(billing, stripe):
    first, second = billing.press("subscribe"), billing.press("subscribe")
    with pytest.raises(AssertionError, match="expired"):
        stripe.complete_checkout(first)
    stripe.complete_checkout(second)

    assert "There is a subscription already" in billing.refusal("subscribe")
    assert len(stripe.all("customer")) == 1


def test_only_an_owner_gets_to_stripes_pages(world, billing, stripe):
    assert "nothing to manage" in billing.refusal("manage")
    billing.subscribe()

    assert billing.press("manage") == f"{stripe.url}/portal/{stripe.subscription['customer']}"
    approver = Staff(world.member("approver"))
    for name in ("merchant-billing-manage", "merchant-billing-subscribe"):
        assert not approver.open("merchant-billing", world.merchant).offers(name, world.merchant)
        assert approver.post(name, world.merchant).status == 403


def test_a_failure_to_open_checkout_names_its_cause(billing, stripe, settings):
    stripe.refusals = [SERVER_ERROR]
    assert "Stripe is not available" in billing.refusal("subscribe")

    settings.STRIPE_SECRET_KEY = ""
    assert "has not set STRIPE_SECRET_KEY" in billing.refusal("subscribe")


def test_outreach_goes_on_while_stripe_retries_and_pauses_when_it_gives_up(paying, stripe):
    stripe.renew(is_paid=False)
    paying.deliver()
    paying.sweep(on=date(2026, 4, 28))
    assert (paying.state, paying.is_paused) == ("grace", False)

    stripe.change(status="unpaid")
    paying.deliver()
    assert paying.is_paused
    assert not paying.page().offers("merchant-billing-subscribe", paying.world.merchant)

    stripe.change(status="active")
    assert "up to date" in paying.refusal("check")
    assert paying.notices == ["a payment to Dunwell failed", PAUSED, RESUMED]


def test_grace_ends_after_30_days_if_stripe_never_gives_up(paying, stripe):
    stripe.renew(is_paid=False)
    paying.deliver()

    paying.sweep(on=date(2026, 5, 14))
    assert not paying.is_paused
    paying.sweep(on=date(2026, 5, 15))
    assert paying.is_paused


def test_a_cancelled_subscription_runs_to_its_end_and_a_new_one_can_follow(paying, stripe):
    stripe.change(cancel_at_period_end=True)
    paying.deliver()
    assert "It is cancelled, and ends on 10 May 2026" in paying.page()

    paying.world.move_to(date(2026, 5, 10))
    stripe.end()
    paying.sweep()  # its webhook is lost
    assert paying.is_paused

    paying.subscribe()
    assert (paying.state, paying.is_paused) == ("subscribed", False)


def test_late_and_repeated_webhooks_change_nothing(paying, stripe):
    stripe.change(status="unpaid")
    stripe.change(status="active")
    events = stripe.take_events()[::-1]
    paying.deliver(events)
    asked = len(stripe.requests)

    paying.deliver(events)

    assert (paying.state, paying.notices, len(stripe.requests)) == ("subscribed", [], asked)


def test_only_a_fresh_signed_event_about_our_own_customer_is_stored(billing, stripe):
    stripe.complete_checkout(billing.press("subscribe"))
    event = stripe.events[-1]

    assert billing.hook(signed(event, "whsec_other")) == 401
    assert billing.hook(signed(event, WEBHOOK_SECRET, age=301)) == 401
    assert billing.hook(signed([], WEBHOOK_SECRET)) == 401
    strangers = [{"data": {"object": {"customer": who}}} for who in ("cus_other", "", None)]
    billing.deliver([event | other for other in (*strangers, {"account": "acct_1"})])
    assert (Event.objects.count(), billing.state) == (0, "trial")


def test_nobody_lapses_while_stripe_cannot_be_asked(world, billing, stripe):
    stripe.complete_checkout(billing.press("subscribe"))
    stripe.is_down = True
    billing.deliver()
    billing.sweep(on=AFTER_THE_TRIAL)

    assert not billing.is_paused
    assert "outreach is paused" not in billing.page()
    assert "The last check with Stripe failed" in billing.page()
    assert "Stripe did not answer" in world.refusal("billing", "--sync")
    assert Event.objects.filter(handled_at=None).count() == 2

    stripe.is_down = False
    billing.sweep()
    assert (billing.state, billing.notices) == ("subscribed", [])
    assert "failed" not in billing.page()
    assert not Event.objects.filter(handled_at=None).exists()


def test_one_merchants_subscription_is_not_anothers(billing, new_world):
    other = new_world(name="Southgate Timber")
    billing.subscribe()
    billing.sweep()
    billing.sweep(on=AFTER_THE_TRIAL)

    assert (billing.state, other.run("billing")["state"]) == ("subscribed", "lapsed")
