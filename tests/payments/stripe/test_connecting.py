from io import StringIO

from accounts.models import Notice
from payments.stripe.accounts import methods_for
from payments.stripe.models import Account
from tests.backoffice.staff import Staff, url
from tests.fakes.stripe import OWN_KEY, post_event
from tests.payments.stripe.steps import checkout, deliver, sweep
from tests.world import Bill


def test_onboarding_offers_nothing_until_stripe_enables_charges(world, stripe_api):
    owner = Staff(world.member("owner"))
    assert "Connect Stripe" in owner.open("merchant-payments", world.merchant)
    answer = owner.client.post(url("merchant-stripe-onboard", world.merchant))
    assert answer["Location"] == world.run("stripe", "--connect")["onboarding_url"]
    assert (methods_for("USD"), Notice.objects.filter(text__contains="Stripe").count()) == (
        set(),
        2,
    )

    stripe_api.finish_onboarding(stripe_api.newest("account"))
    deliver(world, stripe_api)
    assert (methods_for("USD"), methods_for("EUR")) == ({"card", "ach"}, {"card"})


def test_withdrawn_access_stops_checkout_and_holds_whoever_may_have_paid(world, connected):
    world.import_books(Bill("1001", "500.00"))
    checkout(world)
    connected.deauthorize(connected.newest("account"))
    deliver(world, connected)

    assert (world.run("stripe")["account"], world.case()["holds"]) == (None, ["already_paid"])


def test_a_key_is_checked_and_kept_encrypted(world, stripe_api, settings):
    settings.STRIPE_SECRET_KEY = ""
    stripe_api.open_account(OWN_KEY)
    owner = Staff(world.member("owner"))
    assert "not a secret key" in owner.post("merchant-stripe-key", world.merchant, key="pk_live_a")
    assert "was not saved" in owner.post("merchant-stripe-key", world.merchant, key="sk_live_a")
    page = owner.post("merchant-stripe-key", world.merchant, key=OWN_KEY)

    assert Account.objects.get().webhook_url in page
    assert OWN_KEY not in page.html + str(Account.objects.values().get())
    assert world.run("stripe", "--disconnect")["methods"] == []
    assert Account.objects.get().encrypted_key == ""


def test_an_own_key_works_without_a_webhook_and_sooner_with_one(world, own_key, monkeypatch):
    world.import_books(Bill("1001", "500.00"))
    intent = own_key.pay(checkout(world))
    sweep(world)
    assert world.case() is None

    monkeypatch.setattr("sys.stdin", StringIO("whsec_mine\n"))
    monkeypatch.setattr("click.termui.hidden_prompt_func", lambda prompt: input())
    world.run("stripe", "--webhook-secret")
    own_key.refund(intent)
    path = f"/hooks/stripe/{Account.objects.get().webhook_token}"
    assert post_event(own_key.events[-1], path=path) == 401
    assert post_event(own_key.events[-1], path=path, secret="whsec_mine") == 204
    sweep(world)
    assert world.outstanding() == "500.00"


def test_a_live_merchant_takes_no_test_payments(world, own_key, live_by_smtp):
    Account.objects.update(is_live=False)
    shown = world.run("stripe")
    assert (shown["methods"], "test mode" in shown["obstacle"]) == ([], True)
