from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection
from django.utils import timezone

from cases.models import Case
from compliance.refusal import Refusal
from compliance.vocabulary import Method
from outreach.outbox import send_due
from payments.models import Receipt
from payments.stripe.models import Event
from payments.stripe.sweep import catch_up
from tests.fakes.stripe import post_event
from tests.payments.stripe.steps import checkout, deliver, sweep
from tests.world import Bill


@pytest.fixture
def api(world, connected):
    world.import_books(Bill("1001", "500.00", gross="1000.00"))
    return connected


def receipts():
    return list(Receipt.objects.values_list("amount", "status", "settlement"))


def payment_events():
    return Event.objects.exclude(type="account.updated").count()


def at_once(world, work, arguments):
    start = Barrier(len(arguments))

    def run(argument):
        start.wait()
        try:
            with world.scope():
                return work(argument)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(arguments)) as workers:
        return list(workers.map(run, arguments))


@pytest.mark.parametrize(
    ("amount", "currency", "sent"),
    [
        ("100", "JPY", "100"),
        ("100", "ISK", "10000"),
        ("100.00", "MGA", "100"),
        ("1.250", "KWD", "1250"),
        ("19.99", "EUR", "1999"),
    ],
)
def test_the_amount_is_sent_in_stripes_units(world, connected, amount, currency, sent):
    world.import_books(Bill("1001", amount, currency=currency))
    connected.pay(checkout(world, currency=currency))
    deliver(world, connected)

    [call] = connected.posted("/v1/checkout/sessions")
    assert call.params["line_items"][0]["price_data"]["unit_amount"] == sent
    assert call.account == connected.newest("account")["id"]
    assert (Receipt.objects.get().money.plain, world.case(currency=currency)) == (amount, None)


@pytest.mark.parametrize(("amount", "currency"), [("0.49", "USD"), ("49", "JPY"), ("1.255", "KWD")])
def test_an_amount_that_stripe_cannot_take_is_refused(world, connected, amount, currency):
    world.import_books(Bill("1001", amount, currency=currency))
    with pytest.raises(Refusal, match="another way"):
        checkout(world, currency=currency)


@pytest.mark.django_db(transaction=True)
def test_twin_clicks_and_twin_webhooks_in_threads_give_one_receipt(world, api):
    [url] = set(at_once(world, lambda _: checkout(world), range(3)))
    api.pay(url)

    def hear(event):
        assert post_event(event) == 204
        catch_up(clock=timezone.now)

    at_once(world, hear, api.take_events() * 2)

    assert (receipts(), payment_events()) == ([(50000, "cleared", "FULL")], 2)
    assert world.run("verify")["ok"]


def test_a_second_way_to_pay_withdraws_the_first_unless_it_was_paid(world, api):
    card = checkout(world)
    debit = checkout(world, Method.ACH)
    assert api.session_at(card)["status"] == "expired"

    api.pay(debit)
    with pytest.raises(Refusal, match="just come in"):
        checkout(world)


@pytest.mark.parametrize(
    "change",
    [
        lambda world: world.pay("100.00", reference="1001"),
        lambda world: world.hold("bankruptcy"),
        lambda world: Case.objects.update(pay_token="replaced"),
    ],
)
def test_a_session_is_withdrawn_when_its_case_changes(world, api, change):
    url = checkout(world)
    api.try_a_bad_card(url)
    sweep(world)
    assert api.session_at(url)["status"] == "open"
    change(world)
    sweep(world)
    assert api.session_at(url)["status"] == "expired"


def test_a_lost_webhook_is_found_before_the_reminder_leaves(world, api):
    world.tick()
    world.run("approve", "--all")
    api.pay(checkout(world))
    api.is_down = True
    send_due(clock=timezone.now)
    api.is_down = False
    send_due(clock=timezone.now)

    assert (world.mail(), receipts()) == ([], [(50000, "cleared", "FULL")])


def test_a_checkout_can_be_tried_again_after_a_lost_answer(world, api):
    api.answers_to_lose = 1
    with pytest.raises(Refusal, match="nothing was charged"):
        checkout(world)
    assert api.session_at(checkout(world))["amount_total"] == 50000


@pytest.mark.parametrize("needs_microdeposits", [False, True])
def test_a_pending_debit_holds_the_chase_until_it_fails(world, api, needs_microdeposits):
    debit = api.pay(checkout(world, Method.ACH), needs_microdeposits=needs_microdeposits)
    world.live_until(world.today + timedelta(days=9))
    assert (world.sent(), world.outstanding()) == ([], "500.00")
    with pytest.raises(Refusal):
        checkout(world)

    api.fail_debit(debit)
    world.live_until(world.today + timedelta(days=3))
    assert (world.stages(), world.worklist()) == (["friendly"], ["returned_payment"])


def test_only_fresh_signed_events_about_our_own_payments_count(world, api):
    session = api.session_at(checkout(world))
    api.sell_something_else(api.newest("account"), 50000, metadata=session["metadata"])
    [event] = api.take_events()

    assert post_event(event, secret="whsec_other") == post_event(event, age=301) == 401
    assert post_event(event | {"livemode": False}) == 204
    assert post_event(event | {"account": "acct_other"}) == 204
    assert payment_events() == 0
    assert post_event(event) == 204
    sweep(world)
    assert (payment_events(), receipts()) == (1, [])
