from django.utils import timezone

from cases.snapshot import load_snapshot
from compliance.vocabulary import Method
from payments.payable import payable
from payments.stripe.checkouts import start_checkout
from payments.stripe.sweep import catch_up
from tests.fakes.stripe import post_event
from tests.world import Bill


def checkout(world, method=Method.CARD, *, currency="USD"):
    snapshot = load_snapshot(world.stored_case(currency=currency).pk, now=world.now)
    return start_checkout(payable=payable(snapshot), method=method, locale="de_AT", now=world.now)


def sweep(world, **wait):
    world.wait(**wait)
    catch_up(clock=timezone.now)


def deliver(world, api):
    assert {post_event(event) for event in api.take_events()} == {204}
    sweep(world)


def paid(world, api, amount="500.00", method=Method.CARD):
    world.import_books(Bill("1001", amount))
    intent = api.pay(checkout(world, method))
    if method == Method.ACH:
        api.clear_debit(intent)
    deliver(world, api)
    return intent
